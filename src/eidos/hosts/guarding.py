"""What makes each host run the guards' hook, by the `guard` of its table."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.guards import Guard
from eidos.hosts.hooks import SCRIPT
from eidos.hosts.host import Host
from eidos.hosts.tables import table

# Gemini CLI fills in variables itself, so $PWD cannot tell the folder.
# A host may start a hook in any folder of the project, and lets a call through if the hook fails.
_COMMAND = (
    'cd "${{CLAUDE_PROJECT_DIR:-.}}"; '
    "until [ -f {script} ] || [ . -ef .. ]; do cd ..; done; "
    "python3 -IS {script} {arguments} || exit 2"
)


def additions(host: Host, guards: Sequence[Guard]) -> Iterator[tuple[str, list[str], Any]]:
    """Give each file of a host's with the keys of a list and an item for it, or else its text.

    `guards` are those of every agent, for which the host's own denial is a second layer.
    """
    hook, denial = host.guard["hook"], host.guard.get("denial", {})
    yield hook["file"], list(hook.get("keys", ())), _filled(hook["item"], host.name)
    lines = [
        denial[guard.kind].format(
            words=guard.pattern,
            path=_from_root(guard.pattern),
            list=json.dumps(guard.pattern.split()),
        )
        for guard in guards
        if guard.kind in denial and not (guard.shell and "*" in guard.shell)
    ]
    if "keys" in denial:
        yield from ((denial["file"], list(denial["keys"]), line) for line in dict.fromkeys(lines))
    elif lines:
        yield denial["file"], [], "".join(lines)


def with_own_hook(agent: AgentDescriptor, host: Host, name: str) -> AgentDescriptor:
    """Give a guarded agent a hook in its header, where a host does not always name the caller."""
    event = host.guard.get("own_hook")
    if not (event and any(constraint.guard for constraint in agent.constraints)):
        return agent
    own = agent.to_dict().get("hosts", {}).get(host.name, {})
    item = _filled(host.guard["own_item"], f"{host.name} {name}")
    written = table(own, "hooks").get(event) or []
    hooks = written if isinstance(written, list) else [written]
    others = [hook for hook in hooks if SCRIPT not in str(hook)]
    own["hooks"] = {**table(own, "hooks"), event: [item, *others]}
    return agent.replace(hosts={**agent.hosts, host.name: own})


def _filled(template: Any, arguments: str) -> Any:
    command = _COMMAND.format(script=SCRIPT, arguments=arguments)
    if isinstance(template, str):
        return template.replace("COMMAND", json.dumps(command))
    return json.loads(_filled(json.dumps(template).replace('"COMMAND"', "COMMAND"), arguments))


def _from_root(pattern: str) -> str:
    path = pattern.removeprefix("./").rstrip("/")
    if path.startswith(("/", "~/")):
        return path
    return f"/{path}" if "/" in pattern.rstrip("/") else f"**/{path}"

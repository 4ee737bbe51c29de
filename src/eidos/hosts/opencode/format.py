"""OpenCode's agents: `.opencode/agents/ID.md`, and the entries of `opencode.json`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eidos.descriptor.values import MAX_ITEMS
from eidos.hosts import host_rules
from eidos.hosts.access import Decision
from eidos.hosts.header import header_of, is_document, text_of
from eidos.hosts.host import JSON, MARKDOWN, Fit, Host, HostWriter, Own, ToolSyntax
from eidos.hosts.job import WriteJob
from eidos.hosts.losses import LossKind
from eidos.hosts.opencode import rules as permission_rules
from eidos.hosts.opencode.dead_rules import dead_restrictions
from eidos.hosts.opencode.names import NAMES
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Keys, Problem
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

PRODUCT = "OpenCode"

_MODES = ("primary", "subagent", "all")
# With any of these, version 2 ignores `permission` and `tools`.
_SECOND_VERSION = ("permissions", "request", "system", "disabled")
_KEYS = (
    *("name", "description", "mode", "model", "variant", "permission", "tools", "temperature"),
    *("top_p", "options", "steps", "maxSteps", "disable", "hidden", "prompt", "color"),
    *_SECOND_VERSION,
)
_BUILT_IN = ("build", "plan", "general", "explore", "compaction", "title", "summary")
_MODE_FOLDERS = (".opencode/modes", ".opencode/mode")  # The older home of primary agents.
_COLOR = r"#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info"


def path_id(path: Path) -> str:
    """The id that a file's place gives: `team/reviewer` for `agents/team/reviewer.md`."""
    parts = path.absolute().with_suffix("").parts
    for index in range(len(parts) - 2, 0, -1):
        if parts[index] in ("agent", "agents") and parts[index - 1] in (".opencode", "opencode"):
            return "/".join(parts[index + 1 :])
    return parts[-1]


def _configured(source: SourceFile) -> dict[str, Node]:
    root = source.documents[0].entries
    return (root.get("agent") or root.get("agents") or Node({})).entries


def _fit(source: SourceFile) -> Fit:
    if source.path.suffix.lower() in JSON:
        return Fit.SURE if source.path.stem == "opencode" and _configured(source) else Fit.NO
    header = header_of(source)
    maps = [header.entries[key].entries for key in ("permission", "tools") if key in header.entries]
    if (text_of(header, "mode") in _MODES or any(maps)) and not is_document(header):
        return Fit.SURE
    is_at_home = ".opencode" in source.path.absolute().parts and not source.path.stem.isupper()
    has_keys = not header.entries.keys().isdisjoint(("description", "tools", "permissions"))
    return Fit.POSSIBLE if has_keys or is_at_home else Fit.NO


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    if source.path.suffix.lower() in JSON:
        for key, node in _configured(source).items():
            yield _draft(source, node, key, PlacedText())
    else:
        yield _draft(source, header_of(source), path_id(source.path), source.body)


def _draft(source: SourceFile, header: Node, key: str, body: PlacedText) -> DescriptorDraft:
    own: dict[str, Any] = {
        name: node.data
        for name, node in header.entries.items()
        if name not in ("name", "description")
    }
    is_second = isinstance(own.get("permissions"), list) or "system" in own
    # The default differs between versions, so a built file must always say it.
    is_mode = any(map(source.path.absolute().parent.match, _MODE_FOLDERS))
    own.setdefault("mode", "primary" if is_second or is_mode else "all")
    for prompt in ("prompt", "system"):
        if not body.text and isinstance(own.get(prompt), str):
            body = source.file.placed(header.entries[prompt], own.pop(prompt).strip())
            if "{file:" in body.text and source.path.suffix.lower() not in JSON:
                detail = (
                    f"names a file, which {PRODUCT} reads only for opencode.json. Paste it here."
                )
                source.warn(Code.NOT_CARRIED, detail, header, prompt)
    rules = permission_rules.rules_of(own)
    if len(rules) > MAX_ITEMS:
        detail = f"The agent has {len(rules):,} permission rules. Keep at most {MAX_ITEMS}."
        source.problems.append(header.place(Problem(Code.TOO_LONG, detail)))
        rules = []
    _check(source, header)
    name = text_of(header, "name") or key
    fields = {
        "id": name,
        "name": name,
        "description": text_of(header, "description"),
        "briefing": body.text or None,
        "tools": permission_rules.policy(rules).as_field(),
        "hosts": {"opencode": own},
    }
    origins: dict[Keys, Keys] = {("hosts", "opencode"): (), ("id",): ("name",)}
    return DescriptorDraft(fields, header, origins, {("briefing",): body})


def _check(source: SourceFile, header: Node) -> None:
    for key, node in header.entries.items():
        if key not in _KEYS:
            fix = did_you_mean(key, _KEYS, "Remove it unless the model takes it.")
            detail = f"is not a key that {PRODUCT} reads, and is sent to the model. {fix}"
            source.warn(Code.UNKNOWN_KEY, detail, header, key)
        elif key == "permissions" and not isinstance(node.value, list):
            detail = f"is not a list, so {PRODUCT} applies none of it. Did you mean 'permission'?"
            source.warn(host_rules.BAD_VALUE, detail, header, key)
        elif fault := _fault(key, node.data):
            source.reject(
                host_rules.BAD_VALUE,
                f"{fault}, or {PRODUCT} reports a configuration error.",
                header,
                key,
            )


def _fault(key: str, value: Any) -> str | None:
    if key == "tools" and not (
        isinstance(value, dict) and all(isinstance(switch, bool) for switch in value.values())
    ):
        return "must map each tool to true or false"
    if key == "permission":
        rules = value.values() if isinstance(value, dict) else [value]
        found = [e for rule in rules for e in (rule.values() if isinstance(rule, dict) else [rule])]
        if odd := [effect for effect in found if effect not in permission_rules.EFFECTS]:
            return f"holds {quoted(odd[0])}; each effect must be allow, ask or deny"
    if key == "mode" and value not in _MODES:
        return f"must be one of {', '.join(_MODES)}"
    if key == "color" and not re.fullmatch(_COLOR, str(value)):
        return "must be #RRGGBB or a theme's colour such as accent"
    return None


def _side_effects(own: Own) -> Iterator[str]:
    rights = permission_rules.policy(permission_rules.live_rules(own))
    shuts_a_server = rights.allow is not None or any(
        n.startswith("mcp:") and "/" not in n for n in rights.deny
    )
    if shuts_a_server and rights.allows("read") and not permission_rules.resource_rules(own):
        yield '`read` also reads the resources of every MCP server, unless it has "mcp:*": deny.'


def _confined(own: Own) -> str | None:
    return "it is switched off" if own.get("disable") or own.get("disabled") else None


def _callees(own: Own) -> Iterator[tuple[Keys, str]]:
    for rule in permission_rules.rules_of(own):
        is_named = "*" not in rule.pattern and rule.pattern not in _BUILT_IN
        if rule.tool == "task" and rule.decision > Decision.DENY and is_named:
            yield rule.keys, rule.pattern


def _write(job: WriteJob) -> str:
    own = job.own
    if job.grant:
        permission = permission_rules.permission(job.grant, own, HOST.spell)
        own.pop("tools", None)
        if isinstance(own.get("permissions"), list):
            del own["permissions"]
        if permission and "disabled" in own:
            own["disable"] = own.pop("disabled")
        for key in _SECOND_VERSION if permission else ():
            if own.pop(key, None) is not None:
                job.losses.add(
                    LossKind.LEFT_OUT,
                    f"{key} is left out: it would make version 2 ignore the rules.",
                )
        job.set("permission", permission or None)
        if permission.get("*") == "deny" and set(map(str, permission.values())) != {"deny"}:
            job.losses.add(
                LossKind.WIDENED,
                f"An agent's `allow` overrides your own rules in {PRODUCT}, such as the prompt "
                "before a .env file is read.",
            )
        for key, rule in permission.items():
            if key.endswith("_*"):
                job.losses.add(
                    LossKind.NARROWED if rule == "deny" else LossKind.WIDENED,
                    f"{key} also matches any MCP server whose name starts with {key[:-1]}.",
                )
    name = None if path_id(job.path) == job.name else job.name
    mode = own.get("mode", "subagent")
    return job.page({"name": name, "description": job.agent.description, "mode": mode})


HOST = Host(
    "opencode",
    (*MARKDOWN, *JSON),
    _fit,
    _read,
    folders=(".opencode/agents", ".opencode/agent", *_MODE_FOLDERS),
    policy=lambda own: permission_rules.policy(permission_rules.rules_of(own)),
    granted=lambda own: permission_rules.policy(permission_rules.live_rules(own)),
    dead=dead_restrictions,
    side_effects=_side_effects,
    limits=permission_rules.limits,
    confined=_confined,
    callees=_callees,
    names=NAMES,
    writer=HostWriter(
        PRODUCT,
        ".opencode/agents/{}.md",
        _write,
        tools=ToolSyntax(
            keys=("permission", "permissions", "tools"),
            spell=permission_rules.spell,
            spell_denied=permission_rules.spell,
            bundles=(("edit", "write"),),
            lists_callees=True,
        ),
        illegal=r"(?:^|(?<=/))[./]+|\\",
        has_subfolders=True,
        built_in=_BUILT_IN,
        settings_files=tuple(
            f"{home}opencode{suffix}" for home in ("", ".opencode/") for suffix in JSON
        ),
        observed="OpenCode 1.19.5",
    ),
)

"""OpenCode's agents: `.opencode/agents/ID.md`, and the entries of `opencode.json`."""

import re
from collections.abc import Iterator
from pathlib import Path

from eidos.descriptor.values import MAX_ITEMS
from eidos.errors import AgentValidationError
from eidos.hosts.access import Decision
from eidos.hosts.header import draft_of, header_of, is_document, other_keys, text_of
from eidos.hosts.host import JSON, MARKDOWN, Faults, Fit, Host, HostWriter, Own, ToolSyntax
from eidos.hosts.job import WriteJob
from eidos.hosts.key_checks import (
    broken_yaml,
    check_keys,
    fail_for,
    loses_a_limit,
    reject_values,
)
from eidos.hosts.losses import LossKind
from eidos.hosts.opencode import rules
from eidos.hosts.opencode.dead_rules import dead_restrictions
from eidos.hosts.opencode.names import NAMES, TABLE
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import KeyTable
from eidos.phrasing import quoted
from eidos.problems import Code, Keys, Problem
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

PRODUCT = "OpenCode"

_KEYS = KeyTable(**TABLE["keys"])
_BUILT_IN = (*TABLE["agents"], *TABLE["hidden_agents"])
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
    if (text_of(header, "mode") in _KEYS.choices["mode"] or any(maps)) and not is_document(header):
        return Fit.SURE
    is_at_home = ".opencode" in source.path.absolute().parts and not source.path.stem.isupper()
    has_keys = not header.entries.keys().isdisjoint(("description", "tools", "permissions"))
    return Fit.POSSIBLE if has_keys or is_at_home else Fit.NO


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    if source.path.suffix.lower() in JSON:
        for key, node in _configured(source).items():
            yield _draft(source, node, key, PlacedText())
    else:
        header = header_of(source)
        if (problems := broken_yaml(source)) and _is_beyond_repair(source):
            fail_for(
                source,
                problems[0],
                f"{PRODUCT} fails to load this agent, or runs it with every tool",
            )
        yield _draft(source, header, path_id(source.path), source.body)


def _is_beyond_repair(source: SourceFile) -> bool:
    """Mend a header as OpenCode does: an unquoted value that holds a colon is taken as text."""
    mended = re.sub(r"""(?m)^(\w+): *+(?=.*:)([^'"])""", r"\1: |-\n  \2", source.text)
    again = SourceFile(source.path, mended, [])
    try:
        repaired = header_of(again).entries
    except AgentValidationError:
        return True
    # That also spoils a mapping on one line, such as `permission: {bash: deny}`.
    mappings = (key for key, node in header_of(source).entries.items() if node.entries)
    is_spoilt = any(not repaired.get(key, Node(None)).entries for key in mappings)
    return is_spoilt or bool(broken_yaml(again))


def _draft(source: SourceFile, header: Node, key: str, body: PlacedText) -> DescriptorDraft:
    own = other_keys(header)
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
    written = rules.rules_of(own)
    if len(written) > MAX_ITEMS:
        detail = f"The agent has {len(written):,} permission rules. Keep at most {MAX_ITEMS}."
        source.problems.append(header.place(Problem(Code.TOO_LONG, detail)))
        written = []
    _check(source, header)
    name, tools = text_of(header, "name") or key, rules.policy(written).as_field()
    return draft_of(header, "opencode", name, own, body, tools=tools)


def _check(source: SourceFile, header: Node) -> None:
    check_keys(source, header, HOST, _KEYS)
    own = other_keys(header)
    if not isinstance(own.get("permissions", []), list):
        detail = f"is not a list, so {PRODUCT} applies none of it. Did you mean 'permission'?"
        is_a_limit = loses_a_limit(header, "permissions", "permission", HOST)
        note = source.fail if is_a_limit else source.warn
        note(Code.BAD_HOST_VALUE, detail, header, "permissions")
    reject_values(source, header, _KEYS, _faults(own))


def _faults(own: Own) -> Faults:
    yield from _KEYS.faults(own)
    switches = own.get("tools", {})
    if not isinstance(switches, dict) or any(type(on) is not bool for on in switches.values()):
        yield ("tools",), "must map each tool to true or false"
    effects = [effect for rule in _values(own.get("permission", {})) for effect in _values(rule)]
    if odd := [effect for effect in effects if effect not in rules.EFFECTS]:
        yield ("permission",), f"holds {quoted(odd[0])}; each effect must be allow, ask or deny"
    if "color" in own and not re.fullmatch(_COLOR, str(own["color"])):
        yield ("color",), "must be #RRGGBB or a theme's colour such as accent"


def _values(given: object) -> list[object]:
    """List a mapping's values. Anything else is short for a mapping of one."""
    return list(given.values()) if isinstance(given, dict) else [given]


def _side_effects(own: Own) -> Iterator[str]:
    rights = rules.policy(rules.live_rules(own))
    shuts_a_server = rights.allow is not None or any(
        n.startswith("mcp:") and "/" not in n for n in rights.deny
    )
    if shuts_a_server and rights.allows("read") and not rules.resource_rules(own):
        yield '`read` also reads the resources of every MCP server, unless it has "mcp:*": deny.'


def _confined(own: Own) -> str | None:
    return "it is switched off" if own.get("disable") or own.get("disabled") else None


def _callees(own: Own) -> Iterator[tuple[Keys, str]]:
    for rule in rules.rules_of(own):
        is_named = "*" not in rule.pattern and rule.pattern not in _BUILT_IN
        if rule.tool == "task" and rule.decision > Decision.DENY and is_named:
            yield rule.keys, rule.pattern


def _write(job: WriteJob) -> str:
    own = job.own
    if job.grant:
        permission = rules.permission(job.grant, own, HOST.spell)
        own.pop("tools", None)
        if isinstance(own.get("permissions"), list):
            del own["permissions"]
        if permission and "disabled" in own:
            own["disable"] = own.pop("disabled")
        for key in TABLE["second_version"] if permission else ():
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
    policy=lambda own: rules.policy(rules.rules_of(own)),
    granted=lambda own: rules.policy(rules.live_rules(own)),
    dead=dead_restrictions,
    side_effects=_side_effects,
    limits=rules.limits,
    confined=_confined,
    callees=_callees,
    names=NAMES,
    writer=HostWriter(
        PRODUCT,
        ".opencode/agents/{}.md",
        _write,
        tools=ToolSyntax(
            keys=("permission", "permissions", "tools"),
            spell=rules.spell,
            spell_denied=rules.spell,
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

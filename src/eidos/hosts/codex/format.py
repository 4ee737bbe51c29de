"""Codex's agents: `.codex/agents/NAME.toml`."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.errors import AgentValidationError
from eidos.hosts.access import Access, AccessRule, Decision
from eidos.hosts.header import draft_of, other_keys, stem, text_of
from eidos.hosts.hooks import hooked_tools
from eidos.hosts.host import TOML, Faults, Fit, Host, HostWriter, Own, ToolSyntax, table
from eidos.hosts.job import WriteJob
from eidos.hosts.key_checks import check_keys, reject_values, require
from eidos.hosts.known_names import ALIASES, KnownNames
from eidos.hosts.losses import LossKind
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import KeyTable, read_table
from eidos.phrasing import quoted
from eidos.problems import Code, Keys
from eidos.syntax.nodes import Node

PRODUCT = "Codex"
TABLE = read_table(__file__)

_PROMPT = "developer_instructions"
_FIELDS = ("name", "description", _PROMPT)
_KEYS = KeyTable(**TABLE["keys"], is_closed=True)
_FILES, _SHELL = ("edit", "write"), ("read", "search", "shell")


def _fit(source: SourceFile) -> Fit:
    keys = source.documents[0].entries.keys()
    if source.path.name == "config.toml":
        return Fit.NO
    if _PROMPT in keys:
        return Fit.SURE
    is_at_home = source.path.absolute().parent.match(".codex/agents")
    return Fit.POSSIBLE if is_at_home or {"name", "description"} <= keys else Fit.NO


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    root = source.documents[0]
    role, about = _declared(source)
    if role is None:
        require(source, root, PRODUCT, *_FIELDS)
    elif not about:  # Such a file is only a layer of settings, and needs no name or prompt.
        require(source, root, PRODUCT, "description")
    _check(source, root)
    own = other_keys(root, _PROMPT)
    name = text_of(root, "name") or role or stem(source)
    draft = draft_of(
        root,
        "codex",
        name,
        own,
        source.file.placed(root.entries.get(_PROMPT)),
        description=text_of(root, "description") or about,
        briefing=text_of(root, _PROMPT),
        tools=_policy(own).as_field(),
    )
    yield replace(draft, origins={**draft.origins, ("briefing",): (_PROMPT,)})


def _declared(source: SourceFile) -> tuple[str | None, object]:
    """Find the name and description that `[agents.NAME]` in `config.toml` gives this file."""
    from eidos.syntax.toml_text import parse_toml

    path = Path(source.tree.whole(source.path))
    home = next((folder for folder in path.parents if folder.name == ".codex"), path.parent)
    try:
        config = parse_toml(source.tree.text_or_nothing(home / "config.toml"), [])
    except AgentValidationError:
        return None, None
    for name, role in config.entries.get("agents", Node({})).entries.items():
        if os.path.normpath(home / str(text_of(role, "config_file"))) == str(path):
            return name, text_of(role, "description")
    return None, None


def _check(source: SourceFile, root: Node) -> None:
    check_keys(source, root, HOST, _KEYS)
    own = root.data
    if isinstance(own.get("tools"), list):
        detail = f"is a list, which {PRODUCT} does not read, so it skips this agent. Remove it."
        source.reject(Code.UNKNOWN_KEY, detail, root, "tools")
        own.pop("tools")
    if isinstance(own.get("approval_policy"), dict):  # One answer for each kind of request.
        own.pop("approval_policy")
    reject_values(source, root, _KEYS, _faults(own))


def _faults(own: Own) -> Faults:
    yield from _KEYS.faults(own)
    if isinstance(names := own.get("nickname_candidates"), list) and not _are_nicknames(names):
        fault = "must list different names of ASCII letters, digits, spaces, '-' and '_'"
        yield ("nickname_candidates",), fault
    for name, switch in table(own, "features").items():
        if not isinstance(switch, bool | dict):
            yield ("features", name), "must be true or false"
    for name in (servers := table(own, "mcp_servers")):
        if len(table(servers, name).keys() & {"command", "url"}) != 1:
            yield ("mcp_servers", name), "must have either `command` or `url`"


def _are_nicknames(names: list[object]) -> bool:
    trimmed = {name.strip() for name in names if isinstance(name, str)}
    are_plain = all(re.fullmatch(r"[A-Za-z0-9 _-]+", name) for name in trimmed)
    return are_plain and 0 < len(trimmed) == len(names)


def _model_fault(name: str) -> str | None:
    """Judge only the form of a name, since any provider may serve Codex's models."""
    if name.lower() in ALIASES or " " in name:
        return "which is no model's id. Write one, or remove the key for the parent's model."
    return None


def _policy(own: Own) -> Access:
    denied = []
    # A sandbox that cannot be understood is taken for the strictest.
    if own.get("sandbox_mode") not in (None, *_KEYS.choices["sandbox_mode"][1:]):
        denied += [AccessRule(tool, Decision.DENY, ("sandbox_mode",)) for tool in _FILES]
    if own.get("web_search") == "disabled":
        denied.append(AccessRule("web-search", Decision.DENY, ("web_search",)))
    return _granted(own).with_rules(denied)


def _granted(own: Own) -> Access:
    if table(own, "features").get("shell_tool") is False:
        return Access.of_lists(None, _SHELL, deny_keys=("features", "shell_tool"))
    return Access()


def _limits(own: Own) -> Iterator[AccessRule]:
    sandbox = AccessRule("shell", Decision.LIMITED, ("sandbox_mode",), is_enforced=False)
    if (mode := own.get("sandbox_mode")) not in (None, "danger-full-access"):
        yield sandbox._replace(limit=f"sandbox_mode is {quoted(mode)}")
        if mode == "read-only" or not table(own, "sandbox_workspace_write").get("network_access"):
            yield sandbox._replace(tool="web-fetch", limit="the sandbox has no network")
    for name in _limited_servers(own):
        limit = f"mcp_servers.{name} limits it"
        yield sandbox._replace(tool=f"mcp:{name}", keys=("mcp_servers", name), limit=limit)
    for rule in hooked_tools(own, lambda name: TABLE["hooked"].get(name, ())):
        yield rule._replace(is_enforced=False)


def _limited_servers(own: Own) -> list[str]:
    servers = table(own, "mcp_servers")
    return [
        name
        for name in servers
        if table(servers, name).get("enabled") is False
        or table(servers, name).keys() & {"enabled_tools", "disabled_tools"}
    ]


def _dead(own: Own) -> Faults:
    places: list[Keys] = [("mcp_servers", name) for name in _limited_servers(own)]
    places += [(key,) for key, value in TABLE["unenforced"].items() if own.get(key) == value]
    places += [("tools", key) for key, switch in table(own, "tools").items() if switch is False]
    detail = (
        f"is unenforced: {PRODUCT} runs an agent with its parent's rights. Set it for the whole "
        "session, in config.toml. An agent's file can only take the shell away, with "
        "`features.shell_tool = false`."
    )
    return ((keys, detail) for keys in places)


def _spell(name: str) -> tuple[str, ...]:
    """Codex has no list of tools. It has every ability but a separate web fetch."""
    return (name,) if name != "web-fetch" and name in NEUTRAL_TOOLS else ()


def _write(job: WriteJob) -> str:
    import tomli_w

    own, grant = job.own, job.grant
    if grant:
        features = {k: v for k, v in table(own, "features").items() if k != "shell_tool"}
        if not any(map(grant.allows, _SHELL)):
            features["shell_tool"] = False
        job.set("features", features or None)
        if not any(map(grant.allows, _FILES)):
            own["sandbox_mode"] = "read-only"
        elif own.get("sandbox_mode") == "read-only":
            own["sandbox_mode"] = "workspace-write"
        if grant.allows("web-search") and own.get("web_search") == "disabled":
            del own["web_search"]
    if set(table(own, "mcp_servers")) - set(_limited_servers(own)):
        detail = f"{PRODUCT} ignores mcp_servers here: an agent gets its parent's servers."
        job.losses.add(LossKind.CHANGED, detail)
    head = {"name": job.name, "description": job.description()}
    plain = {key: value for key, value in own.items() if key not in _FIELDS}
    body = job.body or f"You are {job.agent.name}."
    if not job.body:
        job.losses.add(LossKind.CHANGED, f"A prompt is required, so it is {quoted(body)}.")
    return tomli_w.dumps(head | _without_null(plain) | {_PROMPT: body}, multiline_strings=True)


def _without_null(data: Own) -> dict[str, object]:
    def kept(value: object) -> object:
        if isinstance(value, list):
            return [kept(item) for item in value if item is not None]
        return _without_null(value) if isinstance(value, dict) else value

    return {key: kept(value) for key, value in data.items() if value is not None}


HOST = Host(
    "codex",
    TOML,
    _fit,
    _read,
    folders=(".codex/agents",),
    policy=_policy,
    granted=_granted,
    dead=_dead,
    limits=_limits,
    names=KnownNames(model_fault=_model_fault, agents=TABLE["agents"]),
    writer=HostWriter(
        PRODUCT,
        ".codex/agents/{}.toml",
        _write,
        tools=ToolSyntax(
            keys=("sandbox_mode", "features", "web_search"),
            spell=_spell,
            bundles=(_FILES, _SHELL),
            has_allow_list=False,
        ),
        built_in=TABLE["agents"],
        observed="Codex 0.177.3",
    ),
)

"""GitHub Copilot's custom agents: `.github/agents/ID.agent.md`, and the older chat modes."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access, AccessRule, Decision
from eidos.hosts.copilot.names import NAMES
from eidos.hosts.copilot.tools import (
    TABLE,
    TOOL_SETS,
    TOOLS,
    as_patch,
    fallback,
    spell,
    to_neutral,
    uses,
)
from eidos.hosts.header import (
    check_tools,
    header_of,
    is_document,
    names_in,
    neutral_tools,
    other_keys,
    page_draft,
    spelt_anew,
    stem,
    text_of,
    tool_names,
)
from eidos.hosts.hooks import hooked_tools
from eidos.hosts.host import MARKDOWN, Faults, Fit, Host, HostWriter, Own, ToolSyntax, table
from eidos.hosts.job import WriteJob
from eidos.hosts.key_checks import broken_yaml, check_keys, fail_for
from eidos.hosts.losses import LossKind
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import KeyTable, are_texts
from eidos.hosts.tool_checks import check_tool_names
from eidos.phrasing import quoted, series
from eidos.problems import Code, Keys, Problem

PRODUCT = "Copilot"
MAX_BODY = 30_000

_PLACEHOLDER = (
    r"\{\{(?:cwd|homedir|configDir|(?:grep|glob|shell)ToolName|shellCommandExamples)\}\}"
    r"|#(?:tool|file):[\w./-]*\w"
)
_MODEL_LIST = "is a list, for which some versions of Copilot CLI refuse the agent."
_KEYS = KeyTable(**TABLE["keys"])


def _fit(source: SourceFile) -> Fit:
    header = header_of(source)
    keys = header.entries.keys()
    tools = tool_names(header, "tools") or ()
    has_own_tools = any(name in TOOLS or name.partition("/")[0] in TOOL_SETS for name in tools)
    if "description" in keys and not is_document(header):
        if has_own_tools or not keys.isdisjoint(TABLE["own_keys"]):
            return Fit.SURE
        if "name" not in keys and tools:
            return Fit.LIKELY
    if keys.isdisjoint(("name", "description", "tools")):
        # In its own folder Copilot loads a file with no header, but NOTES.md is no agent.
        is_at_home = source.path.absolute().parent.match(".github/agents")
        return Fit.POSSIBLE if is_at_home and not stem(source).isupper() else Fit.NO
    return Fit.POSSIBLE


def _policy(own: Own) -> Access:
    tools = _listed(own, to_neutral)
    if own.get("agents") in ([], ()):
        return tools.with_rules([AccessRule("delegate", Decision.DENY, ("agents",))])
    return tools


def _granted(own: Own) -> Access:
    return _listed(own, lambda name: (*to_neutral(name), *fallback(name), *as_patch(name)))


def _listed(own: Own, translate: Callable[[str], tuple[str, ...]]) -> Access:
    allow = neutral_tools(own, "tools", translate)
    return Access() if allow and "copilot:*" in allow else Access.of_lists(allow)


def _dead(own: Own) -> Faults:
    listed = _listed(own, to_neutral)
    if "agents" in own and "*" not in names_in(own, "agents") and listed.allows("delegate"):
        fix = "remove `agent` from `tools`" if "tools" in own else "list `tools` without `agent`"
        detail = (
            f"limits only the editor: in Copilot CLI it can call any agent. To stop that, {fix}."
        )
        yield ("agents",), detail
    for name in names_in(own, "tools"):
        if as_patch(name) and not fallback(name) and not listed.allows("edit"):
            detail = (
                f"has {quoted(name)}, for which Copilot CLI gives OpenAI's models `apply_patch`, "
                "so it can edit too. Write `edit`, or remove it."
            )
            yield ("tools",), detail
        if extra := [tool for tool in fallback(name) if not listed.allows(tool)]:
            detail = (
                f"has {quoted(name)}, for which Copilot CLI gives {series(extra)} if the server is "
                f"absent or lacks that tool. Write {name.replace('/', '-')}."
            )
            yield ("tools",), detail


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    check_tools(source, "tools")
    _check(source)
    yield page_draft(source, HOST, other_keys(header_of(source)), id=stem(source))


def _check(source: SourceFile) -> None:
    header, page = header_of(source), source.page
    # Beside Copilot's key for the same job, OpenCode's are there for OpenCode.
    excused: tuple[str, ...] = ("mode", "hidden") if "user-invocable" in header.entries else ()
    if text_of(header, "agent") in TABLE["editor_agents"]:
        excused += ("agent",)
        detail = f"is a key of prompt files, and {PRODUCT} does not read it here. Remove it."
        source.warn(Code.UNKNOWN_KEY, detail, header, "agent")
    check_keys(source, header, HOST, _KEYS, excused)
    check_tool_names(source, NAMES, "tools")
    if not re.fullmatch(r"[A-Za-z0-9._-]+", source.path.name):
        detail = f"{PRODUCT} takes only A-Z, a-z, 0-9, '.', '_' and '-' in a file name. Rename it."
        source.warn(Code.BAD_HOST_NAME, detail, header)
    _check_loading(source)
    if len(page.body) > MAX_BODY:
        detail = (
            f"The body has {len(page.body):,} characters, and {PRODUCT} takes at most "
            f"{MAX_BODY:,}. Shorten it."
        )
        first_excess = source.body.place(MAX_BODY, MAX_BODY + 1)
        source.problems.append(
            first_excess.locate(Problem(Code.BODY_OVER_LIMIT, detail, severity="warning"))
        )


def _check_loading(source: SourceFile) -> None:
    """Note what Copilot CLI skips a file for. The editor loads it, so it is not rejected."""
    header = header_of(source)
    own = header.data
    is_for_the_editor = _is_chat_mode(source.path) or own.get("target") == "vscode"
    note = source.warn
    if own and not is_for_the_editor and not is_document(header):
        note = source.fail
        for problem in broken_yaml(source):
            fail_for(source, problem, _KEYS.if_wrong)
    if text_of(header, "description") is None:
        detail = f"is missing, and {PRODUCT} needs it. Add it."
        note(Code.MISSING_HOST_KEY, detail, header, "description")
    if _has_model_list(own):
        detail = f"{_MODEL_LIST} Name one, or add `target: vscode`."
        source.warn(Code.BAD_HOST_VALUE, detail, header, "model")
        del own["model"]
    if own.get("target") != "vscode":
        for keys, fault in _faults(own):
            note(Code.BAD_HOST_VALUE, f"{fault}, or {_KEYS.if_wrong}.", header, *keys)


def _faults(own: Own) -> Faults:
    yield from _KEYS.faults(own)
    if not isinstance(own.get("tools", ""), str | list | tuple):
        yield ("tools",), "must be a list of names"
    if not isinstance(own.get("mcp-servers") or {}, Mapping):
        yield ("mcp-servers",), "must be a mapping"
    for name in (servers := table(own, "mcp-servers")):
        server = table(servers, name)
        is_local = isinstance(server.get("command"), str) and are_texts(server.get("args"))
        is_remote = server.get("type") in ("http", "sse") and isinstance(server.get("url"), str)
        if not ((is_local or is_remote) and are_texts(server.get("tools"))):
            detail = "must have `tools`, and either `command` and `args` or `type: http` and `url`"
            yield ("mcp-servers", name), detail
        for key in ("env", "headers"):
            if not are_texts(list(table(server, key).values())):
                yield ("mcp-servers", name, key), "must hold only texts"


def _is_chat_mode(path: Path) -> bool:
    return path.name.endswith(".chatmode.md") or path.parent.name == "chatmodes"


def _prevails(path: Path, reading: AgentDescriptor) -> bool:
    """Whether Copilot CLI loads the file. It reads no chat modes."""
    is_sound = reading.description is not None and not any(
        _faults(reading.hosts.get("copilot", {}))
    )
    return is_sound and not _is_chat_mode(path)


def _has_model_list(own: Own) -> bool:
    return isinstance(own.get("model"), list) and own.get("target") != "vscode"


def _limits(own: Own) -> Iterator[AccessRule]:
    if (agents := names_in(own, "agents")) and "*" not in agents:
        shut = AccessRule("delegate", Decision.DENY, ("agents",), is_enforced=False)
        yield shut._replace(limit=f"agents lists only {', '.join(agents)}")
        yield from (shut._replace(decision=Decision.ALLOW, pattern=name) for name in agents)
    for ability, parts in TABLE["lesser"].items():
        listed = [name for name in names_in(own, "tools") if ability in to_neutral(name)]
        if listed and all(name.rpartition("/")[2].lower() in parts for name in listed):
            limit, is_binding = f"only {', '.join(listed)} is listed", ability != "search"
            yield AccessRule(ability, Decision.LIMITED, ("tools",), "*", limit, is_binding)
    yield from hooked_tools(own, to_neutral)


def _callees(own: Own) -> Iterator[tuple[Keys, str]]:
    named: list[tuple[Keys, object]] = [(("agents",), name) for name in names_in(own, "agents")]
    handoffs = own.get("handoffs")
    for index, handoff in enumerate(handoffs if isinstance(handoffs, tuple) else ()):
        if isinstance(handoff, Mapping):
            named.append((("handoffs", index, "agent"), handoff.get("agent")))
    for keys, name in named:
        if isinstance(name, str) and name.lower() not in NAMES.agents:
            yield keys, name


def _write(job: WriteJob) -> str:
    own, grant, agent = job.own, job.grant, job.agent
    if grant:
        denied = agent.tools.deny if agent.tools else ()
        # An old spelling gives way to one that is safe, and then the grant's own is added.
        old = [
            name
            for name in names_in(own, "tools")
            if all(map(grant.allows, fallback(name))) and not any(uses(name, t) for t in denied)
        ]
        names = spelt_anew(grant, old, HOST)
        names = names and [name for name in names if not any(uses(name, t) for t in denied)]
        if left := [
            n for n in grant.allow or () if n.startswith("copilot:") and n[8:] not in (names or ())
        ]:
            job.losses.add(
                LossKind.NARROWED, f"Left out, as they use a denied ability: {', '.join(left)}."
            )
        job.set("tools", names)
        if own.get("agents") == [] and grant.allows("delegate"):
            del own["agents"]
    if job.is_new and _has_model_list(own):
        own["model"] = next(iter(own["model"]), None)
        job.losses.add(LossKind.CHANGED, f"model {_MODEL_LIST} Only the first is written.")
    if job.is_new and own.get("target") != "vscode":
        job.rejections += (
            f"{'.'.join(map(str, keys))} {fault}, or {_KEYS.if_wrong}."
            for keys, fault in _faults(own)
        )
    # Without a description, Copilot CLI runs Claude Code's file of that name, or none.
    description = job.description() if job.is_new else agent.description
    if description is None:
        job.losses.add(
            LossKind.CHANGED, f"It has no description, which {PRODUCT} needs outside the editor."
        )
    if len(job.body) > MAX_BODY:
        job.losses.add(
            LossKind.CHANGED,
            f"The body has {len(job.body):,} characters, and {PRODUCT} takes at most "
            f"{MAX_BODY:,}. It is written whole; shorten it.",
        )
    job.losses.add(
        LossKind.CHANGED,
        *(
            f"The body holds {mark}, which has no escape: {PRODUCT} expands it."
            for mark in dict.fromkeys(re.findall(_PLACEHOLDER, job.body))
        ),
    )
    name = None if agent.name == job.name else agent.name
    return job.page({"name": name, "description": description})


HOST = Host(
    "copilot",
    MARKDOWN,
    _fit,
    _read,
    folders=(".github/agents", ".github/chatmodes", ".copilot/agents", ".github-private/agents"),
    file_names=("*.agent.md", "*.chatmode.md"),
    policy=_policy,
    granted=_granted,
    dead=_dead,
    borrows=("claude",),
    prevails=_prevails,
    limits=_limits,
    callees=_callees,
    names=NAMES,
    writer=HostWriter(
        PRODUCT,
        ".github/agents/{}.agent.md",
        _write,
        tools=ToolSyntax(
            keys=("tools", "agents"), spell=spell, bundles=(TOOLS["edit"], TOOLS["web"])
        ),
        illegal=r"[^A-Za-z0-9._-]+",
        is_named_by_file=True,
        shows_name=True,
        reserved=TABLE["reserved"],
        called=lambda reading: reading.name,
        observed="Copilot CLI 1.0.102",
    ),
)

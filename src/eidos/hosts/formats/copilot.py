"""GitHub Copilot's custom agents: `.github/agents/ID.agent.md`, and the older chat modes."""

import re
from collections.abc import Iterator, Mapping

from eidos.hosts.formats import host_rules
from eidos.hosts.formats.header import (
    check_keys,
    check_tools,
    header_of,
    is_document,
    names_in,
    neutral_tools,
    page_draft,
    stem,
    text_of,
    tool_names,
    without_usual_tools,
)
from eidos.hosts.formats.host import (
    MARKDOWN,
    DescriptorDraft,
    Fit,
    Host,
    HostWriter,
    Own,
    Policy,
    SourceFile,
    ToolSyntax,
)
from eidos.hosts.formats.job import WriteJob
from eidos.hosts.losses import LossKind
from eidos.hosts.rights import Limit
from eidos.phrasing import quoted
from eidos.problems import Keys

PRODUCT = "Copilot"
MAX_BODY = 30_000

TOOLS = {
    "read": ("read",),
    "search": ("search",),
    "edit": ("edit", "write"),
    "execute": ("shell",),
    "web": ("web-fetch", "web-search"),
    "agent": ("delegate",),
    "todo": ("todo",),
}
_ALIASES = {
    **dict.fromkeys(("shell", "bash", "powershell"), "execute"),
    **dict.fromkeys(("multiedit", "write", "notebookedit"), "edit"),
    **dict.fromkeys(("grep", "glob"), "search"),
    **dict.fromkeys(("websearch", "webfetch"), "web"),
    **dict.fromkeys(("custom-agent", "task"), "agent"),
    "notebookread": "read",
    "todowrite": "todo",
}
# `execute/testFailure` is one of the editor's own tools, not a tool of a server named `execute`.
_TOOL_SETS = {*TOOLS, "vscode", "browser", "runcommands", "runtasks", "runnotebooks", "new"}
# The editor's own tools that use an ability, and must go when that is denied.
_USES = {
    "shell": r"execute/.*|run(Commands|Tasks|InTerminal|Tests|Notebooks)(/.*)?|terminalCommand",
    "edit": r"edit/.*|editFiles",
    "write": r"edit/.*|editFiles|createFile|new",
    "read": r"read/.*|readFile",
    "search": r"search/.*|codebase",
    "web-fetch": r"web/.*|fetch",
    "delegate": r"agent/.*|runSubagent",
}
_PLACEHOLDER = (
    r"\{\{(?:cwd|homedir|configDir|(?:grep|glob|shell)ToolName|shellCommandExamples)\}\}"
    r"|#(?:tool|file):[\w./-]*\w"
)
_BUILT_IN = ("*", "agent", "ask", "edit", "plan", "explore")

_OWN_KEYS = (
    *("target", "user-invocable", "disable-model-invocation", "infer", "mcp-servers", "agents"),
    *("argument-hint", "advancedOptions", "handoffs", "model-policy", "reasoning-effort"),
    *("github", "deferred-tool-loading", "strict-tools-list", "include-custom-instructions"),
)
_KEYS = (*_OWN_KEYS, "name", "description", "tools", "model", "metadata", "hooks", "skills")
_MISTAKEN = {"allowedTools": "tools", "disallowedTools": "tools"}


def to_neutral(name: str) -> tuple[str, ...]:
    """One of Copilot's tool names in ours."""
    if neutral := TOOLS.get(_ALIASES.get(name.lower(), name.lower())):
        return neutral
    server, _, tool = name.rpartition("/")
    if server and tool and "/" not in server and server.lower() not in _TOOL_SETS:
        return (f"mcp:{server}" if tool == "*" else f"mcp:{name}",)
    return (f"copilot:{name}",)


def _fit(source: SourceFile) -> Fit:
    header = header_of(source)
    keys = header.entries.keys()
    tools = tool_names(header, "tools") or ()
    has_own_tools = any(name in TOOLS or name.partition("/")[0] in _TOOL_SETS for name in tools)
    if "description" in keys and not is_document(header):
        if has_own_tools or not (keys - {"argument-hint"}).isdisjoint(_OWN_KEYS):
            return Fit.SURE
        if "name" not in keys and tools:
            return Fit.LIKELY
    if keys.isdisjoint(("name", "description", "tools")):
        # In its own folder Copilot loads a file with no header, but NOTES.md is no agent.
        is_at_home = source.path.absolute().parent.match(".github/agents")
        return Fit.POSSIBLE if is_at_home and not stem(source).isupper() else Fit.NO
    return Fit.POSSIBLE


def _policy(own: Own) -> Policy:
    allow = neutral_tools(own, "tools", to_neutral)
    tools: Policy = None if allow is None or "copilot:*" in allow else {"allow": allow}
    return {**(tools or {}), "deny": ["delegate"]} if own.get("agents") in ([], ()) else tools


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    header = header_of(source)
    name = text_of(header, "name") or stem(source)
    check_tools(source, "tools")
    _check(source)
    draft = page_draft(source, "copilot", id=stem(source), name=name, tools=_policy(header.text))
    yield without_usual_tools(draft, HOST)


def _check(source: SourceFile) -> None:
    header, page = header_of(source), source.page
    if text_of(header, "description") is None:  # The editor loads it all the same.
        detail = f"is missing, and {PRODUCT} needs it. Add it."
        source.warn(host_rules.MISSING_KEY, detail, header, "description")
    check_keys(source, PRODUCT, _KEYS, _MISTAKEN)
    if not re.fullmatch(r"[A-Za-z0-9._-]+", source.path.name):
        detail = f"{PRODUCT} takes only A-Z, a-z, 0-9, '.', '_' and '-' in a file name. Rename it."
        source.warn(host_rules.BAD_NAME, detail, header)
    if (target := text_of(header, "target")) not in (None, "vscode", "github-copilot"):
        detail = f"is {quoted(target)}; it must be 'vscode' or 'github-copilot'."
        source.warn(host_rules.BAD_VALUE, detail, header, "target")
    if len(page.body) > MAX_BODY:
        detail = (
            f"The body has {len(page.body):,} characters, and {PRODUCT} takes at most "
            f"{MAX_BODY:,}. Shorten it."
        )
        first_excess = source.body.place(MAX_BODY, MAX_BODY + 1)
        source.problems.append(first_excess.locate(host_rules.LONG_BODY.problem(detail)))


def _limits(own: Own) -> Iterator[Limit]:
    if (agents := names_in(own, "agents")) and "*" not in agents:
        yield Limit("delegate", f"agents lists only {', '.join(agents)}", callees=tuple(agents))


def _callees(own: Own) -> Iterator[tuple[Keys, str]]:
    named: list[tuple[Keys, object]] = [(("agents",), name) for name in names_in(own, "agents")]
    handoffs = own.get("handoffs")
    for index, handoff in enumerate(handoffs if isinstance(handoffs, tuple) else ()):
        if isinstance(handoff, Mapping):
            named.append((("handoffs", index, "agent"), handoff.get("agent")))
    for keys, name in named:
        if isinstance(name, str) and name.lower() not in _BUILT_IN:
            yield keys, name


def _spell(name: str) -> tuple[str, ...]:
    if not name.startswith("mcp:"):
        return tuple(own for own, neutral in TOOLS.items() if name in neutral)
    server, _, tool = name.removeprefix("mcp:").partition("/")
    spelt = f"{server}/{tool or '*'}"
    return (spelt,) if "*" not in server and to_neutral(spelt) == (name,) else ()


def _write(job: WriteJob) -> str:
    own, grant, agent = job.own, job.grant, job.agent
    if grant:
        names = grant.spelt(names_in(own, "tools"), to_neutral)
        for ability in _USES.keys() & set(agent.tools.deny if agent.tools else ()):
            names = names and [name for name in names if not re.fullmatch(_USES[ability], name)]
        if left := [
            n for n in grant.allow or () if n.startswith("copilot:") and n[8:] not in (names or ())
        ]:
            job.losses.add(
                LossKind.NARROWED, f"Left out, as they use a denied ability: {', '.join(left)}."
            )
        job.set("tools", names)
        if own.get("agents") == [] and grant.allows("delegate"):
            del own["agents"]
    if agent.description is None:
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
    return job.page({"name": name, "description": agent.description})


HOST = Host(
    "copilot",
    MARKDOWN,
    _fit,
    _read,
    folders=(".github/agents", ".github/chatmodes", ".copilot/agents", ".github-private/agents"),
    file_names=("*.agent.md", "*.chatmode.md"),
    policy=_policy,
    limits=_limits,
    callees=_callees,
    writer=HostWriter(
        PRODUCT,
        ".github/agents/{}.agent.md",
        _write,
        tools=ToolSyntax(
            keys=("tools", "agents"), spell=_spell, bundles=(TOOLS["edit"], TOOLS["web"])
        ),
        illegal=r"[^A-Za-z0-9._-]+",
        is_named_by_file=True,
        shows_name=True,
    ),
)

"""GitHub Copilot's custom agents: `.github/agents/ID.agent.md`, and the older chat modes."""

import re
from collections.abc import Iterator

from eidos.hosts.header import (
    check_keys,
    header_of,
    is_document,
    neutral_tools,
    page_draft,
    require,
    stem,
    text_of,
    tool_names,
)
from eidos.hosts.host import MARKDOWN, Draft, Fit, Host, Source
from eidos.problems import Code, Problem, quoted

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


def _fit(source: Source) -> Fit:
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


def _read(source: Source) -> Iterator[Draft]:
    name = text_of(header_of(source), "name") or stem(source)
    allow = neutral_tools(source, "tools", to_neutral)
    tools = None if allow is None or "copilot:*" in allow else {"allow": allow}
    _check(source)
    yield page_draft(source, "copilot", id=stem(source), name=name, tools=tools)


def _check(source: Source) -> None:
    header, page = header_of(source), source.page
    require(source, PRODUCT, "description")
    check_keys(source, PRODUCT, _KEYS, _MISTAKEN)
    if not re.fullmatch(r"[A-Za-z0-9._-]+", source.path.name):
        detail = f"{PRODUCT} takes only A-Z, a-z, 0-9, '.', '_' and '-' in a file name. Rename it."
        source.warn(Code.HOST_RULE, detail, header)
    if (target := text_of(header, "target")) not in (None, "vscode", "github-copilot"):
        detail = f"is {quoted(target)}; it must be 'vscode' or 'github-copilot'."
        source.warn(Code.HOST_RULE, detail, header, "target")
    if len(page.body) > MAX_BODY:
        detail = (
            f"The body has {len(page.body):,} characters, and {PRODUCT} takes at most "
            f"{MAX_BODY:,}. Shorten it."
        )
        problem = Problem(Code.HOST_RULE, detail, (), "warning", line=page.body_line, column=1)
        source.problems.append(problem)


HOST = Host(
    "copilot",
    MARKDOWN,
    _fit,
    _read,
    folders=(".github/agents", ".github/chatmodes", ".copilot/agents", ".github-private/agents"),
    file_names=("*.agent.md", "*.chatmode.md"),
)

"""Claude Code's sub-agents: `.claude/agents/NAME.md`."""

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
from eidos.problems import Code, did_you_mean, quoted

PRODUCT = "Claude Code"

TOOLS = {
    "read": ("Read",),
    "search": ("Grep", "Glob"),
    "edit": ("Edit", "NotebookEdit", "MultiEdit"),
    "write": ("Write",),
    "shell": ("Bash", "PowerShell", "Monitor"),
    "web-fetch": ("WebFetch",),
    "web-search": ("WebSearch",),
    "delegate": ("Agent", "Task"),
    "todo": ("TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"),
}
_NEUTRAL = {name: neutral for neutral, names in TOOLS.items() for name in names}
_OTHER_TOOLS = ("NotebookRead", "TodoRead", "TaskOutput", "TaskStop", "BashOutput")

_OWN_KEYS = (
    *("disallowedTools", "permissionMode", "maxTurns", "effort", "mcpServers", "memory"),
    *("background", "isolation", "initialPrompt", "omitClaudeMd", "autoCompactWindow"),
)
_KEYS = (
    *_OWN_KEYS,
    *("name", "description", "tools", "model", "skills", "hooks", "color", "experimental"),
)
_MISTAKEN = {"allowedTools": "tools", "deniedTools": "disallowedTools"}
_CHOICES = {
    "permissionMode": "default manual acceptEdits auto dontAsk bypassPermissions plan",
    "effort": "low medium high xhigh max",
    "memory": "user project local",
    "color": "red blue green yellow purple orange pink cyan",
    "isolation": "worktree",
}
_MODEL = re.compile(r"sonnet|opus|haiku|fable|inherit|claude-.*")


def to_neutral(name: str) -> tuple[str, ...]:
    """One of Claude's tool names in ours. A pattern such as `Bash(git *)` narrows nothing."""
    if neutral := _NEUTRAL.get(name.partition("(")[0].strip()):
        return (neutral,)
    server, _, tool = name.removeprefix("mcp__").partition("__")
    if name.startswith("mcp__") and server:
        return (f"mcp:{server}" if tool in ("", "*") else f"mcp:{server}/{tool}",)
    return (f"claude:{name}",)


def _fit(source: Source) -> Fit:
    header = header_of(source)
    keys = header.entries.keys()
    if keys.isdisjoint(("name", "description", "tools")):
        return Fit.NO
    if "name" not in keys or "description" not in keys or is_document(header):
        return Fit.POSSIBLE
    tools = tool_names(header, "tools") or ()
    is_claudes = (
        not keys.isdisjoint(_OWN_KEYS)
        or any(not to_neutral(name)[0].startswith("claude:") for name in tools)
        or _MODEL.fullmatch(str(text_of(header, "model")))
    )
    return Fit.SURE if is_claudes else Fit.LIKELY


def _read(source: Source) -> Iterator[Draft]:
    header = header_of(source)
    name = text_of(header, "name") or stem(source)
    allow = neutral_tools(source, "tools", to_neutral)
    policy = {
        "allow": None if allow and "claude:*" in allow else allow,
        "deny": neutral_tools(source, "disallowedTools", to_neutral) or None,
    }
    if "claude:*" in (policy["deny"] or ()):
        policy = {"allow": []}
    tools = policy if any(names is not None for names in policy.values()) else None
    _check(source, str(name))
    yield page_draft(source, "claude", id=name, name=name, tools=tools)


def _check(source: Source, name: str) -> None:
    header = header_of(source)
    require(source, PRODUCT, "name", "description")
    check_keys(source, PRODUCT, _KEYS, _MISTAKEN)
    if ":" in name or name.startswith("-"):
        detail = f"holds ':' or starts with '-', so {PRODUCT} skips this agent. Rename it."
        source.warn(Code.HOST_RULE, detail, header, "name")
    for key, choices in _CHOICES.items():
        if (value := text_of(header, key)) and value not in choices.split():
            detail = f"is {quoted(value)}; {PRODUCT} knows {choices.replace(' ', ', ')}. Use one."
            source.warn(Code.HOST_RULE, detail, header, key)
    for key in ("tools", "disallowedTools"):
        for tool in tool_names(header, key) or ():
            is_unknown = to_neutral(tool)[0].startswith("claude:") and tool not in _OTHER_TOOLS
            if is_unknown and (fix := did_you_mean(tool, _NEUTRAL)):
                detail = f"names {quoted(tool)}, which {PRODUCT} does not know. {fix}"
                source.warn(Code.UNKNOWN_TOOL, detail, header, key)


HOST = Host("claude", MARKDOWN, _fit, _read, folders=(".claude/agents",))

"""The names that Copilot knows. Extensions add tools, so an unknown name is seldom a fault."""

import re

from eidos.hosts.copilot.tools import OTHER_NAMES, TOOL_SETS, TOOLS, to_neutral
from eidos.hosts.known_names import ALIASES, KnownNames
from eidos.phrasing import is_slip

_EDITOR = {
    "search": "changes findTestFiles searchResults usages readFile read_file",
    "read": "problems terminalLastCommand terminalSelection",
    "execute": "getTerminalOutput runNotebooks runTask runTests testFailure",
    "runCommands": "getTerminalOutput terminalLastCommand terminalSelection",
    "web": "githubRepo",
    "vscode": "askQuestions extensions openSimpleBrowser runCommand vscodeAPI",
}
_SETS = {
    tool: tuple(name for name, tools in _EDITOR.items() if tool in tools.split())
    for tool in " ".join(_EDITOR.values()).split()
}
_TOOLS = (*TOOLS, *" ".join(OTHER_NAMES.values()).split(), *_SETS)
_LOWER = {name.lower() for name in (*_TOOLS, *TOOL_SETS)}
_OF_OTHER_HOSTS = {
    "execute": ("run_shell_command", "exec_command"),
    "read": ("read_many_files",),
    "search": ("LS", "search_file_content"),
    "web": ("google_web_search",),
    "todo": ("write_todos", "TodoRead"),
    "vscode/askQuestions": ("AskUserQuestion",),
}


def _tool_fault(name: str) -> str | None:
    tool_set, _, tool = name.rpartition("/")
    if tool.lower() in _LOWER or (tool_set and tool_set not in TOOL_SETS):
        return None
    if found := re.fullmatch(r"mcp__(.+?)(?:__(.+))?", name):
        meant: str | None = f"{found[1]}/{found[2] or '*'}"
    else:
        slips = (name.replace(tool, known) for known in _TOOLS if is_slip(tool, known))
        foreign = (own for own, names in _OF_OTHER_HOSTS.items() if name in names)
        meant = next(foreign, None) or next(slips, None)
    return meant and f"which Copilot does not know, and passes over. Did you mean {meant!r}?"


def _model_fault(name: str) -> str | None:
    if name.lower() == "inherit":  # Finding no such model, Copilot does just that.
        return None
    if found := re.fullmatch(r"(claude-[a-z]+-\d)-(\d)(?:-\d{8})?", name):
        return f"which is Anthropic's id, not Copilot's. Did you mean '{found[1]}.{found[2]}'?"
    if re.search(r"[|,]", name):
        return "which Copilot takes for one model's name. Name one."
    if name.lower() in ALIASES or re.fullmatch(r"claude-.*-\d{8}", name):
        return "which is Claude Code's name for it. Write one from Copilot's model picker."
    return None


NAMES = KnownNames(
    tools=_TOOLS,
    sets=_SETS,
    to_neutral=to_neutral,
    tool_fault=_tool_fault,
    model_fault=_model_fault,
)

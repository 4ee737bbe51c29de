"""The names that Copilot knows. Extensions add tools, so an unknown name is seldom a fault."""

import re

from eidos.hosts.copilot.tools import OTHER_NAMES, TABLE, TOOL_SETS, TOOLS, to_neutral
from eidos.hosts.known_names import ALIASES, KnownNames
from eidos.hosts.tables import by_word
from eidos.phrasing import is_slip

_SETS = {
    tool: tuple(name for name, tools in TABLE["editor_sets"].items() if tool in tools)
    for tool in by_word(TABLE["editor_sets"])
}
_TOOLS = (*TOOLS, *OTHER_NAMES, *_SETS)
_LOWER = {name.lower() for name in (*_TOOLS, *TOOL_SETS)}


def _tool_fault(name: str) -> str | None:
    tool_set, _, tool = name.rpartition("/")
    if tool.lower() in _LOWER or (tool_set and tool_set not in TOOL_SETS):
        return None
    if found := re.fullmatch(r"mcp__(.+?)(?:__(.+))?", name):
        meant: str | None = f"{found[1]}/{found[2] or '*'}"
    else:
        slips = (name.replace(tool, known) for known in _TOOLS if is_slip(tool, known))
        meant = by_word(TABLE["of_other_hosts"]).get(name) or next(slips, None)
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
    agents=("*", *TABLE["editor_agents"], *TABLE["reserved"]),
)

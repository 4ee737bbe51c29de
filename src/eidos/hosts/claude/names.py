"""The names that Claude Code knows, from its documentation."""

import re
from collections.abc import Mapping
from typing import Any

from eidos.hosts.copilot import tools as copilot
from eidos.hosts.header import names_in
from eidos.hosts.known_names import ALIASES, KnownNames
from eidos.hosts.tables import by_word, read_table
from eidos.phrasing import closest

TABLE = read_table(__file__)
TOOLS, RETIRED = TABLE["tools"], by_word(TABLE["retired"])

_NEUTRAL = by_word(TABLE["abilities"])
_MODEL = re.compile(
    rf"(?:{'|'.join(ALIASES)}|default|best|opusplan|claude-[a-z\d@-]+)(?:\[1m\])?"
    r"|arn:\S+|\S*anthropic\.claude-\S+|\$\S+",
    re.IGNORECASE,
)


def to_neutral(name: str) -> tuple[str, ...]:
    """One of Claude's tool names in ours. A pattern such as `Bash(git *)` narrows nothing."""
    if neutral := _NEUTRAL.get(name.partition("(")[0].strip()):
        return (neutral,)
    server, _, tool = name.removeprefix("mcp__").partition("__")
    if name.startswith("mcp__") and server:
        return (f"mcp:{server}" if tool in ("", "*") else f"mcp:{server}/{tool}",)
    return (f"claude:{name}",)


def withheld(own: Mapping[str, Any]) -> tuple[str, ...]:
    """The tools that no sub-agent gets. An agent that is written to lead a session has them all."""
    calls = (name.startswith(("Agent(", "Task(")) for name in names_in(own, "tools"))
    if own.get("initialPrompt") or any(calls):
        return ()
    is_planning = own.get("permissionMode") == "plan"
    return tuple(
        name for name in TABLE["main_agent_only"] if not (is_planning and name == "ExitPlanMode")
    )


def _tool_fault(written: str) -> str | None:
    name = written.partition("(")[0].strip()
    if name in TOOLS or name == "*" or re.match(r"mcp__[^_]", name):
        return None
    if name in RETIRED:
        return f"which Claude Code has retired. {RETIRED[name]} does its job."
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower()
    alike = (tool for tool, word in TABLE["alike"].items() if re.search(rf"\b(?:{word})\b", words))
    neutral = copilot.to_neutral(name)[0]
    near = closest(name, TOOLS)
    if neutral.startswith("mcp:"):
        fix = f"Write mcp__{neutral.removeprefix('mcp:').replace('/', '__')}."
    elif meant := (near if near and abs(len(near) - len(name)) < 2 else next(alike, None)):
        fix = f"Did you mean {meant!r}?"
    else:
        fix = "A program is run with Bash, and an MCP server is written mcp__SERVER."
    return f"which Claude Code does not know. {fix}"


def _model_fault(name: str) -> str | None:
    if _MODEL.fullmatch(name):
        return None
    family = next((alias for alias in ALIASES if alias in name.lower()), None)
    meant = family or closest(name, ALIASES)
    fix = f"Did you mean {meant!r}?" if meant else f"Use {', '.join(ALIASES)} or a claude- id."
    return f"which Claude Code knows only if a gateway serves it. {fix}"


NAMES = KnownNames(
    tools=(*TOOLS, *RETIRED),
    to_neutral=to_neutral,
    same_tools=(("Agent", "Task"), ("Bash", "PowerShell"), *RETIRED.items()),
    retired=RETIRED,
    withheld=withheld,
    tool_fault=_tool_fault,
    model_fault=_model_fault,
    agents=TABLE["agents"],
    commands=TABLE["commands"],
    agent_budget=60_000,  # It warns at 15,000 tokens.
    skill_budget=40_000,  # 1% of the largest context.
)

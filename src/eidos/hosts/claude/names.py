"""The names that Claude Code knows, from its documentation."""

import re
from collections.abc import Mapping
from typing import Any

from eidos.hosts.copilot import tools as copilot
from eidos.hosts.header import names_in
from eidos.hosts.known_names import ALIASES, KnownNames
from eidos.phrasing import closest

_TOOLS = """
    Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation
    EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool
    LSP Monitor NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger
    ReportFindings ScheduleWakeup SendFeedback SendMessage SendUserFile ShareOnboardingGuide Skill
    StructuredOutput SubagentHandback Task TaskCreate TaskGet TaskList TaskOutput TaskStop
    TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch
    Workflow Write
"""
TOOLS = tuple(_TOOLS.split())
RETIRED = {
    "LS": "Glob",
    "MultiEdit": "Edit",
    "NotebookRead": "Read",
    "TodoRead": "TaskList",
    "SlashCommand": "Skill",
    "BashOutput": "Read",
    "KillBash": "TaskStop",
    "KillShell": "TaskStop",
}
"""Each with the tool that does its job now."""

_MAIN_ONLY = (
    *("AskUserQuestion", "EndConversation", "EnterPlanMode", "ExitPlanMode", "ScheduleWakeup"),
    *("WaitForMcpServers", "Workflow"),
)
# By a word of another host's name for it.
_ALIKE = {
    "Bash": r"shell|terminal|exec(ute)?|commands?",
    "WebSearch": r"(web|google|internet) search",
    "WebFetch": r"fetch|web|browse",
    "Edit": r"edit|replace|patch",
    "Write": r"write|create file",
    "Read": r"read|view",
    "Glob": r"glob|list (dir|directory|files)|ls",
    "Grep": r"search|grep|codebase",
}
_COMMANDS = """
    add-dir agents batch branch btw bug claude-api clear code-review color compact config context
    copy cost debug desktop diff doctor effort exit export extra-usage fast feedback fork goal help
    hooks ide init insights install-github-app install-slack-app keybindings login logout loop mcp
    memory mobile model output-style permissions plan plugin plugins pr-comments privacy-settings
    release-notes reload-plugins reload-skills remote-control remote-env rename resume review rewind
    run sandbox schedule security-review simplify skills stats status statusline tasks
    terminal-setup theme todos update-config upgrade usage verify vim voice
"""
_MODEL = re.compile(
    rf"(?:{'|'.join(ALIASES)}|default|best|opusplan|claude-[a-z\d@-]+)(?:\[1m\])?"
    r"|arn:\S+|\S*anthropic\.claude-\S+|\$\S+",
    re.IGNORECASE,
)


def withheld(own: Mapping[str, Any]) -> tuple[str, ...]:
    """The tools that no sub-agent gets. An agent that is written to lead a session has them all."""
    calls = (name.startswith(("Agent(", "Task(")) for name in names_in(own, "tools"))
    if own.get("initialPrompt") or any(calls):
        return ()
    is_planning = own.get("permissionMode") == "plan"
    return tuple(name for name in _MAIN_ONLY if not (is_planning and name == "ExitPlanMode"))


def _tool_fault(written: str) -> str | None:
    name = written.partition("(")[0].strip()
    if name in TOOLS or name == "*" or re.match(r"mcp__[^_]", name):
        return None
    if name in RETIRED:
        return f"which Claude Code has retired. {RETIRED[name]} does its job."
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower()
    alike = (tool for tool, word in _ALIKE.items() if re.search(rf"\b(?:{word})\b", words))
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
    same_tools=(("Agent", "Task"), ("Bash", "PowerShell"), *RETIRED.items()),
    retired=RETIRED,
    withheld=withheld,
    tool_fault=_tool_fault,
    model_fault=_model_fault,
    agents=(
        *("Explore", "Plan", "Bash", "general-purpose", "statusline-setup", "claude-code-guide"),
        "fork",
    ),
    commands=tuple(_COMMANDS.split()),
    agent_budget=60_000,  # It warns at 15,000 tokens.
    skill_budget=40_000,  # 1% of the largest context.
)

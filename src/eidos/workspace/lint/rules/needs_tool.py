"""The prompt tells the agent to do what none of its tools can.

It names a tool that the agent lacks on its host, or plainly says to run, write, read, fetch or
delegate. The model then skips the step, or makes up its result. Examples, prohibitions, subject
matter and advice for others are no orders. Only English is read.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from eidos.phrasing import brief, series
from eidos.problems import Problem
from eidos.workspace.lint.actions import actions_in
from eidos.workspace.lint.named_tools import Missing, listed_tool, missing_tools
from eidos.workspace.lint.orders import is_hedged, is_meant, orders_in, words_of
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.prompt import Prompt
from eidos.workspace.lint.rule import LintRule, claude_agent
from eidos.workspace.lint.toolset import Toolset

if TYPE_CHECKING:
    from eidos.verification.statements import PromptStatement

_LACKS = {
    "shell": "run a command",
    "commit": "commit",
    "write": "write a file",
    "read": "read a file",
    "web-fetch": "fetch a page",
    "web-search": "search the web",
    "delegate": "call an agent",
}
_OWN_TOOLS = re.compile(
    r"(?i)\W*(?:(?:your|available) tools|tools (?:available|you (?:have|use)))\b"
)
_ANNOUNCES_COMMANDS = re.compile(r"(?i)(?: (?:this|these|the following)(?: commands?)?)?:")
_SHELL_FENCE = re.compile(r"[`~]{3,} ?(?:bash|sh|shell|zsh|console|powershell)\b")
_KNOWS_ITS_LIMIT = re.compile(
    r"(?i)\byou (?:cannot|can't|do not|don't|never) (?:run|execute)\b"
    r"|\bno (?:shell|terminal|bash)\b"
)


def check(prompt: Prompt, project: Project) -> Iterator[Problem]:
    """Report the first order that needs each tool that the agent lacks."""
    tools = Toolset.of(prompt)
    if not tools or not (tools.is_limited or any(map(prompt.text.count, _signs(tools)))):
        return
    told: set[str] = set()
    if _KNOWS_ITS_LIMIT.search(prompt.text):  # Then its commands are for the user to run.
        told.add("shell")
    named: set[str] = set()
    for statement in prompt.document.statements:
        fresh = [tool for tool in _named(statement, tools) if tool.name not in named]
        details = [_about_names(fresh, tools)] if fresh else []
        named.update(tool.name for tool in fresh)
        told.update(ability for tool in fresh for ability in tool.neutral)
        for job, words in _jobs(statement, prompt):
            ability = "shell" if job == "commit" else job
            if ability not in told and not _can(job, words, tools) and not is_hedged(statement):
                told.add(ability)
                fix = _fix([tools.spell(ability)], [ability], tools)
                details.append(
                    f'This says to "{brief(words, 60)}", but the agent cannot {_LACKS[job]}. {fix}'
                )
        for detail in details:
            yield prompt.locate(RULE.problem(detail), statement.start, statement.end)


def _signs(tools: Toolset) -> list[str]:
    return ["agent" if name == "delegate" else name for name in tools.withheld]


def _named(statement: "PromptStatement", tools: Toolset) -> list[Missing]:
    found = [tool for order in orders_in(statement) for tool in missing_tools(order, tools)]
    if statement.kind == "item" and statement.governors and is_meant(statement):
        is_listed = _OWN_TOOLS.match(statement.governors[-1].text)
        found += filter(None, [listed_tool(words_of(statement), tools)] if is_listed else [])
    return [] if not found or is_hedged(statement) else list(dict.fromkeys(found))


def _jobs(statement: "PromptStatement", prompt: Prompt) -> Iterator[tuple[str, str]]:
    for order in orders_in(statement):
        yield from actions_in(order)
        if order.verb in ("run", "execute") and _ANNOUNCES_COMMANDS.fullmatch(order.rest):
            below = prompt.text[statement.end : statement.end + 300].split()
            if _SHELL_FENCE.match(below[0] if below else ""):
                yield "shell", f"run {' '.join(below[1:3])}"


def _can(job: str, words: str, tools: Toolset) -> bool:
    if job == "delegate" and tools.own.get("handoffs"):
        return True
    # The editor shows a diff without a shell, and a server may stand in for its program.
    program = re.search(r"`(?:\$ )?(\w+)", words) if job == "shell" else None
    signs = {"git": "git(?!hubRepo)|changes", "gh": "github(?!Repo)"}
    sign = program and signs.get(program[1], program[1])
    return tools.can(job) or any(re.search(sign, tool) for tool in tools.others if sign)


def _about_names(missing: list[Missing], tools: Toolset) -> str:
    names = series([tool.name for tool in missing])
    neutral = [ability for tool in missing for ability in tool.neutral]
    spelt = list(dict.fromkeys(tool.spelt for tool in missing if tool.spelt))
    if all(tool.name in tools.withheld for tool in missing):
        return f"This calls for {names}, which a sub-agent never gets. Leave that to its caller."
    spelt = [name for name in spelt if name not in tools.withheld]
    return f"This calls for {names}, which the agent lacks. {_fix(spelt, neutral, tools)}"


def _fix(names: list[str], neutral: list[str], tools: Toolset) -> str:
    if any(ability in tools.withheld for ability in neutral):
        return "No sub-agent can on this host, so leave that to its caller."
    edit = tools.how_to_add(names, neutral) if names else "Add it to `tools`"
    return f"{edit}, or drop the order."


RULE: LintRule = LintRule(
    id="needs-tool",
    explanation=__doc__,
    bad=claude_agent("Review the output of `git diff`.", "tools: Read, Grep"),
    good=claude_agent("Review the output of `git diff`.", "tools: Read, Grep, Bash"),
    check_prompt=check,
)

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
from eidos.project.documents import Document
from eidos.workspace.lint.prose.actions import COMMAND, actions_in
from eidos.workspace.lint.prose.named_tools import Missing, listed_tool, missing_tools
from eidos.workspace.lint.prose.orders import (
    Order,
    is_hedged,
    is_meant,
    orders_in,
    words_of,
)
from eidos.workspace.lint.rule import Rule, claude_agent
from eidos.workspace.lint.toolset import Toolset

if TYPE_CHECKING:
    from eidos.prose.statements import Statement

_LACKS = {
    "shell": "run a command",
    "commit": "use Git or GitHub",
    "write": "write a file",
    "read": "read a file",
    "web-fetch": "fetch a page",
    "web-search": "search the web",
    "delegate": "call an agent",
}
_OWN_TOOLS = re.compile(
    r"(?i)\W{0,9}(?:(?:your|available) tools|tools (?:available|you (?:have|use)))\b"
)
_SHELL_FENCE = re.compile(
    r"[`~]{3,9} ?(?:bash|sh|shell|zsh|console|powershell)\n(?:\s*#.*\n){0,9}\s*(?:\$ )?([\w.].*)"
)
_COMMANDS_BELOW = re.compile(rf":\**\s+(?:(?:[-*+]|\d+\.) (?P<item>{COMMAND})|```\n(?P<line>.+))")
_RUN_HEADING = re.compile(r"(?i)(?:step )?\d+\W{1,3}(?:run|execute) ")
_RUNS = ("run", "execute")
_BY_COMMANDS = (*_RUNS, "gather", "get", "check", "verify", "validate", "list", "inspect", "scan")
# The block below is what to look for, or to hand on: "check that the script starts with:".
_SHOWS_A_TEXT = re.compile(
    r"\b(?:like|has|have|contains?|includes?|says?|uses|(?:starts?|begins?|ends?) with"
    r"|for (?:the )?(?:users?|readers?)|for(?: \w+){0,2} (?:patterns?|lines?|commands?))"
    r"(?: (?:this|these|the following)(?: \w+)?)?:$"
)
_KNOWS_ITS_LIMIT = re.compile(
    r"(?i)\byou (?:cannot|can't|do not|don't|never) (?:run|execute)\b"
    r"|\bno (?:shell|terminal|bash)\b"
)
_PRODUCTS = {"claude": "Claude Code", "copilot": "Copilot|VS Code", "codex": "Codex"}
_PRODUCTS |= {"gemini": "Gemini CLI", "opencode": "OpenCode", "cursor": "Cursor"}
# What does a program's job without a shell: an ability, or a word in another tool's name.
_STAND_INS = {
    **dict.fromkeys(("grep", "rg", "find", "ls"), "^search$"),
    "cat": "^read$",
    "git": "git(?!hubRepo)|changes",
    "gh": "github(?!Repo)",
}


def check(document: Document) -> Iterator[Problem]:
    """Report the first order that needs each tool that the agent lacks."""
    tools = Toolset.of(document)
    if not tools or not (tools.is_limited or tools.withheld):
        return
    told: set[str] = set()
    if _KNOWS_ITS_LIMIT.search(document.text):  # Its commands are the user's to run.
        told.add("shell")
    for statement in document.prose.statements:
        orders = list(orders_in(statement))
        fresh = [
            t for t in _named(statement, orders, tools) if told.isdisjoint((t.name, *t.neutral))
        ]
        jobs = [job for job in _jobs(statement, orders, document) if not _can(*job, tools)]
        jobs = [] if jobs and _is_handed_on(statement, tools) else jobs
        if not (fresh or jobs) or is_hedged(statement) or _is_for_another_host(statement, tools):
            continue
        details = [_about_names(fresh, tools)] if fresh else []
        told.update(name for tool in fresh for name in (tool.name, *tool.neutral))
        for job, words in jobs:
            if (ability := "shell" if job == "commit" else job) not in told:
                told.add(ability)
                fix = _fix([tools.spell(ability)], [ability], tools)
                details.append(
                    f'This says to "{brief(words, 60)}", but the agent cannot {_LACKS[job]}. {fix}'
                )
        for detail in details:
            yield document.locate(RULE.problem(detail), statement.start, statement.end)


def _named(statement: "Statement", orders: list[Order], tools: Toolset) -> list[Missing]:
    found = [tool for order in orders for tool in missing_tools(order, tools)]
    if statement.kind == "item" and statement.is_addressed:
        is_listed = any(_OWN_TOOLS.match(lead.text) for lead in statement.governors[-2:])
        found += filter(None, [listed_tool(words_of(statement), tools)] if is_listed else [])
    return list(dict.fromkeys(found))


def _jobs(
    statement: "Statement", orders: list[Order], document: Document
) -> Iterator[tuple[str, str]]:
    if statement.kind == "heading" and _RUN_HEADING.match(statement.plain) and is_meant(statement):
        orders = [Order("run", ":")]
    for order in orders:
        yield from actions_in(order)
        if order.verb in _BY_COMMANDS and order.rest.endswith(":"):
            below = document.text[statement.end : statement.end + 1000].lstrip()
            command = _command_opening(below, order.verb)
            if command and (order.verb in _RUNS or not _SHOWS_A_TEXT.search(order.rest)):
                yield "shell", f"run {command}"


def _command_opening(text: str, verb: str) -> str | None:
    """The command that a text opens with. Outside a shell's block, only "run" announces one."""
    if fenced := _SHELL_FENCE.match(text):
        return f"`{fenced[1].strip()}`"
    found = _COMMANDS_BELOW.match(f": {text}") if verb in _RUNS else None
    command = found and (found["item"] or f"`{found['line']}`")
    return command if command and re.fullmatch(COMMAND, command) else None


def _can(job: str, words: str, tools: Toolset) -> bool:
    if job == "delegate" and tools.own.get("handoffs"):
        return True
    program = re.search(r"`(?:\$ )?(\w+)", words) if job == "shell" else None
    sign = program and _STAND_INS.get(program[1], program[1])
    held = (*tools.others, *filter(tools.has, ("read", "search")))
    return tools.can(job) or any(re.search(sign, tool) for tool in held if sign)


def _is_handed_on(statement: "Statement", tools: Toolset) -> bool:
    """Whether the job may be meant for an agent that this one calls."""
    texts = (statement.plain, *(lead.text for lead in statement.governors[-2:] if lead.level != 1))
    return tools.has("delegate") and any(re.search("(?i)agent|delegat", text) for text in texts)


def _is_for_another_host(statement: "Statement", tools: Toolset) -> bool:
    """A prompt that is written for several hosts tells each what to do under its name."""
    leads = [governor.text for governor in statement.governors if governor.level != 1]
    text = " ".join((*leads, re.split("[,:]", statement.plain, maxsplit=1)[0]))
    named = {host for host, product in _PRODUCTS.items() if re.search(product, text)}
    return bool(named) and tools.host not in named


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


RULE: Rule = Rule(
    id="needs-tool",
    explanation=__doc__,
    bad=claude_agent("Review the output of `git diff`.", "tools: Read, Grep"),
    good=claude_agent("Review the output of `git diff`.", "tools: Read, Grep, Bash"),
    check_document=check,
)

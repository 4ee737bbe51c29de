"""The prompt tells the agent to do what none of its tools can.

It names a tool that the agent lacks on its host, or says to run, write, read, fetch or delegate.
The model then skips the step, or makes up its result. The evidence of the whole file is weighed,
so one doubtful sentence among hundreds raises nothing. Only English is read.
"""

import re

from eidos.phrasing import brief, series
from eidos.project.documents import Document
from eidos.prose.statements import Statement
from eidos.workspace.lint.prose.hedges import is_hedged, words_of
from eidos.workspace.lint.prose.named_tools import Missing, listed_tool, missing_tools
from eidos.workspace.lint.prose.orders import convincing, evidence, spoken
from eidos.workspace.lint.rule import Findings, Rule, claude_agent
from eidos.workspace.lint.toolset import Toolset

_LACKS = {
    "shell": "run a command",
    "write": "write a file",
    "read": "read a file",
    "web-fetch": "fetch a page",
    "web-search": "search the web",
    "delegate": "call an agent",
}
_OWN_TOOLS = re.compile(
    r"(?i)\W{0,9}(?:(?:your|available) tools|tools (?:available|you (?:have|use)))\b"
)
_PRODUCTS = {"claude": "Claude Code", "copilot": "Copilot|VS Code", "codex": "Codex"}
_PRODUCTS |= {"gemini": "Gemini CLI", "opencode": "OpenCode", "cursor": "Cursor"}
# What does a program's job without a shell: an ability, or a word in another tool's name.
_STAND_INS = {
    **dict.fromkeys(("grep", "rg", "find", "ls"), "^search$"),
    "cat": "^read$",
    "git": "git(?!hubRepo)|changes",
    **dict.fromkeys(("gh", "pull request", "commit", "push"), "github(?!Repo)"),
}


def check(document: Document) -> Findings:
    """Report the first order that needs each tool that the agent lacks."""
    tools = Toolset.of(document)
    if not tools or not (tools.is_limited or tools.withheld or tools.functions):
        return
    statements, told = spoken(document.prose.statements), set[str]()
    for statement in statements:
        fresh = [t for t in _named(statement, tools) if told.isdisjoint((t.name, *t.neutral))]
        if fresh and _holds(statement, tools):
            told.update(name for tool in fresh for name in (tool.name, *tool.neutral))
            problem = RULE.problem(_about_names(fresh, tools))
            yield document.locate(problem, statement.start, statement.end)
    if "edit" in told:
        told.add("write")
    for ability in (name for name in _LACKS if name not in told and not tools.can(name)):
        orders = {
            statement: weight
            for statement, weight in evidence(statements, f"orders {ability}").items()
            if _holds(statement, tools) and not _is_done_otherwise(statement, ability, tools)
        }
        if not (order := convincing(orders, len(statements))):
            continue
        # An agent that is told it has no shell leaves its commands to the user.
        is_told = ability == "shell" and convincing(evidence(statements, "disowns shell"), 1)
        if not is_told:
            words = brief(" ".join(order.seen[0].replace("**", "").split()).rstrip("."), 80)
            fix = _fix([tools.spell(ability)], [ability], tools)
            detail = f'This says "{words}", but the agent cannot {_LACKS[ability]}. {fix}'
            yield document.locate(RULE.problem(detail), order.start, order.end)


def _named(statement: Statement, tools: Toolset) -> list[Missing]:
    """List the tools that a statement calls for by name, and that the agent lacks."""
    words = words_of(statement)
    if statement.kind == "code":  # Only a call that opens a line is sure.
        calls = re.findall(r"(?m)^(?:mcp__[\w-]+|\w+(?=\())", statement.plain)
        return list(filter(None, (listed_tool(name, tools) for name in dict.fromkeys(calls))))
    found = list(missing_tools(words, tools))
    if found and statement.forbidding_lead:
        return []
    if statement.kind == "item" and any(
        _OWN_TOOLS.match(g.written) for g in statement.governors[-2:]
    ):
        found += filter(None, [listed_tool(words, tools)])
    elif found and statement.force is None and statement.reading.odds("rule") < -2:
        return []  # It only describes.
    return list(dict.fromkeys(found))


def _holds(statement: Statement, tools: Toolset) -> bool:
    return not (is_hedged(statement) or _is_for_another_host(statement, tools))


def _is_done_otherwise(statement: Statement, ability: str, tools: Toolset) -> bool:
    """Tell whether another of its tools, or an agent that it calls, may do this one job."""
    texts = (statement.plain, *(lead.text for lead in statement.governors[-2:] if lead.level != 1))
    if tools.has("delegate") and any(re.search("(?i)agent|delegat", text) for text in texts):
        return True
    if ability in ("shell", "delegate") and re.search(r"`/[\w:-]+[` ]|\bskill\b", statement.text):
        return True
    if ability != "shell":
        return ability == "delegate" and bool(tools.own.get("handoffs"))
    program = re.search(r"`(?:\$ )?(\w+)|(?i:\b(pull request|commit|push)\b)", statement.seen[0])
    name = (program[1] or program[2]).lower() if program else None
    held = (*tools.others, *filter(tools.has, ("read", "search")))
    return any(re.search(_STAND_INS.get(name, name), tool) for tool in held if name)


def _is_for_another_host(statement: Statement, tools: Toolset) -> bool:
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
    key = "functions" if tools.functions else "tools"
    edit = tools.how_to_add(names, neutral) if names else f"Add it to `{key}`"
    return f"{edit}, or drop the order."


RULE: Rule = Rule(
    id="needs-tool",
    explanation=__doc__,
    bad=claude_agent("Review the output of `git diff`.", "tools: Read, Grep"),
    good=claude_agent("Review the output of `git diff`.", "tools: Read, Grep, Bash"),
    check_document=check,
)

"""The prompt or description says that the agent never edits, or never runs, and it can.

Words do not stop a model that is misled or mistaken; a missing tool does. A ban with an exception,
such as a report to save or one folder to write in, is no such claim. Only English is read.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from eidos.phrasing import series
from eidos.problems import Problem
from eidos.project.documents import Document, LoadedAgent
from eidos.workspace.lint.prose.actions import actions_in
from eidos.workspace.lint.prose.conflicts import is_under_a_ban
from eidos.workspace.lint.prose.orders import orders_in, words_of
from eidos.workspace.lint.rule import Rule, claude_agent
from eidos.workspace.lint.toolset import Toolset

if TYPE_CHECKING:
    from eidos.prose.statements import Statement

_BAN = (
    r"(?:^\W*|[.;:,\u2014\u2013-] ?|\b(?:and|but) )(?:(?:you|i|it|this agent) )?"
    r"(?:(?:must|should|will|may|can) ?(?:never|not)|never|do(?:es)? not|don't|can't"
    r"|under no circumstances (?:should|may|must) you"
    r"|(?:are|is) (?:not (?:allowed|permitted)|forbidden) to) "
    r"(?:directly )?(?:\w+(?: \w+)?(?:, or |, | or |/)){0,4}?"
)
_END = (
    r"(?: directly| yourself| at all| under any circumstances?"
    r"| (?:in|of) (?:the|this) (?:repo(?:sitory)?|project|codebase|workspace))*"
    r"(?=\s*(?:$|[.;!\u2014\u2013]|-+ |\(you |, (?:(?:you )?(?:only|just)|run|or run|even|ever)))"
)
_CHANGE = r"(?:modif(?:y|ies)|edits?|changes?|alters?|touch(?:es)?)(?:(?:, or |, | or |/)\w+){0,4}"
_CHANGES = "(?:changes|edits|modifications)"
_ROLE = r"(?:agent|sub-?agent|assistant|reviewer|auditor|analyst|advis[eo]r|critic|explorer|role)"
_NO_FILES = re.compile(
    rf"(?i)(?:{_BAN}(?:(?:{_CHANGE}|writes?(?: to)?) (?:(?:any )?(?:files?(?<!a file)|anything)"
    r"|the (?:repo(?:sitory)?|project|workspace))"
    rf"|makes? any {_CHANGES}(?: to the (?:repo(?:sitory)?|project))?"
    r"|uses? (?:the )?`?(?:Edit`?(?: or |/)`?Write|Write`?(?: or |/)`?Edit)`?(?: tools?)?)"
    rf"|^\W*(?:make no (?:file {_CHANGES}|{_CHANGES} to any files?)|no file modifications)"
    r"|\byou are (?:\w+ )?(?:prohibited|forbidden) from (?:modify|edit)ing (?:any )?files"
    rf"|(?:^\W*(?:analysis|review|research) only\W+do not|\byou never) (?:edit|modify)){_END}"
)
_READ_ONLY = re.compile(
    rf"(?i)\byou have read[- ]only access to the (?:repo(?:sitory)?|codebase|files){_END}"
    r"|(?:\b(?:you are|you're|(?:this agent|your role) is|this is(?= an? \S+ agent)"
    r"|you (?:operate|work|run) in)|^\W*(?:stay|remain))"
    rf"(?: an?| strictly)* read[- ]only(?: mode|(?: [\w-]+){{0,3}} {_ROLE}\b|{_END}|(?=:))"
    rf"|^\W*(?:an? |strictly )?read[- ]only(?:(?: [\w-]+){{0,2}} {_ROLE}\b|\W*$)"
)
_NO_CODE = re.compile(
    rf"(?i){_BAN}(?:{_CHANGE} (?:any |the )?(?:(?:source )?code(?:base)?|source files)(?: or \w+)?"
    rf"|makes? (?:any )?(?:(?:code|file) {_CHANGES}"
    rf"|{_CHANGES} to (?:the |any )?(?:code|codebase|files))){_END}"
    r"|\bread[- ]only\b[^.]{0,30}\bno (?:code |file )?(?:modifications|edits|changes)\b"
)
_ONLY_LOOKS = re.compile(
    r"(?i)^(?:you )?(?:review|analy[sz]e|audit|inspect|report|(?:provide|give)(?: \w+)? feedback)\b"
    rf"[^.;,]{{0,60}} without (?:making (?:any |direct )*{_CHANGES}"
    r"|(?:modify|edit|chang)ing (?:any )?files)\.?$"
)
_NO_COMMANDS = re.compile(
    rf"(?i){_BAN}(?:(?:(?:runs?|executes?) (?:any )?(?:code or )?(?:shell |terminal |bash )?"
    rf"commands|uses? the `?Bash`? tool)(?:{_END}|(?=, or \w+ ))|uses? (?-i:Bash)\.?$)"
)
_CONDITION = re.compile(
    r"(?i)\b(?:if|when(?! to | invoked)|while|unless|until|except|before|during|without"
    r"|otherwise|by default|yet|phase|step|stage|(?<!only )modes?|other than|first"
    r"|dry.run|planning)\b"
    r"|^\W*(?:in|for|on|at)\b[^,]{1,60}(?:,|:$)|^\S+/\S*$"
)
_MAKES = re.compile("write|save|create|update|generate|edit|append|implement|fix|apply|add|improve")
_WORK = re.compile(
    r"(?i)[^.;]{0,50}?\b(?:files?|docs?|documents?|documentation|tests|ADRs?|fix(?:es)?|changes"
    r"|docstrings|README|guides)\b"
)
# An order to change the thing at hand, where "implement caching" may be advice to give.
_EDITS = re.compile(
    r"(?:implement|refactor|rewrite|translate|migrate|rename|fix|patch) (?:the|each|every|it)\b"
    r"|apply (?:the|each|your) (?:patch|fix|change|edit)"
)
_AN_AUTHOR = re.compile(
    r"(?i)\b(?:writer|author|implements|you maintain"
    r"|(?:test|QA|docs?) engineer|(?:writes|generates|creates|updates)"
    r"(?: \w+){0,2} (?:tests|docs|documentation))\b"
)
_USES_AN_EDITOR = re.compile(
    r"\b(?:Write|Edit)`? tool|(?:[Uu]se|using|with) `?(?:Write|Edit)\b|editFiles|createFile"
)


def check(document: Document) -> Iterator[Problem]:
    """Report the first claim of each kind that the agent's tools belie."""
    tools = Toolset.of(document)
    if not (isinstance(loaded := document, LoadedAgent) and tools):
        return
    description = loaded.agent.description or ""
    editors = [] if tools.own.get("memory") else _unlimited(tools, "edit", "write")
    claims = (
        (editors, (_READ_ONLY, _NO_FILES, _NO_CODE, _ONLY_LOOKS), "never edits"),
        (_unlimited(tools, "shell"), (_NO_COMMANDS,), "runs no commands"),
    )
    belied: dict[Statement | None, dict[str, list[str]]] = {}
    for abilities, patterns, claim in claims:
        for pattern in patterns if abilities else ():
            statement = _claiming(document, pattern)
            if (statement or _describes(description, pattern)) and not _has_work(loaded, pattern):
                belied.setdefault(statement, {})[claim] = abilities
                break
    for statement, found in belied.items():
        abilities = [ability for listed in found.values() for ability in listed]
        held = series(abilities) if tools.is_limited else "every tool"
        fix = tools.how_to_remove(abilities)
        detail = f"says that the agent {series(list(found))}, but it has {held}. {fix}."
        if statement:
            yield document.locate(RULE.problem(f"This {detail}"), statement.start, statement.end)
        else:
            yield loaded.place(RULE.problem(detail, "description"))


def _unlimited(tools: Toolset, *abilities: str) -> list[str]:
    """Those that it has with no limit, and that its file could give up."""
    if not tools.known.has_allow_list:
        return []
    limited = {rule.tool for rule in tools.rights.limiting if rule.is_binding}
    return (
        []
        if tools.own.get("hooks")
        else [a for a in abilities if tools.has(a) and a not in limited]
    )


def _claiming(document: Document, pattern: re.Pattern[str]) -> "Statement | None":
    for statement in document.prose.statements:
        words = _plain(words_of(statement))
        words = f"Never {words}" if is_under_a_ban(statement) else words
        if statement.is_addressed and statement.kind != "row" and pattern.search(words):
            leads = [governor.text for governor in statement.governors if governor.level != 1]
            is_bare = len(words) < 15 and not words.endswith(".")
            if pattern is _ONLY_LOOKS:  # As an item, it may be one step of several.
                is_bare, words = statement.kind == "item", words.replace(" without ", " ")
            if is_bare or any(map(_CONDITION.search, (words, *leads))):
                continue
            if pattern is _READ_ONLY or not _follows_a_case(document.text, statement.start):
                return statement
    return None


def _follows_a_case(text: str, offset: int) -> bool:
    """Whether a sentence before it in its paragraph or item sets a case, which may still hold."""
    before = re.split(r"\n\s*(?:\n|[-*+] |\d+[.)] )", text[max(offset - 300, 0) : offset])[-1]
    return bool(re.search(r"(?:^\W*|[.!]\s)(?:If|When(?! invoked)|Once|Unless|Stop)\b", before))


def _plain(words: str) -> str:
    return words.replace("*", "").replace("\u2019", "'")


def _describes(description: str, pattern: re.Pattern[str]) -> bool:
    sentences = re.split(r"(?<=[.!])\s+", _plain(description.partition("<example>")[0][:2000]))
    return any(pattern.search(words) and not _CONDITION.search(words) for words in sentences)


def _has_work(document: LoadedAgent, claim: re.Pattern[str]) -> bool:
    """Whether the prompt also gives the tool a job. A ban on code leaves room for other files."""
    description = document.agent.description
    is_narrow = claim in (_NO_CODE, _ONLY_LOOKS)
    if is_narrow and _AN_AUTHOR.search(f"{(description or '')[:200]} {document.text[:200]}"):
        return True
    for statement in document.prose.statements:
        for order in orders_in(statement):
            jobs = {job for job, _ in actions_in(order)}
            if claim is _NO_COMMANDS:
                if "shell" in jobs:
                    return True
            elif (
                "write" in jobs
                or _USES_AN_EDITOR.search(str(order))
                or (claim is not _READ_ONLY and _EDITS.match(str(order)))
                or (is_narrow and _MAKES.fullmatch(order.verb) and _WORK.match(order.rest))
            ):
                return True
    return False


RULE: Rule = Rule(
    id="excess-tool",
    explanation=__doc__,
    bad=claude_agent("Find the definition. Never modify any file."),
    good=claude_agent("Find the definition. Never modify any file.", "tools: Read, Grep"),
    check_document=check,
)

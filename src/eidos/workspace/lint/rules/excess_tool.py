"""The prompt or description says that the agent never edits, or never runs, and it can.

Words do not stop a model that is misled or mistaken; a missing tool does. A ban with an exception,
such as a report to save or one folder to write in, is no such claim. Only English is read.
"""

import re
from collections.abc import Iterator

from eidos.phrasing import series
from eidos.project.documents import Document, LoadedAgent
from eidos.prose.statements import Prose, Statement, read_prose
from eidos.workspace.lint.prose.orders import convincing, evidence, spoken
from eidos.workspace.lint.rule import Findings, Rule, claude_agent
from eidos.workspace.lint.toolset import Toolset

_CLAIMS = {"write": "never edits", "shell": "runs no commands"}
# A ban on code leaves such an agent other files to write.
_AN_AUTHOR = re.compile(r"(?i)\b(?:writer|author|(?:test|QA|docs?) engineer)\b")
_OF_CODE = re.compile(r"(?i)\b(?:code|source)\b")
_DENIAL = re.compile(r"n(?:ot\b|['\u2019]t\b|ever|o )|without|read.only|prohibited|forbidden")


def check(document: Document) -> Findings:
    """Report the first claim of each kind that the agent's tools belie."""
    tools = Toolset.of(document)
    if not (isinstance(document, LoadedAgent) and tools):
        return
    summary = read_prose((document.agent.description or "").partition("<example>")[0][:2000])
    belied: dict[Statement, dict[str, list[str]]] = {}
    powers = {"write": _unlimited(tools, "edit", "write"), "shell": _unlimited(tools, "shell")}
    if not any(powers.values()):
        return
    denials = spoken([*_denials(document.prose), *_denials(summary)])
    for ability, held in powers.items():
        claims = evidence(denials if held else (), f"disowns {ability}")
        if held == ["write"]:  # Without Edit, it is there for a report.
            claims = {s: odds for s, odds in claims.items() if not _OF_CODE.search(s.plain)}
        claim = next((s for s in claims if claims[s] > 0.5 and not _is_confined(s)), None)
        if claim and not _AN_AUTHOR.search(f"{document.agent.description} {document.text[:200]}"):
            # A prompt that also gives the tool a job has only limited it.
            statements = spoken([*document.prose.statements, *summary.statements])
            work = evidence(statements, f"orders {ability}")
            if claim in statements and not convincing(work, len(statements)):
                belied.setdefault(claim, {})[_CLAIMS[ability]] = held
    for claim, found in belied.items():
        abilities = [ability for listed in found.values() for ability in listed]
        held_words = series(abilities) if tools.is_limited else "every tool"
        fix = tools.how_to_remove(abilities)
        if tools.is_limited and tools.own.get("memory") and "write" in abilities:
            fix = "`memory` grants Write and Edit. Remove it, or say where the agent may write"
        detail = f"says that the agent {series(list(found))}, but it has {held_words}. {fix}."
        if claim.source is summary.source:
            yield document.place(RULE.problem(detail, "description"))
        else:
            yield document.locate(RULE.problem(f"This {detail}"), claim.start, claim.end)


def _denials(prose: Prose) -> Iterator[Statement]:
    """Give the statements that have a negation, in their own words or in their lead's."""
    for section in prose.sections:
        if _DENIAL.search(section.words):
            for statement in prose.statements_of(section):
                leads = (lead.written for lead in statement.governors[-1:])
                if _DENIAL.search(" ".join((*leads, statement.text)).lower()):
                    yield statement


def _unlimited(tools: Toolset, *abilities: str) -> list[str]:
    """Those that it has with no limit, and that its file could give up."""
    if not tools.known.has_allow_list or tools.own.get("hooks"):
        return []
    limited = {rule.tool for rule in tools.rights.limiting if rule.is_binding}
    return [ability for ability in abilities if tools.has(ability) and ability not in limited]


def _is_confined(claim: Statement) -> bool:
    """Tell whether a sentence before it in its paragraph or item sets a case for it."""
    text = claim.source.text[max(claim.start - 300, 0) : claim.start]
    before = re.split(r"\n\s*(?:\n|[-*+] |\d+[.)] )", text)[-1]
    return bool(re.search(r"(?:^\W*|[.!]\s)(?:If|When(?! invoked)|Once|Unless|Stop)\b", before))


RULE: Rule = Rule(
    id="excess-tool",
    explanation=__doc__,
    bad=claude_agent("Find the definition. Never modify any file."),
    good=claude_agent("Find the definition. Never modify any file.", "tools: Read, Grep"),
    check_document=check,
)

"""Two rules, or two values, cannot both hold.

A model keeps one of two such rules, and not always the same one. They are found within an agent and
its included text, and between instruction files, where one forbids what the other orders in the
same words and under no condition. Twins such as `AGENTS.md` and `CLAUDE.md` must not drift apart.

A descriptor's `tools` wins over a host's own keys, so a restriction that only those keys state is
lost in the next build. Within one record, such as a domain that is both rated and excluded, a
contradiction is an error.
"""

from typing import TYPE_CHECKING

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.permissions.declared import declared_rights, host_rights
from eidos.phrasing import brief, series
from eidos.problems import Problem
from eidos.project.documents import Document
from eidos.workspace.lint.rule import Findings, Rule

if TYPE_CHECKING:
    from eidos.project.references.inventory import Inventory
    from eidos.prose.statements import Statement


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report each host whose keys withhold a tool that `tools` allows."""
    for host, own in agent.hosts.items():
        rights = host_rights(host, own)
        if rights and (more := declared_rights(agent, host).beyond(rights)):
            detail = (
                f"withholds {series(more)}, but `tools` wins, and does not. Narrow `tools`, or "
                "remove the host's restriction."
            )
            yield RULE.problem(detail, "hosts", host)


def check_rules(document: Document) -> Findings:
    """Report the later of two rules that conflict, or the prompt's own if the other is included."""
    from eidos.workspace.lint.prose.conflicts import conflicts

    for other, statement in conflicts(document):
        if statement.place.path != str(document.path) == other.place.path:
            other, statement = statement, other
        yield _against(other, statement, document)


def check_others(document: Document, around: "Inventory") -> Findings:
    """Set an instruction file against its twins, and against all that is always told with it."""
    if not document.is_instructions:
        return
    from eidos.workspace.lint.prose.twins import clashes, companions, drift

    for other in companions(document, around):
        yield from (_against(*pair, document) for pair in clashes(document, other))
        if other.is_memory and document.is_memory and (detail := drift(document, other)):
            yield document.place(RULE.problem(detail))


def _against(other: "Statement", statement: "Statement", document: Document) -> Problem:
    path, line = other.place[:2]
    where = f"line {line}" if path == statement.place.path else f"{path}:{line}"
    words = brief(other.plain, 60)
    detail = f'This goes against "{words}" ({where}). Drop one, or say when each holds.'
    return document.locate(RULE.problem(detail), statement.start, statement.end)


RULE: Rule = Rule(
    id="contradiction",
    explanation=__doc__,
    bad={
        "scout.yaml": "name: scout\nconstraints: [Never cite code.]\nbriefing: Always cite code.\n"
    },
    good={"scout.yaml": "name: scout\nconstraints: [Never cite code.]\n"},
    check_descriptor=check,
    check_document=check_rules,
    check_references=check_others,
)

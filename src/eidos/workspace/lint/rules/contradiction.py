"""Two rules, or two values, cannot both hold.

A model keeps one of two such rules, and not always the same one. They are found within an agent and
its included text, where one forbids what the other orders in the same words and under no condition.

A descriptor's `tools` wins over a host's own keys, so a restriction that only those keys state is
lost in the next build. Within one record, such as a domain that is both rated and excluded, a
contradiction is an error.
"""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import (
    Vocabularies,
)
from eidos.hosts.permissions.declared import declared_rights, host_rights
from eidos.phrasing import brief, series
from eidos.problems import Problem
from eidos.project.documents import Document
from eidos.workspace.lint.rule import Rule


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Iterator[Problem]:
    """Report each host whose keys withhold a tool that `tools` allows."""
    for host, own in agent.hosts.items():
        rights = host_rights(host, own)
        if rights and (more := declared_rights(agent, host).beyond(rights)):
            detail = (
                f"withholds {series(more)}, but `tools` wins, and does not. Narrow `tools`, or "
                "remove the host's restriction."
            )
            yield RULE.problem(detail, "hosts", host)


def check_rules(document: Document) -> Iterator[Problem]:
    """Report the later of two rules that conflict, or the prompt's own if the other is included."""
    from eidos.workspace.lint.prose.conflicts import conflicts

    for other, statement in conflicts(document):
        if statement.place.path != str(document.path) == other.place.path:
            other, statement = statement, other
        path, line = other.place[:2]
        where = f"line {line}" if path == statement.place.path else f"{path}:{line}"
        words = brief(other.plain, 60)
        detail = f'This goes against "{words}" ({where}). Drop one, or say when each holds.'
        yield document.locate(RULE.problem(detail), statement.start, statement.end)


RULE: Rule = Rule(
    id="contradiction",
    explanation=__doc__,
    bad={
        "scout.yaml": "name: scout\nconstraints: [Never cite code.]\nbriefing: Always cite code.\n"
    },
    good={"scout.yaml": "name: scout\nconstraints: [Never cite code.]\n"},
    check_descriptor=check,
    check_document=check_rules,
)

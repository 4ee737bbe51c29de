"""Two values cannot both hold.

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
from eidos.phrasing import series
from eidos.problems import Problem
from eidos.workspace.lint.rule import LintRule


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


RULE: LintRule = LintRule(
    id="contradiction",
    explanation=__doc__,
    bad={"scout.yaml": "name: scout\ntools: [read, shell]\nhosts: {claude: {tools: Read}}\n"},
    good={"scout.yaml": "name: scout\ntools: [read]\n"},
    check_descriptor=check,
)

"""A key or rule looks like a limit, and limits nothing on its host.

The agent runs with the rights that it was meant to lose, and the host says nothing. The message
gives the spelling that works, where there is one.
"""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.formats.registry import HOSTS
from eidos.problems import Problem
from eidos.workspace.lint.rule import LintRule

_FILE = ".opencode/agents/scout.md"
_SCOUT = "---\ndescription: Finds definitions.\npermission:\n  {}\n  {}\n---\nFind it.\n"


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Iterator[Problem]:
    """Report each of the hosts' own keys that its host does not apply."""
    for host, own in agent.hosts.items():
        for keys, detail in HOSTS[host].dead(own) if host in HOSTS else ():
            yield RULE.problem(detail, "hosts", host, *keys)


RULE: LintRule = LintRule(
    id="dead-restriction",
    explanation=__doc__,
    bad={_FILE: _SCOUT.format("bash: deny", '"*": allow')},
    good={_FILE: _SCOUT.format('"*": allow', "bash: deny")},
    check_descriptor=check,
)

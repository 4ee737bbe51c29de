"""The lint rules that every command reports as it loads an agent."""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.problems import Problem
from eidos.workspace.lint.rules import (
    bad_endpoint,
    contradiction,
    unknown_host,
    unknown_term,
    unknown_tool,
    unknown_vocabulary,
)

# Each finds a value that changes a render or a build for the worse. Others wait for `check`.
_RULES = (bad_endpoint, unknown_host, contradiction, unknown_tool, unknown_vocabulary, unknown_term)


def agent_warnings(agent: AgentDescriptor, vocabularies: Vocabularies = None) -> Iterator[Problem]:
    """What is valid, yet probably not what was meant: unknown terms and hosts, a bad endpoint."""
    for module in _RULES:
        yield from module.RULE.check_descriptor(agent, vocabularies)

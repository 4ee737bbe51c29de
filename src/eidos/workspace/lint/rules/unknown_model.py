"""A model's name is not in a form that its host takes.

Each host names models in its own way, and one that it cannot find makes the agent fail, or run on
another model. A gateway may serve any name, so this is a warning.
"""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.header import text_of
from eidos.phrasing import quoted
from eidos.problems import Problem
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.prompt import Prompt
from eidos.workspace.lint.rule import Rule, claude_agent


def check_agent(agent: AgentDescriptor, vocabularies: Vocabularies) -> Iterator[Problem]:
    """Report the model under each host's keys."""
    for host, own in agent.hosts.items():
        for detail in _faults(own.get("model"), host):
            yield RULE.problem(detail, "hosts", host, "model")


def check_document(prompt: Prompt, project: Project) -> Iterator[Problem]:
    """Report the model of a skill or a command."""
    if prompt.kind and prompt.host:
        for detail in _faults(text_of(prompt.header, "model"), prompt.host):
            yield prompt.origin.place(RULE.problem(detail, "model"))


def _faults(model: object, host: str) -> Iterator[str]:
    for name in model if isinstance(model, list | tuple) else [model]:
        is_judged = isinstance(name, str) and name and host in CODING_HOSTS
        if is_judged and (fault := CODING_HOSTS[host].names.model_fault(str(name))):
            yield f"is {quoted(name)}, {fault}"


RULE: Rule = Rule(
    id="unknown-model",
    explanation=__doc__,
    bad=claude_agent("Find the definition.", "model: Claude Sonnet 4.5"),
    good=claude_agent("Find the definition.", "model: sonnet"),
    check_descriptor=check_agent,
    check_prompt=check_document,
)

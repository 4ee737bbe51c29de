"""A model's name is not in a form that its host takes.

Each host names models in its own way, and one that it cannot find makes the agent fail, or run on
another model. A gateway may serve any name, so this is a warning.
"""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents.format import DocumentKind
from eidos.hosts.header import text_of
from eidos.phrasing import quoted
from eidos.project.documents import Document
from eidos.workspace.lint.rule import Findings, Rule, claude_agent


def check_agent(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report the model under each host's keys."""
    for host, own in agent.hosts.items():
        for detail in _faults(own.get("model"), host):
            yield RULE.problem(detail, "hosts", host, "model")


def check_document(document: Document) -> Findings:
    """Report the model of a skill or a command."""
    if document.kind is not DocumentKind.AGENT and document.coding_host:
        for detail in _faults(text_of(document.header, "model"), document.coding_host):
            yield document.place(RULE.problem(detail, "model"))


def _faults(model: object, host: str) -> Iterator[str]:
    for name in model if isinstance(model, list | tuple) else [model]:
        is_judged = isinstance(name, str) and name and host in CODING_HOSTS
        if is_judged and (fault := CODING_HOSTS[host].model_fault(str(name))):
            yield f"is {quoted(name)}, {fault}"


RULE: Rule = Rule(
    id="unknown-model",
    explanation=__doc__,
    bad=claude_agent("Find the definition.", "model: Claude Sonnet 4.5"),
    good=claude_agent("Find the definition.", "model: sonnet"),
    check_descriptor=check_agent,
    check_document=check_document,
)

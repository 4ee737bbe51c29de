"""No vocabulary with this URI is loaded.

Its terms are then rendered as bare words, and a capability matches only by its own name.
"""

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import (
    Vocabularies,
    registry_of,
)
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Keys
from eidos.workspace.lint.rule import Findings, Rule


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report each URI that the registry lacks."""
    for keys, uri in _vocabulary_uris(agent).items():
        registry = registry_of(vocabularies)
        if registry.get(uri) is None:
            prefix = uri[: uri.rfind(":") + 1]
            near = (v.uri.removeprefix(prefix) for v in registry if v.uri.startswith(prefix))
            fix = did_you_mean(uri.removeprefix(prefix), near, "Pass its file with --vocabulary.")
            yield RULE.problem(f"is {quoted(uri)}, and no such vocabulary is loaded. {fix}", *keys)


def _vocabulary_uris(agent: AgentDescriptor) -> dict[Keys, str]:
    fields = ("slot_vocabulary", "disposition_vocabulary", "domain_vocabulary")
    uris: dict[Keys, str | None] = {(field,): getattr(agent, field) for field in fields}
    for axis, uri in agent.axis_vocabularies.items():
        uris["axis_vocabularies", axis] = uri
    for index, capability in enumerate(agent.capabilities):
        uris["capabilities", index, "vocabulary"] = capability.vocabulary
    return {keys: uri for keys, uri in uris.items() if uri}


RULE: Rule = Rule(
    id="unknown-vocabulary",
    explanation=__doc__,
    bad={"scout.yaml": "name: scout\nslot: reviewer\nslot_vocabulary: urn:eidos:vocab:slots\n"},
    good={"scout.yaml": "name: scout\nslot: reviewer\nslot_vocabulary: urn:eidos:vocab:slot\n"},
    check_descriptor=check,
)

"""The vocabulary has no such term.

The word is rendered as it stands, without the description that a term brings to the prompt.
"""

from eidos.descriptor.agent import AXES, AgentDescriptor, Axis
from eidos.descriptor.vocabulary import (
    CONFLICT_MODES,
    Vocabularies,
    VocabularyRegistry,
    axis_term,
    axis_vocabulary,
    registry_of,
    slot_vocabulary,
)
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Keys
from eidos.workspace.lint.rule import Findings, Rule


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report each slot, capability and axis whose vocabulary lacks its word."""
    if agent.slot and (uri := slot_vocabulary(agent)):
        yield from _check_term(registry_of(vocabularies), uri, agent.slot, ("slot",))
    for index, capability in enumerate(agent.capabilities):
        if uri := capability.vocabulary:
            keys = "capabilities", index, "name"
            yield from _check_term(registry_of(vocabularies), uri, capability.name, keys)
    for axis in AXES:
        word = getattr(agent.disposition, axis, None)
        if word and (uri := axis_vocabulary(agent, axis)):
            yield from _check_term(
                registry_of(vocabularies), uri, word, ("disposition", axis), axis
            )


def _check_term(
    registry: VocabularyRegistry, uri: str, word: str, keys: Keys, axis: Axis | None = None
) -> Findings:
    vocabulary = registry.get(uri)
    found = axis_term(registry, uri, axis, word) if axis else registry.term(uri, word)
    if vocabulary is None or found:
        return
    values = [term.value for term in vocabulary.terms if axis is None or term.axis in (None, axis)]
    if not values and axis == "conflict_mode":
        yield from _check_term(registry, CONFLICT_MODES, word, keys, axis)
        return
    listing = f"Use one of: {', '.join(values[:12])}." if values else "Name another vocabulary."
    fix = did_you_mean(word, values, listing)
    yield RULE.problem(f"is {quoted(word)}, which is not among its terms in {uri}. {fix}", *keys)


RULE: Rule = Rule(
    id="unknown-term",
    explanation=__doc__,
    bad={"scout.yaml": "name: scout\nslot: reveiwer\nslot_vocabulary: urn:eidos:vocab:slot\n"},
    good={"scout.yaml": "name: scout\nslot: reviewer\nslot_vocabulary: urn:eidos:vocab:slot\n"},
    check_descriptor=check,
)

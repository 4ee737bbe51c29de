"""How well a declared capability answers a request for one."""

import functools
from dataclasses import dataclass
from typing import Literal

from eidos.descriptor.agent import AgentCapability, AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies, VocabularyRegistry, registry_of

Degree = Literal["exact", "broader", "narrower"]


@dataclass(frozen=True, slots=True)
class CapabilityMatch:
    """A declared capability, and whether it is the requested one, an ancestor or a descendant."""

    capability: AgentCapability
    degree: Degree
    distance: int = 0

    @property
    def rank(self) -> tuple[int, int]:
        """Sorts the best first: exact, then broader, then narrower, and the nearer of each."""
        return ("exact", "broader", "narrower").index(self.degree), self.distance


def match_capability(
    agent: AgentDescriptor, requested: str, *, vocabularies: Vocabularies = None
) -> CapabilityMatch | None:
    """The agent's best match. A capability that names no vocabulary matches only its own name."""
    return next(iter(best_matches(agent, requested, vocabularies)), None)


def best_matches(
    agent: AgentDescriptor, requested: str, vocabularies: Vocabularies
) -> list[CapabilityMatch]:
    """All of the agent's matches that share the best rank."""
    found = (_match(declared, requested, vocabularies) for declared in agent.capabilities)
    matches = [match for match in found if match]
    best = min((match.rank for match in matches), default=None)
    return [match for match in matches if match.rank == best]


def _match(
    declared: AgentCapability, requested: str, vocabularies: Vocabularies
) -> CapabilityMatch | None:
    if declared.name == requested:
        return CapabilityMatch(declared, "exact")
    if declared.vocabulary is None:
        return None
    registry = registry_of(vocabularies)
    own = registry.key(declared.vocabulary, declared.name)
    if own is None:
        return None
    # The hierarchy runs across vocabularies, so a word that this one lacks may be in another.
    home = registry.key(declared.vocabulary, requested)
    meanings = [home] if home else [registry.key(other.uri, requested) for other in registry]
    for wanted in filter(None, meanings):
        if (distance := registry.ancestors(wanted).get(own)) is not None:
            return CapabilityMatch(declared, "broader" if distance else "exact", distance)
        if (distance := registry.ancestors(own).get(wanted)) is not None:
            return CapabilityMatch(declared, "narrower", distance)
    return None


@functools.lru_cache(maxsize=256)
def capability_tiers(
    requested: str, registry: VocabularyRegistry
) -> dict[tuple[int, ...], set[str]]:
    """List the keys of all capabilities that answer a request, by rank, best first."""
    tiers: dict[tuple[int, ...], set[str]] = {(0, 0): set(capability_keys(requested, None))}
    for vocabulary in registry:
        for term in vocabulary.terms:
            for word in (term.value, *term.aliases):
                declared = AgentCapability(name=word, vocabulary=vocabulary.uri)
                if match := _match(declared, requested, registry):
                    uris = (vocabulary.uri, *vocabulary.aliases)
                    tiers.setdefault(match.rank, set()).update(_term_key(uri, word) for uri in uris)
    return dict(sorted(tiers.items()))


def capability_keys(name: str, uri: str | None) -> list[str]:
    """List what a declared capability is looked up by. Stores hold these, so keep their form."""
    keys = [f"capability\n{name}"]
    return [*keys, _term_key(uri, name)] if uri else keys


def _term_key(uri: str, word: str) -> str:
    return f"term\n{uri}\n{word.casefold()}"

"""The catalogue's search: by whole words in any inflection, the best agents first."""

import functools
import math
import sys
from collections import Counter
from collections.abc import Sequence

from eidos import AgentDescriptor
from eidos.fleet.routing.stems import rarity, stem, words_of

_NAME_WEIGHT = 3
_SHORTEST_START = 4
"""A shorter word starts too many others: `go` would find `google`."""
_SHORTEST_INFLECTED = 3
"""A shorter word is mostly a name: `Go` should not find `going`, though `PR` finds `PRs`."""
_MOST_WORDS = 20


def ranked(agents: Sequence[AgentDescriptor], query: str) -> list[AgentDescriptor]:
    """The agents that have any word of the query, by BM25. A word in a name counts for more.

    One that lacks a word, and scores under half of the best, is left out unless its name has one.
    """
    documents = [_counts(_names(agent), _about(agent)) for agent in agents]
    lengths = [counts.total() for counts, *_ in documents]
    mean, scores = max(1.0, sum(lengths) / max(1, len(agents))), [0.0] * len(agents)
    words, hits = list(dict.fromkeys(words_of(query)))[:_MOST_WORDS], Counter[int]()
    for word in words:
        found = {n: count for n, own in enumerate(documents) if (count := _count(word, *own))}
        weight = rarity(len(found), len(agents))
        for number, count in found.items():
            hits[number] += len(words) if word in documents[number][1] else 1
            scores[number] += weight * count / (count + 1.2 * (0.5 + 0.5 * lengths[number] / mean))
    floor = max(scores, default=0) / 2
    for number, agent in enumerate(agents):
        if hits[number] < len(words) and scores[number] < floor:
            scores[number] = 0
        if query.strip().casefold() in (agent.id.casefold(), agent.name.casefold()):
            scores[number] = math.inf
    order = sorted(range(len(agents)), key=lambda number: -scores[number])
    return [agents[number] for number in order if scores[number]]


def _count(word: str, counts: Counter[str], name: frozenset[str], words: frozenset[str]) -> float:
    count: float = counts[stem(word)]
    if len(word) < _SHORTEST_INFLECTED:
        count = sum(counts[stem(form)] for form in (word, f"{word}s") if form in words)
    if not count and len(word) >= _SHORTEST_START:  # As when `kube` is typed for `kubernetes`.
        count = 0.3 * any(other.startswith(word) for other in words)
    # Beside the word itself, the start of a name tells too: `go` and `golang`.
    is_named = count and any(part.startswith(word) or stem(part) == stem(word) for part in name)
    return count + _NAME_WEIGHT * min(1, count) * bool(is_named)


@functools.lru_cache(maxsize=8192)
def _counts(names: str, about: str) -> tuple[Counter[str], frozenset[str], frozenset[str]]:
    """How often each stem occurs, the words of the name, and all words as they are written."""
    name = frozenset(words_of(names))
    words = *name, *words_of(about)
    return Counter(map(stem, words)), name, frozenset(map(sys.intern, words))


def _names(agent: AgentDescriptor) -> str:
    return f"{agent.id}\n{agent.name}"


def _about(agent: AgentDescriptor) -> str:
    texts = [agent.description, agent.slot]
    for capability in agent.capabilities:
        texts += (capability.name, capability.title, capability.description)
        texts += (*capability.tags, *capability.epistemic_domains)
    return "\n".join(filter(None, texts))

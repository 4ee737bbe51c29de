"""BM25 over what agents declare, and over the tasks that they have succeeded at."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eidos.fleet.routing.postings import Mask, Occurrences
from eidos.fleet.routing.profile import Profile
from eidos.fleet.routing.stems import rarity, stem, words_of
from eidos.models.local.embedding import Vectors

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75
_LESSON_WEIGHT = 0.5


class WordScores(NamedTuple):
    """How far each agent's words overlap a task's."""

    overlap: Vectors
    """BM25, scaled so that neither the fleet's size nor the task's length moves it much."""
    found: dict[str, Occurrences]
    """The agents that have each of the task's words, rarest word first."""

    def shared(self, place: int) -> tuple[list[str], bool]:
        """The task's words that an agent has, rarest first, and whether it learned any of them."""
        counts = {word: own for word, found in self.found.items() if (own := found.at(place))}
        return list(counts), any(learned > 0 for _, learned in counts.values())


def stem_counts(profile: Profile) -> tuple[dict[str, tuple[float, float]], int]:
    """Give each stem's declared and learned count for an agent, and its number of words."""
    words, learned = words_of("\n".join(profile.declared)), _learned(profile)
    declared = Counter(map(stem, words))
    stems = (*declared, *learned)
    return {term: (declared[term], learned.get(term, 0)) for term in stems}, len(words)


def word_scores(
    task: str, look_up: Callable[[str], Occurrences], lengths: Vectors, live: Mask
) -> WordScores:
    """Score every place. Only those that are `live` count toward a word's rarity."""
    agents = int(np.count_nonzero(live))
    mean = max(1.0, float(lengths.sum(where=live, dtype=float)) / max(1, agents))
    scales = 1 / (1 - _LENGTH_WEIGHT + lengths * (_LENGTH_WEIGHT / mean))
    scores = np.zeros(len(live), np.float32)
    weights, known, most = {}, {}, 0.0
    terms = {stem(word): word for word in words_of(task)}
    for term, word in terms.items():
        places, counts, lessons = found = look_up(term)
        having = len(places) if agents == len(live) else int(np.count_nonzero(live[places]))
        weight = rarity(having, agents)
        most += weight
        if having:
            weights[word], known[word] = weight, found
            count = counts * scales[places] + lessons
            scores[places] += weight * count / (count + _SATURATION)
    by_rarity = {word: known[word] for word in sorted(known, key=lambda word: -weights[word])}
    return WordScores(scores * (math.sqrt(len(terms)) / most) if terms else scores, by_rarity)


def _learned(profile: Profile) -> dict[str, float]:
    """The weight of each stem that an agent's past tasks speak for."""
    pulls: defaultdict[str, float] = defaultdict(float)
    for task, pull in profile.lessons.items():
        for term in set(map(stem, words_of(task))):
            pulls[term] += pull
    # Or an agent with a long record would have every word.
    successes = sum(pull for pull in profile.lessons.values() if pull > 0)
    scale = _LESSON_WEIGHT / math.sqrt(max(1, successes))
    return {term: pull * scale for term, pull in pulls.items() if pull > 0}

"""BM25 over what agents declare, and over the tasks that they have succeeded at."""

import bisect
import itertools
import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eidos.fleet.routing.profile import Profile
from eidos.fleet.routing.stems import stem, words_of

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75
_LESSON_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class WordScores:
    """How far each agent's words overlap a task's."""

    overlap: NDArray[np.float32]
    """BM25, scaled so that neither the fleet's size nor the task's length moves it much."""
    weights: dict[str, float]
    """The rarity of each of the task's words that some agent has."""


class WordIndex:
    """An inverted index that only grows. An agent's place is the order in which it was added."""

    def __init__(self) -> None:
        self._lengths = array("f")
        # For each stem: the places that have it, and its declared and learned count at each.
        self._postings: dict[str, tuple[array[int], array[float], array[float]]] = {}

    def add(self, profiles: Sequence[Profile]) -> None:
        """Give each agent the next place. Many at once are counted several times as fast."""
        if not profiles:
            return
        declared = [words_of("\n".join(profile.declared)) for profile in profiles]
        learned = [_learned(profile) for profile in profiles]
        numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        stems = itertools.chain(map(stem, itertools.chain(*declared)), *learned)
        terms = np.fromiter(map(numbers.__getitem__, stems), np.int64)
        lengths, size = [len(words) for words in declared], len(profiles)
        owners = np.repeat(np.tile(np.arange(size), 2), [*lengths, *map(len, learned)])
        # One pair for each stem that an agent has, in the order of the stems and then the places.
        pairs, pair_of = np.unique(terms * size + owners, return_inverse=True)
        places = (pairs % size + len(self._lengths)).astype(np.intc)
        counts = np.bincount(pair_of[: sum(lengths)], minlength=len(pairs)).astype(np.float32)
        lessons = np.zeros(len(pairs), np.float32)
        lessons[pair_of[sum(lengths) :]] = [pull for lesson in learned for pull in lesson.values()]

        self._lengths.extend(lengths)
        starts = np.searchsorted(pairs, np.arange(len(numbers) + 1) * size).tolist()
        for term, (start, end) in zip(numbers, itertools.pairwise(starts), strict=True):
            if term not in self._postings:
                self._postings[term] = array("i"), array("f"), array("f")
            held = self._postings[term]
            held[0].frombytes(places[start:end].tobytes())
            held[1].frombytes(counts[start:end].tobytes())
            held[2].frombytes(lessons[start:end].tobytes())

    def score(self, task: str, live: NDArray[np.bool_]) -> WordScores:
        """Score every place. Only those that are `live` count toward a word's rarity."""
        lengths = np.frombuffer(self._lengths, np.float32)
        agents = int(np.count_nonzero(live))
        mean = max(1.0, float(np.einsum("i,i->", lengths, live)) / max(1, agents))
        scales = 1 / (1 - _LENGTH_WEIGHT + lengths * (_LENGTH_WEIGHT / mean))
        scores = np.zeros(len(live), np.float32)
        weights, most = {}, 0.0
        terms = {stem(word): word for word in words_of(task)}
        for term, word in terms.items():
            found, counts, lessons = map(np.asarray, self._postings.get(term, ([], [], [])))
            places = found.astype(np.intp)
            having = len(places) if agents == len(live) else int(np.count_nonzero(live[places]))
            rarity = math.log(1 + (agents - max(1, having) + 0.5) / (max(1, having) + 0.5))
            most += rarity
            if having:
                weights[word] = rarity
                count = counts * scales[places] + lessons
                scores[places] += rarity * count / (count + _SATURATION)
        return WordScores(scores * (math.sqrt(len(terms)) / most) if terms else scores, weights)

    def shared(self, place: int, scores: WordScores) -> tuple[list[str], bool]:
        """The task's words that an agent has, rarest first, and whether it learned any of them."""
        words, has_learned = [], False
        for word in sorted(scores.weights, key=lambda word: -scores.weights[word]):
            places, _, lessons = self._postings[stem(word)]
            at = bisect.bisect_left(places, place)
            if at < len(places) and places[at] == place:
                words.append(word)
                has_learned = has_learned or lessons[at] > 0
        return words, has_learned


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

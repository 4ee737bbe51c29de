"""Agents as vectors: one for the whole, one for each capability, and one for what it learned."""

import sys
from array import array
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from eidos.fleet.routing.profile import Profile
from eidos.models.local.embedding import Vectors

Places = NDArray[np.intp]

LEARNED = ""
"""Stands for the learned vector where a capability's name would. No capability has it."""

_SCORED_IN_FULL = 4_000
_DECLARED_WEIGHT = 2.0
"""How many successes an agent's own texts count for in its learned vector."""


class MeaningIndex:
    """Vectors in memory, a byte a dimension. An agent's place is the order of its adding."""

    def __init__(self) -> None:
        self._width = 0
        self._rows = bytearray()
        self._scales = array("f")
        self._names: list[str | None] = []
        self._owners = array("q")
        self._starts = array("q", [0])
        # The sign of each dimension, 64 to a word, with each word's column kept together.
        self._signs: list[bytearray] = []

    def add(self, profiles: list[Profile], vectors: Mapping[str, Vectors]) -> None:
        """Give each agent the next place. `vectors` has every text of the profiles."""
        rows: list[Vectors] = []
        for profile in profiles:
            facets = _facets(profile, vectors)
            rows += facets.values()
            self._names += (name and sys.intern(name) for name in facets)
            self._owners.extend([len(self._starts) - 1] * len(facets))
            self._starts.append(len(self._names))
        matrix = np.array(rows)
        peaks = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-9)
        small = np.rint(matrix * (127 / peaks))
        self._width = matrix.shape[1]
        self._rows += small.astype(np.int8).tobytes()
        self._scales.extend(1 / np.maximum(np.linalg.norm(small, axis=1), 1))
        signs = _signs(matrix).T
        self._signs = self._signs or [bytearray() for _ in signs]
        for column, words in zip(self._signs, signs, strict=True):
            column += words.tobytes()

    def shortlist(self, task: Vectors, allowed: NDArray[np.bool_], count: int) -> Places:
        """The allowed places that may be nearest: all, or in a large index some `count`."""
        if len(self._names) <= max(_SCORED_IN_FULL, count):
            return np.flatnonzero(allowed)
        # Signs that differ tell the angle roughly, from an eighth of the memory.
        distances = np.zeros(len(self._names), np.uint16)
        for column, word in zip(self._signs, _signs(task[None])[0], strict=True):
            distances += np.bitwise_count(np.frombuffer(column, np.uint64) ^ word)
        owners = np.frombuffer(self._owners, np.int64)
        if not allowed.all():
            distances[~allowed.take(owners)] = self._width + 1
        # numpy partitions 32-bit numbers several times faster than shorter ones.
        furthest = min(self._width, int(np.partition(distances.astype(np.int32), count)[count]))
        return owners[distances <= furthest].astype(np.intp)

    def similarities(self, task: Vectors, places: Places) -> Vectors:
        """For each place, the cosine of its nearest vector."""
        starts = np.frombuffer(self._starts, np.int64)
        counts = starts[places + 1] - starts[places]
        firsts = np.cumsum(counts) - counts
        rows = np.repeat(starts[places] - firsts, counts) + np.arange(counts.sum())
        return np.maximum.reduceat(self._cosines(task, rows), firsts)

    def nearest(self, task: Vectors, place: int) -> str | None:
        """An agent's nearest vector: a capability's name, `LEARNED`, or None for the whole."""
        rows = np.arange(self._starts[place], self._starts[place + 1])
        return self._names[int(rows[self._cosines(task, rows).argmax()])]

    def _cosines(self, task: Vectors, rows: Places) -> Vectors:
        matrix = np.frombuffer(self._rows, np.int8).reshape(-1, self._width)
        dots: Vectors = np.einsum("ij,j->i", matrix.take(rows, axis=0), task)
        return dots * np.frombuffer(self._scales, np.float32)[rows]


def _facets(profile: Profile, vectors: Mapping[str, Vectors]) -> dict[str | None, Vectors]:
    def total(texts: list[str]) -> Vectors:
        return sum((vectors[text] for text in texts[1:]), vectors[texts[0]])

    whole = total(profile.declared)
    facets: dict[str | None, Vectors] = {None: whole}
    # The mean of unlike capabilities is near to none of them.
    if len(profile.capabilities) > 1:
        facets.update((name, total(list(texts))) for name, texts in profile.capabilities.items())
    if profile.lessons:
        start = whole * (_DECLARED_WEIGHT / max(1e-9, float(np.linalg.norm(whole))))
        pulls = (vectors[task] * pull for task, pull in profile.lessons.items())
        facets[LEARNED] = sum(pulls, start)
    return facets


def _signs(matrix: Vectors) -> NDArray[np.uint64]:
    bits = np.zeros((len(matrix), -(-matrix.shape[1] // 64) * 64), np.bool_)
    bits[:, : matrix.shape[1]] = matrix > 0
    return np.packbits(bits, axis=1).view(np.uint64)

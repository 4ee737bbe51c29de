"""Agents as vectors: one for the whole, one for each capability, and one for what it learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eidos.fleet.routing.postings import Mask, Places
from eidos.fleet.routing.profile import Profile
from eidos.fleet.sql.indexes import Rows
from eidos.models.local.embedding import Vectors

LEARNED = ""
"""Stands for the learned vector where a capability's name would. No capability has it."""

_SCORED_IN_FULL = 4_000
_SAMPLED = 16
_DECLARED_WEIGHT = 2.0
"""How many successes an agent's own texts count for in its learned vector."""


@dataclass(frozen=True, slots=True)
class Meanings:
    """The vectors of a segment's agents, a byte a dimension."""

    names: list[str | None]
    """What a vector may stand for: a capability, `LEARNED`, or None for the whole agent."""
    name_of_row: NDArray[np.int32]
    starts: NDArray[np.int64]
    """Each place's first row."""
    rows: Rows
    scales: Vectors
    signs: NDArray[np.uint64]
    """The sign of each dimension, 64 to a word, with each word's column kept together."""

    @classmethod
    def of(cls, profiles: Sequence[Profile], vectors: Mapping[str, Vectors], width: int) -> Self:
        """`vectors` has every text of the profiles."""
        facets = [_facets(profile, vectors) for profile in profiles]
        listed = [vector for own in facets for vector in own.values()]
        matrix = np.array(listed, np.float32).reshape(-1, width)
        peaks = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-9)
        small = np.rint(matrix * (127 / peaks))
        return cls(
            *_numbered([name for own in facets for name in own]),
            np.cumsum([0, *map(len, facets)], dtype=np.int64),
            small.astype(np.int8),
            1 / np.maximum(np.linalg.norm(small, axis=1), 1),
            np.ascontiguousarray(_signs(matrix).T),
        )

    @classmethod
    def merged(cls, parts: Sequence["Meanings"], lives: Sequence[Mask]) -> Self:
        """The vectors of the live places, which are numbered anew from 0."""
        counts = np.concatenate([np.diff(part.starts) for part in parts])
        live = np.concatenate(lives)
        is_kept = np.repeat(live, counts)
        names = np.concatenate([np.array(part.names, object)[part.name_of_row] for part in parts])
        return cls(
            *_numbered(names[is_kept].tolist()),
            np.concatenate([[0], np.cumsum(counts[live])]).astype(np.int64),
            np.concatenate([part.rows[:] for part in parts]).compress(is_kept, axis=0),
            np.concatenate([part.scales for part in parts])[is_kept],
            np.concatenate([part.signs for part in parts], axis=1).compress(is_kept, axis=1),
        )

    def similarities(self, task: Vectors, places: Places) -> Vectors:
        """For each place, the cosine of its nearest vector."""
        counts = self.starts[places + 1] - self.starts[places]
        firsts = np.cumsum(counts) - counts
        rows = np.repeat(self.starts[places] - firsts, counts) + np.arange(counts.sum())
        return np.maximum.reduceat(self._cosines(task, rows), firsts)

    def nearest(self, task: Vectors, place: int) -> str | None:
        """The name of an agent's nearest vector."""
        rows = np.arange(self.starts[place], self.starts[place + 1])
        return self.names[int(self.name_of_row[rows[self._cosines(task, rows).argmax()]])]

    def _cosines(self, task: Vectors, rows: Places) -> Vectors:
        dots: Vectors = np.einsum("ij,j->i", self.rows[rows], task)
        return dots * self.scales[rows]


def shortlist(
    parts: Sequence[Meanings], task: Vectors, owners: Places, among: Mask, count: int
) -> Places:
    """The places `among` some that may be nearest: all, or in a large index about `count`."""
    if len(owners) <= _SCORED_IN_FULL or np.count_nonzero(among) <= count:
        return np.flatnonzero(among)
    # How many signs differ from the task's tells the angle roughly, from an eighth of the memory.
    differing, words = np.zeros(len(owners), np.uint16), _signs(task[None])[0]
    ends = np.cumsum([len(part.scales) for part in parts])
    for part, share in zip(parts, np.split(differing, ends[:-1]), strict=True):
        for column, word in zip(part.signs, words, strict=True):
            share += np.bitwise_count(column ^ word)
    # A sample tells how far to look, which spares a pass over every vector's owner.
    sample = differing[::_SAMPLED].astype(np.int32)  # numpy partitions these several times faster.
    nth = min(len(sample) - 1, 2 * count // _SAMPLED)
    for reach in (int(np.partition(sample, nth)[nth]), 2**16 - 1):
        rows = np.flatnonzero(differing <= reach)
        if len(rows := rows[among[owners[rows]]]) > count:
            break
    own = differing[rows].astype(np.int32)
    return owners[rows].compress(own <= np.partition(own, count)[count])


def _numbered(names: list[str | None]) -> tuple[list[str | None], NDArray[np.int32]]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return list(numbers), np.array([numbers[name] for name in names], np.int32)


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

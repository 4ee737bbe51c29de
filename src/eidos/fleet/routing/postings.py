"""An inverted index: for each key, the agents that have it, with two numbers for each."""

import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from eidos.fleet.sql.indexes import Rows

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Occurrences(NamedTuple):
    """The places that have a key, in rising order, and the two numbers of each."""

    places: Places
    first: NDArray[Any]
    second: NDArray[Any]

    def at(self, place: int) -> tuple[float, float] | None:
        """The numbers of one place, if it has the key."""
        row = int(self.places.searchsorted(place))
        if row < len(self.places) and self.places[row] == place:
            return float(self.first[row]), float(self.second[row])
        return None


@dataclass(frozen=True, slots=True)
class Postings:
    """Rows of a place and two numbers, in the order of their keys and then of their places."""

    keys: list[str]
    starts: NDArray[np.int64]
    rows: Rows

    @classmethod
    def of(cls, agents: Sequence[Mapping[str, tuple[float, float]]], dtype: type) -> Self:
        """Index each agent's keys, with their two numbers."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        key_of_row = np.fromiter(map(numbers.__getitem__, chain(*agents)), np.intp)
        places = np.repeat(np.arange(len(agents)), np.fromiter(map(len, agents), np.intp))
        values = chain.from_iterable(chain(*(agent.values() for agent in agents)))
        rows = np.column_stack([places, np.fromiter(values, float).reshape(-1, 2)])
        return cls._sorted(list(numbers), key_of_row, rows.astype(dtype))

    @classmethod
    def _sorted(cls, keys: Sequence[str], key_of_row: NDArray[Any], rows: NDArray[Any]) -> Self:
        """From rows whose places rise within each key. `keys` may repeat, or be unused."""
        used = np.flatnonzero(np.bincount(key_of_row, minlength=len(keys))).tolist()
        ordered = sorted({keys[number] for number in used})
        ranks = {key: rank for rank, key in enumerate(ordered)}
        rank_of_row = np.array([ranks.get(key, 0) for key in keys], np.int32)[key_of_row]
        counts = np.bincount(rank_of_row, minlength=len(ordered))
        starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)
        return cls(ordered, starts, rows.take(np.argsort(rank_of_row, kind="stable"), axis=0))

    @classmethod
    def merged(cls, parts: Sequence["Postings"], lives: Sequence[Mask]) -> Self:
        """The rows of the live places, which are numbered anew from 0."""
        keys, numbers, kept, offset = list[str](), [], [], 0
        for part, live in zip(parts, lives, strict=True):
            rows = part.rows[:]
            is_kept = live[rows[:, 0].astype(np.intp)]
            own = np.arange(len(keys), len(keys) + len(part.keys), dtype=np.int32)
            numbers.append(np.repeat(own, np.diff(part.starts))[is_kept])
            rows = rows.compress(is_kept, axis=0)
            rows[:, 0] = (np.cumsum(live) + (offset - 1))[rows[:, 0].astype(np.intp)]
            kept.append(rows)
            keys += part.keys
            offset += int(live.sum())
        return cls._sorted(keys, np.concatenate(numbers), np.concatenate(kept))

    def get(self, key: str) -> NDArray[Any]:
        """The rows of a key."""
        first, end = bisect.bisect_left(self.keys, key), bisect.bisect_right(self.keys, key)
        return self.rows[self.starts[first] : self.starts[end]]

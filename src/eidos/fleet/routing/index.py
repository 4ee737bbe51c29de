"""One tenant's agents, as a few segments that are merged as they pile up. Not for threads."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from eidos.fleet.routing.postings import Mask, Occurrences, Places
from eidos.fleet.routing.segment import LENGTH, Segment
from eidos.models.local.embedding import Vectors

_LARGEST = 40_000
"""No merge makes a larger segment, which bounds its memory and the write that follows."""


class Index:
    """The agents of some segments, at places that run on from each segment to the next.

    An agent that changes gets a place in a new segment, and its old place dies.
    """

    def __init__(self, segments: Iterable[Segment] = (), lives: Iterable[Mask] = ()) -> None:
        """`lives` says which places of the first few segments are live, where that is known."""
        self.segments, self._lives = list(segments), [live.copy() for live in lives]
        for segment in self.segments[len(self._lives) :]:
            replaced = segment.places.keys() | segment.gone
            for earlier, live in zip(self.segments, self._lives, strict=False):
                live[[earlier.places[key] for key in earlier.places.keys() & replaced]] = False
            self._lives.append(np.ones(len(segment.ids), np.bool_))
        self._offsets = np.cumsum([0, *map(len, self._lives)], dtype=np.intp)
        self.live = np.concatenate([np.empty(0, np.bool_), *self._lives])
        self.meanings = [segment.meanings for segment in self.segments if segment.meanings]

    def plus(self, segment: Segment) -> "Index":
        """An index that also has this segment, the newest."""
        index = Index([*self.segments, segment], self._lives)
        while span := index._worth_merging():
            segments, lives = list(index.segments), list(index._lives)
            gone = {key for part in segments[span] for key in part.gone} if span.start else set()
            merged = Segment.merged(segments[span], lives[span], sorted(gone))
            segments[span], lives[span] = [merged], [np.ones(len(merged.ids), np.bool_)]
            index = Index(segments, lives)
        return index

    def _worth_merging(self) -> slice | None:
        """Two neighbours of like size, so that an agent is seldom moved; or a mostly dead one."""
        sizes = [int(np.count_nonzero(live)) for live in self._lives]
        for at in reversed(range(len(sizes))):
            if at and sizes[at - 1] < 2 * sizes[at] + 2 and sizes[at - 1] + sizes[at] <= _LARGEST:
                return slice(at - 1, at + 1)
            if len(self._lives[at]) > 2 * sizes[at]:
                return slice(at, at + 1)
        return None

    @cached_property
    def numbers(self) -> Vectors:
        """`Segment.numbers` for every place."""
        return np.concatenate([segment.numbers for segment in self.segments])

    @cached_property
    def lengths(self) -> Vectors:
        """Each place's number of words."""
        return self.numbers[:, LENGTH].copy()

    @cached_property
    def owners(self) -> Places:
        """The place of each vector."""
        counts = np.concatenate([np.diff(part.starts) for part in self.meanings])
        return np.repeat(np.arange(len(counts)), counts)

    def words(self, stem: str) -> Occurrences:
        """The places that have a stem, dead ones too."""
        return self._found([segment.words.get(stem) for segment in self.segments])

    def marks(self, key: str) -> Occurrences:
        """The places that have a mark, dead ones too."""
        return self._found([segment.marks.get(key) for segment in self.segments])

    def places_of(self, ids: Sequence[str]) -> list[int]:
        """Every place that these agents have had."""
        return [
            segment.places[agent_id] + offset
            for segment, offset in zip(self.segments, self._offsets.tolist(), strict=False)
            for agent_id in segment.places.keys() & ids
        ]

    def agent(self, place: int) -> tuple[str, str]:
        """The id and the name of the agent at a place."""
        number, own = self._within(place)
        return self.segments[number].ids[own], self.segments[number].names[own]

    def similarities(self, task: Vectors, places: Places) -> Vectors:
        """For each of these rising places, the cosine of its nearest vector."""
        shares = np.split(places, np.searchsorted(places, self._offsets[1:-1]))
        return np.concatenate(
            [
                part.similarities(task, own - offset)
                for part, own, offset in zip(self.meanings, shares, self._offsets, strict=False)
                if len(own)
            ]
        )

    def nearest(self, task: Vectors, place: int) -> str | None:
        """The name of an agent's nearest vector."""
        number, own = self._within(place)
        return self.meanings[number].nearest(task, own)

    def _found(self, parts: list[Vectors]) -> Occurrences:
        rows = np.concatenate(parts)
        offsets = np.repeat(self._offsets[:-1], list(map(len, parts)))
        return Occurrences(offsets + rows[:, 0].astype(np.intp), rows[:, 1], rows[:, 2])

    def _within(self, place: int) -> tuple[int, int]:
        number = int(self._offsets.searchsorted(place, "right")) - 1
        return number, place - int(self._offsets[number])

"""A segment of an index: some agents as arrays. It never changes, so processes can share it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from typing import Any, Self

import numpy as np

from eidos.fleet.outcomes import wilson_lower_bound
from eidos.fleet.routing.bm25 import stem_counts
from eidos.fleet.routing.postings import Mask, Postings
from eidos.fleet.routing.profile import Profile
from eidos.fleet.routing.similarity import Meanings
from eidos.fleet.sql.indexes import Arrays, Rows, random_key
from eidos.models.local.embedding import Vectors

FORMAT = "1"
"""Stores keep segments under it. Change it with anything that goes into one, such as a stem."""

REVISION, LENGTH, QUALITY, COUNT, RELIABILITY = range(5)
"""The columns of `Segment.numbers`."""


@dataclass(frozen=True, eq=False)
class Segment:
    """Agents at places that count from 0. Each stands in for itself in any earlier segment."""

    key: int
    ids: list[str]
    names: list[str]
    gone: list[str]
    """The agents of earlier segments that are no more."""
    numbers: Vectors
    words: Postings
    marks: Postings
    meanings: Meanings | None

    @cached_property
    def places(self) -> dict[str, int]:
        """The place of each id."""
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    @classmethod
    def of(
        cls,
        profiles: Sequence[Profile],
        gone: list[str],
        vectors: Mapping[str, Vectors],
        width: int,
    ) -> Self:
        """These agents, with their vectors unless `width` is 0."""
        counted = list(map(stem_counts, profiles))
        numbers = [
            (profile.revision, length, *profile.tally, wilson_lower_bound(*profile.tally))
            for profile, (_, length) in zip(profiles, counted, strict=True)
        ]
        return cls(
            random_key(),
            [profile.agent_id for profile in profiles],
            [profile.name for profile in profiles],
            gone,
            np.array(numbers, np.float32).reshape(-1, 5),
            Postings.of([stems for stems, _ in counted], np.float32),
            Postings.of([profile.marks for profile in profiles], float),
            Meanings.of(profiles, vectors, width) if width else None,
        )

    @classmethod
    def merged(cls, parts: Sequence["Segment"], lives: Sequence[Mask], gone: list[str]) -> Self:
        """The live agents of these segments."""
        live = np.concatenate(lives).tolist()
        meanings = [part.meanings for part in parts if part.meanings]
        return cls(
            random_key(),
            list(compress(chain(*(part.ids for part in parts)), live)),
            list(compress(chain(*(part.names for part in parts)), live)),
            gone,
            np.concatenate([part.numbers for part in parts])[live],
            Postings.merged([part.words for part in parts], lives),
            Postings.merged([part.marks for part in parts], lives),
            Meanings.merged(meanings, lives) if meanings else None,
        )

    def arrays(self) -> Arrays:
        """What the store keeps."""
        words, marks, meanings = self.words, self.marks, self.meanings
        texts = self.ids, self.names, self.gone, words.keys, marks.keys, meanings and meanings.names
        arrays: dict[str, Rows] = {
            "texts": np.frombuffer(json.dumps(texts).encode(), np.uint8),
            "numbers": self.numbers,
            "word_starts": words.starts,
            "words": words.rows,
            "mark_starts": marks.starts,
            "marks": marks.rows,
        }
        if meanings:
            arrays |= {name: getattr(meanings, name) for name in (*_READ_AT_ONCE, "rows")}
        return arrays

    @classmethod
    def from_arrays(cls, key: int, arrays: Arrays) -> Self:
        """A stored segment. Its three large arrays are read page by page, as tasks need them."""
        ids, names, gone, stems, marks, facets = json.loads(arrays["texts"][:].tobytes())
        meanings = None
        if facets is not None:
            small: dict[str, Any] = {name: arrays[name][:] for name in _READ_AT_ONCE}
            meanings = Meanings(names=facets, rows=arrays["rows"], **small)
        return cls(
            key,
            ids,
            names,
            gone,
            arrays["numbers"][:],
            Postings(stems, arrays["word_starts"][:], arrays["words"]),
            Postings(marks, arrays["mark_starts"][:], arrays["marks"]),
            meanings,
        )


_READ_AT_ONCE = "name_of_row", "starts", "scales", "signs"

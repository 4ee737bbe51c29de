"""Keeps one index in step with the store, and shares it through the store."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from eidos.fleet.errors import StoreError
from eidos.fleet.routing.index import Index
from eidos.fleet.routing.profile import profile_of
from eidos.fleet.routing.segment import FORMAT, Segment
from eidos.fleet.sql.changes import Changed, changed_since, count_changed
from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.indexes import IndexLostError, IndexStore, SavedIndex
from eidos.fleet.sql.records import search_key
from eidos.fleet.sql.vectors import vectors_of
from eidos.models.local.embedding import Embedder

T = TypeVar("T")

Progress = Callable[[int, int], None]
"""Is told how many agents are done, and how many there are."""

_WORTH_SAVING = 500
"""Fewer texts than this are taken in again by each process, in some milliseconds."""


class Follower:
    """The index of a tenant's current agents, or of those at a label. Safe for threads."""

    def __init__(
        self,
        database: Database,
        tenant: str,
        label: str | None,
        embedder: Embedder | None,
        width: int,
    ) -> None:
        self._database, self._tenant, self._label = database, tenant, label
        self._embedder, self._width = embedder, width
        model = embedder.name if embedder else ""
        key = search_key("index", FORMAT, label or "", str(width), model)
        self._shelf = IndexStore(database, tenant, key)
        self._behind = partial(count_changed, database, tenant)
        self._lock = threading.Lock()
        self._forget()

    def ask(self, question: Callable[[Index], T], progress: Progress | None = None) -> T:
        """The answer of an index that holds what any process has written until now."""
        with self._lock:
            # A lost page is most often one that was replaced. If not, the saved index is damaged.
            for is_damaged in (False, True):
                with suppress(IndexLostError):
                    return question(self._caught_up(progress))
                self._forget()
                if is_damaged:
                    self._saved = self._shelf.read()
            return question(self._caught_up(progress))

    def _forget(self) -> None:
        self._index, self._clock, self._unsaved = Index(), 0, 0
        self._saved = SavedIndex(0, 0, {})

    def _caught_up(self, progress: Progress | None) -> Index:
        clock = self._database.clock(self._tenant)
        if clock < self._clock:  # The store was restored from a backup.
            self._forget()
        if clock > self._clock:
            if not self._clock or self._behind(self._clock) > BATCH:
                self._adopt()
            self._take_in(clock, progress)
            if self._unsaved >= _WORTH_SAVING and not self._save():
                self._adopt()
                self._take_in(clock, progress)
        return self._index

    def _adopt(self) -> None:
        """Go on from the saved index, if it is another process's."""
        saved = self._shelf.read()
        if saved.version != self._saved.version:
            held = {segment.key: segment for segment in self._index.segments}
            self._index = Index(
                held.get(key) or Segment.from_arrays(key, arrays)
                for key, arrays in saved.segments.items()
            )
            self._saved, self._clock, self._unsaved = saved, saved.clock, 0

    def _save(self) -> bool:
        """False if another process has saved first."""
        self._unsaved = 0
        if not self._database.is_in_memory:
            segments = {segment.key: segment.arrays() for segment in self._index.segments}
            # A caller that may only read, or whose disk is full, can still route.
            with suppress(StoreError):
                if not (saved := self._shelf.replace(self._saved, self._clock, segments)):
                    return False
                self._saved = saved
        return True

    def _take_in(self, clock: int, progress: Progress | None) -> None:
        done, total = 0, self._behind(self._clock) if progress else 0

        def tell(count: float) -> None:
            if progress:
                progress(min(total, done + int(count)), total)

        for batch in changed_since(self._database, self._tenant, self._label, self._clock):
            self._index = self._index.plus(self._segment(batch, tell))
            done += len(batch)
            tell(0)
        self._clock = max(clock, self._clock)

    def _segment(self, batch: list[Changed], tell: Callable[[float], None]) -> Segment:
        profiles = [profile_of(change) for change in batch if change.descriptor]
        texts = [text for profile in profiles for text in (*profile.declared, *profile.lessons)]
        vectors = {}
        if self._embedder:
            model = self._database, self._tenant, self._embedder, self._width
            vectors = vectors_of(*model, texts, lambda share: tell(share * len(batch)))
        self._unsaved += max(len(texts), len(batch))
        absent = [change.agent_id for change in batch if not change.descriptor]
        gone = [self._index.agent(place)[0] for place in self._index.places_of(absent)]
        return Segment.of(profiles, gone, vectors, self._width)

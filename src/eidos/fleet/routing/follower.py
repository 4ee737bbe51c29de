"""Keeps one index in step with the store, and shares it through the store."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import BigInteger, bindparam, func, select, tuple_

from eidos.fleet.errors import StoreError
from eidos.fleet.routing.index import Index
from eidos.fleet.routing.profile import profile_of
from eidos.fleet.routing.segment import FORMAT, Segment
from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.indexes import IndexLostError, IndexStore, SavedIndex
from eidos.fleet.sql.outcomes import ENDINGS, OUTCOME_COUNT
from eidos.fleet.sql.records import plain, search_key
from eidos.fleet.sql.registry import LABELLED_REVISION, descriptor_at
from eidos.fleet.sql.tables import agents, outcomes
from eidos.fleet.sql.vectors import vectors_of
from eidos.models.local.embedding import Embedder

T = TypeVar("T")

Progress = Callable[[int, int], None]
"""Is told how many agents are done, and how many there are."""

_WORTH_SAVING = 500
"""Fewer texts than this are taken in again by each process, in some milliseconds."""

_ORDER = agents.c.changed, agents.c.agent_id
_IS_CHANGED = tuple_(*_ORDER) > tuple_(bindparam("clock", type_=BigInteger), bindparam("id"))
_CHANGED = select(*_ORDER, OUTCOME_COUNT).where(_IS_CHANGED).order_by(*_ORDER).limit(BATCH)
_COUNT = select(func.count()).where(_IS_CHANGED)
_ATTEMPTS = ENDINGS.add_columns(outcomes.c.task, outcomes.c.domain)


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
        self._run = partial(database.run, tenant=tenant)
        revision = LABELLED_REVISION if label else agents.c.revision
        self._changed = _CHANGED.add_columns(revision, descriptor_at(revision))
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
            if not self._clock or self._behind() > BATCH:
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

    def _behind(self) -> int:
        """Count the agents that have been written to since the index was current."""
        return int(self._run(_COUNT, clock=self._clock + 1, id="")[0][0])

    def _take_in(self, clock: int, progress: Progress | None) -> None:
        done, total = 0, self._behind() if progress else 0
        since, last = self._clock + 1, ""

        def tell(share: float) -> None:
            if progress:
                progress(min(total, done + int(share * len(rows))), total)

        while rows := self._run(self._changed, label=self._label, clock=since, id=last):
            self._index = self._index.plus(self._segment(rows, tell))
            tell(1)
            done += len(rows)
            since, last = rows[-1][:2]
        self._clock = max(clock, self._clock)

    def _segment(self, rows: Sequence[Any], tell: Callable[[float], None]) -> Segment:
        profiles, absent = [], []
        for _, agent_id, has_outcomes, revision, descriptor in rows:
            if descriptor:
                attempts = self._run(_ATTEMPTS, agent_id=agent_id) if has_outcomes else ()
                profiles.append(profile_of(plain(descriptor), revision, attempts))
            else:  # It was removed, or lacks the label.
                absent.append(agent_id)
        texts = [text for profile in profiles for text in (*profile.declared, *profile.lessons)]
        vectors = {}
        if embedder := self._embedder:
            vectors = vectors_of(self._database, self._tenant, embedder, self._width, texts, tell)
        self._unsaved += max(len(texts), len(rows))
        gone = [self._index.agent(place)[0] for place in self._index.places_of(absent)]
        return Segment.of(profiles, gone, vectors, self._width)

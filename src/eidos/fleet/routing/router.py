"""Keeps each tenant's index in step with the store, and asks it."""

import os
import threading
import warnings
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

from pydantic import Field

from eidos.descriptor.record import Record
from eidos.descriptor.values import Line
from eidos.errors import EidosError, EidosWarning
from eidos.extras import MissingExtraError
from eidos.fleet.health import HealthStatus, Thresholds, declined
from eidos.fleet.outcomes import TaskText
from eidos.fleet.routing.index import Index, RoutingQuery
from eidos.fleet.routing.profile import READ, profile_of
from eidos.fleet.routing.results import Routing
from eidos.fleet.sql.changes import changed_since
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.outcomes import OutcomeLog
from eidos.fleet.sql.registry import Registry
from eidos.fleet.sql.state import SqlAgentStateStore
from eidos.fleet.sql.vectors import vectors_of
from eidos.models.local.embedding import Embedder, load_embedder


class Request(Record):
    """What `route` was asked."""

    task: TaskText
    domain: Line | None = None
    limit: Annotated[int, Field(ge=1, le=10**9)]


@dataclass
class _Followed:
    index: Index = field(default_factory=Index)
    clock: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Router:
    """Routes over a store. Each call first takes in what any process has written since the last."""

    def __init__(
        self,
        database: Database,
        registry: Registry,
        log: OutcomeLog,
        state: SqlAgentStateStore,
        thresholds: Thresholds,
        embedder: Embedder | str | None,
    ) -> None:
        self._database, self._registry, self._log, self._state = database, registry, log, state
        self._thresholds = thresholds
        self._embedder = _chosen(embedder)
        self._tenants: dict[str, _Followed] = {}

    def route(self, tenant: str, request: Request, now: datetime) -> Routing:
        """The tenant's best agents for a task."""
        limits, domain = self._thresholds, request.domain
        vector = self._embedder.embed([request.task[:READ]])[0] if self._embedder else None
        decliners = self._log.decliners(tenant, domain, limits, now) if domain else {}
        barred = {
            agent_id: (HealthStatus.EXCLUDED, declined(count, domain, limits))
            for agent_id, count in decliners.items()
        }
        for agent_id, entry in self._state.degraded(tenant=tenant, now=now).items():
            barred[agent_id] = HealthStatus.DEGRADED, str(entry)
        task, limit = request.task, request.limit
        query = RoutingQuery(task, vector, domain, limit, limits.min_confidence, barred)

        followed = self._tenants.get(tenant)
        if followed is None:
            if not self._registry.clock(tenant):  # Any name may be asked for; keep none.
                return Index().rank(query)
            followed = self._tenants.setdefault(tenant, _Followed())
        with followed.lock:
            self._catch_up(tenant, followed, 0 if vector is None else len(vector))
            return followed.index.rank(query)

    def _catch_up(self, tenant: str, followed: _Followed, width: int) -> None:
        clock = self._registry.clock(tenant)
        if clock == followed.clock:
            return
        # A clock that ran backward is that of a store restored from a backup.
        if clock < followed.clock or followed.index.is_wasteful:
            followed.index, followed.clock = Index(), 0
        for batch in changed_since(self._database, self._log, tenant, followed.clock):
            profiles = [
                profile_of(change.descriptor, change.outcomes)
                for change in batch
                if change.descriptor
            ]
            vectors = None
            if self._embedder:
                texts = (
                    text for profile in profiles for text in (*profile.declared, *profile.lessons)
                )
                vectors = vectors_of(self._database, tenant, self._embedder, width, texts)
            for change in batch:
                followed.index.drop(change.agent_id)
            followed.index.add(profiles, vectors)
        followed.clock = clock


def _chosen(embedder: Embedder | str | None) -> Embedder | None:
    if embedder == "auto":
        embedder = os.environ.get("EIDOS_EMBEDDING_MODEL") or "auto"
    if not isinstance(embedder, str):
        return embedder
    if embedder != "auto":
        return None if embedder == "none" else load_embedder(embedder)
    try:
        return load_embedder()
    except MissingExtraError:
        return None
    except EidosError as error:
        warnings.warn(f"Routing by words alone. {error}", EidosWarning, stacklevel=2)
        return None

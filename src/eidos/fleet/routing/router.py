"""Answers `route`: gathers what the store knows of a task, and asks the right index."""

import os
import warnings
from contextlib import suppress
from datetime import datetime
from functools import partial

from eidos.descriptor.vocabulary import registry_of
from eidos.errors import EidosError, EidosWarning
from eidos.extras import MissingExtraError
from eidos.fleet.errors import NotFoundError
from eidos.fleet.health import HealthStatus, declined
from eidos.fleet.matching import capability_tiers
from eidos.fleet.routing.follower import Follower, Progress
from eidos.fleet.routing.index import Index
from eidos.fleet.routing.profile import READ
from eidos.fleet.routing.ranking import RoutingQuery, rank
from eidos.fleet.routing.results import Routing, RoutingRequest
from eidos.fleet.sql.store import Store
from eidos.models.local.embedding import Embedder, load_embedder


class Router:
    """Routes over a store. Each call first takes in what any process has written since the last."""

    def __init__(self, store: Store, embedder: Embedder | str | None) -> None:
        self._store = store
        self._embedder = _chosen(embedder)
        self._followers: dict[tuple[str, str | None], Follower] = {}

    def route(self, tenant: str, request: RoutingRequest, now: datetime) -> Routing:
        """The tenant's best agents for a task."""
        vector = self._embedder.embed([request.task[:READ]])[0] if self._embedder else None
        follower = self._follower(tenant, request.label, 0 if vector is None else len(vector))
        query = RoutingQuery(
            task=request.task,
            vector=vector,
            capabilities=self._tiers(tenant, request.capability) if request.capability else (),
            domain=request.domain,
            limit=request.limit,
            confident_at=request.confident_at,
            thresholds=self._store.thresholds,
            now=now,
            degraded=self._store.state.degraded(tenant=tenant, now=now),
            decliners=self._decliners(tenant, request, now),
        )
        return follower.ask(partial(rank, query=query)) if follower else rank(Index(), query)

    def build_index(self, tenant: str, label: str | None, progress: Progress | None) -> int:
        """Bring an index up to date. Gives its number of agents."""
        width = len(self._embedder.embed(["width"])[0]) if self._embedder else 0
        follower = self._follower(tenant, label, width)
        return follower.ask(lambda index: int(index.live.sum()), progress) if follower else 0

    def _follower(self, tenant: str, label: str | None, width: int) -> Follower | None:
        """Any name may be asked for, so none is kept for a tenant or a label that is not there."""
        if label:
            self._store.labels.require(tenant, label)
        if (tenant, label) not in self._followers and self._store.registry.clock(tenant):
            follower = Follower(self._store, tenant, label, self._embedder, width)
            self._followers.setdefault((tenant, label), follower)
        return self._followers.get((tenant, label))

    def _tiers(self, tenant: str, capability: str) -> list[set[str]]:
        known = registry_of(self._store.vocabularies.of(tenant))
        return list(capability_tiers(capability, known).values())

    def _decliners(self, tenant: str, request: RoutingRequest, now: datetime) -> dict[str, str]:
        store, limits, domain = self._store, self._store.thresholds, request.domain
        counts = store.log.decliners(tenant, domain, limits, now) if domain else {}
        if request.capability is None:
            return {key: declined(count, domain, limits) for key, count in counts.items()}
        reasons = {}
        for agent_id in counts:  # They may have declined only for another capability.
            with suppress(NotFoundError):
                health = store.probe(
                    tenant, agent_id, request.capability, domain, request.label, now
                )
                if health.status is HealthStatus.EXCLUDED:
                    reasons[agent_id] = health.reason
        return reasons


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

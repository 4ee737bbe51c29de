"""`Fleet`: the one object through which agents are registered, found, probed and routed to."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Self

from eidos.descriptor.record import refuse
from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.errors import EidosError
from eidos.fleet.batch import Given, agents_in, by_tenant
from eidos.fleet.health import Thresholds
from eidos.fleet.matching import capability_tiers
from eidos.fleet.names import optional
from eidos.fleet.revisions import Registration
from eidos.fleet.routing.results import CONFIDENT_AT, Routing, RoutingQuery, RoutingRequest
from eidos.fleet.sql.address import MEMORY, Location
from eidos.fleet.sql.monitor import Monitor
from eidos.fleet.sql.schema import open_database
from eidos.fleet.sql.search import Finder
from eidos.fleet.sql.transfers import Transfers
from eidos.fleet.state import instant
from eidos.problems import errors_in
from eidos.tree.tree import AnyPath

if TYPE_CHECKING:
    from eidos.fleet.routing.router import Router
    from eidos.models.local.embedding import Embedder


class Fleet(Monitor, Finder, Transfers):
    """Agents with their revisions, state and outcomes, each tenant's apart. Safe for threads.

    `store` is a SQLite file, a PostgreSQL URL or `":memory:"`; by default it is `EIDOS_STORE`, or
    a file in the user's data folder. `embedder` is a model's name or folder, an `Embedder`, None
    for words alone, or `"auto"`. `timeout` is the most seconds to wait for a lock or a statement.
    Unless `create` is set, a store that is not there is an error.

    An unknown agent raises `NotFoundError`, bad input `AgentValidationError`, and a store that
    cannot be used `StoreError`. The next call tries the store again.
    """

    def __init__(
        self,
        store: Location = None,
        *,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
        timeout: float = 30,
        create: bool = True,
    ) -> None:
        given = registry_of(vocabularies)
        database = open_database(store, timeout, create=create)
        super().__init__(database, given, thresholds or Thresholds())
        self._embedder = embedder
        self._router: Router | None = None
        self._starting, self._reloading = threading.Lock(), threading.Lock()
        self._files: tuple[Sequence[AnyPath], str | None, bool] | None = None

    @classmethod
    def from_agents(
        cls,
        agents: Iterable[Given],
        *,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
    ) -> Self:
        """These agents, each under its own tenant. Revisions, state and outcomes stay in memory."""
        fleet = cls(MEMORY, vocabularies=vocabularies, thresholds=thresholds, embedder=embedder)
        fleet._hold(agents)
        return fleet

    @classmethod
    def from_files(
        cls,
        *paths: AnyPath,
        host: str | None = None,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
        confine: bool = True,
    ) -> Self:
        """Like `from_agents`, for the agents in these files and folders."""
        fleet = cls(MEMORY, vocabularies=vocabularies, thresholds=thresholds, embedder=embedder)
        fleet._files = paths, host, confine
        fleet.reload()
        return fleet

    def reload(self) -> list[Registration]:
        """Read the files of `from_files` again. If one is broken, raise and change nothing."""
        if self._files is None:
            raise EidosError("This fleet has no files to reload. Use register(agents, sync=True).")
        with self._reloading:
            agents, problems = agents_in(*self._files)
            refuse(errors_in(problems))
            return self._hold(agents)

    def _hold(self, agents: Iterable[Given]) -> list[Registration]:
        wanted = by_tenant(agents, allow_secrets=True)  # Memory keeps nothing for long.
        wanted = {tenant: [] for tenant in self.tenants()} | wanted
        return self._register(wanted, True, instant(None))

    def route(
        self,
        task: str,
        *,
        capability: str | None = None,
        domain: str | None = None,
        label: str | None = None,
        limit: int = 5,
        confident_at: float = CONFIDENT_AT,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> Routing:
        """Rank the agents for a task: all, or those with a capability, or with a label and at it.

        The first call loads the model and the index.
        """
        request = RoutingRequest(
            task=task,
            capability=capability,
            domain=domain,
            label=label,
            limit=limit,
            confident_at=confident_at,
        )
        tenant, now, tiers = self._tenant(tenant), instant(now), {}
        if request.capability:
            tiers = capability_tiers(request.capability, self.vocabularies(tenant=tenant))
        degraded = self.state.degraded(tenant=tenant, now=now)
        decliners = self._decliners(tenant, request, now)
        query = RoutingQuery(request, tiers.values(), self._thresholds, now, degraded, decliners)
        return replace(self._routing().route(tenant, query), task=task)

    def build_index(
        self,
        *,
        label: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        tenant: str | None = None,
    ) -> int:
        """Embed and index now what the next `route` would. Gives the number of agents it sees.

        `progress` is told how many are done, of how many. A call that is stopped loses no vector.
        """
        return self._routing().build_index(self._tenant(tenant), optional("label", label), progress)

    def _routing(self) -> "Router":
        from eidos.fleet.routing.router import Router

        with self._starting:
            self._router = self._router or Router(self._database, self._embedder)
            return self._router

    def ping(self) -> None:
        """Raise `StoreError` unless the store answers."""
        self._database.clock(self._tenant(None))

    def __repr__(self) -> str:
        return f"Fleet({str(self._database.address)!r})"

"""`Fleet`: the one object through which agents are registered, found, probed and routed to."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Self

from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.errors import AgentValidationError, EidosError
from eidos.fleet.batch import Given, agents_in, by_tenant
from eidos.fleet.catalogue import Catalogue
from eidos.fleet.comparison import RevisionOutcomes, compared
from eidos.fleet.health import Health, Thresholds
from eidos.fleet.names import agent_key, checked, optional, tenant_named
from eidos.fleet.outcomes import Outcome
from eidos.fleet.revisions import Registration
from eidos.fleet.routing.results import CONFIDENT_AT, Routing, RoutingRequest
from eidos.fleet.sql.address import MEMORY, Location
from eidos.fleet.sql.schema import open_database
from eidos.fleet.sql.search import Search
from eidos.fleet.sql.state import SqlAgentStateStore
from eidos.fleet.sql.store import Store
from eidos.fleet.state import Degradation, instant, joined
from eidos.problems import Code, Problem
from eidos.project.documents import LoadedAgent
from eidos.tree.tree import AnyPath

if TYPE_CHECKING:
    from eidos.fleet.routing.router import Router
    from eidos.models.local.embedding import Embedder


class Fleet(Catalogue):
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
        given = None if vocabularies is None else registry_of(vocabularies)
        database = open_database(store, timeout, create=create)
        super().__init__(Store(database, given, thresholds or Thresholds()))
        self._embedder, self._log, self._state = embedder, self._store.log, self._store.state
        self._router: Router | None = None
        self._starting, self._reloading = threading.Lock(), threading.Lock()
        self._read: Callable[[], tuple[list[LoadedAgent], object]] | None = None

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
        fleet._read = partial(agents_in, paths, host, confine=confine)
        fleet.reload()
        return fleet

    def reload(self) -> list[Registration]:
        """Read the files of `from_files` again. If one is broken, raise and change nothing."""
        if self._read is None:
            raise EidosError("This fleet has no files to reload. Use register(agents, sync=True).")
        with self._reloading:
            return self._hold(self._read()[0])

    def _hold(self, agents: Iterable[Given]) -> list[Registration]:
        wanted = by_tenant(agents, None, allow_secrets=True)  # Memory keeps nothing for long.
        wanted = {tenant: [] for tenant in self._registry.tenants()} | wanted
        return self._registry.register(wanted, sync=True, now=instant(None))

    @property
    def state(self) -> SqlAgentStateStore:
        """The state store. Unlike `degrade`, it also takes ids that are not registered."""
        return self._state

    def degrade(
        self,
        agent_id: str,
        reason: str,
        duration: timedelta,
        *,
        keep: bool = False,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> Degradation:
        """Take an agent out of service for a while, in place of every earlier entry.

        With `keep`, the entries for other reasons stay, and it is back when the last one ends.
        """
        if not isinstance(duration, timedelta):
            raise TypeError("duration must be a timedelta, such as timedelta(minutes=10).")
        if not timedelta(0) < duration <= timedelta(days=3660):
            detail = "must be more than nothing, and at most 10 years."
            raise AgentValidationError([Problem(Code.OUT_OF_RANGE, detail, ("duration",))])
        entry = Degradation(reason, instant(now) + duration)
        self.revision(agent_id, tenant=tenant)
        self._state.record(agent_id, reason, entry.expires_at, keep=keep, tenant=tenant, now=now)
        return entry

    def recover(
        self, agent_id: str, *, reason: str | None = None, tenant: str | None = None
    ) -> None:
        """Put an agent back in service, which also ends a run of failures. Or end one `reason`."""
        self.revision(agent_id, tenant=tenant)
        self._state.clear(agent_id, reason=reason, tenant=tenant)
        if reason is None:
            self._log.end_failures(*agent_key(tenant, agent_id))

    def degradations(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> list[Degradation]:
        """All that keeps an agent's current revision out of service: entries, then failures."""
        key, now = agent_key(tenant, agent_id), instant(now)
        run = self._log.failures(*key, self._registry.revision(*key).number)
        failing = run.degradation(self._store.thresholds, now) if run else None
        return [*self._state.entries(agent_id, tenant=tenant, now=now), *filter(None, [failing])]

    def degraded(
        self, agent_ids: Iterable[str], *, tenant: str | None = None, now: datetime | None = None
    ) -> dict[str, Degradation]:
        """Those of these agents that are out of service, each with all its reasons as one."""
        tenant, now = tenant_named(tenant), instant(now)
        ids = [checked("agent_id", agent_id) for agent_id in agent_ids]
        entries = self._state.degraded(tenant=tenant, now=now)
        runs = self._log.current_failures(tenant, ids)
        failing = {key: run.degradation(self._store.thresholds, now) for key, run in runs.items()}
        both = ((key, joined([entries.get(key), failing.get(key)])) for key in ids)
        return {key: entry for key, entry in both if entry}

    def probe(
        self,
        agent_id: str,
        capability: str | None = None,
        *,
        domain: str | None = None,
        label: str | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> Health:
        """Whether an agent can take a task now, given its state and its recent outcomes."""
        return self._store.probe(
            *agent_key(tenant, agent_id),
            optional("capability", capability),
            optional("domain", domain),
            optional("label", label),
            instant(now),
        )

    def record(
        self,
        outcomes: Outcome | Iterable[Outcome],
        *,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> int:
        """Store how tasks ended, all or none, for routing to learn from. Gives their number.

        A secret in a task is stored as stars.
        """
        ended = [outcomes] if isinstance(outcomes, Outcome) else list(outcomes)
        if ended:
            self._log.record(tenant_named(tenant), ended, instant(now))
        return len(ended)

    def outcomes(
        self, agent_id: str, *, limit: int = 100, tenant: str | None = None
    ) -> list[Outcome]:
        """An agent's latest outcomes, newest first."""
        rows = self._log.latest(*agent_key(tenant, agent_id), Search(limit=limit).limit or 1)
        if not rows:
            self.history(agent_id, tenant=tenant)
        return [Outcome.model_validate(row._asdict()) for row in rows]

    def outcomes_by_revision(
        self, agent_id: str, *, tenant: str | None = None
    ) -> list[RevisionOutcomes]:
        """All of an agent's outcomes, summed up for each revision that has some, oldest first."""
        labels = self.labels(agent_id, tenant=tenant)
        return compared(self._log.totals(*agent_key(tenant, agent_id)), labels)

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
        return replace(
            self._routing().route(tenant_named(tenant), request, instant(now)), task=task
        )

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
        return self._routing().build_index(tenant_named(tenant), optional("label", label), progress)

    def _routing(self) -> "Router":
        from eidos.fleet.routing.router import Router

        with self._starting:
            self._router = self._router or Router(self._store, self._embedder)
        return self._router

    def ping(self) -> None:
        """Raise `StoreError` unless the store answers."""
        self._registry.clock(tenant_named(None))

    def close(self) -> None:
        """Close the store's connections."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Fleet({str(self._database.address)!r})"

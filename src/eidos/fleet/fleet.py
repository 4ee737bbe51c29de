"""`Fleet`: the one object through which agents are registered, found, probed and routed to."""

import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Self, TextIO

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.errors import AgentValidationError, EidosError
from eidos.fleet.batch import Given, agents_in, by_tenant
from eidos.fleet.health import Health, Thresholds, probe
from eidos.fleet.names import checked, tenant_named
from eidos.fleet.outcomes import Outcome
from eidos.fleet.revisions import Page, Registration, Revision
from eidos.fleet.routing.results import Routing
from eidos.fleet.sql.address import MEMORY, Location
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.exporting import export, export_file
from eidos.fleet.sql.loading import load
from eidos.fleet.sql.outcomes import OutcomeLog
from eidos.fleet.sql.registry import Registry
from eidos.fleet.sql.search import Search, find
from eidos.fleet.sql.state import SqlAgentStateStore
from eidos.fleet.state import Degradation, instant
from eidos.hosts.discovery.loading import PathLike
from eidos.problems import Code, Problem

if TYPE_CHECKING:
    from eidos.fleet.routing.router import Router
    from eidos.models.local.embedding import Embedder


class Fleet:
    """Agents with their revisions, state and outcomes, each tenant's apart. Safe for threads.

    `store` is a SQLite file, a PostgreSQL URL or `":memory:"`; by default it is `EIDOS_STORE`, or
    a file in the user's data folder. `embedder` is a model's name or folder, an `Embedder`, None
    for words alone, or `"auto"`. `timeout` is the most seconds to wait for a lock or a statement.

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
    ) -> None:
        self._vocabularies = None if vocabularies is None else registry_of(vocabularies)
        self._thresholds, self._embedder = thresholds or Thresholds(), embedder
        self._database = Database(store, timeout)
        self._registry = Registry(self._database)
        self._log = OutcomeLog(self._database, self._registry)
        self._state = SqlAgentStateStore(self._database)
        self._router: Router | None = None
        self._starting, self._reloading = threading.Lock(), threading.Lock()
        self._files: tuple[Sequence[PathLike], str | None] | None = None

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
        *paths: PathLike,
        host: str | None = None,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
    ) -> Self:
        """Like `from_agents`, for the agents in these files and folders."""
        fleet = cls(MEMORY, vocabularies=vocabularies, thresholds=thresholds, embedder=embedder)
        fleet._files = paths, host
        fleet.reload()
        return fleet

    def reload(self) -> list[Registration]:
        """Read the files of `from_files` again. If one is broken, raise and change nothing."""
        if self._files is None:
            raise EidosError("This fleet has no files to reload. Use register(agents, sync=True).")
        with self._reloading:
            return self._hold(agents_in(*self._files)[0])

    def _hold(self, agents: Iterable[Given]) -> list[Registration]:
        wanted = by_tenant(agents, None, allow_secrets=True)  # Memory keeps nothing for long.
        wanted = {tenant: [] for tenant in self._registry.tenants()} | wanted
        return self._registry.register(wanted, sync=True, now=instant(None))

    def register(
        self,
        agents: Given | Iterable[Given],
        *,
        sync: bool = False,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> list[Registration]:
        """Store all of these agents or none, each under `tenant`, or else under its own.

        An agent that is already there as given is left alone. `sync` also removes every other
        agent of the tenants concerned.
        """
        wanted = by_tenant([agents] if isinstance(agents, Given) else agents, tenant)
        wanted = wanted or {tenant_named(tenant): []}
        return self._registry.register(wanted, sync=sync, now=instant(now))

    def remove(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Registration:
        """Take an agent out of the fleet. Its history and outcomes are kept."""
        return self._registry.remove(*_key(tenant, agent_id), instant(now))

    def get(
        self, agent_id: str, revision: int | str | None = None, *, tenant: str | None = None
    ) -> AgentDescriptor:
        """An agent now, or at a revision: its number, or 8 or more digits of its fingerprint."""
        return self._registry.get(*_key(tenant, agent_id), revision)

    def revision(self, agent_id: str, *, tenant: str | None = None) -> Revision:
        """An agent's current revision, by one primary-key query. Key a cache by its fingerprint."""
        return self._registry.revision(*_key(tenant, agent_id))

    def history(self, agent_id: str, *, tenant: str | None = None) -> list[Revision]:
        """Every revision of an agent, oldest first, even after its removal."""
        return self._registry.history(*_key(tenant, agent_id))

    def find(
        self,
        *,
        slot: str | None = None,
        capability: str | None = None,
        tag: str | None = None,
        domain: str | None = None,
        limit: int | None = None,
        after: str | None = None,
        tenant: str | None = None,
    ) -> Page:
        """The agents that pass every filter: all, or `limit` of them after a page's `next`.

        Exact capabilities come first, then broader, then narrower. A domain leaves out the agents
        that exclude it, and puts those that rate it first, or last if they are weak in it.
        Otherwise the order is by id.
        """
        search = Search(
            slot=slot, capability=capability, tag=tag, domain=domain, limit=limit, after=after
        )
        tenant = tenant_named(tenant)
        return find(self._database, tenant, search, self._vocabularies, self._thresholds)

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
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> Degradation:
        """Take an agent out of service for a while, in place of any earlier entry."""
        if not isinstance(duration, timedelta):
            raise TypeError("duration must be a timedelta, such as timedelta(minutes=10).")
        if not timedelta(0) < duration <= timedelta(days=3660):
            detail = "must be more than nothing, and at most 10 years."
            raise AgentValidationError([Problem(Code.OUT_OF_RANGE, detail, ("duration",))])
        entry = Degradation(reason, instant(now) + duration)
        self.revision(agent_id, tenant=tenant)
        self._state.record(agent_id, reason, entry.expires_at, tenant=tenant, now=now)
        return entry

    def recover(self, agent_id: str, *, tenant: str | None = None) -> None:
        """Put an agent back in service."""
        self.revision(agent_id, tenant=tenant)
        self._state.clear(agent_id, tenant=tenant)

    def probe(
        self,
        agent_id: str,
        capability: str | None = None,
        *,
        domain: str | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> Health:
        """Whether an agent can take a task now, given its state and its recent declines."""
        key, now = _key(tenant, agent_id), instant(now)
        domain = None if domain is None else checked("domain", domain)
        return probe(
            self._registry.get(*key, None),
            None if capability is None else checked("capability", capability),
            domain=domain,
            state=self._state,
            declines=self._log.declines(*key, domain, self._thresholds, now) if domain else (),
            thresholds=self._thresholds,
            vocabularies=self._vocabularies,
            tenant=key[0],
            now=now,
        )

    def record(
        self,
        outcomes: Outcome | Iterable[Outcome],
        *,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> int:
        """Store how tasks ended, all or none, for routing to learn from. Gives their number."""
        ended = [outcomes] if isinstance(outcomes, Outcome) else list(outcomes)
        if ended:
            self._log.record(tenant_named(tenant), ended, instant(now))
        return len(ended)

    def outcomes(
        self, agent_id: str, *, limit: int = 100, tenant: str | None = None
    ) -> list[Outcome]:
        """An agent's latest outcomes, newest first."""
        rows = self._log.latest(*_key(tenant, agent_id), Search(limit=limit).limit or 1)
        if not rows:
            self.history(agent_id, tenant=tenant)
        return [Outcome.model_validate(row._asdict()) for row in rows]

    def route(
        self,
        task: str,
        *,
        domain: str | None = None,
        limit: int = 5,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> Routing:
        """Rank the agents for a task. The first call loads the model and builds an index."""
        from eidos.fleet.routing.router import Request, Router

        request = Request(task=task, domain=domain, limit=limit)
        with self._starting:
            self._router = self._router or Router(
                self._database,
                self._registry,
                self._log,
                self._state,
                self._thresholds,
                self._embedder,
            )
        return replace(self._router.route(tenant_named(tenant), request, instant(now)), task=task)

    def export(self, target: PathLike | TextIO, *, tenant: str | None = None) -> dict[str, int]:
        """Write every tenant, or one, as JSON Lines. Gives the number of lines of each kind."""
        only = None if tenant is None else tenant_named(tenant)
        if isinstance(target, str | os.PathLike):
            return export_file(self._database, Path(target), only)
        return export(self._database, target, only)

    def load(self, path: PathLike, *, tenant: str | None = None) -> dict[str, int]:
        """Add the tenants of an export, or one, all or not at all. None may have agents here."""
        only = None if tenant is None else tenant_named(tenant)
        return load(self._database, self._registry, Path(path), only)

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


def _key(tenant: str | None, agent_id: str) -> tuple[str, str]:
    return tenant_named(tenant), checked("agent_id", agent_id)

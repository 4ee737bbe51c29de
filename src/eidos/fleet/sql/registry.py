"""Agents and their revisions."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from eidos.descriptor.agent import AgentDescriptor
from eidos.fleet.errors import NotFoundError
from eidos.fleet.labels import is_label
from eidos.fleet.revisions import Registration, RegistrationStatus, Revision
from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.descriptors import parsed, stored
from eidos.fleet.sql.search_keys import keys_of
from eidos.fleet.sql.tables import (
    agents,
    given,
    labels,
    revisions,
    same_agent,
    search_keys,
    tenants,
)
from eidos.phrasing import did_you_mean, quoted

_a, _l, _r = agents.c, labels.c, revisions.c
_IS_LIVE = _a.fingerprint.is_not(None)


def _descriptor_at(revision: Any) -> Any:
    """A column for queries of `agents`. As a join, a planner without statistics may scan for it."""
    query = (
        select(_r.descriptor)
        .where(same_agent(revisions, agents), _r.revision == revision)
        .correlate(agents)
    )
    return query.scalar_subquery().label("descriptor")


LABELLED_REVISION = (
    select(_l.revision)
    .where(same_agent(labels, agents), _l.label == bindparam("label"))
    .where(_IS_LIVE)
    .correlate(agents)
    .scalar_subquery()
)
"""A column for queries of `agents`: null if the agent lacks the label, or has been removed."""
CURRENT_DESCRIPTOR = _descriptor_at(_a.revision)
LABELLED_DESCRIPTOR = _descriptor_at(LABELLED_REVISION)

_CLOCK = select(tenants.c.clock).where(given(tenants))
_HEADS = select(_a.agent_id, _a.revision, _a.fingerprint, _a.at).where(given(agents))
_HEAD = _HEADS.where(_a.agent_id == bindparam("agent_id"))
_SOME_HEADS = _HEADS.where(_a.agent_id.in_(bindparam("ids", expanding=True)))
_NEIGHBOURS = (
    _HEADS.where(_a.agent_id >= bindparam("start"), _IS_LIVE).order_by(_a.agent_id).limit(100)
)
_HISTORY = select(_r.agent_id, _r.revision, _r.fingerprint, _r.at).where(
    given(revisions, "agent_id")
)
_NUMBERED = _HISTORY.where(_r.revision == bindparam("revision"))
_LABELLED = _HISTORY.where(
    _r.revision == select(LABELLED_REVISION).where(given(agents, "agent_id")).scalar_subquery()
)
_DESCRIPTOR = _NUMBERED.with_only_columns(_r.descriptor)
_LABELS = select(_l.label, _l.revision).where(given(labels, "agent_id")).order_by(_l.label)
_TOUCH = update(agents).where(given(agents, "agent_id", prefix="of_"))
_ADD_REVISION, _ADD_KEY = insert(revisions), insert(search_keys)
_DROP_KEY = delete(search_keys).where(given(search_keys, "label", "agent_id"))


class Registry:
    """Reads and writes the agents of a store. Tenants and ids have been checked."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._put_head = database.upsert(agents)
        self._tick = database.upsert(tenants, clock=tenants.c.clock + 1)
        self.descriptor = functools.lru_cache(maxsize=256)(self._descriptor)

    def tick(self, connection: Connection, tenant: str) -> int:
        """Advance a tenant's clock, which keeps its other writers out until the commit."""
        connection.execute(self._tick, {"tenant": tenant, "clock": 1})
        # RETURNING needs SQLite 3.35, which some current Linux releases lack.
        return int(connection.execute(_CLOCK, {"tenant": tenant}).scalar_one())

    def clock(self, tenant: str) -> int:
        """A number that grows with each write to a tenant's agents or outcomes, from 0."""
        rows = self._database.read(_CLOCK, tenant=tenant)
        return int(rows[0].clock) if rows else 0

    def touch(self, connection: Connection, tenant: str, ids: Iterable[str], clock: int) -> None:
        """Mark agents as changed at this tick, so that routing reads them again."""
        rows = [
            {"of_tenant": tenant, "of_agent_id": agent_id, "changed": clock} for agent_id in ids
        ]
        connection.execute(_TOUCH, rows)

    def register(
        self,
        wanted: Mapping[str, Sequence[AgentDescriptor]],
        *,
        sync: bool,
        now: datetime,
        also: Callable[[Connection, str], bool] = lambda connection, tenant: False,
    ) -> list[Registration]:
        """Store each tenant's agents in one transaction. `sync` removes its other agents.

        `also` writes more for a tenant in that transaction, and says whether it changed anything.
        """
        done, has_more = [], False
        with self._database.writing() as connection:
            for tenant in sorted(wanted):  # One order of locks, so no deadlock.
                clock = self.tick(connection, tenant)
                has_more |= also(connection, tenant)
                new: dict[str, AgentDescriptor | None] = {
                    agent.id: agent for agent in wanted[tenant]
                }
                heads = heads_of(connection, tenant, None if sync else new)
                gone = (key for key, head in heads.items() if head.fingerprint and key not in new)
                new |= dict.fromkeys(sorted(gone))
                for ids in batches(new):
                    changes = {agent_id: new[agent_id] for agent_id in ids}
                    done += self._write(connection, tenant, changes, heads, clock, now)
            if not has_more and all(registration.status == "unchanged" for registration in done):
                connection.rollback()
        return done

    def remove(self, tenant: str, agent_id: str, now: datetime) -> Registration:
        """End an agent's history with a removal."""
        with self._database.writing() as connection:
            clock = self.tick(connection, tenant)
            heads = heads_of(connection, tenant, [agent_id])
            if heads and heads[agent_id].fingerprint:
                return self._write(connection, tenant, {agent_id: None}, heads, clock, now)[0]
            connection.rollback()
        raise self.not_found(tenant, agent_id)

    def revision(self, tenant: str, agent_id: str, reference: int | str | None = None) -> Revision:
        """The current revision, or the one that a number, a fingerprint or a label names."""
        key = {"tenant": tenant, "agent_id": agent_id}
        if reference is None:
            rows = self._database.read(_HEAD, **key)
        elif is_label(reference):
            rows = self._database.read(_LABELLED, **key, label=reference)
        else:
            number = self._number(tenant, agent_id, str(reference))
            rows = self._database.read(_NUMBERED, **key, revision=number)
        if rows and rows[0].fingerprint:
            return Revision(*rows[0])
        if reference is None:
            raise self.not_found(tenant, agent_id)
        newest = self.history(tenant, agent_id)[-1]
        fault = "is its removal" if rows else "does not exist"
        if is_label(reference):
            if not newest.removed:
                raise self.no_label(tenant, agent_id, str(reference))
            fault = "cannot be had, since the agent was removed"
        raise NotFoundError(
            f"Revision {quoted(reference)} of {quoted(agent_id)} {fault}. "
            f"Its history runs from 1 to {newest.number}; `eidos history` lists it."
        )

    def labels(self, tenant: str, agent_id: str) -> dict[str, int]:
        """The revision that each of an agent's labels is on."""
        return dict(self._database.read(_LABELS, tenant=tenant, agent_id=agent_id))

    def history(self, tenant: str, agent_id: str) -> list[Revision]:
        """Every revision of an agent, oldest first."""
        rows = self._database.read(_HISTORY.order_by(_r.revision), tenant=tenant, agent_id=agent_id)
        if not rows:
            raise self.not_found(tenant, agent_id)
        return [Revision(*row) for row in rows]

    def _descriptor(self, tenant: str, revision: Revision) -> AgentDescriptor:
        key = {"tenant": tenant, "agent_id": revision.agent_id, "revision": revision.number}
        return parsed(self._database.read(_DESCRIPTOR, **key)[0].descriptor)

    def tenants(self) -> list[str]:
        """The tenants that have ever had an agent."""
        return sorted(row.tenant for row in self._database.read(select(tenants.c.tenant)))

    def not_found(self, tenant: str, agent_id: str) -> NotFoundError:
        """The error for an id that is not registered."""
        starts = {agent_id[:3].lower(), agent_id[:3].capitalize()}
        rows = (r for s in starts for r in self._database.read(_NEIGHBOURS, tenant=tenant, start=s))
        fix = did_you_mean(agent_id, (row.agent_id for row in rows), "`eidos find` lists the ids.")
        bare = agent_id.rpartition("@")[0]
        if self._database.read(_HEAD, tenant=tenant, agent_id=bare):
            fix = f"Give the id alone: {quoted(bare)}."
        return NotFoundError(f"Tenant {quoted(tenant)} has no agent {quoted(agent_id)}. {fix}")

    def no_label(self, tenant: str, agent_id: str, label: str) -> NotFoundError:
        """The error for a label that an agent lacks."""
        known = self.labels(tenant, agent_id)
        usual = f"It has {', '.join(known)}." if known else "Set it with `eidos label`."
        fix = did_you_mean(label, known, usual)
        return NotFoundError(f"{quoted(agent_id)} has no revision or label {quoted(label)}. {fix}")

    def _number(self, tenant: str, agent_id: str, revision: str) -> int:
        if re.fullmatch("[0-9]{1,7}", revision):
            return int(revision)
        history = self.history(tenant, agent_id) if len(revision) >= 8 else []
        fitting = (
            entry.number for entry in history if (entry.fingerprint or "").startswith(revision)
        )
        return max(fitting, default=0)

    def _write(
        self,
        connection: Connection,
        tenant: str,
        changes: Mapping[str, AgentDescriptor | None],
        heads: Mapping[str, Any],
        clock: int,
        now: datetime,
    ) -> list[Registration]:
        done, new_heads, new_revisions = [], [], []
        added: list[dict[str, object]] = []
        dropped: list[dict[str, object]] = []
        for agent_id, agent in changes.items():
            key, head = {"tenant": tenant, "agent_id": agent_id}, heads.get(agent_id)
            number, before = (head.revision, head.fingerprint) if head else (0, None)
            after = agent.fingerprint if agent else None
            if after == before:
                done.append(Registration(tenant, agent_id, "unchanged", number))
                continue
            status: RegistrationStatus = (
                "removed" if agent is None else "updated" if before else "added"
            )
            done.append(Registration(tenant, agent_id, status, number + 1))
            row = {**key, "revision": number + 1, "fingerprint": after, "at": now}
            new_heads.append({**row, "changed": clock})
            new_revisions.append({**row, "descriptor": stored(agent) if agent else None})
            old = set()
            if before:
                old = keys_of(parsed(connection.scalar(_DESCRIPTOR, {**key, "revision": number})))
            new = keys_of(agent) if agent else set()
            added += ({**key, "label": found} for found in new - old)
            dropped += ({**key, "label": found} for found in old - new)
        for statement, rows in (
            (_ADD_REVISION, new_revisions),
            (self._put_head, new_heads),
            (_DROP_KEY, dropped),
            (_ADD_KEY, added),
        ):
            if rows:
                connection.execute(statement, rows)
        return done


def heads_of(connection: Connection, tenant: str, ids: Collection[str] | None) -> dict[str, Any]:
    """The last revision of these agents, or of all, removed ones included."""
    rows: Iterable[Any]
    if ids is None:
        rows = connection.execute(_HEADS, {"tenant": tenant})
    else:
        queries = ({"tenant": tenant, "ids": batch} for batch in batches(ids))
        rows = (row for query in queries for row in connection.execute(_SOME_HEADS, query))
    return {row.agent_id: row for row in rows}

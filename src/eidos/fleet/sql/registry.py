"""The part of `Fleet` that keeps agents, their revisions and their vocabularies."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete, func, select

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext
from eidos.descriptor.record import refuse
from eidos.descriptor.vocabulary import (
    Vocabularies,
    Vocabulary,
    VocabularyRegistry,
    not_built_in,
    registry_of,
)
from eidos.errors import AgentValidationError
from eidos.fleet.batch import Given, by_tenant
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.errors import NotFoundError
from eidos.fleet.health import Thresholds
from eidos.fleet.labels import is_label
from eidos.fleet.names import agent_key, optional, reference, tenant_named
from eidos.fleet.revisions import Registration, RegistrationStatus, Revision
from eidos.fleet.sql import tables
from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.records import keys_of, parsed, parsed_vocabulary, stored, vocabulary_row
from eidos.fleet.sql.state import Connected
from eidos.fleet.sql.tables import agents, labels, revisions, same_agent, search_keys
from eidos.fleet.state import instant
from eidos.phrasing import did_you_mean, quoted
from eidos.rendering.prompt import RenderedPrompt, rendered, warned

Key = dict[str, Any]
"""A `tenant` and an `agent_id`, both checked."""

_a, _l, _r = agents.c, labels.c, revisions.c
IS_LIVE = _a.fingerprint.is_not(None)


def descriptor_at(revision: Any) -> Any:
    """Make a column for queries of `agents`. A planner without statistics may scan for a join."""
    query = select(_r.descriptor).where(same_agent(revisions, agents), _r.revision == revision)
    return query.correlate(agents).scalar_subquery().label("descriptor")


LABELLED_REVISION = (
    select(_l.revision)
    .where(same_agent(labels, agents), _l.label == bindparam("label"), IS_LIVE)
    .correlate(agents)
    .scalar_subquery()
)
"""A column for queries of `agents`: null if the agent lacks the label, or has been removed."""

_NEIGHBOURS = (
    select(_a.agent_id).where(_a.agent_id >= bindparam("start"), IS_LIVE).order_by(_a.agent_id)
).limit(100)
_HISTORY = select(_r.agent_id, _r.revision, _r.fingerprint, _r.at).order_by(_r.revision)
_IS_ASKED = _a.tenant == bindparam("tenant"), _a.agent_id == bindparam("agent_id")
_LABELLED = _HISTORY.where(
    _r.revision == select(LABELLED_REVISION).where(*_IS_ASKED).scalar_subquery()
)
_COUNT = select(func.count()).where(IS_LIVE)
_STAMPS = select(tables.vocabularies.c.fingerprint)
_DROP_KEYS = delete(search_keys)


class Registry(Connected):
    """The agents of a store. `given` are the caller's vocabularies, which win over stored ones."""

    def __init__(
        self, database: Database, given: VocabularyRegistry, thresholds: Thresholds
    ) -> None:
        self._database, self._given, self._thresholds = database, given, thresholds
        self.default_tenant: str | None = None
        """What stands for `tenant=` in a call that leaves it out."""
        self._descriptor = functools.lru_cache(maxsize=4096)(self._read_descriptor)
        self._vocabularies = functools.lru_cache(maxsize=256)(self._read_vocabularies)

    def register(
        self,
        agents: "Given | Iterable[Given]",
        *,
        sync: bool = False,
        vocabularies: Vocabularies = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> list[Registration]:
        """Store all of these agents or none, each under `tenant`, or else under its own.

        An agent that is already there as given is left alone. `sync` also removes every other
        agent of the tenants concerned. `vocabularies`, or else the fleet's, are stored with them.
        """
        given = (
            [agents]
            if isinstance(agents, AgentDescriptor) or not isinstance(agents, Iterable)
            else agents
        )
        wanted = by_tenant(given, self._named(tenant)) or {self._tenant(tenant): []}
        own = not_built_in(self._given if vocabularies is None else registry_of(vocabularies))
        refuse(literal_secrets({"vocabularies": [entry.to_dict() for entry in own]}))
        return self._register(wanted, sync, instant(now), own)

    def remove(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Registration:
        """Take an agent out of the fleet. Its history and outcomes are kept."""
        key = self._key(agent_id, tenant)
        with self._database.writing():
            clock = self._database.tick(key["tenant"])
            removal = {self.revision(**key).agent_id: None}
            return self._write(key["tenant"], removal, clock, instant(now))[0]

    def get(
        self,
        agent_id: str,
        revision: int | str | None = None,
        *,
        label: str | None = None,
        tenant: str | None = None,
    ) -> AgentDescriptor:
        """An agent now, or at a number, 8 or more digits of a fingerprint, or a label."""
        entry = self.revision(agent_id, revision, label=label, tenant=tenant)
        return self._descriptor(self._tenant(tenant), entry.agent_id, entry.number)

    def revision(
        self,
        agent_id: str,
        revision: int | str | None = None,
        *,
        label: str | None = None,
        tenant: str | None = None,
    ) -> Revision:
        """The revision that `get` would give, by one query. Key a cache by its fingerprint."""
        key, named = self._key(agent_id, tenant), reference(revision, label)
        if named is None:
            rows = self._database.run(agents, **key)
        elif is_label(named):
            rows = self._database.run(_LABELLED, **key, label=named)
        else:
            rows = self._database.run(_HISTORY, **key, revision=self._number(key, str(named)))
        for row in rows:
            if row.fingerprint:
                return Revision(row.agent_id, row.revision, row.fingerprint, row.at)
        newest = self.history(**key)[-1]
        fault = "is its removal" if rows else "does not exist"
        if named is None:
            raise self._not_found(key)
        if is_label(named):
            if not newest.removed:
                raise self._no_label(key, str(named))
            fault = "cannot be had, since the agent was removed"
        raise NotFoundError(
            f"Revision {quoted(named)} of {quoted(agent_id)} {fault}. "
            f"Its history runs from 1 to {newest.number}; `eidos history` lists it."
        )

    def render(
        self,
        agent_id: str,
        context: AgentPromptContext | None = None,
        *,
        revision: int | str | None = None,
        label: str | None = None,
        tenant: str | None = None,
    ) -> RenderedPrompt:
        """Render a stored agent, with its tenant's vocabularies. The result has its `revision`."""
        entry = self.revision(agent_id, revision, label=label, tenant=tenant)
        agent = self._descriptor(self._tenant(tenant), entry.agent_id, entry.number)
        prompt = rendered(agent, context, self.vocabularies(tenant=tenant))
        return warned(replace(prompt, revision=entry.number))

    def tenants(self) -> list[str]:
        """List the tenants that have ever had an agent."""
        return [row.tenant for row in self._database.run(tables.tenants)]

    def count(self, *, tenant: str | None = None) -> int:
        """Count the agents."""
        return int(self._database.run(_COUNT, tenant=self._tenant(tenant))[0][0])

    def history(self, agent_id: str, *, tenant: str | None = None) -> list[Revision]:
        """Every revision of an agent, oldest first, even after its removal."""
        key = self._key(agent_id, tenant)
        if rows := self._database.run(_HISTORY, **key):
            return [Revision(*row) for row in rows]
        raise self._not_found(key)

    def labels(self, agent_id: str, *, tenant: str | None = None) -> dict[str, int]:
        """The revision that each of an agent's labels is on."""
        return {row.label: row.revision for row in self._rows(labels, agent_id, tenant)}

    def vocabularies(self, *, tenant: str | None = None) -> VocabularyRegistry:
        """The built-in vocabularies, the tenant's stored ones, and the fleet's own, which win."""
        tenant = self._tenant(tenant)
        return self._vocabularies(tenant, frozenset(self._database.run(_STAMPS, tenant=tenant)))

    def _named(self, tenant: str | None) -> str | None:
        """Give the tenant that the call or the fleet names, if one does."""
        return optional("tenant", self.default_tenant if tenant is None else tenant)

    def _tenant(self, tenant: str | None) -> str:
        return tenant_named(self._named(tenant))

    def _key(self, agent_id: str, tenant: str | None) -> Key:
        return agent_key(agent_id, self._named(tenant))

    def _rows(self, source: Any, agent_id: str, tenant: str | None, **more: Any) -> Sequence[Any]:
        """Read an agent's rows. An unknown agent is an error, and not one that has none."""
        if not (rows := self._database.run(source, **self._key(agent_id, tenant), **more)):
            self.history(agent_id, tenant=tenant)
        return rows

    def _number(self, key: Key, named: str) -> int:
        if re.fullmatch("[0-9]{1,7}", named):
            return int(named)
        history = self.history(**key) if len(named) >= 8 else []
        fitting = (entry.number for entry in history if (entry.fingerprint or "").startswith(named))
        return max(fitting, default=0)

    def _not_found(self, key: Key) -> NotFoundError:
        tenant, agent_id, run = key["tenant"], key["agent_id"], self._database.run
        starts = {agent_id[:3].lower(), agent_id[:3].capitalize()}
        near = (row[0] for start in starts for row in run(_NEIGHBOURS, tenant=tenant, start=start))
        fix = did_you_mean(agent_id, near, "`eidos find` lists the ids.")
        bare = agent_id.rpartition("@")[0]
        if run(agents, tenant=tenant, agent_id=bare):
            fix = f"Give the id alone, {quoted(bare)}, and the label or revision apart."
        for head in run(agents, **key):
            fix = f"It was removed on {head.at:%Y-%m-%d}; `eidos history` lists its revisions."
        return NotFoundError(f"Tenant {quoted(tenant)} has no agent {quoted(agent_id)}. {fix}")

    def _no_label(self, key: Key, label: str) -> NotFoundError:
        known, last = self.labels(**key), self.history(**key)[-1].number
        usual = f"It has {', '.join(known) or 'no label'}, and its history runs from 1 to {last}."
        fault = f"{quoted(key['agent_id'])} has no revision or label {quoted(label)}."
        return NotFoundError(f"{fault} {did_you_mean(label, known, usual)}")

    def _read_descriptor(self, tenant: str, agent_id: str, number: int) -> AgentDescriptor:
        (row,) = self._database.run(revisions, tenant=tenant, agent_id=agent_id, revision=number)
        return parsed(row.descriptor)

    def _stored_vocabularies(self, tenant: str) -> list[Vocabulary]:
        rows = self._database.run(tables.vocabularies, tenant=tenant)
        return [parsed_vocabulary(row.vocabulary) for row in rows]

    def _read_vocabularies(self, tenant: str, stamps: frozenset[Any]) -> VocabularyRegistry:
        given, kept = self._given, self._stored_vocabularies(tenant)
        try:
            return given.with_vocabularies(*kept, *not_built_in(given)) if kept else given
        except AgentValidationError:  # The caller's own lack a term that a stored one needs.
            return given

    def _register(
        self,
        wanted: Mapping[str, Sequence[AgentDescriptor]],
        sync: bool,
        now: datetime,
        vocabularies: Sequence[Vocabulary] = (),
    ) -> list[Registration]:
        database, done, has_new_terms = self._database, [], False
        with database.writing() as connection:
            for tenant in sorted(wanted):  # One order of locks, so no deadlock.
                clock = database.tick(tenant)
                old = self._stored_vocabularies(tenant) if vocabularies else []
                if new := [entry for entry in vocabularies if entry not in old]:
                    registry_of([*old, *new])  # Refuses one that lacks a term which another needs.
                    database.put(tables.vocabularies, (vocabulary_row(tenant, v) for v in new))
                    has_new_terms = True
                changes: dict[str, Any] = {agent.id: agent for agent in wanted[tenant]}
                for row in database.run(agents, tenant=tenant) if sync else ():
                    if row.fingerprint:
                        changes.setdefault(row.agent_id, None)
                for batch in batches(changes.items()):
                    done += self._write(tenant, dict(batch), clock, now)
            if not has_new_terms and all(entry.status == "unchanged" for entry in done):
                connection.rollback()
        return done

    def _write(
        self,
        tenant: str,
        changes: Mapping[str, AgentDescriptor | None],
        clock: int,
        at: datetime,
    ) -> list[Registration]:
        """Give each agent that differs its next revision. None stands for a removal."""
        database, done, rows = self._database, [], []
        found = database.run(agents, tenant=tenant, agent_id=list(changes))
        heads = {row.agent_id: (row.revision, row.fingerprint) for row in found}
        added: list[Key] = []
        for agent_id, agent in changes.items():
            key: Key = {"tenant": tenant, "agent_id": agent_id}
            number, before = heads.get(agent_id, (0, None))
            after = agent and agent.fingerprint
            if after == before:
                done.append(Registration(tenant, agent_id, "unchanged", number))
                continue
            status: RegistrationStatus = "updated" if before else "added"
            done.append(Registration(tenant, agent_id, status if agent else "removed", number + 1))
            row = key | {"revision": number + 1, "fingerprint": after, "at": at}
            rows.append(row | {"changed": clock, "descriptor": stored(agent)})
            old = keys_of(self._read_descriptor(tenant, agent_id, number) if before else None)
            new = keys_of(agent)
            added += (key | {"label": label} for label in new - old)
            for dropped in batches(old - new):
                database.run(_DROP_KEYS, **key, label=dropped)
        database.put(revisions, rows)
        database.put(agents, rows)
        database.put(search_keys, added)
        return done

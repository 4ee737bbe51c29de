"""The outcomes of tasks, in the order in which they were recorded."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Integer, bindparam, func, insert, select, update

from eidos.fleet.health import Decline, Thresholds
from eidos.fleet.outcomes import Outcome
from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.registry import Registry, heads_of
from eidos.fleet.sql.search_keys import word_label
from eidos.fleet.sql.tables import agents, outcomes

_o = outcomes.c
_OF_TENANT, _OF_AGENT = _o.tenant == bindparam("tenant"), _o.agent_id == bindparam("agent_id")

OUTCOME_COUNT = (
    select(func.coalesce(func.max(_o.number), 0))
    .where(_o.tenant == agents.c.tenant, _o.agent_id == agents.c.agent_id)
    .scalar_subquery()
    .label("outcomes")
)
"""A column for queries of `agents`."""

_ADD = insert(outcomes)
_COUNTS = select(agents.c.agent_id, OUTCOME_COUNT).where(
    agents.c.tenant == bindparam("tenant"), agents.c.agent_id.in_(bindparam("ids", expanding=True))
)
_TOUCH = update(agents).where(
    agents.c.tenant == bindparam("of_tenant"), agents.c.agent_id == bindparam("of_agent")
)
_LATEST = (
    select(_o.agent_id, _o.task, _o.result, _o.capability, _o.domain, _o.at)
    .where(_OF_TENANT, _OF_AGENT)
    .order_by(_o.number.desc())
    .limit(bindparam("limit", type_=Integer))
)
_ATTEMPTS = _LATEST.where(_o.result != "decline")
_RECENT_DECLINES = (
    _OF_TENANT,
    _o.declined == bindparam("label"),
    _o.at > bindparam("since"),
    _o.at <= bindparam("now"),
)
_DECLINES = select(_o.domain, _o.at, _o.capability).where(_OF_AGENT, *_RECENT_DECLINES)
_DECLINERS = (
    select(_o.agent_id, func.count())
    .where(*_RECENT_DECLINES)
    .group_by(_o.agent_id)
    .having(func.count() >= bindparam("least", type_=Integer))
)


class OutcomeLog:
    """Reads and writes the outcomes of a store. Tenants and ids have been checked."""

    def __init__(self, database: Database, registry: Registry) -> None:
        self._database, self._registry = database, registry

    def record(self, tenant: str, ended: Sequence[Outcome], now: datetime) -> None:
        """Add all of these outcomes, or none if one is of an agent that is not registered."""
        ids = dict.fromkeys(outcome.agent_id for outcome in ended)
        with self._database.writing() as connection:
            clock = self._registry.tick(connection, tenant)
            heads = heads_of(connection, tenant, ids)
            unknown = [key for key in ids if key not in heads or not heads[key].fingerprint]
            if not unknown:
                counts = {
                    row.agent_id: row.outcomes
                    for batch in batches(ids)
                    for row in connection.execute(_COUNTS, {"tenant": tenant, "ids": batch})
                }
                for some in batches(ended):
                    rows = []
                    for outcome in some:
                        counts[outcome.agent_id] += 1
                        rows.append(outcome_row(tenant, outcome, counts[outcome.agent_id], now))
                    connection.execute(_ADD, rows)
                touched = [{"of_tenant": tenant, "of_agent": key, "changed": clock} for key in ids]
                connection.execute(_TOUCH, touched)
                return
            connection.rollback()
        raise self._registry.not_found(tenant, unknown[0])

    def latest(self, tenant: str, agent_id: str, limit: int) -> Sequence[Any]:
        """An agent's last outcomes, newest first, as rows with the fields of `Outcome`."""
        return self._database.read(_LATEST, tenant=tenant, agent_id=agent_id, limit=limit)

    def attempts(self, tenant: str, agent_id: str, limit: int) -> Sequence[Any]:
        """Like `latest`, without declines, which must not push a record out of sight."""
        return self._database.read(_ATTEMPTS, tenant=tenant, agent_id=agent_id, limit=limit)

    def declines(
        self, tenant: str, agent_id: str, domain: str, limits: Thresholds, now: datetime
    ) -> list[Decline]:
        """An agent's recent declines in a domain."""
        recent = _recent(tenant, domain, limits, now)
        return [
            Decline(*row) for row in self._database.read(_DECLINES, agent_id=agent_id, **recent)
        ]

    def decliners(
        self, tenant: str, domain: str, limits: Thresholds, now: datetime
    ) -> dict[str, int]:
        """The agents whose recent declines exclude a domain, with how many each has."""
        recent = _recent(tenant, domain, limits, now)
        return dict(self._database.read(_DECLINERS, least=limits.declines, **recent))


def outcome_row(tenant: str, outcome: Outcome, number: int, now: datetime) -> dict[str, object]:
    """An outcome as its table holds it."""
    domain = outcome.domain if outcome.result == "decline" else None
    return {
        **dict(outcome),
        "tenant": tenant,
        "number": number,
        "at": outcome.at or now,
        "declined": word_label("domain", domain) if domain else None,
    }


def _recent(tenant: str, domain: str, limits: Thresholds, now: datetime) -> dict[str, object]:
    since = now - min(limits.decline_window, now - datetime.min.replace(tzinfo=now.tzinfo))
    return {"tenant": tenant, "label": word_label("domain", domain), "since": since, "now": now}

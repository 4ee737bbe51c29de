"""What has changed in a tenant, for an index in memory to follow."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, bindparam, func, select, tuple_

from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.outcomes import ENDINGS, OUTCOME_COUNT
from eidos.fleet.sql.registry import LABELLED_REVISION, descriptor_at
from eidos.fleet.sql.tables import agents, outcomes

_ORDER = agents.c.changed, agents.c.agent_id
_IS_CHANGED = tuple_(*_ORDER) > tuple_(bindparam("clock", type_=BigInteger), bindparam("id"))
_CHANGED = select(*_ORDER, OUTCOME_COUNT).where(_IS_CHANGED).order_by(*_ORDER).limit(BATCH)
_COUNT = select(func.count()).where(_IS_CHANGED)
_CURRENT, _LABELLED = (
    _CHANGED.add_columns(revision, descriptor_at(revision))
    for revision in (agents.c.revision, LABELLED_REVISION)
)
_ATTEMPTS = ENDINGS.add_columns(outcomes.c.task, outcomes.c.domain)


class Changed(NamedTuple):
    """An agent as it is now."""

    agent_id: str
    revision: int
    descriptor: str | None
    """None if the agent was removed, or lacks the label."""
    outcomes: Sequence[Any]


def changed_since(
    database: Database, tenant: str, label: str | None, clock: int
) -> Iterator[list[Changed]]:
    """Yield the agents that were written to after the clock showed this, in batches."""
    query, clock, last = _LABELLED if label else _CURRENT, clock + 1, ""
    while rows := database.run(query, tenant=tenant, label=label, clock=clock, id=last):
        batch = []
        for _, agent_id, count, revision, text in rows:
            tried = database.run(_ATTEMPTS, tenant=tenant, agent_id=agent_id) if count else ()
            batch.append(Changed(agent_id, revision, text, tried))
        yield batch
        clock, last = rows[-1][:2]


def count_changed(database: Database, tenant: str, clock: int) -> int:
    """Count the agents that `changed_since` would give."""
    return int(database.run(_COUNT, tenant=tenant, clock=clock + 1, id="")[0][0])

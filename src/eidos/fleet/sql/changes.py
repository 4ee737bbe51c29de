"""What has changed in a tenant, for an index in memory to follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select, tuple_

from eidos.fleet.health import FailureRun
from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.descriptors import plain
from eidos.fleet.sql.outcomes import OUTCOME_COUNT, OutcomeLog, failure_run
from eidos.fleet.sql.registry import CURRENT_DESCRIPTOR, LABELLED_DESCRIPTOR, LABELLED_REVISION
from eidos.fleet.sql.tables import agents, given

_a = agents.c
_AFTER = tuple_(bindparam("clock", type_=_a.changed.type), bindparam("id", type_=_a.agent_id.type))
_IS_CHANGED = given(agents), tuple_(_a.changed, _a.agent_id) > _AFTER
_CHANGED = (
    select(_a.agent_id, _a.changed, OUTCOME_COUNT)
    .where(*_IS_CHANGED)
    .order_by(_a.changed, _a.agent_id)
    .limit(BATCH)
)
_CURRENT = _CHANGED.add_columns(_a.revision, CURRENT_DESCRIPTOR)
_LABELLED = _CHANGED.add_columns(LABELLED_REVISION, LABELLED_DESCRIPTOR)
_COUNT = select(func.count()).where(*_IS_CHANGED)


@dataclass(frozen=True, slots=True)
class Changed:
    """An agent as it is now."""

    agent_id: str
    revision: int
    descriptor: dict[str, Any] | None
    """As plain data. None if the agent was removed, or lacks the label."""
    outcomes: Sequence[Any]
    failures: FailureRun | None


def changed_since(
    database: Database, log: OutcomeLog, tenant: str, label: str | None, clock: int
) -> Iterator[list[Changed]]:
    """The agents that were written to after the clock showed this, in batches."""
    query, after = _LABELLED if label else _CURRENT, {"clock": clock + 1, "id": ""}
    while rows := database.read(query, tenant=tenant, label=label, **after):
        batch = []
        for agent_id, _, count, revision, text in rows:
            attempts = log.attempts(tenant, agent_id) if text and count else ()
            run = failure_run(attempts, revision) if attempts else None
            batch.append(Changed(agent_id, revision, plain(text) if text else None, attempts, run))
        yield batch
        if len(rows) < BATCH:
            return
        after = {"clock": rows[-1].changed, "id": rows[-1].agent_id}


def count_changed(database: Database, tenant: str, clock: int) -> int:
    """How many agents `changed_since` would give."""
    return int(database.read(_COUNT, tenant=tenant, clock=clock + 1, id="")[0][0])

"""The part of `Fleet` that keeps outcomes, in the order in which they were recorded."""

import functools
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any, get_args

from sqlalchemy import Integer, bindparam, case, func, select

from eidos.fleet.comparison import RevisionOutcomes, compared
from eidos.fleet.credentials import masked_text
from eidos.fleet.health import FailureRun
from eidos.fleet.labels import is_label
from eidos.fleet.outcomes import Outcome, Result
from eidos.fleet.revisions import Search
from eidos.fleet.sql import tables
from eidos.fleet.sql.database import batches
from eidos.fleet.sql.labels import LabelledRegistry
from eidos.fleet.sql.records import word_key
from eidos.fleet.sql.registry import IS_LIVE
from eidos.fleet.sql.tables import agents, outcomes, revisions, same_agent
from eidos.fleet.state import instant

REMEMBERED = 200
"""How many of an agent's latest outcomes routing and probes go by, declines aside."""

OUTCOME_TEXTS = "task", "capability", "domain", "trace_id"
_o, _r = outcomes.c, revisions.c

OUTCOME_COUNT = (
    select(func.coalesce(func.max(_o.number), 0))
    .where(same_agent(outcomes, agents))
    .scalar_subquery()
    .label("outcomes")
)
"""A column for queries of `agents`."""

_COUNTS = select(agents.c.agent_id, agents.c.revision, OUTCOME_COUNT).where(IS_LIVE)
_LATEST = (
    select(*(_o[field] for field in Outcome.model_fields if field != "label"))
    .order_by(_o.number.desc())
    .limit(bindparam("limit", REMEMBERED, Integer))
)
_NEWEST_THEN = (
    select(func.max(_r.revision))
    .where(same_agent(revisions, outcomes), _r.at <= _o.at)
    .scalar_subquery()
)
ENDINGS = _LATEST.where(_o.result != "decline").with_only_columns(
    _o.number,
    _o.result,
    _o.at,
    _o.revision,
    _o.recovered,
    func.coalesce(_o.revision, _NEWEST_THEN).label("newest"),
)
"""An agent's last attempts, the last recorded first. Declines must not push them out of sight."""
_TOTALS = select(
    _o.revision,
    *(func.count(case((_o.result == result, 1))).label(result) for result in get_args(Result)),
    *(
        total
        for amount in (_o.cost, _o.latency_ms)
        for total in (func.count(amount), func.sum(amount), func.sum(amount * amount))
    ),
).group_by(_o.revision)


class OutcomeLog(LabelledRegistry):
    """The agents of a store, with how their tasks ended."""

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
            with self._database.writing():
                self._database.put(
                    tables.outcomes, self._booked(ended, self._tenant(tenant), instant(now))
                )
        return len(ended)

    def outcomes(
        self, agent_id: str, *, limit: int = 100, tenant: str | None = None
    ) -> list[Outcome]:
        """An agent's latest outcomes, newest first."""
        rows = self._rows(_LATEST, agent_id, tenant, limit=Search(limit=limit).limit)
        return [Outcome.model_validate(row._asdict()) for row in rows]

    def outcomes_by_revision(
        self, agent_id: str, *, tenant: str | None = None
    ) -> list[RevisionOutcomes]:
        """All of an agent's outcomes, summed up for each revision that has some, oldest first."""
        return compared(self._rows(_TOTALS, agent_id, tenant), self.labels(agent_id, tenant=tenant))

    def _heads(self, tenant: str, ids: Iterable[str]) -> dict[str, Any]:
        """Give the revision and the number of outcomes of each of these agents that is there."""
        return {
            row.agent_id: row
            for batch in batches(ids)
            for row in self._database.run(_COUNTS, tenant=tenant, agent_id=batch)
        }

    def _booked(
        self, ended: Sequence[Outcome], tenant: str, now: datetime
    ) -> Iterable[dict[str, Any]]:
        """Make each outcome's row, with the revision that it names. Refuse an unknown one."""
        ids = {outcome.agent_id for outcome in ended}
        self._database.tick(tenant, ids)
        heads = self._heads(tenant, ids)
        if unknown := ids - heads.keys():
            raise self._not_found(self._key(min(unknown), tenant))
        counts = {agent_id: head.outcomes for agent_id, head in heads.items()}
        revision_of, moves_of = functools.cache(self.revision), functools.cache(self.label_history)
        for outcome in ended:
            agent_id, named, number = outcome.agent_id, outcome.label or outcome.revision, None
            if (
                outcome.at
                and is_label(named)
                and (moves := moves_of(agent_id, named, tenant=tenant))
            ):
                then = (move.revision for move in reversed(moves) if move.at <= outcome.at)
                number = next(then, None)
            elif named is not None:
                number = revision_of(agent_id, named, tenant=tenant).number
            # Of several revisions, any may have run: callers keep what they fetched.
            if heads[agent_id].revision == 1:
                number = 1
            counts[agent_id] += 1
            row = outcome_row(tenant, outcome, counts[agent_id], now)
            row["revision"] = number
            yield row | {name: masked_text(row[name]) for name in OUTCOME_TEXTS if row[name]}


def failure_run(attempts: Sequence[Any], revision: int) -> FailureRun | None:
    """The run of failures in an agent's attempts, which come with the last recorded first.

    Other revisions' outcomes do not count, so a failing trial holds back no release. One whose
    revision is unknown counts for each that may have run.
    """
    since_recovery = takewhile(lambda row: not row.recovered, attempts)
    own = (
        row for row in since_recovery if (row.revision or 0) <= revision <= (row.newest or revision)
    )
    latest_first = sorted(own, key=lambda row: (row.at, row.number), reverse=True)
    run = list(takewhile(lambda row: row.result == "failure", latest_first))
    return FailureRun(len(run), run[0].at) if run else None


def outcome_row(tenant: str, outcome: Outcome, number: int, now: datetime) -> dict[str, Any]:
    """An outcome as its table holds it."""
    domain = outcome.domain if outcome.result == "decline" else None
    return {
        **dict(outcome),
        "tenant": tenant,
        "number": number,
        "at": outcome.at or now,
        "declined": word_key("domain", domain) if domain else None,
    }

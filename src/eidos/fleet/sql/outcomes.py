"""The outcomes of tasks, in the order in which they were recorded."""

import functools
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any, get_args

from sqlalchemy import Integer, bindparam, case, func, insert, select, update

from eidos.fleet.comparison import Sums, Totals
from eidos.fleet.credentials import masked_text
from eidos.fleet.health import Decline, FailureRun, Thresholds
from eidos.fleet.labels import is_label
from eidos.fleet.outcomes import Outcome, Result
from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.labels import LabelStore
from eidos.fleet.sql.registry import Registry
from eidos.fleet.sql.search_keys import word_key
from eidos.fleet.sql.tables import agents, given, outcomes, revisions, same_agent

REMEMBERED = 200
"""How many of an agent's latest outcomes routing and probes go by, declines aside."""

_o, _r = outcomes.c, revisions.c
_RESULTS = get_args(Result)
_OF_AGENT = given(outcomes, "agent_id")

OUTCOME_COUNT = (
    select(func.coalesce(func.max(_o.number), 0))
    .where(same_agent(outcomes, agents))
    .scalar_subquery()
    .label("outcomes")
)
"""A column for queries of `agents`."""

_ADD = insert(outcomes)
_COUNTS = select(agents.c.agent_id, agents.c.revision, OUTCOME_COUNT).where(
    given(agents),
    agents.c.agent_id.in_(bindparam("ids", expanding=True)),
    agents.c.fingerprint.is_not(None),
)
_RECOVER = (
    update(outcomes)
    .where(given(outcomes, "agent_id", "number", prefix="of_"))
    .values(recovered=True)
)
_LATEST = (
    select(*(_o[field] for field in Outcome.model_fields if field != "label"))
    .where(_OF_AGENT)
    .order_by(_o.number.desc())
    .limit(bindparam("limit", type_=Integer))
)
_NEWEST_THEN = (
    select(func.max(_r.revision))
    .where(same_agent(revisions, outcomes), _r.at <= _o.at)
    .scalar_subquery()
)
_ENDINGS = _LATEST.where(_o.result != "decline").with_only_columns(
    _o.number,
    _o.result,
    _o.at,
    _o.revision,
    _o.recovered,
    func.coalesce(_o.revision, _NEWEST_THEN).label("newest"),
)
_ATTEMPTS = _ENDINGS.add_columns(_o.task, _o.domain)
_TOTALS = (
    select(
        _o.revision,
        *(func.count(case((_o.result == result, 1))) for result in _RESULTS),
        *(
            total
            for amount in (_o.cost, _o.latency_ms)
            for total in (func.count(amount), func.sum(amount), func.sum(amount * amount))
        ),
    )
    .where(_OF_AGENT)
    .group_by(_o.revision)
)
_RECENT_DECLINES = (
    given(outcomes, "declined"),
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

    def __init__(self, database: Database, registry: Registry, labels: LabelStore) -> None:
        self._database, self._registry, self._labels = database, registry, labels

    def record(self, tenant: str, ended: Sequence[Outcome], now: datetime) -> None:
        """Add all of these outcomes, or none if one names an unknown agent or revision."""
        ids = dict.fromkeys(outcome.agent_id for outcome in ended)
        numbers = self._named_revisions(tenant, ended)
        with self._database.writing() as connection:
            clock = self._registry.tick(connection, tenant)
            heads = {
                row.agent_id: row
                for batch in batches(ids)
                for row in connection.execute(_COUNTS, {"tenant": tenant, "ids": batch})
            }
            if len(heads) == len(ids):
                counts = {agent_id: head.outcomes for agent_id, head in heads.items()}
                for some in batches(zip(ended, numbers, strict=True)):
                    rows = []
                    for outcome, revision in some:
                        agent_id = outcome.agent_id
                        counts[agent_id] += 1
                        row = outcome_row(tenant, outcome, counts[agent_id], now)
                        # Of several revisions, any may have run: callers keep what they fetched.
                        row["revision"] = 1 if heads[agent_id].revision == 1 else revision
                        row["task"] = masked_text(outcome.task)
                        rows.append(row)
                    connection.execute(_ADD, rows)
                self._registry.touch(connection, tenant, ids, clock)
                return
            connection.rollback()
        raise self._registry.not_found(tenant, min(ids.keys() - heads))

    def _named_revisions(self, tenant: str, ended: Sequence[Outcome]) -> list[int | None]:
        """Number the revision that each outcome names. A label is read as it stood at the time."""
        revision_of = functools.cache(self._registry.revision)
        moves_of = functools.cache(self._labels.history)

        def number(outcome: Outcome) -> int | None:
            agent_id, named = outcome.agent_id, outcome.label or outcome.revision
            if named is None:
                return None
            if outcome.at and is_label(named) and (moves := moves_of(tenant, agent_id, named)):
                earlier = (move.revision for move in reversed(moves) if move.at <= outcome.at)
                return next(earlier, None)
            return revision_of(tenant, agent_id, named).number

        return list(map(number, ended))

    def latest(self, tenant: str, agent_id: str, limit: int) -> Sequence[Any]:
        """An agent's last outcomes, newest first, as rows with the fields of `Outcome`."""
        return self._database.read(_LATEST, tenant=tenant, agent_id=agent_id, limit=limit)

    def attempts(self, tenant: str, agent_id: str) -> Sequence[Any]:
        """The outcomes that routing learns from. Declines must not push a record out of sight."""
        return self._database.read(_ATTEMPTS, tenant=tenant, agent_id=agent_id, limit=REMEMBERED)

    def totals(self, tenant: str, agent_id: str) -> list[Totals]:
        """All of an agent's outcomes, added up for each revision."""
        return [
            Totals(
                row[0], dict(zip(_RESULTS, row[1:5], strict=True)), Sums(*row[5:8]), Sums(*row[8:])
            )
            for row in self._database.read(_TOTALS, tenant=tenant, agent_id=agent_id)
        ]

    def failures(self, tenant: str, agent_id: str, revision: int) -> FailureRun | None:
        """The failures with which the record of this revision ends."""
        return failure_run(self._endings(tenant, agent_id), revision)

    def current_failures(self, tenant: str, ids: Iterable[str]) -> dict[str, FailureRun]:
        """`failures`, for the current revision of each of these agents that has some."""
        return {
            row.agent_id: run
            for batch in batches(ids)
            for row in self._database.read(_COUNTS, tenant=tenant, ids=batch)
            if row.outcomes and (run := self.failures(tenant, row.agent_id, row.revision))
        }

    def end_failures(self, tenant: str, agent_id: str) -> None:
        """Let the failures so far start no run. They still count toward the agent's record."""
        rows = self._endings(tenant, agent_id)
        if any(row.result == "failure" for row in rows):
            last = {"of_tenant": tenant, "of_agent_id": agent_id, "of_number": rows[0].number}
            with self._database.writing() as connection:
                clock = self._registry.tick(connection, tenant)
                connection.execute(_RECOVER, last)
                self._registry.touch(connection, tenant, [agent_id], clock)

    def _endings(self, tenant: str, agent_id: str) -> Sequence[Any]:
        return self._database.read(_ENDINGS, tenant=tenant, agent_id=agent_id, limit=REMEMBERED)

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


def failure_run(attempts: Sequence[Any], revision: int) -> FailureRun | None:
    """The run of failures in an agent's attempts, which come with the last recorded first.

    Other revisions' outcomes do not count, so a failing trial holds back no release. One whose
    revision is unknown counts for each that may have run.
    """
    since_recovery = takewhile(lambda row: not row.recovered, attempts)
    own = (row for row in since_recovery if _may_be_of(row, revision))
    latest_first = sorted(own, key=lambda row: (row.at, row.number), reverse=True)
    run = list(takewhile(lambda row: row.result == "failure", latest_first))
    return FailureRun(len(run), run[0].at) if run else None


def _may_be_of(attempt: Any, revision: int) -> bool:
    if attempt.revision is None:
        return attempt.newest is None or bool(revision <= attempt.newest)
    return bool(attempt.revision == revision)


def outcome_row(tenant: str, outcome: Outcome, number: int, now: datetime) -> dict[str, object]:
    """An outcome as its table holds it."""
    domain = outcome.domain if outcome.result == "decline" else None
    return {
        **outcome.model_dump(exclude={"label"}),
        "tenant": tenant,
        "number": number,
        "at": outcome.at or now,
        "declined": word_key("domain", domain) if domain else None,
    }


def _recent(tenant: str, domain: str, limits: Thresholds, now: datetime) -> dict[str, object]:
    since = now - min(limits.decline_window, now - datetime.min.replace(tzinfo=now.tzinfo))
    return {"tenant": tenant, "declined": word_key("domain", domain), "since": since, "now": now}

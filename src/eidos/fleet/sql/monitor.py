"""The part of `Fleet` that knows who is in service, from their state and their outcomes."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import Integer, bindparam, func, select, update

from eidos.descriptor.record import invalid
from eidos.fleet.errors import NotFoundError
from eidos.fleet.health import Decline, Health, HealthStatus, Thresholds, declined, probe
from eidos.fleet.names import checked, optional
from eidos.fleet.routing.results import RoutingRequest
from eidos.fleet.sql.outcomes import ENDINGS, OutcomeLog, failure_run
from eidos.fleet.sql.records import word_key
from eidos.fleet.sql.registry import Key
from eidos.fleet.sql.state import SqlAgentStateStore
from eidos.fleet.sql.tables import outcomes
from eidos.fleet.state import Degradation, instant, joined
from eidos.problems import Code

_o = outcomes.c
_DECLINES = select(_o.domain, _o.at, _o.capability).where(
    _o.at > bindparam("since"), _o.at <= bindparam("now")
)
_FAILED = select(_o.agent_id).where(_o.result == "failure", _o.at > bindparam("since"))
_DECLINERS = (
    _DECLINES.with_only_columns(_o.agent_id, func.count())
    .group_by(_o.agent_id)
    .having(func.count() >= bindparam("least", type_=Integer))
)


class Monitor(OutcomeLog):
    """The agents of a store, with their health."""

    @property
    def state(self) -> SqlAgentStateStore:
        """The state store. Unlike `degrade`, it also takes ids that are not registered."""
        return SqlAgentStateStore(self._database)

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
            raise invalid(Code.OUT_OF_RANGE, detail, "duration")
        entry = Degradation(reason, instant(now) + duration)
        key = self._key(agent_id, tenant)
        self.revision(**key)
        self.state.record(**key, reason=reason, expires_at=entry.expires_at, keep=keep, now=now)
        return entry

    def recover(
        self, agent_id: str, *, reason: str | None = None, tenant: str | None = None
    ) -> None:
        """Put an agent back in service, which also ends a run of failures. Or end one `reason`."""
        key, database = self._key(agent_id, tenant), self._database
        self.revision(**key)
        self.state.clear(**key, reason=reason)
        rows = database.run(ENDINGS, **key)
        if reason is None and any(row.result == "failure" for row in rows):
            with database.writing():  # The failures still count toward its record.
                database.tick(key["tenant"], [key["agent_id"]])
                last = update(outcomes).filter_by(**key, number=rows[0].number)
                database.run(last, recovered=True)

    def degradations(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> list[Degradation]:
        """All that keeps an agent's current revision out of service: entries, then failures."""
        key, now = self._key(agent_id, tenant), instant(now)
        failing = self._failing(key, self.revision(**key).number, now)
        return [*self.state.entries(**key, now=now), *filter(None, [failing])]

    def degraded(
        self,
        agent_ids: Iterable[str] | None = None,
        *,
        labelled: bool = False,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> dict[str, Degradation]:
        """Those of these agents, or of all, that are out of service, each with its reasons.

        With `labelled`, an agent that has labels goes by their revisions, and not by its latest.
        """
        tenant, now = self._tenant(tenant), instant(now)
        entries = self.state.degraded(tenant=tenant, now=now)
        if agent_ids is None:
            since = now - self._thresholds.failure_cooldown
            failed = self._database.run(_FAILED, tenant=tenant, since=since)
            agent_ids = self._heads(tenant, {*entries, *(row.agent_id for row in failed)})
        ids = [checked("agent_id", agent_id) for agent_id in agent_ids]
        for agent_id, head in self._heads(tenant, ids).items():
            if head.outcomes < self._thresholds.failures:
                continue
            key = self._key(agent_id, tenant)
            labels = self.labels(**key) if labelled else {}
            reasons = [entries.get(agent_id)]
            for number in set(labels.values()) or [head.revision]:
                run = self._failing(key, number, now)
                if run and labels:
                    run = Degradation(f"{run.reason} at revision {number}", run.expires_at)
                reasons.append(run)
            if entry := joined(reasons):
                entries[agent_id] = entry
        return {agent_id: entries[agent_id] for agent_id in ids if agent_id in entries}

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
        key, now, limits = self._key(agent_id, tenant), instant(now), self._thresholds
        capability, domain = optional("capability", capability), optional("domain", domain)
        number = self.revision(**key, label=label).number
        rows = (
            self._database.run(_DECLINES, **key, **_recent(domain, limits, now)) if domain else ()
        )
        return probe(
            self._descriptor(*key.values(), number),
            capability,
            domain=domain,
            state=self.state,
            declines=(Decline(*row) for row in rows),
            failures=failure_run(self._database.run(ENDINGS, **key), number),
            thresholds=limits,
            vocabularies=self.vocabularies(tenant=tenant) if capability else None,
            tenant=key["tenant"],
            now=now,
        )

    def _decliners(self, tenant: str, request: RoutingRequest, now: datetime) -> dict[str, str]:
        """Find the agents whose declines exclude the task's domain, each with the reason."""
        limits, domain = self._thresholds, request.domain
        if domain is None:
            return {}
        since = _recent(domain, limits, now)
        counts = dict(self._database.run(_DECLINERS, tenant=tenant, least=limits.declines, **since))
        if request.capability is None:
            return {key: declined(count, domain, limits) for key, count in counts.items()}
        reasons = {}
        for agent_id in counts:  # They may have declined only for another capability.
            with suppress(NotFoundError):
                health = self.probe(
                    agent_id,
                    request.capability,
                    domain=domain,
                    label=request.label,
                    tenant=tenant,
                    now=now,
                )
                if health.status is HealthStatus.EXCLUDED:
                    reasons[agent_id] = health.reason
        return reasons

    def _failing(self, key: Key, revision: int, now: datetime) -> Degradation | None:
        run = failure_run(self._database.run(ENDINGS, **key), revision)
        return run.degradation(self._thresholds, now) if run else None


def _recent(domain: str, limits: Thresholds, now: datetime) -> dict[str, object]:
    """Give the values with which `_DECLINES` finds the recent ones in a domain."""
    since = now - min(limits.decline_window, now - datetime.min.replace(tzinfo=now.tzinfo))
    return {"declined": word_key("domain", domain), "since": since, "now": now}

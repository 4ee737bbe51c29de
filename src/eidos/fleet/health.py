"""`probe`: can this agent take this kind of task now?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from eidos.descriptor.agent import AgentCapability, AgentDescriptor
from eidos.descriptor.record import Record
from eidos.descriptor.values import Fraction
from eidos.descriptor.vocabulary import Vocabularies
from eidos.fleet.matching import CapabilityMatch, Degree, best_matches
from eidos.fleet.state import (
    AgentStateStore,
    Degradation,
    in_utc,
    instant,
    joined,
)
from eidos.json_data import JsonResult
from eidos.phrasing import counted, did_you_mean, quoted


class HealthStatus(StrEnum):
    """The answers of a probe, in the order in which they are looked for."""

    DEGRADED = "degraded"
    UNAVAILABLE = "unavailable"
    EXCLUDED = "excluded"
    EPISTEMICALLY_WEAK = "epistemically-weak"
    READY = "ready"


class Thresholds(Record):
    """Where a probe draws its lines."""

    min_confidence: Fraction = 0.3
    """A declared confidence below this is weak."""
    declines: Annotated[int, Field(ge=1)] = 3
    """This many recent declines exclude a domain."""
    decline_window: Annotated[timedelta, Field(gt=timedelta(0))] = timedelta(days=30)
    """How long a decline counts as recent."""
    failures: Annotated[int, Field(ge=1)] = 8
    """This many failures in a row degrade an agent."""
    failure_cooldown: Annotated[timedelta, Field(gt=timedelta(0), le=timedelta(days=3660))] = (
        timedelta(minutes=15)
    )
    """How long after the last of them it is tried again."""


_USUAL = Thresholds()


@dataclass(frozen=True, slots=True)
class Decline:
    """A task that the agent turned down. With no capability, it counts against all of them."""

    domain: str
    at: datetime
    capability: str | None = None


@dataclass(frozen=True, slots=True)
class FailureRun:
    """The failures with which an agent's record ends."""

    count: int
    last_at: datetime

    def degradation(self, limits: Thresholds, now: datetime) -> Degradation | None:
        """What the run amounts to now. One dated far ahead is a slip, and holds nobody back."""
        last_at, cooldown = in_utc(self.last_at, "last_at"), limits.failure_cooldown
        if self.count < limits.failures or abs(now - last_at) >= cooldown:
            return None
        return Degradation(f"{counted(self.count, 'failure')} in a row", last_at + cooldown)


class Health(JsonResult):
    """A probe's answer, and why."""

    status: HealthStatus
    reason: str
    capability: str | None = None
    """The declared capability that the answer is about."""
    match: Degree | None = None
    """How that capability relates to the requested one."""
    confidence: float | None = None
    expires_at: datetime | None = None
    """When a degraded agent is back in service."""

    @property
    def ready(self) -> bool:
        """Whether nothing stands in the way."""
        return self.status is HealthStatus.READY

    def __bool__(self) -> bool:
        return self.ready


def probe(
    agent: AgentDescriptor,
    capability: str | None = None,
    *,
    domain: str | None = None,
    state: AgentStateStore | None = None,
    declines: Iterable[Decline] = (),
    failures: FailureRun | None = None,
    thresholds: Thresholds | None = None,
    vocabularies: Vocabularies = None,
    tenant: str | None = None,
    now: datetime | None = None,
) -> Health:
    """Whether an agent can take a task now. The first `HealthStatus` that applies is the answer.

    With a domain and no capability, the answer is the best among the capabilities that mention
    the domain. `tenant` defaults to the agent's own.
    """
    now, limits = instant(now), Thresholds.model_validate(thresholds) if thresholds else _USUAL
    domain = domain and domain.strip()
    recorded = None
    if state is not None:
        recorded = state.query(agent.id, tenant=tenant or agent.tenant, now=now)
    if entry := joined([recorded, failures.degradation(limits, now) if failures else None]):
        return Health(HealthStatus.DEGRADED, str(entry), expires_at=entry.expires_at)

    recent = [
        decline
        for decline in declines
        if domain and decline.domain.casefold() == domain.casefold()
        if timedelta(0) <= now - in_utc(decline.at, "at") < limits.decline_window
    ]
    if capability is None:
        answers = [
            _in_domain(declared, domain, recent, limits)
            for declared in agent.capabilities
            if domain and (declared.excludes(domain) or declared.confidence(domain) is not None)
        ] or [_in_domain(None, domain, recent, limits)]
        return _best(answers)

    matches = best_matches(agent, capability, vocabularies)
    if not matches:
        fix = did_you_mean(capability, (declared.name for declared in agent.capabilities))
        reason = f"It declares no capability that matches {quoted(capability)}. {fix}"
        return Health(HealthStatus.UNAVAILABLE, reason.strip())
    return _best(_through(match, capability, domain, recent, limits) for match in matches)


def _best(answers: Iterable[Health]) -> Health:
    return max(answers, key=lambda answer: list(HealthStatus).index(answer.status))


def _through(
    match: CapabilityMatch,
    capability: str,
    domain: str | None,
    recent: list[Decline],
    limits: Thresholds,
) -> Health:
    name = match.capability.name
    relevant = [decline for decline in recent if decline.capability in (None, name, capability)]
    answer = _in_domain(match.capability, domain, relevant, limits)
    if match.degree != "exact":
        reason = f"{answer.reason} {name} is {match.degree} than {capability}."
        answer = replace(answer, reason=reason)
    return replace(answer, match=match.degree)


def declined(count: int, domain: str | None, limits: Thresholds) -> str:
    """Why an agent's declines exclude a domain."""
    days = limits.decline_window / timedelta(days=1)
    return f"It declined {count} tasks in {domain} within {days:g} days."


def _in_domain(
    declared: AgentCapability | None,
    domain: str | None,
    declines: list[Decline],
    limits: Thresholds,
) -> Health:
    name = declared.name if declared else None
    if declared and domain and declared.excludes(domain):
        return Health(HealthStatus.EXCLUDED, f"Its {name} excludes {domain}.", name)
    if len(declines) >= limits.declines:
        return Health(HealthStatus.EXCLUDED, declined(len(declines), domain, limits), name)
    confidence = declared.confidence(domain) if declared and domain else None
    if confidence is None:
        reason = f"It declares {name}, and is not degraded." if name else "It is not degraded."
        return Health(HealthStatus.READY, reason, name)
    reason = f"Its confidence in {domain} for {name} is {confidence:g}"
    if confidence < limits.min_confidence:
        reason += f", below {limits.min_confidence:g}."
        return Health(HealthStatus.EPISTEMICALLY_WEAK, reason, name, confidence=confidence)
    return Health(HealthStatus.READY, f"{reason}.", name, confidence=confidence)

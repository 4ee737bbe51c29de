"""Which agents are out of service for a while, and why."""

import threading
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Protocol, runtime_checkable

from eidos.descriptor.record import invalid
from eidos.json_data import JsonResult
from eidos.phrasing import quoted
from eidos.problems import Code

DEFAULT_TENANT = "default"


class Degradation(JsonResult):
    """Why an agent is out of service, and until when."""

    reason: str
    expires_at: datetime

    def __post_init__(self) -> None:
        if not isinstance(self.reason, str) or not self.reason.strip():
            detail = "is blank. Say why the agent is degraded, such as 'rate-limited'."
            raise invalid(Code.BLANK, detail, "reason")
        object.__setattr__(self, "expires_at", in_utc(self.expires_at, "expires_at"))

    def __str__(self) -> str:
        return f"{self.reason}, until {self.expires_at:%Y-%m-%d %H:%M:%S} UTC."


def longest_first(entries: Iterable[Degradation]) -> list[Degradation]:
    """Sort entries by when they expire, the last first."""
    return sorted(entries, key=lambda entry: (entry.expires_at, entry.reason), reverse=True)


def joined(entries: Iterable[Degradation | None]) -> Degradation | None:
    """Entries that stand side by side, as one: every reason, until the last of them expires."""
    ordered = longest_first(filter(None, entries))
    if not ordered:
        return None
    return Degradation("; ".join(entry.reason for entry in ordered), ordered[0].expires_at)


def state_data(entry: Degradation | None) -> dict[str, object]:
    """Say as JSON data whether an agent is out of service, why, and until when."""
    if entry is None:
        return {"degraded": False, "reason": None, "expires_at": None}
    return {"degraded": True, **entry.to_dict()}


@runtime_checkable
class AgentStateStore(Protocol):
    """Holds whether each agent of each tenant is degraded."""

    def record(
        self,
        agent_id: str,
        reason: str,
        expires_at: datetime,
        *,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> None:
        """Mark an agent degraded until `expires_at`, in place of any earlier entry."""

    def query(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Degradation | None:
        """The agent's entry, unless it has none or the entry has expired."""

    def clear(self, agent_id: str, *, tenant: str | None = None) -> None:
        """Forget the agent's entry, if it has one."""


class InMemoryAgentStateStore:
    """Keeps entries in this process. Safe for threads; expired entries are swept as it is used."""

    _keeps = True

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[tuple[str, str], Degradation] = {}
        self._sweep_at = 0

    def record(
        self,
        agent_id: str,
        reason: str,
        expires_at: datetime,
        *,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> None:
        """Mark an agent degraded until `expires_at`, in place of any earlier entry."""
        entry, key = Degradation(reason, expires_at), (tenant or DEFAULT_TENANT, agent_id)
        with self._lock:
            if len(self._entries) >= self._sweep_at:
                moment, held = instant(now), self._entries.items()
                self._entries = {known: old for known, old in held if old.expires_at > moment}
                self._sweep_at = 2 * len(self._entries) + 16  # So sweeps cost little on average.
            if self._keeps:
                self._entries[key] = entry

    def query(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Degradation | None:
        """The agent's entry, unless it has none or the entry has expired."""
        moment, entry = instant(now), self._entries.get((tenant or DEFAULT_TENANT, agent_id))
        return entry if entry and entry.expires_at > moment else None

    def clear(self, agent_id: str, *, tenant: str | None = None) -> None:
        """Forget the agent's entry, if it has one."""
        with self._lock:
            self._entries.pop((tenant or DEFAULT_TENANT, agent_id), None)


class NoOpAgentStateStore(InMemoryAgentStateStore):
    """Keeps nothing, so no agent is ever degraded."""

    _keeps = False


def instant(now: datetime | None) -> datetime:
    """What a `now=` argument stands for: itself in UTC, or the present."""
    return datetime.now(UTC) if now is None else in_utc(now, "now")


def in_utc(moment: datetime, *keys: str) -> datetime:
    """The moment in UTC. One without a time zone is refused, since it could mean many."""
    if not isinstance(moment, datetime):
        detail = f"is {quoted(moment)}; it must be a datetime, such as datetime.now(UTC)."
        raise invalid(Code.WRONG_TYPE, detail, *keys)
    if moment.utcoffset() is None:
        detail = "has no time zone. Add one, as in 2030-01-31T12:00:00Z or datetime.now(UTC)."
        raise invalid(Code.WRONG_TYPE, detail, *keys)
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        detail = f"is in the year {moment.year}. Correct it."
        raise invalid(Code.OUT_OF_RANGE, detail, *keys) from None

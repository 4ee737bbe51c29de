"""The state store that several processes share."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import AfterValidator
from sqlalchemy import bindparam, delete, select, tuple_

from eidos.descriptor.record import Record
from eidos.descriptor.values import Text
from eidos.fleet.credentials import masked_text
from eidos.fleet.names import checked, tenant_named
from eidos.fleet.sql.address import Location
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.schema import open_database
from eidos.fleet.sql.search_keys import search_key
from eidos.fleet.sql.tables import degradations, given
from eidos.fleet.state import Degradation, instant, joined

_c = degradations.c
_OF_TENANT = given(degradations)
_ALL = select(_c.agent_id, _c.reason, _c.expires_at).where(
    _OF_TENANT, _c.expires_at > bindparam("now")
)
_OF_ONE = select(_c.reason, _c.expires_at).where(given(degradations, "agent_id"))
_CLEAR = delete(degradations).where(given(degradations, "agent_id"))
_CLEAR_REASON = _CLEAR.where(_c.reason == bindparam("reason"))
_CLEAR_OTHERS = _CLEAR.where(_c.slot != 0)
_EXPIRED = _OF_TENANT, _c.expires_at <= bindparam("now")
# Rows that another writer holds are left for later: two sweeps must not wait for each other.
_SWEEP = delete(degradations).where(
    _OF_TENANT,
    tuple_(_c.agent_id, _c.slot).in_(
        select(_c.agent_id, _c.slot)
        .where(*_EXPIRED)
        .correlate(None)
        .with_for_update(skip_locked=True)
    ),
)


class _Entry(Record):
    reason: Annotated[Text, AfterValidator(masked_text)]


class SqlAgentStateStore:
    """Keeps entries in SQLite or PostgreSQL, where every process sees them at once."""

    def __init__(self, store: Location | Database = None) -> None:
        self._database = store if isinstance(store, Database) else open_database(store)
        self._put = self._database.upsert(degradations)

    def record(
        self,
        agent_id: str,
        reason: str,
        expires_at: datetime,
        *,
        keep: bool = False,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> None:
        """Mark an agent degraded until `expires_at`, in place of all earlier entries.

        With `keep`, those for other reasons stay.
        """
        key, until = _key(agent_id, tenant), Degradation(reason, expires_at).expires_at
        reason = _Entry(reason=reason).reason
        row = {**key, "reason": reason, "expires_at": until}
        # One caller's `now` must not expire what still holds for the others.
        past = min(instant(now), instant(None))
        with self._database.writing() as connection:
            if not keep:
                connection.execute(self._put, {**row, "slot": 0})
                connection.execute(_CLEAR_OTHERS, key)
            else:
                connection.execute(_CLEAR_REASON, {**key, "reason": reason})
                connection.execute(self._put, {**row, "slot": slot_of(reason)})
            connection.execute(_SWEEP, {"tenant": key["tenant"], "now": past})

    def query(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Degradation | None:
        """The agent's unexpired entries as one, which lasts as long as any. None if it has none."""
        return joined(self.entries(agent_id, tenant=tenant, now=now))

    def entries(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> list[Degradation]:
        """The agent's unexpired entries, one for each reason, the longest first."""
        moment, rows = instant(now), self._database.read(_OF_ONE, **_key(agent_id, tenant))
        found = (Degradation(*row) for row in rows if row.expires_at > moment)
        return sorted(found, key=lambda entry: (entry.expires_at, entry.reason), reverse=True)

    def clear(self, agent_id: str, *, reason: str | None = None, tenant: str | None = None) -> None:
        """Forget the agent's entries, or only the one for this reason."""
        only = {} if reason is None else {"reason": _Entry(reason=reason).reason}
        with self._database.writing() as connection:
            connection.execute(_CLEAR_REASON if only else _CLEAR, _key(agent_id, tenant) | only)

    def degraded(
        self, *, tenant: str | None = None, now: datetime | None = None
    ) -> dict[str, Degradation]:
        """What `query` gives for each agent of a tenant that has an unexpired entry."""
        rows = self._database.read(_ALL, tenant=tenant_named(tenant), now=instant(now))
        entries: dict[str, list[Degradation]] = {}
        for agent_id, reason, until in rows:
            entries.setdefault(agent_id, []).append(Degradation(reason, until))
        return {key: entry for key, own in entries.items() if (entry := joined(own))}

    def close(self) -> None:
        """Close the store's connections."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def slot_of(reason: str) -> int:
    """The slot of an entry that stands beside others."""
    return search_key("reason", reason)


def _key(agent_id: str, tenant: str | None) -> dict[str, str]:
    return {"tenant": tenant_named(tenant), "agent_id": checked("agent_id", agent_id)}

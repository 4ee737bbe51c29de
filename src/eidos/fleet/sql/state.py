"""The state store that several processes share."""

from datetime import datetime
from typing import Self

from sqlalchemy import bindparam, delete, select, tuple_

from eidos.fleet.credentials import masked_text
from eidos.fleet.names import agent_key, checked, tenant_named
from eidos.fleet.sql.address import Location
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.records import search_key
from eidos.fleet.sql.schema import open_database
from eidos.fleet.sql.tables import degradations
from eidos.fleet.state import Degradation, instant, joined, longest_first

_c = degradations.c
_CURRENT = select(_c.agent_id, _c.reason, _c.expires_at).where(_c.expires_at > bindparam("now"))
_CLEAR = delete(degradations)
_CLEAR_KEPT = _CLEAR.where(_c.slot != 0)
# Rows that another writer holds are left for later: two sweeps must not wait for each other.
_EXPIRED = (
    select(_c.agent_id, _c.slot)
    .where(_c.tenant == bindparam("tenant"), _c.expires_at <= bindparam("now"))
    .correlate(None)
    .with_for_update(skip_locked=True)
)
_SWEEP = _CLEAR.where(tuple_(_c.agent_id, _c.slot).in_(_EXPIRED))


class Connected:
    """Has a store open, until it is closed."""

    _database: Database

    def close(self) -> None:
        """Close the store's connections."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class SqlAgentStateStore(Connected):
    """Keeps entries in SQLite or PostgreSQL, where every process sees them at once."""

    def __init__(self, store: Location | Database = None) -> None:
        self._database = store if isinstance(store, Database) else open_database(store)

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
        database, key = self._database, agent_key(agent_id, tenant)
        until = Degradation(reason, expires_at).expires_at
        reason = masked_text(checked("reason", reason))
        row = {**key, "reason": reason, "expires_at": until, "slot": slot_of(reason, keep)}
        with database.writing():
            if keep:
                database.run(_CLEAR, **key, reason=reason)
            database.put(degradations, [row])
            if not keep:
                database.run(_CLEAR_KEPT, **key)
            # One caller's `now` must not expire what still holds for the others.
            database.run(_SWEEP, tenant=key["tenant"], now=min(instant(now), instant(None)))

    def query(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Degradation | None:
        """The agent's unexpired entries as one, which lasts as long as any. None if it has none."""
        return joined(self.entries(agent_id, tenant=tenant, now=now))

    def entries(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> list[Degradation]:
        """The agent's unexpired entries, one for each reason, the longest first."""
        rows = self._database.run(_CURRENT, **agent_key(agent_id, tenant), now=instant(now))
        return longest_first(Degradation(*row[1:]) for row in rows)

    def clear(self, agent_id: str, *, reason: str | None = None, tenant: str | None = None) -> None:
        """Forget the agent's entries, or only the one for this reason."""
        only = {} if reason is None else {"reason": masked_text(checked("reason", reason))}
        with self._database.writing():
            self._database.run(_CLEAR, **agent_key(agent_id, tenant), **only)

    def degraded(
        self, *, tenant: str | None = None, now: datetime | None = None
    ) -> dict[str, Degradation]:
        """What `query` gives for each agent of a tenant that has an unexpired entry."""
        rows = self._database.run(_CURRENT, tenant=tenant_named(tenant), now=instant(now))
        entries: dict[str, list[Degradation]] = {}
        for agent_id, reason, until in rows:
            entries.setdefault(agent_id, []).append(Degradation(reason, until))
        return {key: entry for key, own in entries.items() if (entry := joined(own))}


def slot_of(reason: str, keep: bool) -> int:
    """Give an entry's slot. One that is kept beside others has its own."""
    return search_key("reason", reason) if keep else 0

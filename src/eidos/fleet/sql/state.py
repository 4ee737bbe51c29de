"""The state store that several processes share."""

from datetime import datetime
from typing import Self

from sqlalchemy import bindparam, delete, select

from eidos.descriptor.record import Record
from eidos.descriptor.values import Text
from eidos.fleet.names import checked, tenant_named
from eidos.fleet.sql.address import Location
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.tables import degradations
from eidos.fleet.state import Degradation, instant

_c = degradations.c
_OF_TENANT = _c.tenant == bindparam("tenant")
_OF_AGENT = _c.agent_id == bindparam("agent_id")
_ALL = select(_c.agent_id, _c.reason, _c.expires_at).where(
    _OF_TENANT, _c.expires_at > bindparam("now")
)
_ONE = select(_c.reason, _c.expires_at).where(_OF_TENANT, _OF_AGENT)
_CLEAR = delete(degradations).where(_OF_TENANT, _OF_AGENT)
_EXPIRED = _OF_TENANT, _c.expires_at <= bindparam("now")
# Rows that another writer holds are left for later: two sweeps must not wait for each other.
_SWEEP = delete(degradations).where(
    _OF_TENANT,
    _c.agent_id.in_(
        select(_c.agent_id).where(*_EXPIRED).correlate(None).with_for_update(skip_locked=True)
    ),
)


class _Entry(Record):
    reason: Text


class SqlAgentStateStore:
    """Keeps entries in SQLite or PostgreSQL, where every process sees them at once."""

    def __init__(self, store: Location | Database = None) -> None:
        self._database = store if isinstance(store, Database) else Database(store)
        self._put = self._database.upsert(degradations)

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
        key, entry = _key(agent_id, tenant), Degradation(reason, expires_at)
        row = {"reason": _Entry(reason=reason).reason, "expires_at": entry.expires_at}
        # One caller's `now` must not expire what still holds for the others.
        past = min(instant(now), instant(None))
        with self._database.writing() as connection:
            connection.execute(self._put, key | row)
            connection.execute(_SWEEP, {"tenant": key["tenant"], "now": past})

    def query(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Degradation | None:
        """The agent's entry, unless it has none or the entry has expired."""
        moment, rows = instant(now), self._database.read(_ONE, **_key(agent_id, tenant))
        return Degradation(*rows[0]) if rows and rows[0].expires_at > moment else None

    def clear(self, agent_id: str, *, tenant: str | None = None) -> None:
        """Forget the agent's entry, if it has one."""
        with self._database.writing() as connection:
            connection.execute(_CLEAR, _key(agent_id, tenant))

    def degraded(
        self, *, tenant: str | None = None, now: datetime | None = None
    ) -> dict[str, Degradation]:
        """Every unexpired entry of a tenant, by agent id."""
        rows = self._database.read(_ALL, tenant=tenant_named(tenant), now=instant(now))
        return {agent_id: Degradation(reason, until) for agent_id, reason, until in rows}

    def close(self) -> None:
        """Close the store's connections."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _key(agent_id: str, tenant: str | None) -> dict[str, str]:
    return {"tenant": tenant_named(tenant), "agent_id": checked("agent_id", agent_id)}

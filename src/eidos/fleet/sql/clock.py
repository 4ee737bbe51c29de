"""Each tenant's clock, which orders its writes and tells routing what to read again."""

from collections.abc import Iterable

from sqlalchemy import bindparam, text, update

from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.tables import agents, tenants

_TICK = text(
    "INSERT INTO eidos_tenants VALUES (:tenant, 1)"
    " ON CONFLICT (tenant) DO UPDATE SET clock = eidos_tenants.clock + 1"
)
_TOUCH = update(agents).where(
    agents.c.tenant == bindparam("whose"), agents.c.agent_id.in_(bindparam("ids"))
)


def clock_of(database: Database, tenant: str) -> int:
    """Give a number that grows with each write to a tenant's agents or outcomes, from 0."""
    return sum(row.clock for row in database.run(tenants, tenant=tenant))


def tick(database: Database, tenant: str, changed: Iterable[str] = ()) -> int:
    """Advance the clock, and mark these agents as changed. Other writers wait for the commit."""
    database.run(_TICK, tenant=tenant)
    clock = clock_of(database, tenant)  # RETURNING needs SQLite 3.35, which some systems lack.
    for ids in batches(changed):
        database.run(_TOUCH, whose=tenant, ids=ids, changed=clock)
    return clock

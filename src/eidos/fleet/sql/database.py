"""A store's connections and transactions, with every failure turned into a `StoreError`."""

import functools
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import (
    Connection,
    CursorResult,
    Delete,
    Executable,
    Select,
    Table,
    bindparam,
    exc,
    insert,
    select,
    text,
    update,
)

from eidos.fleet.errors import StoreError
from eidos.fleet.sql.address import StoreAddress
from eidos.fleet.sql.engines import engine_for, stamp
from eidos.fleet.sql.tables import ONLY_GROW, agents, tenants

T = TypeVar("T")

BATCH = 500
"""How many keys or rows go into one statement."""

_BUSY = "is busy", "Try again, or end the process that holds it."
_FULL = "is full", "Free some disk space; nothing of this write was kept."
_DAMAGED = "is damaged", "Restore it from a backup or an export."
_READ_ONLY = "may not be written", "Check its permissions."
# By SQLite's result code, or PostgreSQL's SQLSTATE.
_FAULTS = {
    5: _BUSY,
    8: _READ_ONLY,
    10: ("cannot be read or written", "Check the disk and its free space."),
    11: _DAMAGED,
    13: _FULL,
    14: ("cannot be opened", "Check its path and permissions."),
    26: ("is not a database", "Name another file."),
    "25006": _READ_ONLY,
    "42501": _READ_ONLY,
    "53100": _FULL,
    "55P03": _BUSY,
    "57014": _BUSY,
    "XX001": _DAMAGED,
}
_DOWN = "cannot be reached", "Check that the server is running, and the URL."

_TICK = text(
    "INSERT INTO eidos_tenants VALUES (:tenant, 1)"
    " ON CONFLICT (tenant) DO UPDATE SET clock = eidos_tenants.clock + 1"
)
_TOUCH = update(agents).where(
    agents.c.tenant == bindparam("whose"), agents.c.agent_id.in_(bindparam("ids"))
)


class Database:
    """The connections to a store. Safe for threads, and after a fork.

    What a thread reads and writes while it has a transaction open is part of that transaction.
    """

    def __init__(self, address: StoreAddress, timeout: float, read_only: bool = False) -> None:
        self.address, self.timeout, self.is_read_only = address, timeout, read_only
        self.is_in_memory = address.is_sqlite and not address.file
        self._thread, self._pooled_at = threading.local(), self._circumstances()
        self._engine = engine_for(address, timeout, read_only)
        weakref.finalize(self, self._engine.dispose).atexit = False

    def close(self) -> None:
        """Close the connections that are not in use."""
        self._engine.dispose()

    def run(self, statement: Executable | Table, /, **values: object) -> Sequence[Any]:
        """Run a statement, or list a table in the order of its key, and give any rows.

        In a query or a deletion, a value that is named after a column picks the rows that have
        it there, or for a list, any of its items. The others are the statement's own parameters.
        """
        lists = [name for name, value in values.items() if isinstance(value, list)]
        with self._connected(_narrowed(statement, tuple(values), *lists), values) as (_, result):
            return result.all() if result.returns_rows else ()

    def put(self, table: Table, rows: Iterable[Mapping[str, object]]) -> None:
        """Add rows to a table, in place of any with their keys. It needs `writing`.

        Of each row, only the table's columns are taken.
        """
        for batch in batches(rows):
            self._thread.connection.execute(_adding(table, self._engine.name), batch)

    def clock(self, tenant: str) -> int:
        """Give a number that grows with each write to a tenant's agents or outcomes, from 0."""
        return sum(row.clock for row in self.run(tenants, tenant=tenant))

    def tick(self, tenant: str, changed: Iterable[str] = ()) -> int:
        """Advance the clock, and mark these agents as changed. Other writers await the commit."""
        self.run(_TICK, tenant=tenant)
        clock = self.clock(tenant)  # RETURNING needs SQLite 3.35, which some systems lack.
        for ids in batches(changed):
            self.run(_TOUCH, whose=tenant, ids=ids, changed=clock)
        return clock

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that has reached the disk when it ends, or has changed nothing."""
        if self.is_read_only:
            state, fix = _READ_ONLY
            raise StoreError(f"The store {self.address} {state} (it is read-only). {fix}")
        # SQLite does not wait for the lock when a transaction that has read goes on to write.
        return self._transaction("IMMEDIATE", "ISOLATION LEVEL READ COMMITTED")

    def snapshot(self) -> AbstractContextManager[Connection]:
        """A transaction that reads the store as it was at one moment."""
        return self._transaction("DEFERRED", "ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def _transaction(self, on_sqlite: str, on_postgresql: str) -> Iterator[Connection]:
        begin = text(f"BEGIN {on_sqlite if self.address.is_sqlite else on_postgresql}")
        with self._connected(begin, {}) as (connection, _):
            self._thread.connection = connection
            try:
                yield connection
            finally:
                self._thread.connection = None
            connection.commit()

    @contextmanager
    def _connected(
        self, first: Executable, values: Mapping[str, object]
    ) -> Iterator[tuple[Connection, CursorResult[Any]]]:
        if connection := getattr(self._thread, "connection", None):
            yield connection, connection.execute(first, values)
            return
        if not self.is_in_memory and (now := self._circumstances()) != self._pooled_at:
            self._engine.dispose(close=now[0] == self._pooled_at[0])  # A parent still uses its own.
            self._pooled_at = now
        try:
            with self._engine.connect() as connection:
                try:
                    result = connection.execute(first, values)
                except exc.DBAPIError as error:
                    if not error.connection_invalidated:
                        raise
                    # The server went away while this connection lay idle, and may be back.
                    connection.rollback()
                    result = connection.execute(first, values)
                yield connection, result
        except (exc.DBAPIError, sqlite3.Error) as error:
            raise self._explained(getattr(error, "orig", error)) from None
        except exc.TimeoutError:
            raise StoreError(f"The store {self.address} is busy. Try again.") from None

    def _circumstances(self) -> tuple[object, ...]:
        """Give what connections are good for: one process, and one state of a read-only file.

        A connection to such a file takes no locks, and would go on reading the pages in its cache.
        """
        file = self.address.file if self.is_read_only else None
        return os.getpid(), *(stamp(file) if file else ())

    def _explained(self, error: BaseException | None) -> StoreError:
        if self.address.is_sqlite:
            state, fix = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
        else:
            code = getattr(error, "sqlstate", None) or "08"
            other = _DOWN if code[:2] in ("08", "57") else ("failed", "See the server's log.")
            state, fix = _FAULTS.get(code, other)
        cause = " ".join(self.address.scrubbed(str(error)).partition("\n")[0].split())
        return StoreError(f"The store {self.address} {state} ({cause}). {fix}")


@functools.lru_cache(maxsize=256)
def _narrowed(statement: Any, names: tuple[str, ...], *lists: str) -> Any:
    if isinstance(statement, Table):
        statement = select(statement).order_by(*statement.primary_key)
    if not isinstance(statement, Select | Delete):
        return statement
    table: Any = (
        statement.table if isinstance(statement, Delete) else statement.get_final_froms()[0]
    )
    for name in names:
        if name in table.c:
            column, value = table.c[name], bindparam(name, type_=table.c[name].type)
            statement = statement.where(column.in_(value) if name in lists else column == value)
    return statement


@functools.cache
def _adding(table: Table, dialect: str) -> Executable:
    if table in ONLY_GROW:
        return insert(table)
    new = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)  # Each is slow to load.
    others = {c.name: new.excluded[c.name] for c in table.c if not c.primary_key}
    upsert: Executable = new.on_conflict_do_update(index_elements=table.primary_key, set_=others)
    return upsert


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """The items, in lists that are short enough for one statement."""
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch

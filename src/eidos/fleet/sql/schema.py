"""Bringing a store to the current schema as it is opened."""

import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import Connection, Executable, inspect, text

from eidos.fleet.errors import StoreError
from eidos.fleet.sql.address import StoreAddress
from eidos.fleet.sql.tables import SCHEMA_VERSIONS, VERSION_TABLE, metadata
from eidos.phrasing import quoted

_ADVISORY_LOCK = int.from_bytes(b"eidos")
_alembic = threading.Lock()  # Alembic keeps the running migration in module globals.


class _Store(Protocol):
    """What migrating needs of a `Database`."""

    address: StoreAddress
    timeout: float

    def read(self, statement: Executable, /) -> Sequence[Any]: ...
    def writing(self) -> AbstractContextManager[Connection]: ...
    def snapshot(self) -> AbstractContextManager[Connection]: ...


def make_current(database: _Store, *, create: bool) -> None:
    """Apply the migrations that a store lacks, all or none. A later release's is left untouched."""
    address = database.address
    if address.is_sqlite and not address.file:
        with database.writing() as connection:
            metadata.create_all(connection, checkfirst=False)
        return
    if is_current(database):
        return
    if not create:
        with database.snapshot() as connection:
            if not inspect(connection).has_table(VERSION_TABLE):
                raise no_store(address)
    if address.is_sqlite:
        _use_write_ahead_log(database)
    with _alembic, database.writing() as connection:
        if not address.is_sqlite:
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})"))
        if not _is_current(connection, address):  # Another process may have come first.
            _migrate(connection)


def no_store(address: StoreAddress) -> StoreError:
    """Make the error for a file or a database that holds no store."""
    fix = "Check --store and EIDOS_STORE, or make one with `eidos register`."
    return StoreError(f"There is no store at {address}. {fix}")


def is_current(database: _Store) -> bool:
    """Whether a store lacks no migration."""
    with database.snapshot() as connection:
        return _is_current(connection, database.address)


def _is_current(connection: Connection, address: StoreAddress) -> bool:
    names = inspect(connection).get_table_names()
    if VERSION_TABLE not in names:
        if names and address.is_sqlite:
            raise StoreError(f"{address} is another program's database. Name another file.")
        return False
    version = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if version is None:
        raise StoreError(
            f"The store {address} is damaged (it names no schema). "
            "Restore it from a backup or an export."
        )
    if version not in SCHEMA_VERSIONS:
        raise StoreError(
            f"The store {address} was written by a newer release of Eidos (its schema is "
            f"{quoted(version)}; this one reads up to {SCHEMA_VERSIONS[-1]}). Upgrade Eidos."
        )
    return bool(version == SCHEMA_VERSIONS[-1])


def _use_write_ahead_log(database: _Store) -> None:
    """Lets readers and a writer work at once. SQLite does not wait for the lock that this needs."""
    deadline = time.monotonic() + database.timeout
    while True:
        try:
            database.read(text("PRAGMA journal_mode = WAL"))
            return
        except StoreError as error:
            if "database is locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    scripts = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    command.upgrade(config, "head")

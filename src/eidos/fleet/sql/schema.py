"""Bringing a store to the current schema as it is opened."""

import time
from contextlib import ExitStack, closing

from sqlalchemy import Connection, insert, inspect, select, text, update
from sqlalchemy.schema import CreateColumn

from eidos.fleet.errors import StoreError
from eidos.fleet.sql.address import MEMORY, Location, StoreAddress, address_of
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.engines import is_read_only
from eidos.fleet.sql.tables import SCHEMA_VERSIONS, degradations, metadata, schema
from eidos.phrasing import quoted

_ADVISORY_LOCK = int.from_bytes(b"eidos")


def open_database(store: Location, timeout: float = 30, *, create: bool = True) -> Database:
    """Open a store at the current schema. Unless `create` is set, it must be there."""
    address = address_of(store)
    if address.is_missing and not create:
        raise _no_store(address)
    read_only = address.file is not None and is_read_only(address.file)
    with ExitStack() as on_failure:
        database = on_failure.enter_context(closing(Database(address, timeout, read_only)))
        with database.snapshot() as connection:
            version = _version(connection, address)
        if version is None and (read_only or not create):
            raise _no_store(address)
        if version != SCHEMA_VERSIONS[-1]:
            if read_only:
                return _migrated_copy(database)
            _make_current(database)
        on_failure.pop_all()
    return database


def _migrated_copy(original: Database) -> Database:
    """Read an earlier release's store, which may not be written, from a copy in memory."""
    copy = Database(address_of(MEMORY), original.timeout)
    with original.snapshot() as source, copy.snapshot() as target:
        target.rollback()
        source.connection.backup(target.connection.dbapi_connection)
    _make_current(copy)
    copy.address, copy.is_read_only = original.address, True
    return copy


def _make_current(database: Database) -> None:
    """Make a new store, or migrate an older one, in one transaction."""
    address = database.address
    if address.file:
        _use_write_ahead_log(database)
    with database.writing() as connection:
        if not address.is_sqlite:
            database.run(text(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})"))
        if version := _version(connection, address):  # Another process may have made it meanwhile.
            _migrate(database, connection, version)
        else:
            metadata.create_all(connection, checkfirst=False)
            database.run(insert(schema), version_num=SCHEMA_VERSIONS[-1])


def _no_store(address: StoreAddress) -> StoreError:
    """Make the error for a file or a database that holds no store."""
    fix = "Check --store and EIDOS_STORE, or make one with `eidos register`."
    return StoreError(f"There is no store at {address}. {fix}")


def _version(connection: Connection, address: StoreAddress) -> str | None:
    """Give the version of a store's schema, or None for an empty database. Refuse a later one."""
    names = inspect(connection).get_table_names()
    if schema.name not in names:
        if names and address.is_sqlite:
            raise StoreError(f"{address} is another program's database. Name another file.")
        return None
    version = connection.scalar(select(schema))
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
    return str(version)


def _use_write_ahead_log(database: Database) -> None:
    """Lets readers and a writer work at once. SQLite does not wait for the lock that this needs."""
    deadline = time.monotonic() + database.timeout
    while True:
        try:
            database.run(text("PRAGMA journal_mode = WAL"))
            return
        except StoreError as error:
            if "database is locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _migrate(database: Database, connection: Connection, version: str) -> None:
    """Add the tables, columns and indexes that an older store lacks.

    Any other change to the schema needs a step of its own here, under the version that it mends.
    """
    if version == "0001":  # Its degradations had no slot, and SQLite cannot widen a primary key.
        entries = database.run(select(*(c for c in degradations.c if c.name != "slot")))
        degradations.drop(connection)
        degradations.create(connection)
        database.put(degradations, (entry._asdict() | {"slot": 0} for entry in entries))
    metadata.create_all(connection)
    for table in metadata.tables.values():
        present = {column["name"] for column in inspect(connection).get_columns(table.name)}
        for column in table.c:
            if column.name not in present:
                definition = CreateColumn(column).compile(connection)
                database.run(text(f"ALTER TABLE {table.name} ADD COLUMN {definition}"))
        for index in table.indexes:
            index.create(connection, checkfirst=True)
    database.run(update(schema), version_num=SCHEMA_VERSIONS[-1])

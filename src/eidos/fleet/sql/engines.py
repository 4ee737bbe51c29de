"""How each database is connected to, so that commits last and every wait has a deadline."""

import os
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, QueuePool, create_engine, event
from sqlalchemy.exc import ArgumentError, DisconnectionError

from eidos.extras import needs_extra
from eidos.fleet.errors import StoreError
from eidos.fleet.sql.address import StoreAddress
from eidos.phrasing import did_you_mean

_CONNECT_SECONDS = 5
_POOL_SIZE = 16


def engine_for(address: StoreAddress, timeout: float, read_only: bool = False) -> Engine:
    """Make an engine whose connections commit each statement, until they are told to BEGIN."""
    options: dict[str, Any] = {
        "isolation_level": "AUTOCOMMIT",
        "hide_parameters": True,
        "poolclass": QueuePool,
        "pool_timeout": timeout,
        "pool_use_lifo": True,
        # A database in memory lives in its one connection.
        "pool_size": 1 if address.is_sqlite and not address.file else _POOL_SIZE,
        "max_overflow": 0,
    }
    if read_only and address.file:
        return _read_only(address.file, timeout, options)
    return (_sqlite if address.is_sqlite else _postgresql)(address, timeout, options)


def _sqlite(address: StoreAddress, timeout: float, options: dict[str, Any]) -> Engine:
    if file := address.file:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            is_special = file.exists() and not file.is_file()
        except OSError as error:
            fix = "Check its folder and permissions."
            raise StoreError(
                f"The store {address} cannot be made: {error.strerror}. {fix}"
            ) from None
        if is_special:
            raise StoreError(f"The store {address} is not a file. Name one, such as fleet.db.")
    arguments = {"timeout": timeout, "check_same_thread": False}
    engine = create_engine(address.url, connect_args=arguments, **options)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync stops at the drive's cache.

    return engine


def _read_only(file: Path, timeout: float, options: dict[str, Any]) -> Engine:
    engine = create_engine("sqlite://", **options)

    @event.listens_for(engine, "do_connect")
    def connect(dialect: object, record: Any, *_: object) -> sqlite3.Connection:
        record.info["stamp"] = _stamp(file)
        return _connect_read_only(file, timeout)

    @event.listens_for(engine, "checkout")
    def check(connection: object, record: Any, _: object) -> None:
        # Such a connection takes no locks, and would go on reading the pages that it has cached.
        if record.info.pop("used", False) and record.info["stamp"] != _stamp(file):
            raise DisconnectionError
        record.info["used"] = True

    return engine


def _postgresql(address: StoreAddress, timeout: float, options: dict[str, Any]) -> Engine:
    with needs_extra("postgres", "A PostgreSQL store"):
        from eidos.fleet.sql.postgresql import URL_SETTINGS, connect_with_deadline

    if unknown := sorted(address.url.query.keys() - URL_SETTINGS):
        # The name is not shown: after an & in a password, it is the rest of that password.
        fix = did_you_mean(unknown[0], URL_SETTINGS, "Remove it, or write an & in a value as %26.")
        raise StoreError(f"The URL of the store {address} has a setting that libpq lacks. {fix}")
    defaults = {
        "connect_timeout": _CONNECT_SECONDS,
        "application_name": "eidos",
        "client_encoding": "utf8",
    }
    arguments = {key: value for key, value in defaults.items() if key not in address.url.query}
    try:
        engine = create_engine(address.url, connect_args=arguments, **options)
    except ArgumentError as error:
        cause = address.scrubbed(str(error))
        raise StoreError(f"The URL of the store {address} is not valid: {cause}") from None

    @event.listens_for(engine, "do_connect")
    def connect(dialect: object, record: object, given: list[Any], named: dict[str, Any]) -> Any:
        return connect_with_deadline(timeout, *given, **named)

    return engine


def is_read_only(file: Path) -> bool:
    """Whether the file is there, and it or its folder, where SQLite keeps its log, is read-only."""
    real = Path(os.path.realpath(file))
    return os.path.isfile(real) and not all(os.access(p, os.W_OK) for p in (real, real.parent))


def _connect_read_only(file: Path, timeout: float) -> sqlite3.Connection:
    """A connection that makes no file beside the store. It holds until `_stamp` changes."""
    real = Path(os.path.realpath(file))
    has_log, is_shared = (os.path.exists(f"{real}-{suffix}") for suffix in ("wal", "shm"))
    if not has_log:
        way = "immutable=1"
    elif is_shared or os.name != "posix":
        way = "mode=ro"
    else:  # A copy of a store that was in use. The log's index is then kept in memory.
        way = "mode=ro&vfs=unix-none"
    connection = sqlite3.connect(
        f"{real.as_uri()}?{way}", timeout=timeout, uri=True, check_same_thread=False
    )
    if "vfs" in way:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def _stamp(file: Path) -> list[object]:
    """What changes when someone who may write the store does so, or replaces it."""
    real, stamps = os.path.realpath(file), list[object]()
    for path in (real, f"{real}-wal"):
        try:
            info = os.stat(path)
            stamps.append((info.st_ino, info.st_size, info.st_mtime_ns))
        except OSError:
            stamps.append(None)
    return stamps

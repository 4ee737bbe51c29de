"""How each database is connected to, so that commits last and every wait has a deadline."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, QueuePool, create_engine, event
from sqlalchemy.exc import ArgumentError

from eidos.extras import needs_extra
from eidos.fleet.errors import StoreError
from eidos.fleet.sql.address import StoreAddress
from eidos.phrasing import did_you_mean

_CONNECT_SECONDS = 5
_POOL_SIZE = 16
_NO_LOCKS = "vfs=unix-none"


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
    if not address.is_sqlite:
        return _postgresql(address, timeout, options)
    if address.file:
        _make_room(address, address.file)

    def connect() -> sqlite3.Connection:
        name = _read_only_uri(address.file) if read_only and address.file else address.url.database
        connection = sqlite3.connect(
            str(name), timeout=timeout, uri=read_only, check_same_thread=False
        )
        if not read_only:
            connection.execute("PRAGMA synchronous = FULL")
            # On macOS, fsync stops at the drive's cache.
            connection.execute("PRAGMA fullfsync = ON")
        elif str(name).endswith(_NO_LOCKS):
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return connection

    return create_engine("sqlite://", creator=connect, **options)


def _make_room(address: StoreAddress, file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and not file.is_file():
            raise StoreError(f"The store {address} is not a file. Name one, such as fleet.db.")
    except OSError as error:
        fix = "Check its folder and permissions."
        raise StoreError(f"The store {address} cannot be made: {error.strerror}. {fix}") from None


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


def _read_only_uri(file: Path) -> str:
    """Name a store so that no file is made beside it. That holds until its `stamp` changes."""
    real = Path(os.path.realpath(file))
    if not os.path.exists(f"{real}-wal"):
        return f"{real.as_uri()}?immutable=1"
    if os.path.exists(f"{real}-shm") or os.name != "posix":
        return f"{real.as_uri()}?mode=ro"
    # A copy of a store that was in use. The log's index is then kept in memory.
    return f"{real.as_uri()}?mode=ro&{_NO_LOCKS}"


def stamp(file: Path) -> Iterator[object]:
    """Yield what changes when someone who may write the store does so, or replaces it."""
    real = os.path.realpath(file)
    for path in (real, f"{real}-wal"):
        with suppress(OSError):
            info = os.stat(path)
            yield info.st_ino, info.st_size, info.st_mtime_ns

"""A SQLite store that may not be written, as on a read-only mount."""

import os
import sqlite3
from pathlib import Path


def is_read_only(file: Path) -> bool:
    """Whether the file is there, and it or its folder, where SQLite keeps its log, is read-only."""
    real = Path(os.path.realpath(file))
    return os.path.isfile(real) and not all(os.access(p, os.W_OK) for p in (real, real.parent))


def connect_read_only(file: Path, timeout: float) -> sqlite3.Connection:
    """A connection that makes no file beside the store. It holds only while `stamp` is the same."""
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


def stamp(file: Path) -> list[object]:
    """What changes when someone who may write the store does so, or replaces it."""
    real, stamps = os.path.realpath(file), list[object]()
    for path in (real, f"{real}-wal"):
        try:
            info = os.stat(path)
            stamps.append((info.st_ino, info.st_size, info.st_mtime_ns))
        except OSError:
            stamps.append(None)
    return stamps

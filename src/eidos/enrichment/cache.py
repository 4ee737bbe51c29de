"""Replies and verdicts, kept in memory and on disk under a hash of all that decided them."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from eidos.enrichment.lru_cache import LruCache
from eidos.errors import EidosError
from eidos.fingerprints import fingerprint
from eidos.syntax.writing import write_text

T = TypeVar("T")

_FORMAT = "v1"
_ENTRY_NAME = re.compile(r"[0-9a-f]{64}\.(?:json|lock)|\.(?:eidos-draft-)?[0-9a-f]+\.tmp")
_MAX_ENTRY_BYTES = 4 * 1024 * 1024


class DiskCache:
    """A folder of entries that any number of processes may share. Its faults are only misses."""

    def __init__(self, root: Path) -> None:
        self._folder = root / _FORMAT

    async def get(self, key: str, compute: Callable[[], Awaitable[Any]]) -> Any:
        """Give an entry's value, or work it out and keep it while other processes wait."""
        path = self._folder / f"{key}.json"
        if (value := _read(path)) is None:
            async with _turn(path.with_suffix(".lock")):
                if (value := _read(path)) is None:
                    value = await compute()
                    with suppress(OSError, EidosError):
                        entry = {"value": value, "check": fingerprint(key, value)}
                        write_text(path, json.dumps(entry))
        return value

    def info(self) -> dict[str, object]:
        """Say where the cache is, and how much it holds."""
        sizes = []
        for path in self._files("*.json"):
            with suppress(FileNotFoundError):
                sizes.append(path.stat().st_size)
        return {"path": str(self._folder.parent), "entries": len(sizes), "bytes": sum(sizes)}

    def clear(self) -> int:
        """Delete every entry, and nothing else in the folder. Return their number."""
        count = len(self._files("*.json"))
        for path in self._files("*"):
            path.unlink(missing_ok=True)
        return count

    def _files(self, pattern: str) -> list[Path]:
        paths = self._folder.glob(pattern)
        return [path for path in paths if _ENTRY_NAME.fullmatch(path.name) and path.is_file()]


def _read(path: Path) -> Any:
    """Give an entry's value, or None if it is absent or damaged."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        if path.is_file() and path.stat().st_size <= _MAX_ENTRY_BYTES:
            entry = json.loads(path.read_bytes())
            if entry["check"] == fingerprint(path.stem, entry["value"]):
                return entry["value"]
    return None


@asynccontextmanager
async def _turn(path: Path) -> AsyncIterator[None]:
    """Wait until no other process holds this lock. One that dies gives up its turn."""
    import filelock

    lock = filelock.FileLock(path, timeout=0, thread_local=False)
    with suppress(OSError, NotImplementedError):  # Then at worst we call twice.
        # A rewrite restates private goals, so it is for this user's eyes alone.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire()
            except filelock.Timeout:
                await asyncio.sleep(0.05)
    try:
        yield
    finally:
        if lock.is_locked:
            lock.release()
            with suppress(OSError):
                path.unlink()


class Cache:
    """Works a value out once, however many tasks, threads and processes ask for it together."""

    def __init__(self, disk: DiskCache | None, most: int) -> None:
        self._disk = disk
        self._memory: LruCache[Any] = LruCache(most)
        self._under_way: dict[str, Future[Any]] = {}

    async def get(self, key: str, compute: Callable[[], Awaitable[T]], *, lasting: bool) -> T:
        """Give the JSON value for a key. A failure reaches all who wait for it, and is not kept.

        Only a `lasting` value, whose key means the same in another process, goes to disk.
        """
        if lasting and self._disk:
            compute = partial(self._disk.get, key, compute)
        value: T | Exception | None = self._memory.get(key)
        # It stays None if the leader was cancelled, and another must take over.
        while value is None:
            mine: Future[Any] = Future()
            mine.set_running_or_notify_cancel()  # So that no one who waits can cancel it.
            work = self._under_way.setdefault(key, mine)
            if work is mine:
                await self._lead(key, compute)
            value = await asyncio.wrap_future(work)
        if isinstance(value, Exception):
            raise value
        return value

    async def _lead(self, key: str, compute: Callable[[], Awaitable[object]]) -> None:
        value = self._memory.get(key)
        try:
            if value is None:
                value = await compute()
                self._memory.put(key, value)
        except Exception as error:
            value = error
        finally:
            self._under_way.pop(key).set_result(value)

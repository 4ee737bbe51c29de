"""Replies and verdicts, kept in memory and on disk under a hash of all that decided them."""

import asyncio
import contextlib
import json
import re
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from eidos.enrichment.lru_cache import LruCache
from eidos.errors import EidosError
from eidos.fingerprints import fingerprint
from eidos.syntax.writing import write_text

T = TypeVar("T")

_FORMAT = "v1"
_ENTRY_NAME = re.compile(r"[0-9a-f]{64}\.(?:json|lock)|\.[0-9a-f]+\.tmp")
_MAX_ENTRY_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class DiskCache:
    """A folder of entries that any number of processes may share. Its faults are only misses."""

    root: Path

    def get(self, key: str) -> Any:
        """The entry's value, or None if it is absent or damaged."""
        path = self._path(key, "json")
        try:
            if not path.is_file() or path.stat().st_size > _MAX_ENTRY_BYTES:
                return None
            entry = json.loads(path.read_bytes())
            return entry["value"] if entry["check"] == fingerprint(key, entry["value"]) else None
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return None

    async def get_or_compute(
        self, key: str, compute: Callable[[], Awaitable[Any]], exclusive: bool
    ) -> Any:
        """Give the entry's value, or else work it out and keep it."""
        if (value := self.get(key)) is None:
            async with self.turn(key) if exclusive else contextlib.nullcontext():
                if (value := self.get(key)) is None:
                    self.put(key, value := await compute())
        return value

    def put(self, key: str, value: object) -> None:
        """Keep a value, if the disk allows."""
        with contextlib.suppress(OSError, EidosError):
            self._make_folder()
            entry = {"value": value, "check": fingerprint(key, value)}
            write_text(self._path(key, "json"), json.dumps(entry))

    @contextlib.asynccontextmanager
    async def turn(self, key: str) -> AsyncIterator[None]:
        """Wait until no other process works on this key. One that dies gives up its turn."""
        import filelock

        lock = filelock.FileLock(self._path(key, "lock"), thread_local=False)
        with contextlib.suppress(OSError, NotImplementedError):  # Then at worst we call twice.
            self._make_folder()
            while not lock.is_locked:
                try:
                    lock.acquire(blocking=False)
                except filelock.Timeout:
                    await asyncio.sleep(0.05)
        try:
            yield
        finally:
            had_turn = lock.is_locked
            lock.release()
            with contextlib.suppress(OSError):
                if had_turn:
                    self._path(key, "lock").unlink()

    def info(self) -> dict[str, object]:
        """Where the cache is, and how much it holds."""
        sizes = []
        for path in self._files():
            with contextlib.suppress(FileNotFoundError):
                sizes += [path.stat().st_size] if path.suffix == ".json" else []
        return {"path": str(self.root), "entries": len(sizes), "bytes": sum(sizes)}

    def clear(self) -> int:
        """Delete every entry, and nothing else in the folder. Gives their number."""
        files = list(self._files())
        for path in files:
            path.unlink(missing_ok=True)
        return sum(path.suffix == ".json" for path in files)

    def _files(self) -> Iterator[Path]:
        paths = (self.root / _FORMAT).glob("*")
        return (path for path in paths if _ENTRY_NAME.fullmatch(path.name) and path.is_file())

    def _path(self, key: str, suffix: str) -> Path:
        return self.root / _FORMAT / f"{key}.{suffix}"

    def _make_folder(self) -> None:
        # A rewrite restates private goals, so it is for this user's eyes alone.
        (self.root / _FORMAT).mkdir(mode=0o700, parents=True, exist_ok=True)


class Cache:
    """Works a value out once, however many tasks, threads and processes ask for it together."""

    def __init__(self, disk: DiskCache, most: int) -> None:
        self._disk = disk
        self._memory: LruCache[Any] = LruCache(most)
        self._under_way: dict[str, Future[Any]] = {}
        self._lock = threading.Lock()

    async def get(
        self,
        key: str,
        compute: Callable[[], Awaitable[T]],
        *,
        lasting: bool,
        exclusive: bool = True,
    ) -> T:
        """The JSON value for a key. A failure reaches all who wait for it, and is not kept.

        Only a `lasting` value, whose key means the same in another process, goes to disk. Other
        processes wait for an `exclusive` one rather than work it out too.
        """
        if lasting:
            compute = partial(self._disk.get_or_compute, key, compute, exclusive)
        value: T | None = self._memory.get(key)
        # It stays None if the leader was cancelled, and another must take over.
        while value is None:
            mine: Future[Any] = Future()
            mine.set_running_or_notify_cancel()  # So that no one who waits can cancel it.
            with self._lock:
                work = self._under_way.setdefault(key, mine)
            if work is mine:
                return await self._lead(key, compute)
            value = await asyncio.wrap_future(work)
        return value

    async def _lead(self, key: str, compute: Callable[[], Awaitable[T]]) -> T:
        value: T | None = None
        failure = None
        try:
            if (value := self._memory.get(key)) is None:
                self._memory.put(key, value := await compute())
            return value
        except Exception as error:
            failure = error
            raise
        finally:
            with self._lock:
                work = self._under_way.pop(key)
            if failure:
                work.set_exception(failure)
            else:
                work.set_result(value)

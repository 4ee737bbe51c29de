"""A resource on a loop of its own, so that connections outlive their callers' loops."""

import asyncio
import os
import threading
import weakref
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Generic, TypeVar

from eidos.models.blocking import LoopThread
from eidos.models.chat import ModelError

R = TypeVar("R")
T = TypeVar("T")


class Background(Generic[R]):
    """Owns an async resource, such as a connection pool, for callers on any thread or loop.

    It is opened on first use, and closed by `close` or when this object is collected.
    """

    def __init__(self, resource: Callable[[], AbstractAsyncContextManager[R]]) -> None:
        self._resource, self._lock = resource, threading.Lock()
        self._home: LoopThread | None = None

    async def use(self, work: Callable[[R], Awaitable[T]]) -> T:
        """Run `work` with the resource. Cancelling this cancels that."""
        with self._lock:
            # A forked process has its parent's loop, but not the thread that runs it.
            if self._home is None or self._home.pid != os.getpid():
                self._home, self._opened, self._opening = LoopThread(), list[R](), asyncio.Lock()
                weakref.finalize(self, self._home.stop).atexit = False
            outcome = self._home.submit(self._run(self._home, work))
        try:
            return await asyncio.wrap_future(outcome)
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
            raise ModelError("The client was closed during the call. Close it last.") from None

    def close(self) -> None:
        """Cancel the work in progress, and wait for the resource to close."""
        with self._lock:
            home, self._home = self._home, None
        if home:
            home.close()

    async def _run(self, home: LoopThread, work: Callable[[R], Awaitable[T]]) -> T:
        opened = self._opened
        async with self._opening:
            if not opened:
                opened.append(await home.exits.enter_async_context(self._resource()))
        return await work(opened[0])

"""An event loop on a thread of its own, so that connections outlive their callers' loops."""

import asyncio
import os
import threading
import weakref
from collections.abc import Awaitable, Callable
from concurrent.futures import wait
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from typing import Generic, TypeVar

from eidos.models.blocking import CLEANUP_TIMEOUT, in_thread, loop_for_a_thread, run_and_close
from eidos.models.chat import ModelError

R = TypeVar("R")
T = TypeVar("T")


class Background(Generic[R]):
    """Owns an async resource, such as a connection pool, for callers on any thread or loop.

    It is opened on first use, and closed by `close` or when this object is collected.
    """

    def __init__(self, resource: Callable[[], AbstractAsyncContextManager[R]]) -> None:
        self._resource = resource
        self._lock = threading.Lock()
        self._home: _Home[R] | None = None

    async def use(self, work: Callable[[R], Awaitable[T]]) -> T:
        """Runs `work` with the resource. Cancelling this cancels that."""
        with self._lock:
            # A forked process has its parent's loop, but not the thread that runs it.
            if self._home is None or self._home.pid != os.getpid():
                self._home = _Home(self._resource)
                self._stop = weakref.finalize(self, self._home.stop)
                self._stop.atexit = False
            outcome = asyncio.run_coroutine_threadsafe(self._home.run(work), self._home.loop)
        try:
            return await asyncio.wrap_future(outcome)
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
            raise ModelError("The client was closed during the call. Close it last.") from None

    def close(self) -> None:
        """Cancels the work in progress, and waits for the resource to close."""
        with self._lock:
            home, self._home = self._home, None
            if home is None or home.pid != os.getpid():
                return
            self._stop()
        wait([home.ended], timeout=CLEANUP_TIMEOUT)


class _Home(Generic[R]):
    """One opening of the resource, and the loop that it lives on."""

    def __init__(self, resource: Callable[[], AbstractAsyncContextManager[R]]) -> None:
        self.pid = os.getpid()
        self.loop = loop_for_a_thread()
        self._resource = resource
        self._opened: R | None = None
        self._opening = asyncio.Lock()
        self._stopping = asyncio.Event()
        self._exits = AsyncExitStack()
        self.ended = in_thread(lambda: run_and_close(self.loop, self._until_stopped()))

    async def run(self, work: Callable[[R], Awaitable[T]]) -> T:
        async with self._opening:
            if self._opened is None:
                self._opened = await self._exits.enter_async_context(self._resource())
        return await work(self._opened)

    def stop(self) -> None:
        if self.pid == os.getpid():
            with suppress(RuntimeError):
                self.loop.call_soon_threadsafe(self._stopping.set)

    async def _until_stopped(self) -> None:
        async with self._exits:
            await self._stopping.wait()
            calls = asyncio.all_tasks() - {asyncio.current_task()}
            for call in calls:
                call.cancel()
            await asyncio.gather(*calls, return_exceptions=True)

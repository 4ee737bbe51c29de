"""Thread pools, one for each kind of slow work, so that none blocks the loop or another."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TypeVar

from eidos.models.chat.background import Background
from eidos.serve.refusals import RETRY_SOON, RefusalError

T = TypeVar("T")

MOST_WAITING = 128


class WorkerPool:
    """Runs `width` jobs at once, each on a thread with a loop of its own.

    Another waits `patience` seconds for its turn, and is then refused.
    """

    def __init__(self, work: str, width: int, *, patience: float, deadline: float) -> None:
        self._work, self._patience, self._deadline = work, patience, deadline
        self._threads: list[Background[None]] = [Background(nullcontext) for _ in range(width)]
        self._idle: asyncio.Queue[Background[None]] = asyncio.Queue()
        self._waiting = 0
        for thread in self._threads:
            self._idle.put_nowait(thread)

    async def run(self, job: Callable[[], Awaitable[T]]) -> T:
        """The job's result. It may block its thread, and is cancelled if this call is."""
        thread = await self._turn()
        try:
            async with asyncio.timeout(self._deadline):
                return await thread.use(lambda _: job())
        except TimeoutError:
            raise _late(self._deadline) from None
        finally:
            self._idle.put_nowait(thread)

    async def call(self, function: Callable[[], T]) -> T:
        """`run`, for a plain function."""

        async def job() -> T:
            return function()

        return await self.run(job)

    def close(self) -> None:
        """Cancel the jobs in progress, and with them any child process."""
        for thread in self._threads:
            thread.close()

    async def _turn(self) -> Background[None]:
        self._waiting += 1
        try:
            async with asyncio.timeout(self._patience if self._waiting <= MOST_WAITING else 0):
                return await self._idle.get()
        except TimeoutError:
            limit = f"its limit of {len(self._threads)} at a time"
            detail = f"For {self._work}, the server is at {limit}. Try again shortly."
            raise RefusalError(429, detail, headers=RETRY_SOON) from None
        finally:
            self._waiting -= 1


class StorePool:
    """Threads for short calls to the store."""

    def __init__(self, width: int, *, deadline: float) -> None:
        self._executor = ThreadPoolExecutor(width, thread_name_prefix="eidos-store")
        self._deadline = deadline

    async def call(self, function: Callable[[], T]) -> T:
        """The function's result."""
        try:
            async with asyncio.timeout(self._deadline):
                return await asyncio.get_running_loop().run_in_executor(self._executor, function)
        except TimeoutError:
            raise _late(self._deadline) from None

    def close(self) -> None:
        """Wait for the calls in progress, each of which has the store's own deadline."""
        self._executor.shutdown(cancel_futures=True)


def _late(seconds: float) -> RefusalError:
    detail = f"The work was not done within {seconds:g} seconds. Try again."
    return RefusalError(503, detail, headers=RETRY_SOON)

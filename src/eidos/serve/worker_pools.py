"""Threads for each kind of slow work, so that none blocks the loop or another kind."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import anyio
from anyio.to_thread import run_sync

from eidos.serve.refusals import RefusalError

T = TypeVar("T")

MOST_WAITING = 128


class StorePool(ThreadPoolExecutor):
    """Threads for short calls to the store. anyio's would add a third to the time of one."""

    def __init__(self, width: int, *, deadline: float) -> None:
        super().__init__(width, "eidos-store")
        self._deadline = deadline

    async def call(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Call a function on a thread."""
        with anyio.move_on_after(self._deadline):
            return await asyncio.wrap_future(self.submit(function, *args, **kwargs))
        raise _late(self._deadline)


class WorkerPool:
    """Runs `width` calls at once. Another waits `patience` seconds, and is then refused."""

    def __init__(self, work: str, width: int, *, patience: float, deadline: float) -> None:
        self._turns, self._threads = anyio.CapacityLimiter(width), anyio.CapacityLimiter(width)
        self._patience, self._deadline = patience, deadline
        self._busy = f"For {work}, the server is at its limit of {width} at a time. Try again."

    async def call(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Call a function on a thread, and give up on it at the deadline."""
        refusal = RefusalError(429, self._busy)
        if self._turns.statistics().tasks_waiting < MOST_WAITING:
            with anyio.move_on_after(self._patience) as waiting:
                async with self._turns:
                    refusal = _late(self._deadline)
                    waiting.deadline = anyio.current_time() + self._deadline
                    work = partial(function, *args, **kwargs)
                    return await run_sync(work, abandon_on_cancel=True, limiter=self._threads)
        raise refusal


def _late(seconds: float) -> RefusalError:
    detail = f"The work was not done within {seconds:g} seconds. Try again."
    return RefusalError(503, detail)

"""Threads for each kind of slow work, so that none blocks the loop or another kind."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import anyio

from eidos.serve.refusals import RETRY_SOON, RefusalError

T = TypeVar("T")

MOST_WAITING = 128


class WorkerPool:
    """Runs `width` calls at once, and gives up on one after `deadline` seconds."""

    def __init__(self, width: int, *, deadline: float) -> None:
        self._threads, self._deadline = anyio.CapacityLimiter(width), deadline

    async def call(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Call a function on a thread."""
        work = partial(function, *args, **kwargs)
        with anyio.move_on_after(self._deadline):
            return await anyio.to_thread.run_sync(
                work, abandon_on_cancel=True, limiter=self._threads
            )
        detail = f"The work was not done within {self._deadline:g} seconds. Try again."
        raise RefusalError(503, detail, headers=RETRY_SOON)


class ImpatientPool(WorkerPool):
    """A pool that refuses a call whose turn has not come in `patience` seconds."""

    def __init__(self, work: str, width: int, *, patience: float, deadline: float) -> None:
        super().__init__(width, deadline=deadline)
        self._turns, self._patience = anyio.CapacityLimiter(width), patience
        self._busy = f"For {work}, the server is at its limit of {width} at a time. Try again."

    async def call(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Call a function on a thread, once it has a turn."""
        if self._turns.statistics().tasks_waiting < MOST_WAITING:
            with anyio.move_on_after(self._patience) as waiting:
                async with self._turns:
                    waiting.deadline = float("inf")
                    return await super().call(function, *args, **kwargs)
        raise RefusalError(429, self._busy, headers=RETRY_SOON)

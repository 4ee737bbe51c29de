"""Does a run's jobs several at a time, and tells how far it has come."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

Job = Callable[[], Awaitable[bool]]
"""A piece of work, which returns whether an earlier run had done it."""


class Progress(NamedTuple):
    """How far a run has come."""

    done: int
    total: int
    kept: int
    """How many of those an earlier run in the same folder had done."""


class Workers:
    """Counts on from one batch of jobs to the next."""

    def __init__(self, concurrency: int, on_progress: Callable[[Progress], None] | None) -> None:
        self._concurrency, self._on_progress = concurrency, on_progress
        self._progress = Progress(0, 0, 0)

    async def run(self, jobs: Iterable[Job], count: int) -> None:
        """Takes each job only when a worker is free. The first failure stops the rest."""
        waiting = iter(jobs)

        async def work() -> None:
            for job in waiting:
                self._add(done=1, kept=await job())
                await asyncio.sleep(0)  # A job may never wait, and Ctrl-C needs a turn.

        self._add(total=count)
        tasks = [asyncio.create_task(work()) for _ in range(min(self._concurrency, count))]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _add(self, done: int = 0, total: int = 0, kept: int = 0) -> None:
        was = self._progress
        self._progress = Progress(was.done + done, was.total + total, was.kept + kept)
        if self._on_progress:
            self._on_progress(self._progress)

"""The one runner of `eval` and `test`: it does jobs several at a time, and none of them twice."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import ExitStack, closing, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, ParamSpec, Protocol, TypeVar

from eidos.errors import EidosError
from eidos.evals.reading import Reader
from eidos.evals.run_files import JOURNAL, R, line_of, whole_lines
from eidos.models.chat import DEFAULT_TIMEOUT, ChatModel
from eidos.models.chat.client import ModelClient
from eidos.tree.tree import AnyPath

P = ParamSpec("P")
T_co = TypeVar("T_co", covariant=True)

_steps_kept: ContextVar[list[bool]] = ContextVar("steps_kept")
"""For each step of the job in hand, whether the journal held it."""


class Progress(NamedTuple):
    """How far a run has come."""

    done: int = 0
    total: int = 0
    kept: int = 0
    """How many of those an earlier run in the same folder had done."""


@dataclass(kw_only=True)
class Runner(Reader):
    """One run. Its fields are the options that every command shares."""

    out: AnyPath | None = None
    timeout: float = DEFAULT_TIMEOUT
    concurrency: int = 4
    on_progress: Callable[[Progress], None] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if type(self.concurrency) is not int or self.concurrency < 1:
            raise EidosError(f"The concurrency is {self.concurrency!r}. Give a number from 1 up.")
        self.stack, self._progress = ExitStack(), Progress()
        self._journal: BinaryIO | None = None
        self._offsets: dict[str, int] = {}

    def client(self, model: str | ChatModel, max_tokens: int | None = None) -> ModelClient:
        """Open a model until the run ends."""
        client = ModelClient(model, timeout=self.timeout, max_tokens=max_tokens)
        return self.stack.enter_context(closing(client))

    def open_journal(self, folder: Path) -> None:
        """Keep finished steps in this folder. Only their keys are held in memory."""
        self._journal = journal = self.stack.enter_context((folder / JOURNAL).open("a+b"))
        end = journal.seek(0)
        for offset, line in whole_lines(journal):
            self._offsets[line[len(b'{"key":"') :][:64].decode("latin-1")] = offset
            end = offset + len(line)
        journal.truncate(end)

    async def each(
        self, do: Callable[..., Awaitable[None]], jobs: Iterable[Any], count: int
    ) -> None:
        """Take each job's arguments only when a worker is free. A failure stops the rest."""
        waiting = iter(jobs)

        async def work() -> None:
            for job in waiting:
                _steps_kept.set(steps := list[bool]())
                await do(*job)
                self._count(1, 0, set(steps) == {True})
                await asyncio.sleep(0)  # A job may never wait, and Ctrl-C needs a turn.

        self._count(0, count, 0)
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(self.concurrency, count)):
                    workers.create_task(work())
        except BaseExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def once(
        self,
        key: str,
        record: type[R],
        step: Callable[[], Awaitable[R]],
        is_final: Callable[[R], bool],
    ) -> R:
        """Take a step's result from the journal, or else do the step and keep it if it is final."""
        journal, result = self._journal, None
        if journal and key in self._offsets:
            journal.seek(self._offsets[key])
            with suppress(ValueError, TypeError, KeyError):
                result = record.model_validate(json.loads(journal.readline())["value"])
        _steps_kept.get().append(result is not None)
        if result is None:
            result = await step()
            if journal and is_final(result):
                self._offsets[key] = journal.seek(0, os.SEEK_END)
                journal.write(f'{{"key":"{key}","value":{line_of(result).rstrip()}}}\n'.encode())
                journal.flush()  # So that it outlives a crash of this process.
        return result

    def _count(self, *steps: int) -> None:
        self._progress = Progress(*map(sum, zip(self._progress, steps, strict=True)))
        if self.on_progress:
            self.on_progress(self._progress)


class _Command(Protocol[T_co]):
    stack: ExitStack

    async def outcome(self) -> T_co:
        """Do the work. Whatever it opens goes on the stack."""


def as_function(
    name: str, kind: Callable[P, _Command[T_co]]
) -> Callable[P, Coroutine[Any, Any, T_co]]:
    """Make the async function that takes a runner's fields and gives its outcome."""

    @wraps(kind, updated=())
    async def run(*args: P.args, **kwargs: P.kwargs) -> T_co:
        runner = kind(*args, **kwargs)
        with runner.stack:
            return await runner.outcome()

    run.__name__ = run.__qualname__ = name
    return run

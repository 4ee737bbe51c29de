"""Crossing between sync and async code, both ways, with no wait that cannot be given up."""

import asyncio
import contextvars
import inspect
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AsyncExitStack, closing, suppress
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

CLEANUP_TIMEOUT = 2.0
"""Seconds that cancelled work is given to release what it holds."""
_GRACE = 0.5
"""The same, for a user's function."""


def blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """Make the sync twin of an async function, named as it is without the leading `a`."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        return run_sync(function(*args, **kwargs))

    run.__name__ = run.__qualname__ = function.__name__.removeprefix("a")
    return run


async def outcome_of(function: Callable[..., object], *arguments: object) -> object:
    """Call a user's function, and return its result or its exception, whatever it does.

    An async one runs on this loop. A sync one gets a thread, which cancelling abandons.
    """

    def start() -> object:
        try:
            return function(*arguments)
        except Exception as error:  # A future cannot carry StopIteration.
            return error

    async def finish() -> object:
        try:
            if any(map(inspect.iscoroutinefunction, (function, type(function).__call__))):
                result = start()
            else:
                result = await asyncio.wrap_future(in_thread(start))
            return await result if inspect.isawaitable(result) else result
        except (Exception, SystemExit) as error:
            return error

    call = asyncio.create_task(finish())
    try:
        # Awaiting the task itself would let a function that ignores cancellation hang us.
        await asyncio.wait([call])
    finally:
        if call.cancel():
            await asyncio.wait([call], timeout=_GRACE)
    return asyncio.CancelledError() if call.cancelled() else call.result()


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, even from inside a running loop. Ctrl-C cancels it."""
    caller: object = None
    with suppress(RuntimeError):
        caller = asyncio.current_task() or asyncio.get_running_loop()
    if not caller:
        return _run_and_close(asyncio.new_event_loop(), coroutine)
    # Under asyncio.run, Ctrl-C raises nothing here: it cancels the calling task.
    cancellations = caller.cancelling if isinstance(caller, asyncio.Task) else int
    with closing(LoopThread()) as beside:
        before, outcome = cancellations(), beside.submit(coroutine)
        while not wait([outcome], timeout=0.1).done:
            if cancellations() > before:
                raise asyncio.CancelledError
        return outcome.result()


class LoopThread:
    """An event loop on a thread of its own.

    Unlike anyio's portal, it never blocks a caller while it is busy, nor for ever while it closes.
    """

    def __init__(self) -> None:
        self.pid, self.exits = os.getpid(), AsyncExitStack()
        # On Windows, a loop that is made on the main thread takes Ctrl-C from the caller's.
        self._loop = in_thread(asyncio.new_event_loop).result()
        self._stopping = asyncio.Event()
        self._ended = in_thread(lambda: _run_and_close(self._loop, self._until_stopped()))

    def submit(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        """Start a coroutine on the loop."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def stop(self) -> None:
        """Have the loop cancel its work, and then leave `exits`."""
        if self.pid == os.getpid():
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._stopping.set)

    def close(self) -> None:
        """Stop the loop, and wait for it."""
        self.stop()
        wait([self._ended], timeout=CLEANUP_TIMEOUT if self.pid == os.getpid() else 0)

    async def _until_stopped(self) -> None:
        async with self.exits:
            await self._stopping.wait()
            await _cancel_others()


def _run_and_close(loop: asyncio.AbstractEventLoop, coroutine: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run` on a given loop, which does not wait for ever for stray tasks and threads."""
    loop.set_default_executor(_DaemonExecutor())
    try:
        return asyncio.Runner(loop_factory=lambda: loop).run(coroutine)
    finally:
        with closing(loop):
            loop.run_until_complete(_cancel_others())
            loop.run_until_complete(loop.shutdown_asyncgens())


async def _cancel_others() -> None:
    others = asyncio.all_tasks() - {asyncio.current_task()}
    if cancelled := [task for task in others if task.cancel()]:
        await asyncio.wait(cancelled, timeout=CLEANUP_TIMEOUT)


def in_thread(function: Callable[[], T]) -> Future[T]:
    """Starts a function on a thread that, unlike an executor's, never holds up the exit."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(run,), name="eidos-call", daemon=True).start()
    return outcome


class _DaemonExecutor(ThreadPoolExecutor):
    """For `asyncio.to_thread`, which is how an async function wraps a client that may hang."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return in_thread(partial(fn, *args, **kwargs))

"""Crossing between sync and async code, both ways, with no wait that cannot be given up."""

import asyncio
import contextvars
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")

CLEANUP_TIMEOUT = 2.0
"""Seconds that cancelled work is given to release what it holds."""


class _LentLoop:
    """The running loop, on which another thread may run coroutines."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._task: asyncio.Task[Any] | None = None
        self._is_cancelled = False

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        async def run_here() -> T:
            _lent.set(None)
            with closing(coroutine):
                if self._is_cancelled and self._task is None:
                    raise asyncio.CancelledError
                self._task = asyncio.current_task()
                return await coroutine

        return asyncio.run_coroutine_threadsafe(run_here(), self._loop).result()

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._task:
            self._task.cancel()


_lent: contextvars.ContextVar[_LentLoop | None] = contextvars.ContextVar("lent", default=None)


async def run_async(function: Callable[[], T]) -> T:
    """Runs a blocking function on a thread, and what it gives to `run_sync` on this loop.

    So a caller's async client stays on the loop that it is bound to. Cancelling cancels that work.
    """
    lent = _LentLoop()

    def run() -> T:
        _lent.set(lent)
        return function()

    outcome = asyncio.wrap_future(in_thread(run))
    try:
        return await asyncio.shield(outcome)
    except asyncio.CancelledError:
        lent.cancel()
        await asyncio.wait([outcome], timeout=2 * CLEANUP_TIMEOUT)
        if not outcome.cancel() and not outcome.cancelled():
            outcome.exception()  # Or the loop would log it as never retrieved.
        raise


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine to its end, even from inside a running loop. Ctrl-C cancels it."""
    try:
        caller = asyncio.current_task()
    except RuntimeError:
        if lent := _lent.get():
            return lent.run(coroutine)
    else:
        return _run_beside(caller, coroutine)
    return run_and_close(asyncio.new_event_loop(), coroutine)


def run_and_close(loop: asyncio.AbstractEventLoop, coroutine: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run` on a given loop, which does not wait for ever for stray tasks and threads."""
    loop.set_default_executor(_DaemonExecutor())
    try:
        return asyncio.Runner(loop_factory=lambda: loop).run(coroutine)
    finally:
        with closing(loop):
            if strays := asyncio.all_tasks(loop):
                for task in strays:
                    task.cancel()
                loop.run_until_complete(asyncio.wait(strays, timeout=CLEANUP_TIMEOUT))
            loop.run_until_complete(loop.shutdown_asyncgens())


def loop_for_a_thread() -> asyncio.AbstractEventLoop:
    """A new loop. On Windows, one made on the main thread takes Ctrl-C from the caller's."""
    return in_thread(asyncio.new_event_loop).result()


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


def _run_beside(caller: asyncio.Task[Any] | None, coroutine: Coroutine[Any, Any, T]) -> T:
    loop = loop_for_a_thread()
    task = loop.create_task(coroutine)

    async def result() -> T:
        return await task

    cancellations = caller.cancelling() if caller else 0
    outcome = in_thread(lambda: run_and_close(loop, result()))
    try:
        while not wait([outcome], timeout=0.1).done:
            # Under asyncio.run, Ctrl-C raises nothing here: it cancels the calling task.
            if caller and caller.cancelling() > cancellations:
                raise asyncio.CancelledError
    except BaseException:
        with suppress(RuntimeError):  # The loop has just closed by itself.
            loop.call_soon_threadsafe(task.cancel)
        wait([outcome], timeout=CLEANUP_TIMEOUT)
        raise
    return outcome.result()

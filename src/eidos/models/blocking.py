"""Crossing between sync and async code, both ways, with no wait that cannot be given up."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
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
    """Runs a coroutine to its end, even from inside a running loop. Ctrl-C cancels it."""
    try:
        caller = asyncio.current_task()
    except RuntimeError:
        pass  # Run outside this block, so that an error does not seem to come from this one.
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

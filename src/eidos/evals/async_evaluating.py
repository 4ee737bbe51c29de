"""`aevaluate`: `evaluate` for async code."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec

from eidos.evals.evaluating import evaluate
from eidos.evals.run import Run
from eidos.models.blocking import run_async

P = ParamSpec("P")


def _awaited(function: Callable[P, Run]) -> Callable[P, Coroutine[Any, Any, Run]]:
    @functools.wraps(function, assigned=("__annotations__",))
    async def aevaluate(*args: P.args, **kwargs: P.kwargs) -> Run:
        """`evaluate`, for async code. Async models and judges run on the caller's loop.

        Cancelling stops the run, and one with `out` can be resumed.
        """
        return await run_async(functools.partial(function, *args, **kwargs))

    aevaluate.__qualname__ = aevaluate.__name__
    return aevaluate


aevaluate = _awaited(evaluate)

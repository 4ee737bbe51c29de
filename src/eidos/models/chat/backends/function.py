"""A user's own function as a chat model."""

import asyncio
import inspect
import traceback
from pathlib import Path

from eidos.models.blocking import in_thread
from eidos.models.chat import (
    ChatModel,
    ChatReply,
    ChatRequest,
    ModelError,
    ReplyError,
    RequestTooLongError,
    TextReply,
)
from eidos.models.chat.redaction import described, excerpt

_GRACE = 0.5
"""Seconds for a cancelled function's own cleanup."""


class FunctionBackend:
    """Runs an async function on the caller's loop, and a sync one on a thread of its own."""

    def __init__(self, function: ChatModel) -> None:
        self._function = function
        self._is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))

    @property
    def identity(self) -> str | None:
        """The function's own `identity`. Its name or code would not tell two closures apart."""
        identity = getattr(self._function, "identity", None)
        return identity if isinstance(identity, str) and identity else None

    async def send(self, request: ChatRequest) -> ChatReply:
        """Calls the function once."""
        call = asyncio.create_task(self._call(request))
        try:
            # Awaiting the task itself would let a function that ignores cancellation hang us.
            await asyncio.wait([call])
        finally:
            if call.cancel():
                await asyncio.wait([call], timeout=_GRACE)
        if call.cancelled():
            raise ModelError("The model function was cancelled from within. Check the function.")
        reply = call.result()
        if isinstance(reply, ModelError):
            raise reply from None
        if isinstance(reply, str):
            return TextReply(reply)
        if isinstance(reply, ChatReply) and isinstance(reply.text, str):
            return reply
        raise ModelError(
            f"The model function returned {type(reply).__name__}. "
            "Return the reply's text, or a ChatReply that holds it."
        )

    def close(self) -> None:
        """What the function holds is its owner's to close."""

    async def _call(self, request: ChatRequest) -> object:
        """The function's result or its failure: the task may be left with no one to raise to."""
        try:
            if self._is_async:
                result: object = self._function(request)
            else:
                result = await asyncio.wrap_future(in_thread(lambda: self._call_sync(request)))
            return await result if inspect.isawaitable(result) else result
        except (Exception, SystemExit) as error:
            return _failure(error)

    def _call_sync(self, request: ChatRequest) -> object:
        try:
            return self._function(request)
        except Exception as error:  # A future cannot carry StopIteration.
            return _failure(error)


def _failure(error: BaseException) -> ModelError:
    for kind in (ReplyError, RequestTooLongError, ModelError):
        if isinstance(error, kind):
            return kind(f"{excerpt(str(error))}.")
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    return ModelError(
        f"The model function raised {described(error)} "
        f"({Path(frame.f_code.co_filename).name}, line {line}). Check the function."
    )

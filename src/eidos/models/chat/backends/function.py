"""A user's own function as a chat model."""

import asyncio
import traceback
from pathlib import Path

from eidos.models.blocking import outcome_of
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


class FunctionBackend:
    """Runs an async function on the caller's loop, and a sync one on a thread of its own."""

    def __init__(self, function: ChatModel) -> None:
        self._function = function

    @property
    def identity(self) -> str | None:
        """The function's own `identity`. Its name or code would not tell two closures apart."""
        identity = getattr(self._function, "identity", None)
        return identity if isinstance(identity, str) and identity else None

    async def send(self, request: ChatRequest) -> ChatReply:
        """Calls the function once."""
        reply = await outcome_of(self._function, request)
        if isinstance(reply, BaseException):
            raise _failure(reply) from None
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


def _failure(error: BaseException) -> ModelError:
    if isinstance(error, asyncio.CancelledError):
        return ModelError("The model function was cancelled from within. Check the function.")
    for kind in (ReplyError, RequestTooLongError, ModelError):
        if isinstance(error, kind):
            return kind(f"{excerpt(str(error))}.")
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    return ModelError(
        f"The model function raised {described(error)} "
        f"({Path(frame.f_code.co_filename).name}, line {line}). Check the function."
    )

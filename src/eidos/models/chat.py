"""What a chat model is to Eidos: a callable from a request to a reply."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from eidos.errors import EidosError

DEFAULT_TIMEOUT = 300.0
"""Seconds for a call and its retries. A local 8B model takes 30 for one reply."""


@dataclass(frozen=True, slots=True)
class Message:
    """One turn of a request."""

    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class ChatRequest:
    """Everything that a model is sent."""

    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    """The JSON Schema of the reply: an object whose properties are all required."""
    max_tokens: int = 2048
    temperature: float = 0.0


@dataclass(frozen=True, slots=True)
class ChatReply:
    """A model's text, and what it cost where the backend says."""

    text: str
    input_tokens: int | None = None
    output_tokens: int | None = None


ChatModel = Callable[[ChatRequest], ChatReply | str | Awaitable[ChatReply | str]]
"""Any function, sync or async, from a request to a reply or its text."""


class ModelError(EidosError):
    """A model gave no usable reply. The text says why, and what to do."""


class ReplyError(ModelError):
    """The model answered, but with prose, a refusal, a cut-off reply or the wrong shape."""

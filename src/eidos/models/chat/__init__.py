"""What a chat model is to Eidos: a callable from a request to a reply."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from eidos.errors import EidosError

DEFAULT_TIMEOUT = 300.0
"""Seconds for a call and its retries. A local 8B model takes 30 for one reply."""

MAX_REPLY_SIZE = 2**20
"""The most that is read of a reply: bytes from a server or a program, characters otherwise."""


CAP_VARIABLE = "EIDOS_MAX_TOKENS"
"""The environment variable that sets the token cap of every call."""


@dataclass(frozen=True, slots=True)
class ChatTool:
    """A tool that a model is offered."""

    name: str
    description: str
    parameters: Mapping[str, Any]
    """The JSON Schema of its arguments."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's request that a tool be run."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    id: str = ""


@dataclass(frozen=True, slots=True)
class Message:
    """One turn of a request."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    """The calls that an assistant's turn makes, or the one that a tool's turn answers."""
    thinking: str = ""
    """That of the reply which an assistant's turn repeats."""


@dataclass(frozen=True, slots=True)
class ChatRequest:
    """Everything that a model is sent."""

    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    """The JSON Schema of the reply: an object with all of its properties, and no other."""
    max_tokens: int = 2048
    temperature: float = 0.0
    tools: tuple[ChatTool, ...] = ()

    @property
    def system(self) -> str:
        """The system prompt."""
        return "\n\n".join(turn.content for turn in self.messages if turn.role == "system")

    @property
    def input(self) -> str:
        """What the user said last."""
        return next((turn.content for turn in reversed(self.messages) if turn.role == "user"), "")


@dataclass(frozen=True, slots=True)
class ChatReply:
    """A model's text and tool calls, and what they cost where the backend says."""

    text: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    thinking: str = field(default="", compare=False, repr=False)
    """What a model that was offered tools must be sent back, in its backend's own form."""


class TextReply(ChatReply):
    """The reply of a function that returned bare text, and so told nothing of any calls."""


ChatModel = Callable[[ChatRequest], ChatReply | str | Awaitable[ChatReply | str]]
"""Any function, sync or async, from a request to a reply or its text."""


class ModelError(EidosError):
    """A model gave no usable reply. The text says why, and what to do."""


class ReplyError(ModelError):
    """The model answered, but with prose, a refusal, a cut-off reply or the wrong shape."""


class CutOffThinkingError(ReplyError):
    """The model spent the token cap on thinking. With more room it may finish."""


class RequestTooLongError(ModelError):
    """The request does not fit the model's context window. A shorter one may."""


class TransientError(ModelError):
    """A failure that may pass, so the call is tried again."""

    def __init__(self, text: str, retry_after: float | None = None) -> None:
        super().__init__(text)
        self.retry_after = retry_after


class Backend(Protocol):
    """One way to reach a model. Making one imports nothing heavy and opens nothing."""

    @property
    def identity(self) -> str | None:
        """Everything that decides a reply besides the request, if that can be known."""

    async def send(self, request: ChatRequest) -> ChatReply:
        """One attempt. The caller keeps the deadline, by cancelling it."""

    def close(self) -> None:
        """Releases what `send` opened."""


def names_a_model(spec: str) -> bool:
    """Whether a text is meant as a model's spec, and so is no checker's or judge's own name."""
    return ":" in spec or spec == "claude-cli"


def cut_off(request: ChatRequest, *, thinking: bool = False) -> ReplyError:
    """The error for a reply that the backend says is unfinished."""
    return (CutOffThinkingError if thinking else ReplyError)(
        f"The reply was cut off, at the limit of {request.max_tokens} tokens or the end of the "
        f"context window. Raise the limit with --max-tokens or {CAP_VARIABLE}, or use a model "
        "with a larger window."
    )


NO_TOOLS_FIX = "Use a model that can call tools, or give the test `tools: []`."


def no_tools(backend: str) -> ModelError:
    """The error for a backend or model that cannot be offered tools."""
    return ModelError(f"{backend} cannot be offered tools. {NO_TOOLS_FIX}")


def too_large() -> ReplyError:
    """The error for a reply past `MAX_REPLY_SIZE`."""
    return ReplyError("The reply is larger than 1 MiB. Use a model that keeps to its token limit.")


def refused(reason: str) -> ReplyError:
    """The error for a reply that the model or its provider withheld."""
    return ReplyError(f"The model refused to answer ({reason}). Reword the text, or use another.")


def token_count(usage: object, key: str) -> int | None:
    """A count from a backend's JSON. A missing or odd one is no reason to lose the reply."""
    count = usage.get(key) if isinstance(usage, dict) else None
    return count if type(count) is int and count >= 0 else None

"""Asking a chat model: one deadline, retries, and a rest for a model that is dead."""

import asyncio
import math
import os
import random
import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

from eidos.errors import EidosError
from eidos.models.chat import (
    CAP_VARIABLE,
    DEFAULT_TIMEOUT,
    MAX_REPLY_SIZE,
    Backend,
    ChatModel,
    ChatReply,
    ChatRequest,
    CutOffThinkingError,
    ModelError,
    ReplyError,
    RequestTooLongError,
    TransientError,
    too_large,
)
from eidos.models.chat.backends.claude_cli import ClaudeCliBackend
from eidos.models.chat.backends.function import FunctionBackend
from eidos.models.chat.backends.http_errors import BadRequestError
from eidos.models.chat.backends.ollama import OllamaBackend
from eidos.models.chat.backends.openai import OpenAIBackend
from eidos.models.chat.backends.providers import ProviderBackend
from eidos.models.chat.circuit_breaker import Breaker
from eidos.models.chat.redaction import described, excerpt
from eidos.models.chat.replies import read_reply, without_thinking

T = TypeVar("T")

FIRST_PAUSE = 0.5
ATTEMPTS = 3
INVITED_ATTEMPTS = 8
"""A server that says when to come back is busy rather than broken, so it gets more."""
THINKING_ROOMS = (25_000, 12_000, 6_000)
"""Tokens added to the cap of a model that thinks: OpenAI's advice, or what the server accepts."""

_SPEC = re.compile(r"claude-cli|(?P<provider>[a-z][a-z0-9_/-]*):(?P<name>(?!//)\w[!-~]*)")


class Answer(NamedTuple, Generic[T]):
    """A reply that had the right shape."""

    value: T
    """What `parse` returned."""
    data: Any
    """The decoded JSON that it was given."""
    reply: ChatReply


class ModelClient:
    """A chat model, given as a spec such as `ollama:qwen3:8b` or as a function.

    One client may be shared by threads and event loops. It opens nothing until it is asked.
    `max_tokens`, or else `EIDOS_MAX_TOKENS`, replaces the cap of every request.
    """

    def __init__(
        self,
        model: str | ChatModel,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        max_tokens: int | None = None,
    ) -> None:
        is_number = isinstance(timeout, int | float) and not isinstance(timeout, bool)
        if not is_number or not 0 < timeout < math.inf:
            raise EidosError(f"The timeout is {timeout!r}. Give a number of seconds above 0.")
        self._backend = _backend(model)
        self._timeout = timeout
        self._cap = _cap(max_tokens)
        self._thinking_room = 0
        self._breaker = Breaker()
        self.name: str = (
            model if isinstance(model, str) else getattr(model, "__name__", type(model).__name__)
        )
        """What reports call the model."""

    @property
    def identity(self) -> str | None:
        """Everything that decides a reply besides the request. None if that is unknown."""
        return self._backend.identity

    async def ask(self, request: ChatRequest, parse: Callable[[Any], T]) -> Answer[T]:
        """The reply's JSON object, as `parse` reads it. Every failure is a `ModelError`."""
        reply = await self._guarded(request)
        return Answer(*read_reply(reply.text, parse), reply)

    async def chat(self, request: ChatRequest) -> ChatReply:
        """The reply's text, less any thinking, and its calls. Every failure is a `ModelError`."""
        reply = await self._guarded(request)
        return replace(reply, text=without_thinking(reply.text))

    def close(self) -> None:
        """Closes the connections. A later call opens new ones."""
        self._backend.close()

    async def _guarded(self, request: ChatRequest) -> ChatReply:
        self._breaker.admit(time.monotonic())
        try:
            reply = await self._reply(request)
        except (ReplyError, RequestTooLongError):
            self._breaker.answered()
            raise
        except ModelError as error:
            self._breaker.failed(str(error), time.monotonic())
            raise
        self._breaker.answered()
        if len(reply.text) > MAX_REPLY_SIZE:
            raise too_large()
        return reply

    async def _reply(self, request: ChatRequest) -> ChatReply:
        deadline = time.monotonic() + self._timeout
        try:
            async with asyncio.timeout(self._timeout):
                return await self._with_room(request, deadline)
        except TimeoutError:
            raise ModelError(
                f"The call to {self.name} timed out after {self._timeout:g} s. Check that the "
                "model is running, or allow it more time with --timeout (timeout= in Python)."
            ) from None
        except EidosError as error:
            raise (error if isinstance(error, ModelError) else ModelError(str(error))) from None
        except Exception as error:
            raise ModelError(
                f"The call to {self.name} failed ({described(error)}). Check the model's settings."
            ) from None

    async def _with_room(self, request: ChatRequest, deadline: float) -> ChatReply:
        """Only a model that is seen to think gets room for it: another would ramble on in it."""

        async def send(cap: int) -> ChatReply:
            return await self._with_retries(replace(request, max_tokens=cap), deadline)

        had_room = self._thinking_room
        try:
            return await send(self._cap or request.max_tokens + had_room)
        except CutOffThinkingError:
            if self._cap or had_room:
                raise
            for room in THINKING_ROOMS:
                try:
                    reply = await send(request.max_tokens + room)
                except (BadRequestError, RequestTooLongError):
                    continue
                self._thinking_room = room
                return reply
            raise

    async def _with_retries(self, request: ChatRequest, deadline: float) -> ChatReply:
        attempt = 0
        while True:
            try:
                return await self._backend.send(request)
            except TransientError as error:
                attempt, asked = attempt + 1, error.retry_after
                if attempt >= (INVITED_ATTEMPTS if asked else ATTEMPTS):
                    raise
                pause = asked or FIRST_PAUSE * 2 ** (attempt - 1)
                # Calls that were turned away together must not all come back together.
                pause += random.uniform(0, FIRST_PAUSE / 2)
                if time.monotonic() + pause >= deadline:
                    if not asked:
                        raise
                    raise ModelError(
                        f"{error} It asks for a wait of {asked:g} s, which the timeout of "
                        f"{self._timeout:g} s does not leave room for."
                    ) from None
            await asyncio.sleep(pause)


def _cap(given: int | None) -> int | None:
    cap = os.environ.get(CAP_VARIABLE, "").strip() if given is None else str(given)
    if cap and not re.fullmatch(r"[1-9][0-9]{0,6}", cap):
        name = CAP_VARIABLE if given is None else "max_tokens"
        raise EidosError(f"{name} is {excerpt(cap)!r}. Give a whole number from 1 to 9,999,999.")
    return int(cap) if cap else None


def _backend(model: str | ChatModel) -> Backend:
    if callable(model):
        return FunctionBackend(model)
    if not isinstance(model, str) or not (spec := _SPEC.fullmatch(model)):
        raise EidosError(
            f"{excerpt(repr(model), length=80)} is not a model. Write ollama:NAME, openai:NAME, "
            "claude-cli, or PROVIDER:NAME such as anthropic:claude-haiku-5-5."
        )
    if re.fullmatch(r"latest|[\d.]+[bm](?:-.*)?", spec["name"] or ""):
        raise EidosError(f"{model} names no provider. Did you mean ollama:{model}?")
    match spec["provider"]:
        case "ollama":
            return OllamaBackend(spec["name"])
        case "openai":
            return OpenAIBackend(spec["name"])
        case "claude-cli" | None:
            return ClaudeCliBackend(spec["name"])
        case provider:
            return ProviderBackend(provider, spec["name"])

"""OpenAI's chat completions, and the many servers that copy them."""

import json
import os
from dataclasses import asdict
from typing import Any

from eidos.models.chat import (
    ChatReply,
    ChatRequest,
    ModelError,
    cut_off,
    refused,
    token_count,
)
from eidos.models.chat.backends.endpoint import Endpoint, ServerAddress
from eidos.models.chat.backends.http_errors import BadRequestError, Fixes
from eidos.models.chat.schemas import closed, instruction

_OPENAI = "https://api.openai.com/v1"
_DISPUTED = {
    "max_tokens": ("max_tokens",),
    "temperature": ("temperature",),
    "response_format": ("response_format", "json_schema"),
}
"""Parameters that some servers refuse, and the words by which their complaint shows it."""


class OpenAIBackend:
    """`openai:NAME`, at `OPENAI_BASE_URL` with `OPENAI_API_KEY`."""

    def __init__(self, name: str) -> None:
        url = os.environ.get("OPENAI_BASE_URL", "").strip() or _OPENAI
        address = ServerAddress(url, "OPENAI_BASE_URL")
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._name = name
        self._lacks_key = address.base == _OPENAI and not key
        # OpenAI has replaced max_tokens, but many other servers ignore its successor in silence.
        self._avoided = frozenset(["max_tokens"] if address.base == _OPENAI else [])
        self.identity = json.dumps(["openai", address.base, name])
        fixes = Fixes(
            address="Check that it is running and that OPENAI_BASE_URL is its address, "
            "which usually ends in /v1.",
            model=f"Check that {name!r} is a chat model listed at {address.base}/models.",
            key="Set OPENAI_API_KEY to a key that this server accepts.",
        )
        self._endpoint = Endpoint(address, "/chat/completions", key, fixes)

    async def send(self, request: ChatRequest) -> ChatReply:
        """One completion. A parameter that the server refuses is left out from then on."""
        if self._lacks_key:
            raise ModelError(
                "OPENAI_API_KEY is not set. Set it, or set OPENAI_BASE_URL to a local server."
            )
        avoided = self._avoided
        while True:
            try:
                answer = await self._endpoint.post(self._body(request, avoided))
            except BadRequestError as error:
                named = {
                    parameter
                    for parameter, words in _DISPUTED.items()
                    if any(word in error.complaint for word in words)
                }
                if named <= avoided:
                    raise
                avoided |= named
            else:
                self._avoided |= avoided
                return self._reply(answer, request)

    def close(self) -> None:
        """Closes the connections."""
        self._endpoint.close()

    def _body(self, request: ChatRequest, avoided: frozenset[str]) -> dict[str, Any]:
        messages = list(map(asdict, request.messages))
        cap = "max_completion_tokens" if "max_tokens" in avoided else "max_tokens"
        body = {"model": self._name, "messages": messages, cap: request.max_tokens}
        if "temperature" not in avoided:
            body["temperature"] = request.temperature
        if request.schema is not None and "response_format" in avoided:
            messages[-1]["content"] += f"\n\n{instruction(request.schema)}"
        elif request.schema is not None:
            shape = {"name": "reply", "strict": True, "schema": closed(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        return body

    def _reply(self, answer: Any, request: ChatRequest) -> ChatReply:
        match answer:
            case {"choices": [{"message": {"refusal": str(reason)}}, *_]} if reason:
                raise refused(self._endpoint.excerpt(reason))
            case {"choices": [{"finish_reason": "content_filter"}, *_]}:
                raise refused("a content filter stopped it")
            case {"choices": [{"finish_reason": "length"}, *_]}:
                raise cut_off(request)
            case {"choices": [{"message": dict(message)}, *_]}:
                keys = ("prompt_tokens", "completion_tokens")
                counts = (token_count(answer.get("usage"), key) for key in keys)
                return ChatReply(_text(message.get("content")), *counts)
        raise self._endpoint.unexpected(answer)


def _text(content: object) -> str:
    """Some servers send a list of parts, with the model's thinking among them."""
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list(parts):
            return "".join(map(_text, parts))
    return ""

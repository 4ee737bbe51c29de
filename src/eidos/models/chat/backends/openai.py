"""OpenAI's chat completions, and the many servers that copy them."""

import json
import os
import re
from typing import Any

from eidos.models.chat import (
    ChatReply,
    ChatRequest,
    Message,
    ModelError,
    ReplyError,
    TransientError,
    cut_off,
    no_tools,
    refused,
    token_count,
)
from eidos.models.chat.backends.endpoint import Endpoint, ServerAddress
from eidos.models.chat.backends.http_errors import BadRequestError
from eidos.models.chat.backends.providers import ProviderBackend
from eidos.models.chat.redaction import excerpt
from eidos.models.chat.replies import shows_thinking
from eidos.models.chat.schemas import with_instruction
from eidos.models.chat.tool_calls import read_calls, tools_json

_OPENAI = "https://api.openai.com/v1"
_THINKING = ("reasoning_content", "reasoning_details", "extra_content")
"""Where DeepSeek, OpenRouter and Gemini put it, in a message or in a call."""
_DISPUTED = re.compile("max_tokens|temperature|response_format|json_schema")
"""Parameters that some servers refuse, as their complaint names them."""


class OpenAIBackend(Endpoint):
    """`openai:NAME`, at `OPENAI_BASE_URL` with `OPENAI_API_KEY`."""

    def __init__(self, name: str) -> None:
        url = os.environ.get("OPENAI_BASE_URL", "").strip() or _OPENAI
        address = ServerAddress(url, "OPENAI_BASE_URL")
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._name = name
        self._responses = ProviderBackend("openai-responses", name)
        self._needs_responses = False
        self._shows_tools: bool | None = None
        self._lacks_key = address.base == _OPENAI and not key
        # OpenAI has replaced max_tokens, but many other servers ignore its successor in silence.
        self._avoided = frozenset(["max_tokens"] if address.base == _OPENAI else [])
        self.identity = json.dumps(["openai", address.base, name])
        super().__init__(
            address,
            key,
            address_fix="Check that it is running and that OPENAI_BASE_URL is its address, "
            "which usually ends in /v1.",
            model_fix=f"Check that {name!r} is a chat model listed at {address.base}/models.",
            key_fix="Set OPENAI_API_KEY to a key that this server accepts.",
        )

    async def send(self, request: ChatRequest) -> ChatReply:
        """One completion. A parameter that the server refuses is left out from then on."""
        if self._lacks_key:
            raise ModelError(
                "OPENAI_API_KEY is not set. Set it, or set OPENAI_BASE_URL to a local server."
            )
        if self._needs_responses and request.tools:
            return await self._responses.send(request)
        url, avoided = f"{self._address.base}/chat/completions", self._avoided
        while True:
            try:
                answer = await self.post(url, self._body(request, avoided))
            except BadRequestError as error:
                if request.tools and "/v1/responses" in str(error):
                    self._needs_responses = True  # Here it refuses tools beside reasoning.
                    return await self.send(request)
                named = set(_DISPUTED.findall(str(error)))
                if named <= avoided:
                    raise
                avoided |= named
            else:
                self._avoided |= avoided
                if request.tools and isinstance(answer, dict) and "timings" in answer:
                    await self._check_template(request)
                return self._reply(answer, request)

    def close(self) -> None:
        """Close the connections."""
        super().close()
        self._responses.close()

    async def _check_template(self, request: ChatRequest) -> None:
        """llama-server, known by its `timings`, drops tools that the model's template lacks."""
        if self._shows_tools is None:
            messages = [{"role": "user", "content": "?"}]
            body = {"model": self._name, "messages": messages, "tools": tools_json(request.tools)}
            try:
                root = self._address.base.removesuffix("/v1")
                shown = await self.post(f"{root}/apply-template", body)
            except TransientError:
                raise
            except ModelError:
                shown = None  # A proxy in front of it may not pass this route on.
            prompt = shown.get("prompt") if isinstance(shown, dict) else None
            self._shows_tools = not isinstance(prompt, str) or request.tools[0].name in prompt
        if not self._shows_tools:
            raise no_tools(f"The chat template of {self._name} has no place for tools, so it")

    def _body(self, request: ChatRequest, avoided: frozenset[str]) -> dict[str, Any]:
        is_enforced = not avoided & {"response_format", "json_schema"}
        messages = list(
            map(_message, request.messages if is_enforced else with_instruction(request))
        )
        cap = "max_completion_tokens" if "max_tokens" in avoided else "max_tokens"
        body = {"model": self._name, "messages": messages, cap: request.max_tokens}
        if "temperature" not in avoided:
            body["temperature"] = request.temperature
        if request.tools:
            body["tools"] = tools_json(request.tools)
        if request.schema is not None and is_enforced:
            shape = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        return body

    def _reply(self, answer: Any, request: ChatRequest) -> ChatReply:
        match answer:
            case {"choices": [dict(choice), *_]}:
                usage = answer.get("usage")
            case _:
                raise self._server.unexpected(answer)
        match choice:
            case {"message": {"refusal": str(reason)}} if reason:
                raise refused(excerpt(reason, self._server.secrets))
            case {"finish_reason": "content_filter"}:
                raise refused("a content filter stopped it")
            case {"finish_reason": "error"}:
                raise TransientError("The model failed while it wrote its reply. Try again later.")
            case {"finish_reason": "length"}:
                raise cut_off(request, thinking=_has_thought(choice, usage))
            case {"message": dict(message)}:
                return _read(message, usage, request)
        raise self._server.unexpected(answer)


def _read(message: dict[str, Any], usage: object, request: ChatRequest) -> ChatReply:
    listed = message.get("tool_calls")
    text, calls = _text(message.get("content")), read_calls(listed)
    if legacy := message.get("function_call"):  # Some servers still answer so.
        calls = calls or read_calls([{"function": legacy}])
    if not (text.strip() or calls) and _reasoning(message):
        # vLLM's parser may take the whole answer for reasoning. Only JSON, which is validated,
        # can be told from the thinking around it.
        if request.schema is None:
            raise ReplyError("The reply holds only reasoning. Check the server's reasoning parser.")
        text = _reasoning(message)
    parts = [message, *(listed if isinstance(listed, list) else ())]
    kept = [{key: part[key] for key in _THINKING if key in part} for part in parts]
    return ChatReply(
        text,
        token_count(usage, "prompt_tokens"),
        token_count(usage, "completion_tokens"),
        calls,
        json.dumps(kept) if request.tools and any(kept) else "",
    )


def _message(message: Message) -> dict[str, Any]:
    data: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.role == "tool":
        data["tool_call_id"] = message.tool_calls[0].id
    elif message.tool_calls:
        data["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in message.tool_calls
        ]
    parts = [data, *data.get("tool_calls", ())]
    for part, kept in zip(parts, json.loads(message.thinking or "[]"), strict=False):
        part.update(kept)
    return data


def _reasoning(message: dict[str, Any]) -> str:
    return _text(message.get("reasoning") or message.get("reasoning_content"))


def _has_thought(choice: dict[str, Any], usage: object) -> bool:
    details = usage.get("completion_tokens_details") if isinstance(usage, dict) else None
    message = choice["message"] if isinstance(choice.get("message"), dict) else {}
    thought = token_count(details, "reasoning_tokens") or _reasoning(message)
    return bool(thought) or shows_thinking(_text(message.get("content")))


def _text(content: object) -> str:
    """Some servers send a list of parts, with the model's thinking among them."""
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list(parts):
            return "".join(map(_text, parts))
    return ""

"""Ollama's native API, the only one of its two that can be told not to truncate a prompt."""

import json
import os
from typing import Any

from eidos.models.chat import ChatReply, ChatRequest, Message, cut_off, token_count
from eidos.models.chat.backends.endpoint import Endpoint, ServerAddress
from eidos.models.chat.replies import shows_thinking
from eidos.models.chat.schemas import with_instruction
from eidos.models.chat.tool_calls import read_calls, tools_json

SMALLEST_WINDOW = 8192
LARGEST_WINDOW = 131072


class OllamaBackend(Endpoint):
    """`ollama:NAME`, at `OLLAMA_HOST`."""

    def __init__(self, name: str) -> None:
        address = ServerAddress(_base_url(os.environ.get("OLLAMA_HOST", "")), "OLLAMA_HOST")
        self._settings = {
            "model": name,
            "stream": False,
            # Ollama drops the start of a long prompt unless told not to.
            "truncate": False,
            "shift": False,
            # Thinking would spend the reply's tokens. gpt-oss heeds only levels.
            "think": "low" if "gpt-oss" in name else False,
        }
        self._is_cloud = address.host == "ollama.com" or name.endswith(("-cloud", ":cloud"))
        self.identity = json.dumps(["ollama", address.base, self._settings])
        super().__init__(
            address,
            os.environ.get("OLLAMA_API_KEY", "").strip(),
            address_fix="Start Ollama with `ollama serve`, or set OLLAMA_HOST to its address.",
            model_fix=f"Check the name against `ollama list`, or run `ollama pull {name}`.",
            key_fix="Run `ollama signin`, or set OLLAMA_API_KEY.",
        )

    async def send(self, request: ChatRequest) -> ChatReply:
        """One call to `/api/chat`."""
        # The cloud ignores `format`.
        messages = with_instruction(request) if self._is_cloud else request.messages
        body: dict[str, Any] = {**self._settings, "messages": list(map(_message, messages))}
        if request.tools:
            body["tools"] = tools_json(request.tools)
        body["options"] = {
            "num_ctx": _window(body, request.max_tokens),
            "num_predict": request.max_tokens,
            "temperature": request.temperature,
        }
        if request.schema is not None:
            body["format"] = request.schema
        match answer := await self.post(f"{self._address.base}/api/chat", body):
            case {"done_reason": "length", "message": {"content": str(text)} as message}:
                thinking = bool(message.get("thinking")) or shows_thinking(text)
                raise cut_off(request, thinking=thinking)
            case {"done_reason": "length"} | {"done": False}:
                raise cut_off(request)
            case {"message": {"content": str(text)} as message}:
                calls, thought = read_calls(message.get("tool_calls")), message.get("thinking")
                return ChatReply(
                    text,
                    token_count(answer, "prompt_eval_count"),
                    token_count(answer, "eval_count"),
                    calls,
                    str(thought) if thought and calls else "",
                )
        raise self._server.unexpected(answer)


def _message(message: Message) -> dict[str, Any]:
    data: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.thinking:
        data["thinking"] = message.thinking
    if message.role == "tool":
        data["tool_name"] = message.tool_calls[0].name
    elif calls := message.tool_calls:
        data["tool_calls"] = [
            {"function": {"name": c.name, "arguments": c.arguments}} for c in calls
        ]
    return data


def _window(body: dict[str, Any], max_tokens: int) -> int:
    """Room for the request and its reply, in few sizes, since each new size reloads the model."""
    size = len(json.dumps(body, default=dict, ensure_ascii=False).encode(errors="replace"))
    window = SMALLEST_WINDOW
    while window < min(size // 2 + max_tokens, LARGEST_WINDOW):
        window *= 2
    return window


def _base_url(setting: str) -> str:
    """`OLLAMA_HOST` as Ollama reads it: the scheme, the host and the port are each optional."""
    setting = setting.strip().strip("\"'").strip()
    if setting == "ollama.com":
        return "https://ollama.com:443"
    scheme, has_scheme, rest = setting.rpartition("://")
    default_port = {"http": "80", "https": "443"}.get(scheme.lower(), "11434")
    authority, _, path = rest.partition("/")
    login, at, place = authority.rpartition("@")
    if place.count(":") > 1 and not place.startswith("["):
        place = f"[{place}]"
    has_port = ":" in place and not place.endswith("]")
    host, port = place.rsplit(":", 1) if has_port else (place, "")
    # The variable also tells the server where to listen, and Windows cannot connect to "anywhere".
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(host, host)
    return f"{scheme if has_scheme else 'http'}://{login}{at}{host}:{port or default_port}/{path}"

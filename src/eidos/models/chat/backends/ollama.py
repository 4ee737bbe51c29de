"""Ollama's native API, the only one of its two that can be told not to truncate a prompt."""

import json
import os
from dataclasses import asdict
from typing import Any

from eidos.models.chat import ChatReply, ChatRequest, cut_off, token_count
from eidos.models.chat.backends.endpoint import Endpoint, ServerAddress
from eidos.models.chat.backends.http_errors import Fixes

SMALLEST_WINDOW = 8192
LARGEST_WINDOW = 131072


class OllamaBackend:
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
        self.identity = json.dumps(["ollama", address.base, self._settings])
        fixes = Fixes(
            address="Start Ollama with `ollama serve`, or set OLLAMA_HOST to its address.",
            model=f"Check the name against `ollama list`, or run `ollama pull {name}`.",
            key="Run `ollama signin`, or set OLLAMA_API_KEY.",
        )
        key = os.environ.get("OLLAMA_API_KEY", "").strip()
        self._endpoint = Endpoint(address, "/api/chat", key, fixes)

    async def send(self, request: ChatRequest) -> ChatReply:
        """One call to `/api/chat`."""
        body: dict[str, Any] = {**self._settings, "messages": list(map(asdict, request.messages))}
        body["options"] = {
            "num_ctx": _window(request),
            "num_predict": request.max_tokens,
            "temperature": request.temperature,
        }
        if request.schema is not None:
            body["format"] = request.schema
        match answer := await self._endpoint.post(body):
            case {"done_reason": "length"} | {"done": False}:
                raise cut_off(request)
            case {"message": {"content": str(text)}}:
                counts = (token_count(answer, key) for key in ("prompt_eval_count", "eval_count"))
                return ChatReply(text, *counts)
        raise self._endpoint.unexpected(answer)

    def close(self) -> None:
        """Closes the connections."""
        self._endpoint.close()


def _window(request: ChatRequest) -> int:
    """Room for the request and its reply, in few sizes, since each new size reloads the model."""
    size = sum(len(message.content.encode(errors="replace")) for message in request.messages)
    window = SMALLEST_WINDOW
    while window < min(size // 2 + request.max_tokens, LARGEST_WINDOW):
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

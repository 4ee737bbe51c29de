"""Tools and their calls in OpenAI's JSON, which Ollama's nearly is."""

import json
from collections.abc import Iterable
from typing import Any

from eidos.models.chat import ChatTool, ReplyError, ToolCall
from eidos.models.chat.redaction import excerpt
from eidos.models.chat.replies import decoded


def tools_json(tools: Iterable[ChatTool]) -> list[dict[str, Any]]:
    """The `tools` of a request."""
    return [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.parameters,
            },
        }
        for tool in tools
    ]


def read_calls(listed: object) -> tuple[ToolCall, ...]:
    """The `tool_calls` of a reply. One that cannot be read is an error, never skipped."""
    calls = []
    for item in listed if isinstance(listed, list) else [listed] if listed else []:
        match item:
            case {"function": {"name": str(name), **function}, **rest} if name:
                calls.append(tool_call(name, function.get("arguments"), rest.get("id")))
            case _:
                raise _unreadable(item)
    return tuple(calls)


def tool_call(name: str, arguments: object, call_id: object) -> ToolCall:
    """A call whose arguments came as an object, as its JSON text, or not at all."""
    try:
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        data = decoded(text.strip() or "null")
    except (ValueError, RecursionError):
        raise _unreadable({name: arguments}) from None
    if not isinstance(data, dict | None):
        raise _unreadable({name: arguments})
    return ToolCall(name, data or {}, call_id if isinstance(call_id, str) else "")


def _unreadable(call: object) -> ReplyError:
    return ReplyError(
        f"The reply holds a tool call that cannot be read ({excerpt(str(call), length=120)}). "
        "Use a model that is trained to call tools."
    )

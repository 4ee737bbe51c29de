"""Tools and their calls in OpenAI's JSON, which Ollama's nearly is, and calls written as text."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from eidos.models.chat import ChatReply, ChatRequest, ChatTool, ReplyError, ToolCall
from eidos.models.chat.redaction import excerpt
from eidos.models.chat.replies import decoded

# How the chat templates of open models mark a call.
_MARK = re.compile(
    r"(?i)</?(?:\w+:)?(?:(?:tool|function)[_-]?(?:calls?|use)|function(?==)|invoke(?= name))"
    r"\b[^<>]{0,80}>"
    r"|<[|\uff5c](?:tool.{0,2}call|python_(?:tag|start)|action_start|start_action)[^<>]{0,20}>"
    r"|\[TOOL_(?:CALLS|REQUEST)\]|<start_function_call>|\bto=functions\.|\bfunctools(?=\[)"
    r"|```tool_(?:code|call)"
)
_NO_CALLS = re.compile(r"<tool_call>\s*\[\s*\]\s*</tool_call>")
_OBJECT = re.compile(r'\{\s*"(?:name|tool|arguments|parameters|type|id)"\s*:')
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")


def tools_json(tools: Iterable[ChatTool]) -> list[dict[str, Any]]:
    """The `tools` of a request."""
    functions = (
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        for tool in tools
    )
    return [{"type": "function", "function": function} for function in functions]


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


def with_written_calls(reply: ChatReply, request: ChatRequest) -> ChatReply:
    """Take in the calls that a server left in the text, as one does that lacks the model's parser.

    A call in JSON is read. One in any other syntax is an error, so that none is overlooked.
    """
    names = [tool.name for tool in request.tools]
    if not names:
        return reply
    text, calls = _NO_CALLS.sub("", reply.text), []
    position = 0
    while opening := _OBJECT.search(text, position):
        position = opening.end()
        try:
            data, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        name = data.get("name", data.get("tool"))
        arguments = [data[key] for key in _ARGUMENT_KEYS if key in data]
        if name in names and arguments:
            calls.append(tool_call(name, arguments[0], ""))
            text, position = text[: opening.start()] + text[end:], opening.start()
    any_name = f"(?:{'|'.join(map(re.escape, names))})"
    unmarked = (
        rf"(?:\A\s*(?:```\w*\s*)?|\[){any_name}\((?:\w+ ?=|[\"'{{)])"  # refund(amount=5)
        rf"|(?m:^Action: ?{any_name}\s*$)"
        rf"|[\"']name[\"']: ?[\"']{any_name}[\"'],\s*[\"'](?:arguments|parameters)"  # Broken JSON.
    )
    is_left = _MARK.search(text) and (not calls or re.search(rf"\b{any_name}\b", text))
    if is_left or re.search(unmarked, text):
        raise ReplyError(
            f"The reply holds a tool call as text ({excerpt(text, length=120)}). Give the server "
            "this model's tool parser: --jinja for llama-server, --tool-call-parser for vLLM."
        )
    if calls:
        text = _MARK.sub("", text).strip("[], \n")
    return replace(reply, text=text, tool_calls=(*reply.tool_calls, *calls))


def _unreadable(call: object) -> ReplyError:
    return ReplyError(
        f"The reply holds a tool call that cannot be read ({excerpt(str(call), length=120)}). "
        "Use a model that is trained to call tools."
    )

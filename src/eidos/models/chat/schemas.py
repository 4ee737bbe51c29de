"""A reply's JSON Schema: how it is asked for, and the forms that backends take."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from eidos.models.chat import ChatRequest, Message


def instruction(schema: Mapping[str, Any]) -> str:
    """The schema in words, for a backend that cannot enforce one."""
    text = json.dumps(schema, default=dict, ensure_ascii=False)
    return f"Reply with one JSON object that fits this JSON Schema, and nothing else:\n{text}"


def with_instruction(request: ChatRequest) -> tuple[Message, ...]:
    """The request's messages, the last of which also asks for its schema."""
    *earlier, last = request.messages
    if request.schema is None:
        return request.messages
    return (*earlier, replace(last, content=f"{last.content}\n\n{instruction(request.schema)}"))


def object_of(fields: Mapping[str, object]) -> dict[str, Any]:
    """Make the schema of an object with all these fields and no other, as strict modes demand."""
    return {
        "type": "object",
        "properties": dict(fields),
        "required": list(fields),
        "additionalProperties": False,
    }


def request_for(instructions: str, data: object, fields: Mapping[str, object]) -> ChatRequest:
    """A request for an object with these fields. Users' text goes as JSON, apart from our own."""
    shown = json.dumps(data, indent=1, ensure_ascii=False)
    return ChatRequest((Message("system", instructions), Message("user", shown)), object_of(fields))

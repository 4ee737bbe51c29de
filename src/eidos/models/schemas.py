"""A reply's JSON Schema in the forms that backends take."""

import json
from collections.abc import Mapping
from typing import Any


def closed(schema: Mapping[str, Any]) -> dict[str, Any]:
    """The schema as strict modes demand it: no `$schema`, and no object open to other keys."""
    result = {key: value for key, value in schema.items() if key != "$schema"}
    for key, value in result.items():
        if key in ("properties", "$defs"):
            result[key] = {name: _closed_part(part) for name, part in value.items()}
        elif key in ("anyOf", "prefixItems"):
            result[key] = [_closed_part(part) for part in value]
        elif key == "items":
            result[key] = _closed_part(value)
    if "properties" in result:
        result.setdefault("additionalProperties", False)
    return result


def instruction(schema: Mapping[str, Any]) -> str:
    """The schema in words, for a backend that cannot enforce one."""
    text = json.dumps(schema, default=dict, ensure_ascii=False)
    return f"Reply with one JSON object that fits this JSON Schema, and nothing else:\n{text}"


def _closed_part(part: object) -> object:
    return closed(part) if isinstance(part, Mapping) else part

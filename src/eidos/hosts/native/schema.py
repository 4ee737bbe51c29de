"""The JSON Schema of a descriptor file, for editors."""

from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.tables import without
from eidos.syntax.data_file import SCHEMA_VERSION


def file_schema() -> dict[str, Any]:
    """The schema of a file with one descriptor, or several under `agents`."""
    agent = AgentDescriptor.model_json_schema()
    agent["properties"]["include"] = {
        "type": "array",
        "items": {"type": "string"},
        "description": "Files whose constraints and briefing text this agent shares.",
    }
    definitions = agent.pop("$defs") | {"AgentDescriptor": agent}
    for record in definitions.values():
        record["properties"] = {key: _as_read(value) for key, value in record["properties"].items()}
    marks = {"schema_version": {"const": SCHEMA_VERSION}, "$schema": {"type": "string"}}
    agents = {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/AgentDescriptor"}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Eidos descriptor file",
        "type": "object",
        "if": {"required": ["agents"]},
        "then": {"properties": {"agents": agents, **marks}, "additionalProperties": False},
        "else": agent | {"properties": agent["properties"] | marks},
        "$defs": definitions,
    }


def _as_read(field: dict[str, Any]) -> dict[str, Any]:
    """A field's schema without noise. A list may be left empty, or be one bare item."""
    field = without(field, "title")
    if not field.get("default", True):
        del field["default"]
    if field.get("type") == "array":
        field["type"] = ["array", "string", "null"]
    return field

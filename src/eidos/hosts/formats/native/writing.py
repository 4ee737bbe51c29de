"""Descriptor files as a person would write them, and changes that leave the rest of one alone."""

import json
from collections.abc import Mapping
from typing import Any

from eidos.descriptor.agent import AgentCapability, AgentDescriptor, default_id
from eidos.hosts.formats.host import JSON, SourceFile
from eidos.syntax.tree import Node
from eidos.syntax.yaml_writing import write_yaml


def tidy_fields(agent: AgentDescriptor) -> dict[str, Any]:
    """The fields with no default among them, short forms where they do, and the briefing last."""
    fields = agent.model_dump(mode="json", exclude_defaults=True)
    if agent.id == default_id(agent.name):
        del fields["id"]
    for key in fields.keys() & ("capabilities", "goals", "constraints"):
        short = AgentCapability.shorthand if key == "capabilities" else "description"
        fields[key] = [item[short] if len(item) == 1 else item for item in fields[key]]
    if briefing := fields.pop("briefing", None):
        fields["briefing"] = f"{briefing}\n"
    return fields


def descriptor_text(agent: AgentDescriptor) -> str:
    """A file that holds this one descriptor."""
    return write_yaml(tidy_fields(agent))


def with_changes(source: SourceFile, node: Node, changes: Mapping[str, Any]) -> str:
    """A descriptor file's text with some keys of one descriptor set, or for None removed."""
    if source.path.suffix.lower() in JSON:
        return json.dumps(_changed(source.documents[0], node, changes), indent=2) + "\n"
    lines = source.text.rstrip("\n").split("\n")
    places = sorted((node.key_positions or {}).items(), key=lambda item: item[1], reverse=True)
    indent = places[-1][1][1] - 1

    def written(key: str) -> list[str]:
        text = "" if changes[key] is None else write_yaml({key: changes[key]})
        return [" " * indent + line if line else "" for line in text.split("\n")[:-1]]

    end = _end(lines, places[0][1][0] - 1, indent)
    lines[end:end] = [line for key in changes if key not in node.entries for line in written(key)]
    for key, (number, _) in places:
        if key in changes:
            start, new = number - 1, written(key)
            if opening := lines[start][:indent].rstrip():  # The dash of a list's item.
                new = [opening.ljust(indent) + new[0][indent:], *new[1:]] if new else [opening]
            lines[start : _end(lines, start, indent)] = new
    return "\n".join(lines) + "\n"


def _end(lines: list[str], start: int, indent: int) -> int:
    """The line after the last of the value whose key is on the line `start`."""
    end = start + 1
    for index in range(start + 1, len(lines)):
        text = lines[index].lstrip(" ")
        depth = len(lines[index]) - len(text)
        if text and (depth > indent or (depth == indent and text.startswith(("- ", "]", "}")))):
            end = index + 1
        elif text and not text.startswith("#"):
            break
    return end


def _changed(node: Node, target: Node, changes: Mapping[str, Any]) -> Any:
    if node.position == target.position:
        return {key: value for key, value in (node.data | changes).items() if value is not None}
    if node.entries:
        return {key: _changed(child, target, changes) for key, child in node.entries.items()}
    return [_changed(item, target, changes) for item in node.items] or node.data

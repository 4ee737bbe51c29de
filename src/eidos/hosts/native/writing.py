"""Descriptor files as a person would write them, and changes that leave the rest of one alone."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from eidos.descriptor.agent import AgentCapability, AgentDescriptor, default_id
from eidos.hosts.host import JSON
from eidos.hosts.source import SourceFile
from eidos.syntax.nodes import Node
from eidos.syntax.yaml_editing import key_changes, spliced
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


def with_changes(source: SourceFile, changes: Sequence[tuple[Node, Mapping[str, Any]]]) -> str:
    """A descriptor file's text with some keys of some descriptors set, or for None removed."""
    by_place = {node.position: keys for node, keys in changes}

    def changed(node: Node) -> object:
        if node.position not in by_place:
            return node.value
        fields = node.data | by_place[node.position]
        return {key: value for key, value in fields.items() if value is not None}

    if source.suffix in JSON:
        return json.dumps(source.documents[0], default=changed, indent=2) + "\n"
    lines = source.text.rstrip("\n").split("\n")
    splices = (splice for node, keys in changes for splice in key_changes(lines, node, keys))
    return "\n".join(spliced(lines, splices)) + "\n"

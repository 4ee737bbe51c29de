"""What the Markdown formats share: a header of keys, a list of tools, and a body."""

import re
from typing import Any

from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import COMMON, Own, without
from eidos.problems import Keys
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

_TOOL = re.compile(r"(?:\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|[^,\s])++")
_SUFFIX = re.compile(r"(?:\.agent|\.chatmode)?\.[A-Za-z]+$", re.IGNORECASE)


def header_of(source: SourceFile) -> Node:
    """The file's front matter, which is empty if it has none."""
    return source.page.header or Node({})


def stem(source: SourceFile) -> str:
    """The file's name without `.md`, `.agent.md` and the like."""
    return _SUFFIX.sub("", source.path.name) or source.path.name


def name_of(source: SourceFile) -> Any:
    """Give the name in the file's header, or else the file's own."""
    return text_of(header_of(source), "name") or stem(source)


def text_of(header: Node, key: str) -> Any:
    """A key's value as it was written, or None if it is absent or blank."""
    return header.at(key).text or None


def is_document(header: Node) -> bool:
    """Whether the header is that of a web page, an issue template, a workflow or a rule."""
    return not header.entries.keys().isdisjoint(COMMON["document_keys"])


def tool_names(header: Node, key: str) -> list[str]:
    """The names under a header's key, as a list or a comma-separated string."""
    return names_in({key: header.at(key).text}, key)


def names_in(own: Own, key: str) -> list[str]:
    """The names under one of a host's keys, as a list or a comma-separated string."""
    value = own.get(key)
    # A list that is not valid YAML arrives as text, with its brackets and dashes.
    if isinstance(value, str):
        names = (name.strip("[]'\"") for name in _TOOL.findall(value))
        return [name for name in names if name not in ("", "-")]
    items = value if isinstance(value, list | tuple) else ()
    return [name for item in items if isinstance(item, str) for name in _listed(item)]


def other_keys(node: Node, *taken: str) -> dict[str, Any]:
    """Gather what a descriptor keeps under `hosts`: all but the name, description and these."""
    return without(node.data, "name", "description", *taken)


def draft_of(
    node: Node, host: str, name: object, own: Own, body: PlacedText, /, **fields: object
) -> DescriptorDraft:
    """Draft the agent of a header and a prompt, with the host's own keys under `hosts`."""
    usual = {
        "id": name,
        "name": name,
        "description": text_of(node, "description"),
        "briefing": body.text or None,
        "hosts": {host: own} if own else None,
    }
    origins: dict[Keys, Keys] = {
        ("hosts", host): (),
        ("id",): ("name",),
        ("tools", "allow"): ("tools",),
    }
    return DescriptorDraft(usual | fields, node, origins, {("briefing",): body})


def _listed(item: str) -> list[str]:
    return _TOOL.findall(item) if "," in item else [item] if item else []

"""Eidos's own descriptor files, in YAML or JSON."""

from collections.abc import Iterator
from typing import Any

from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.host import JSON, YAML, Host
from eidos.hosts.native.shape import descriptor_fit
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.phrasing import choose_from
from eidos.problems import Code, Problem
from eidos.syntax.data_file import listed
from eidos.syntax.nodes import Node

_WRAPPED = ("jurisdiction", "data_handling_policy")


def fields_in(node: Node, problems: list[Problem]) -> dict[str, Any]:
    """A descriptor's fields, as a file means them. Faults are added to `problems`."""
    fields: dict[str, Any] = node.text
    for key in fields.keys() & {"hosts", "output_schema", "metadata"}:
        fields[key] = node.entries[key].data  # Only their reader knows what is meant as text.
    for key, part in (("functions", "parameters"), ("examples", "output")):
        for index, item in enumerate(node.entries[key].items if key in fields else ()):
            if part in item.entries and isinstance(item.entries[part].value, dict | list):
                fields[key][index][part] = item.entries[part].data
    for key in _WRAPPED:
        if isinstance(fields.get(key), str):
            fields[key] = " ".join(filter(None, map(str.strip, fields[key].split("\n"))))
    # With its items commented out, a list is null; reading that as absent would allow every tool.
    tools = fields.get("tools", {})
    if tools is None or (isinstance(tools, dict) and tools.get("allow", ()) is None):
        keys = ("tools",) if tools is None else ("tools", "allow")
        detail = "has no value. Write [] for no tools, or remove the key for all of them."
        problems.append(node.place(Problem(Code.BLANK, detail, keys)))
    if "accept_widening" in node.entries:
        problems += _unknown_hosts(node)
    return fields


def _unknown_hosts(node: Node) -> Iterator[Problem]:
    for host in node.entries["accept_widening"].entries:
        if host not in CODING_HOSTS:
            detail = f"is no host. {choose_from(host, CODING_HOSTS)}"
            yield node.place(Problem(Code.UNKNOWN_KEY, detail, ("accept_widening", host)))


class Native(Host):
    """Descriptors."""

    fit = staticmethod(descriptor_fit)

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        for root in source.documents:
            for node in listed(root, "agents", source.problems):
                if "vocabularies" in node.entries or {"uri", "terms"} <= node.entries.keys():
                    detail = "This is a vocabulary, not an agent. Pass it with --vocabulary."
                    source.error(Code.NO_AGENTS, detail, node)
                elif isinstance(node.value, dict):
                    yield DescriptorDraft(fields_in(node, source.problems), node)
                else:
                    detail = "A descriptor is a mapping of keys to values. Start with `name: ...`."
                    source.error(Code.WRONG_TYPE, detail, node)


HOST = Native(name="eidos", suffixes=(*YAML, *JSON))

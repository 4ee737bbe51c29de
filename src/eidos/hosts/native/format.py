"""Eidos's own descriptor files, in YAML or JSON, and how to tell them from other data."""

import functools
from collections.abc import Collection, Iterator
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.host import DATA, Fit, Host
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import read_table
from eidos.phrasing import choose_from, closest
from eidos.problems import Code, Problem
from eidos.syntax.data_file import listed
from eidos.syntax.nodes import Node

SHARED_KEYS = ("include", "constraints", "briefing")

_TABLE = read_table(__file__)
_KEYS = frozenset({*AgentDescriptor.model_fields, *_TABLE["of_the_file"]})
_TELLING = _KEYS.difference(_TABLE["of_the_file"], _TABLE["common"])
_WRAPPED = ("jurisdiction", "data_handling_policy")


def fields_in(node: Node, problems: list[Problem]) -> dict[str, Any]:
    """A descriptor's fields, as a file means them. Faults are added to `problems`."""
    fields: dict[str, Any] = node.text
    for key in fields.keys() & {"hosts", "output_schema", "metadata"}:
        fields[key] = node.entries[key].data  # Only their reader knows what is meant as text.
    for key, part in (("functions", "parameters"), ("examples", "output")):
        for index, item in enumerate(node.at(key).items):
            if isinstance(item.at(part).value, dict | list):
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
    for host in node.at("accept_widening").entries:
        if host not in CODING_HOSTS:
            detail = f"is no host. {choose_from(host, CODING_HOSTS)}"
            problems.append(
                node.place(Problem(Code.UNKNOWN_KEY, detail, ("accept_widening", host)))
            )
    return fields


def fit_of_keys(keys: Collection[str]) -> Fit:
    """How much a mapping with these keys looks like a descriptor, misspelt or not."""
    if set(keys).intersection(_TABLE["foreign"]) and _TELLING.isdisjoint(keys):
        return Fit.NO
    weighed = [key for key in list(keys)[:100] if key not in ("include", "variables")]  # As in CI.
    meant = list(map(_meant, weighed))
    known = [key for key in meant if key]
    telling = _TELLING.intersection(known)
    if telling and ("name" in known or len(known) > len(meant) / 2):
        return Fit.SURE
    if "name" in known and len(known) == len(meant):
        return Fit.SURE
    is_named = "name" in known and len(known) >= len(meant) / 2
    return Fit.POSSIBLE if is_named or len(known) == len(meant) > 1 else Fit.NO


def is_shared_text(source: SourceFile) -> bool:
    """Whether a file holds only what other files can include."""
    keys = {key for root in source.documents for key in root.entries} - {"schema_version"}
    return bool(keys) and keys <= set(SHARED_KEYS)


def own_keys(source: SourceFile) -> tuple[set[str], bool]:
    """Give the keys that only a descriptor would have, and whether the file has none but ours."""
    keys = {key for node in _records(source) for key in list(node.entries)[:100]} - {"agents"}
    return keys & _TELLING, all(map(_meant, keys))


def _records(source: SourceFile) -> Iterator[Node]:
    for root in source.documents:
        yield from (root, *root.items, *root.entries.get("agents", root).items)


@functools.lru_cache(maxsize=4096)
def _meant(key: str) -> str | None:
    return key if key in _KEYS else closest(key, _KEYS)


class Native(Host):
    """Descriptors."""

    def fit(self, source: SourceFile) -> Fit:
        return max(fit_of_keys(node.entries) for node in _records(source))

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


HOST = Native(name="eidos", suffixes=DATA)

"""Telling a descriptor file, or one that descriptors include, from other YAML and JSON."""

import functools
from collections.abc import Collection, Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.host import Fit
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import read_table
from eidos.phrasing import closest
from eidos.syntax.nodes import Node

SHARED_KEYS = ("include", "constraints", "briefing")

_TABLE = read_table(__file__)
_KEYS = frozenset({*AgentDescriptor.model_fields, *_TABLE["of_the_file"]})
_TELLING = _KEYS.difference(_TABLE["of_the_file"], _TABLE["common"])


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


def descriptor_fit(source: SourceFile) -> Fit:
    """How much a file looks like one of descriptors."""
    return max(fit_of_keys(node.entries) for node in _records(source))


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

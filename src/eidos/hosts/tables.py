"""The `table.yaml` in each host's folder: its keys, their values, and the names that it knows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from pydantic_core import SchemaValidator

from eidos.problems import Keys
from eidos.syntax.yaml_text import Loader

Words = tuple[str, ...]

Own = Mapping[str, Any]
"""A host's own keys, as a descriptor keeps them under `hosts`."""

Faults = Iterator[tuple[Keys, str]]
"""What is wrong with some of those keys: for each, its place and the words that follow its name."""


def read_table(module_file: str, name: str = "table.yaml") -> Any:
    """Read the table beside a module.

    A text in it is a list of words, but for one in quotes. Within brackets, YAML is read as usual.
    """
    return _plain(yaml.compose(Path(module_file).with_name(name).read_bytes(), Loader))


def _plain(node: Any) -> Any:
    if isinstance(node, yaml.ScalarNode) and not node.tag.endswith(("bool", "int")):
        return node.value if node.style in ('"', "'") else tuple(node.value.split())
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        return {key.value: _plain(value) for key, value in node.value}
    return yaml.constructor.SafeConstructor().construct_document(node)


def by_word(groups: Mapping[str, Words]) -> dict[str, str]:
    """Turn groups of words round, so that each word gives the name of its group."""
    return {word: name for name, words in groups.items() for word in words}


def table(own: Own, key: str) -> Own:
    """Give the mapping under one of a host's keys. Any other value counts as an empty one."""
    value = own.get(key)
    return value if isinstance(value, Mapping) else {}


def without(own: Own, *keys: str) -> dict[str, Any]:
    """Copy a mapping, but for some keys."""
    unwanted = set(keys)
    return {key: value for key, value in own.items() if key not in unwanted}


def values_at(data: Any, path: str) -> list[tuple[Keys, Any]]:
    """Find the values at a path such as `servers.*.env`, where `*` is any key or item."""
    found: list[tuple[Keys, Any]] = [((), data)]
    for step in path.split("."):
        found = [
            ((*keys, key), child)
            for keys, value in found
            for key, child in _children(value)
            if step in ("*", key)
        ]
    return found


def _children(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return enumerate(value)
    return value.items() if isinstance(value, Mapping) else ()


COMMON = read_table(__file__, "common.yaml")
_SCHEMAS = read_table(__file__, "kinds.yaml")


@dataclass(frozen=True)
class KeyTable:
    """The keys that a host reads in one mapping, and what it does about any other."""

    kinds: Mapping[str, Words] = field(default_factory=dict)
    """The keys, or paths below them, under the words for what their values must be."""
    schemas: Own = field(default_factory=dict)
    """The kinds that only this host has."""
    unchecked: Words = ()
    required: Words = ()
    choices: Mapping[str, Words] = field(default_factory=dict)
    """The keys that must have one of some values."""
    advised: Mapping[str, Words] = field(default_factory=dict)
    """The same, where the host loads the agent whatever the value."""
    mistaken: Mapping[str, Words] = field(default_factory=dict)
    """For a key, those that people write in its place."""
    if_wrong: str = ""
    """What the host does about a value of the wrong kind."""
    if_unknown: str = ""
    """What it does about another key, as words to follow "is not a key that it reads"."""
    removal: str = "Remove it if nothing else needs it."
    is_closed: bool = False
    """Whether it refuses the agent for another key."""

    @cached_property
    def known(self) -> list[str]:
        """Every key."""
        paths = (*self.choices, *self.advised, *self.unchecked, *by_word(self.kinds))
        return [path.partition(".")[0] for path in paths]

    def faults(self, own: Own) -> Faults:
        """Find each value that the host refuses, and say what it must be."""
        for path, kind, validator in self._validators:
            for keys, value in values_at(own, path) if path.partition(".")[0] in own else ():
                if not validator.isinstance_python(value):
                    yield keys, f"must {kind}, or {self.if_wrong}."

    @cached_property
    def _validators(self) -> list[tuple[str, str, SchemaValidator]]:
        schemas, kinds = _SCHEMAS | self.schemas, by_word(self.kinds)
        for path, words in self.choices.items():
            kinds[path] = f"be one of {', '.join(words)}"
            schemas[kinds[path]] = {"type": "literal", "expected": list(words)}
        return [(path, kind, SchemaValidator(schemas[kind])) for path, kind in kinds.items()]

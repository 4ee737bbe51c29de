"""The `table.yaml` in each host's folder: its keys, their values, and the names that it knows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from eidos.problems import Keys

Words = tuple[str, ...]


def read_table(module_file: str) -> dict[str, Any]:
    """Read the table beside a module. A text in it is a list of words, but for one in quotes."""
    text = Path(module_file).with_name("table.yaml").read_bytes()
    table: dict[str, Any] = _plain(
        yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    )
    return table


def _plain(node: Any) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {key.value: _plain(value) for key, value in node.value}
    return node.value if node.style in ('"', "'") else tuple(node.value.split())


def by_word(groups: Mapping[str, Words]) -> dict[str, str]:
    """Turn groups of words round, so that each word gives the name of its group."""
    return {word: name for name, words in groups.items() for word in words}


def are_texts(value: object) -> bool:
    """Test for a list that holds only texts."""
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)


_KINDS: dict[str, Callable[[Any], bool]] = {
    "anything": lambda value: True,
    "text": lambda value: isinstance(value, str),
    "true or false": lambda value: isinstance(value, bool),
    "a number": lambda value: type(value) in (int, float),
    "a whole number": lambda value: type(value) is int,
    "a whole number above 0": lambda value: (
        _KINDS["a number"](value) and value > 0 and value % 1 == 0
    ),
    "a list": lambda value: isinstance(value, list | tuple),
    "a list of names": are_texts,
    "a mapping": lambda value: isinstance(value, Mapping),
    "a table": lambda value: isinstance(value, Mapping),
}


@dataclass(frozen=True)
class KeyTable:
    """The keys that a host reads in one mapping, and what it does about any other."""

    kinds: Mapping[str, Words]
    """The keys, under the words for what their values must be."""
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
    def known(self) -> dict[str, str]:
        """Every key, with its kind."""
        return dict.fromkeys((*self.choices, *self.advised), "anything") | by_word(self.kinds)

    def faults(self, own: Mapping[str, Any], *within: str) -> Iterator[tuple[Keys, str]]:
        """Find each known key whose value the host refuses, and say what it must be."""
        for key, value in own.items():
            if key in self.choices and value not in self.choices[key]:
                yield (*within, key), f"must be one of {', '.join(self.choices[key])}"
            elif key in self.known and not _KINDS[self.known[key]](value):
                yield (*within, key), f"must be {self.known[key]}"

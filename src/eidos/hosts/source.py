"""A file that a host's reader is given, and the descriptor's fields that it gives back."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.tables import COMMON
from eidos.problems import Code, Keys, Problem
from eidos.syntax.data_file import parse_data
from eidos.syntax.files import BYTE_ORDER_MARKS, decode
from eidos.syntax.front_matter import MarkdownFile, parse_page
from eidos.syntax.nodes import Node
from eidos.syntax.places import FileText, Place, PlacedText
from eidos.tree.tree import Tree

KNOWN_AS = "known_as"
"""The key under `hosts.HOST` for the name that the agent has there, if that is not its id."""


@dataclass
class SourceFile:
    """A file being read. It is parsed at most once, and its problems gather here."""

    path: Path
    text: str
    problems: list[Problem]
    tree: Tree = field(default_factory=Tree)
    """Gives the files that this one names."""
    has_bom: bool = False
    failures: list[Problem] = field(default_factory=list)
    """Those of the problems that `check` makes errors of."""
    rejections: list[Problem] = field(default_factory=list)
    """Those of the failures for which the file's own host would not load it."""

    @classmethod
    def read(cls, path: Path, tree: Tree) -> Self:
        """Open a file, or raise `AgentValidationError`."""
        raw = tree.read(path)
        return cls(path, *decode(raw), tree, raw.startswith(BYTE_ORDER_MARKS))

    @property
    def suffix(self) -> str:
        """The ending of its name, in lower case."""
        return self.path.suffix.lower()

    @cached_property
    def page(self) -> MarkdownFile:
        """The file as Markdown with front matter."""
        return parse_page(self.text, self.problems, COMMON["header_keys"])

    @cached_property
    def documents(self) -> list[Node]:
        """The file as YAML, JSON or TOML."""
        return parse_data(self.text, self.path, self.problems)

    @cached_property
    def file(self) -> FileText:
        """The file as a source of text that knows its place."""
        return FileText(str(self.path), self.text)

    @property
    def body(self) -> PlacedText:
        """The text below the front matter."""
        return self.file.placed(self.page.body_node)

    def placed(self, node: Node, key: str) -> PlacedText:
        """Give the text under one of a node's keys. Any other value has none."""
        return self.file.placed(node.at(key))

    def error(self, code: Code, detail: str, node: Node, *keys: str | int) -> None:
        """Note a fault of the value at `keys` within a node, for which the file gives no agent."""
        self.problems.append(node.place(Problem(code, detail, keys)))

    def warn_at(self, code: Code, detail: str, place: Place) -> None:
        """Note a warning about a stretch of text."""
        self.problems.append(place.locate(Problem(code, detail, severity="warning")))

    def warn(self, code: Code, detail: str, node: Node, *keys: str | int) -> None:
        """Note a warning about the value at `keys` within a node."""
        self.problems.append(node.place(Problem(code, detail, keys, "warning")))

    def fail(self, code: Code, detail: str, node: Node, *keys: str | int) -> None:
        """Note that the agent does not run as it was meant to. It loads, and `check` fails."""
        self.warn(code, detail, node, *keys)
        self.failures.append(self.problems[-1])

    def reject(self, code: Code, detail: str, node: Node, *keys: str | int) -> None:
        """Note a failure for which the host refuses the whole agent."""
        self.fail(code, detail, node, *keys)
        self.rejections.append(self.problems[-1])


@dataclass(frozen=True)
class DescriptorDraft:
    """A descriptor's fields as read, and the way back from each to its place in the file."""

    fields: dict[str, Any]
    node: Node
    origins: dict[Keys, Keys] = field(default_factory=dict)
    """The file's keys for the fields that it calls something else."""
    texts: Mapping[Keys, PlacedText] = field(default_factory=dict)
    """The fields that are no single value of `node`: a body, joined text, an included rule."""

    def place(self, problem: Problem) -> Problem:
        """A problem of the descriptor, told in the file's own keys, with its line and column."""
        keys = self.file_keys(problem.keys)
        if keys == ("briefing",) and not self.node.find(keys) and (body := self.texts.get(keys)):
            first_line = len(body.text.partition("\n")[0])
            return body.place(0, first_line).locate(problem)
        return self.node.place(replace(problem, keys=keys))

    def written(self, file: FileText, keys: Keys, text: str) -> PlacedText:
        """Give the text of one of the fields, with the place where it was written."""
        if keys in self.texts:
            return self.texts[keys]
        return file.placed(self.node.nearest(self.file_keys(keys)), text)

    def file_keys(self, keys: Keys) -> Keys:
        """What the file calls one of the descriptor's fields."""
        for length in range(len(keys), 0, -1):
            if keys[:length] in self.origins:
                return self.origins[keys[:length]] + keys[length:]
        return keys


def known_as(agent: AgentDescriptor, host: str) -> str:
    """Give what the agent should be called on a host."""
    return str(agent.hosts.get(host, {}).get(KNOWN_AS) or agent.id)


def beside(path: Path, name: object) -> Path:
    """The path that the file at `path` means by a name."""
    # With two slashes first, Windows would sign in to whatever machine the file names.
    plain = re.sub("^/+", "/", str(name).replace("\\", "/")).replace("\0", "\ufffd")
    return Path(os.path.normpath(path.parent / plain))

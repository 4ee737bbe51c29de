"""What a file format is to Eidos: where its files live, how to know one, and how to read it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.problems import Code, Keys, Problem
from eidos.syntax.data_file import parse_data
from eidos.syntax.front_matter import Page, parse_page
from eidos.syntax.tree import Node

MARKDOWN = (".md", ".markdown")
YAML = (".yaml", ".yml")
JSON = (".json",)

# In a header that is not valid YAML, a line that starts with one of these is never taken for
# part of the value above it: losing one would change what the agent may do.
_HEADER_KEYS = (
    *("name", "description", "model", "tools", "allowedtools", "disallowedtools", "hooks"),
    *("permission", "permissions", "permissionmode", "mcpservers", "memory", "agents", "maxturns"),
)


class Fit(IntEnum):
    """How well a file's content fits a format."""

    NO = 0
    POSSIBLE = 1
    """It could be such an agent, if its folder or the user says so."""
    LIKELY = 2
    """It is an agent, though another format would fit too."""
    SURE = 3


@dataclass
class Source:
    """A file being read. It is parsed at most once, and its problems gather here."""

    path: Path
    text: str
    problems: list[Problem]

    @cached_property
    def page(self) -> Page:
        """The file as Markdown with front matter."""
        return parse_page(self.text, self.problems, _HEADER_KEYS)

    @cached_property
    def documents(self) -> list[Node]:
        """The file as YAML or JSON."""
        return parse_data(self.text, self.path, self.problems)

    def warn(self, code: Code, detail: str, node: Node, *keys: str | int) -> None:
        """Note a warning about the value at `keys` within a node."""
        self.problems.append(node.place(Problem(code, detail, keys, "warning")))


@dataclass(frozen=True)
class Draft:
    """A descriptor's fields as read, and the way back from each to its place in the file."""

    fields: dict[str, Any]
    node: Node
    origins: Mapping[Keys, Keys] = field(default_factory=dict)
    """The file's keys for the fields that it calls something else."""
    body_line: int | None = None

    def place(self, problem: Problem) -> Problem:
        """A problem of the descriptor, told in the file's own keys, with its line and column."""
        keys = problem.keys
        if keys == ("briefing",) and self.body_line:
            return replace(problem, line=self.body_line, column=1)
        for length in range(len(keys), 0, -1):
            if keys[:length] in self.origins:
                keys = self.origins[keys[:length]] + keys[length:]
                break
        return self.node.place(replace(problem, keys=keys))


@dataclass(frozen=True)
class Host:
    """One file format."""

    name: str
    suffixes: tuple[str, ...]
    fit: Callable[[Source], Fit]
    read: Callable[[Source], Iterable[Draft]]
    folders: tuple[str, ...] = ()
    """Where the host keeps its agents, such as `.claude/agents`."""
    file_names: tuple[str, ...] = ()
    """Patterns of names that only this format's files have."""

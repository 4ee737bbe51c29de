"""A repository's settings file: `eidos.toml`, or `[tool.eidos]` in `pyproject.toml`."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.hosts.host import DATA, TOML
from eidos.hosts.native.includes import Shared
from eidos.hosts.source import beside
from eidos.problems import Code, Problem, errors_in
from eidos.project.roots import SETTINGS_FILE, settings_above, tree_of
from eidos.project.settings import Settings
from eidos.syntax.data_file import listed
from eidos.syntax.nodes import Node
from eidos.tree.tree import AnyPath, Tree

_PATH_KEYS = ("sources", "out", "vocabularies", "baseline")


class SettingsFile:
    """One file of settings. A fault in it stops only what needs the part that is at fault."""

    def __init__(self, path: Path, tree: Tree) -> None:
        self.path, self.tree = path, tree
        self.problems: list[Problem] = []
        """What kept the file from being read, or else a warning if it lies outside."""
        self.table = Node({})
        """The settings as they are written."""
        try:
            self.table = self._read()
        except AgentValidationError as error:
            self.problems += (p for p in error.problems if p.code is not Code.EMPTY_FILE)
        self.problems = [_in_file(problem, path) for problem in self.problems]

    @cached_property
    def settings(self) -> Settings:
        """The valid settings, with paths as seen from the working folder. Raises their errors."""
        if errors := errors_in(self.problems):
            raise AgentValidationError(errors)
        try:
            settings = Settings.model_validate(self.table.data)
        except AgentValidationError as error:
            placed = (_in_file(self.table.place(p), self.path) for p in error.problems)
            raise AgentValidationError(placed) from None
        return settings.replace(
            sources=list(map(str, self.paths("sources") or [beside(self.path, "agents")])),
            include=list(map(str, self.paths("include"))),
            vocabularies=list(map(str, self.paths("vocabularies"))),
            out=str(beside(self.path, settings.out)),
            baseline=settings.baseline and str(beside(self.path, settings.baseline)),
        )

    @cached_property
    def shared(self) -> Shared:
        """What `include` brings to every descriptor."""
        shared = Shared([], self.tree)
        shared.gather(self.table, (self.path,))
        if "include" in self.tree.text_or_nothing(self.path):  # If damaged, a rule may be missing.
            shared.problems += errors_in(self.problems)
        return shared

    @cached_property
    def sources(self) -> list[Path]:
        """Where the settings say that descriptors lie. Those that build nothing say nothing."""
        if "sources" not in self.table.entries and "targets" in self.table.entries:
            return [beside(self.path, "agents")]
        return self.paths("sources")

    def names(self, key: str) -> list[str]:
        """List the texts under a key."""
        node = self.table.at(key)
        return [item.value for item in node.items or [node] if isinstance(item.value, str)]

    def paths(self, key: str) -> list[Path]:
        """List the paths under a key, as seen from the working folder."""
        return [beside(self.path, name) for name in self.names(key)]

    def outside(self, keys: Collection[str] = _PATH_KEYS) -> list[Problem]:
        """Give a problem for the file, and each path under these keys, that leaves the project."""
        problems = [problem for problem in self.problems if problem.code is Code.OUTSIDE_PROJECT]
        for key in keys:
            suffixes = DATA if key in ("vocabularies", "baseline") else None
            for index, path in enumerate(self.paths(key)):
                if problem := self.tree.outside(path, suffixes):
                    at = (key, index) if self.table.entries[key].items else (key,)
                    placed = self.table.place(replace(problem, keys=at))
                    problems.append(_in_file(placed, self.path))
        return problems

    def _read(self) -> Node:
        from eidos.syntax.toml_text import parse_toml

        if outside := self.tree.link_problem(self.path, TOML):
            self.problems.append(outside)
            if outside.severity == "error":
                return Node({})
        found: list[Problem] = []
        table = parse_toml(self.tree.text(self.path)[0], found)
        if self.path.name != SETTINGS_FILE:
            table = table.find(("tool", "eidos")) or Node({})
        tables = listed(table, "", found)
        if errors := errors_in(found):
            raise AgentValidationError(errors)
        return tables[0]


def nearest_settings(start: AnyPath = ".", *, confine: bool = True) -> SettingsFile | None:
    """Find the settings at or above a path, within its repository."""
    tree = tree_of(start, confine=confine)
    path = settings_above(start, tree)
    return SettingsFile(path, tree) if path else None


def find_settings(start: AnyPath = ".", *, confine: bool = True) -> Settings | None:
    """Read the settings at or above a path, within its repository."""
    file = nearest_settings(start, confine=confine)
    return file.settings if file else None


def _in_file(problem: Problem, path: Path) -> Problem:
    return replace(problem, path=str(path), line=problem.line or 1, column=problem.column or 1)

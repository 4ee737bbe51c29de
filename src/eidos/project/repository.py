"""The project that a path lies in: where it ends, and what its settings say of reading it.

`workspace/settings.py` validates the settings. Here they are only looked into, so that every
reader of files heeds them.
"""

import functools
import itertools
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.hosts.native.includes import Shared
from eidos.hosts.references import beside
from eidos.problems import Code, Problem, Severity, errors_in
from eidos.syntax.data_file import listed
from eidos.syntax.files import read_text
from eidos.syntax.nodes import Node
from eidos.tree.tree import Tree

SETTINGS_FILE = "eidos.toml"
OUTSIDE_PROJECT = Code.OUTSIDE_PROJECT


@dataclass(frozen=True)
class Repository:
    """A project's folder, and the nearest settings within it."""

    root: Path
    """The Git repository; without one, the folder of the settings, or the working folder."""
    settings_path: Path | None = None
    confine: bool = True

    def outside(self, path: Path, suffixes: Collection[str] | None = None) -> Problem | None:
        """The problem, not yet placed, if a path that a file names leads out of the project.

        An error means that the path must not be opened. `suffixes` are those that fit a file to
        be read; without them, the path is a folder or is to be written.
        """
        real = os.path.realpath(path)
        is_inside = real == self._real_root or real.startswith(os.path.join(self._real_root, ""))
        is_unfit = suffixes is not None and os.path.splitext(real)[1].lower() not in suffixes
        if is_inside:
            # A clone cannot bring these, so they hold what is the user's own.
            steps = real[len(self._real_root) :].lower().split(os.sep)
            if ".git" not in steps and not (is_unfit and steps[-1].startswith(".")):
                return None
            detail = f"leads to {from_here(Path(real))}, which may hold secrets. It is never used."
            return Problem(Code.UNREADABLE, f"{detail} Name another file.")
        detail = f"leads to {real}, outside the project."
        if suffixes is not None and (is_unfit or self._is_hidden(real)):
            kind = "of another kind" if is_unfit else "that is hidden"
            detail += f" A file there {kind} is never read. Copy it into the project."
            return Problem(OUTSIDE_PROJECT, detail)
        severity: Severity = "error" if self.confine else "warning"
        return Problem(OUTSIDE_PROJECT, f"{detail} Keep it within the project.", (), severity)

    @cached_property
    def settings(self) -> Node:
        """The settings as they are written. Ones that cannot be read say nothing."""
        try:
            return (self.settings_path and settings_table(self.settings_path)) or Node({})
        except AgentValidationError:
            return Node({})

    def names(self, key: str) -> list[str]:
        """The texts that the settings list under a key."""
        node = self.settings.entries.get(key, Node(None))
        return [item.value for item in node.items or [node] if isinstance(item.value, str)]

    def paths(self, key: str) -> list[Path]:
        """The paths that the settings list under a key."""
        return [beside(self.settings_path or Path(), name) for name in self.names(key)]

    @cached_property
    def shared(self) -> Shared:
        """What the settings' `include` brings to every descriptor."""
        shared = Shared([], Tree(self.root, confine=self.confine))
        if path := self.settings_path:
            shared.gather(self.settings, (path,))
            if not self.settings.entries:  # If they are damaged, a rule may be missing.
                shared.problems += _faults_about_include(path)
        return shared

    def at(self, folder: Path) -> "Repository":
        """The same project, with the settings of this very folder if it has any."""
        path = settings_file_in(folder)
        return replace(self, settings_path=path) if path and path != self.settings_path else self

    @cached_property
    def _real_root(self) -> str:
        return os.path.realpath(self.root)

    def _is_hidden(self, real: str) -> bool:
        """Whether the way there from the project has a hidden step, but for a host's agents."""
        pairs = itertools.zip_longest(Path(real).parts, Path(self._real_root).parts)
        steps = [step for step, _ in itertools.dropwhile(lambda p: p[0] == p[1], pairs) if step]
        return any(
            step.startswith(".") and below not in ("agents", "agent")
            for step, below in itertools.pairwise([*steps, ""])
        )


def repository_of(path: Path, *, confine: bool = True) -> Repository:
    """The project of a file or folder. `EIDOS_CONFINE=1` confines it too."""
    start = Path(os.path.abspath(path if os.path.isdir(path) else path.parent))
    root = settings = None
    for folder in (start, *start.parents):
        settings = settings or settings_file_in(folder)
        if os.path.lexists(folder / ".git"):
            root = folder
            break
    here = Path(os.path.abspath(os.curdir))
    if settings is None and start != here:
        ours = repository_of(here)  # Its descriptors may lie elsewhere.
        if any(_lies_in(path, source) for source in ours.paths("sources")):
            settings, root = ours.settings_path, root or start
    if root is None and settings:
        root = Path(os.path.abspath(settings.parent))
    is_near = start.is_relative_to(here) and here != here.parent
    return Repository(root or (here if is_near else start), settings, confine)


def settings_file_in(folder: Path) -> Path | None:
    """The file that holds this very folder's settings, as seen from the working folder."""
    if os.path.isfile(path := folder / SETTINGS_FILE):
        return from_here(path)
    try:
        is_ours = os.path.isfile(path := folder / "pyproject.toml") and bool(settings_table(path))
    except AgentValidationError:
        is_ours = True
    return from_here(path) if is_ours else None


def settings_table(path: Path) -> Node | None:
    """The settings in `eidos.toml`, or those in a `pyproject.toml` if it has any."""
    is_ours = path.name == SETTINGS_FILE
    if errors := errors_in(linked_outside(path)):
        raise AgentValidationError(errors)
    try:
        text = read_text(path)[0]
    except AgentValidationError as error:
        if is_ours and error.problems[0].code is not Code.EMPTY_FILE:
            raise
        return Node({}) if is_ours else None
    if not is_ours and "tool.eidos" not in text:
        return None
    return _table(text, is_ours)


def linked_outside(settings: Path, *, confine: bool = True) -> list[Problem]:
    """The problem of a settings file that is a link out of its project, if it is one."""
    if not os.path.islink(settings):
        return []
    folders = Path(os.path.abspath(settings)).parents
    root = next((folder for folder in folders if os.path.lexists(folder / ".git")), folders[0])
    problem = Repository(root, None, confine).outside(settings, (".toml",))
    if problem is None:
        return []
    detail = f"This path {problem.detail}"
    return [replace(problem, detail=detail, path=str(from_here(settings)), line=1, column=1)]


@functools.lru_cache(maxsize=8)  # They are asked for once a folder, and may list every agent.
def _table(text: str, is_ours: bool) -> Node | None:
    from eidos.syntax.toml_text import parse_toml

    problems: list[Problem] = []
    root = parse_toml(text, problems)
    table = root if is_ours else root.entries.get("tool", Node({})).entries.get("eidos")
    tables = listed(table, "", problems) if table else [None]
    if errors := errors_in(problems):
        raise AgentValidationError(errors)
    return tables[0]


def from_here(path: Path) -> Path:
    """The path as seen from the working folder."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # On Windows, another drive.
        return path


def _faults_about_include(path: Path) -> Iterator[Problem]:
    try:
        settings_table(path)
    except AgentValidationError as error:
        if os.access(path, os.R_OK) and b"include" in path.read_bytes():
            yield from (replace(problem, path=str(path)) for problem in error.problems)


def _lies_in(path: Path, place: Path) -> bool:
    return Path(os.path.abspath(path)).is_relative_to(os.path.abspath(place))

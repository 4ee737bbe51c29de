"""The files at the paths that a reader was given, each with its project."""

import functools
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from eidos.errors import EidosError
from eidos.phrasing import quoted
from eidos.problems import Problem
from eidos.project.repository import Repository, repository_of
from eidos.project.scanning import SUFFIXES, scan


class Listed(NamedTuple):
    """A file that is yet to be opened."""

    path: Path
    real: str
    repository: Repository
    outside: Problem | None
    """Set if a link takes it out of the project."""

    @property
    def is_refused(self) -> bool:
        """Whether it must not be opened."""
        return self.outside is not None and self.outside.severity == "error"


def list_files(
    paths: Iterable[Path], *, confine: bool
) -> Iterator[tuple[Path, list[Listed], list[OSError]]]:
    """Each path with its files, and with the folders below it that could not be read."""
    project_of = functools.cache(lambda folder: repository_of(folder, confine=confine))
    for given in paths:
        if "\0" in str(given):
            raise EidosError(f"{quoted(str(given))} is not a path. Delete its NUL character.")
        locked: list[OSError] = []
        is_folder = os.path.isdir(given)
        top = given if is_folder else given.parent
        files = scan(given, locked.append, confine=confine) if is_folder else (given,)
        yield given, list(_listed(files, top, project_of(top))), locked


def _listed(files: Iterable[Path], top: Path, project: Repository) -> Iterator[Listed]:
    @functools.cache
    def nearest(folder: Path) -> Repository:
        is_below = len(folder.parts) > len(top.parts)
        return nearest(folder.parent).at(folder) if is_below else project

    real_folder = functools.cache(os.path.realpath)
    is_folder_outside = functools.cache(project.outside)
    for path in files:
        folder, outside = path.parent, None
        is_link = os.path.islink(path)
        real = os.path.realpath(path) if is_link else os.path.join(real_folder(folder), path.name)
        if is_link or is_folder_outside(folder):
            outside = project.outside(path, None if os.path.isdir(path) else (*SUFFIXES, ".txt"))
        if outside:
            outside = replace(outside, detail=f"This path {outside.detail}")
        yield Listed(path, real, nearest(folder), outside)

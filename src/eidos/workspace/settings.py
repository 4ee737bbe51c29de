"""A repository's settings: `eidos.toml`, or `[tool.eidos]` in `pyproject.toml`."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.hosts.host import JSON, YAML
from eidos.hosts.references import beside
from eidos.problems import Problem
from eidos.project.repository import (
    linked_outside,
    repository_of,
    settings_file_in,
    settings_table,
)
from eidos.project.settings import Settings as Settings

_PATH_KEYS = ("sources", "out", "vocabularies", "baseline")


def find_settings(start: Path = Path()) -> Settings | None:
    """The nearest settings at or above a folder, within its repository.

    Their paths are given as seen from the working folder.
    """
    return _read(repository_of(start).settings_path)


def settings_for(paths: Sequence[Path]) -> Settings:
    """The settings of the agents at these paths, or else those of the working folder."""
    return (find_settings(paths[0]) if paths else None) or find_settings() or Settings()


def settings_in(folder: Path) -> Settings | None:
    """The settings that this very folder has."""
    return _read(settings_file_in(folder))


def outside_paths(
    start: Path = Path(), keys: Collection[str] = _PATH_KEYS, *, confine: bool = True
) -> list[Problem]:
    """A problem for each path under these keys of the nearest settings that leaves the project."""
    repository = repository_of(start, confine=confine)
    table, own = repository.settings, repository.settings_path
    problems = linked_outside(own, confine=confine) if own else []
    for key in keys:
        suffixes = (*YAML, *JSON) if key in ("vocabularies", "baseline") else None
        if key == "sources" and key not in table.entries:
            default = (repository.settings_path or start / "_").parent / "agents"
            if os.path.islink(default) and (problem := repository.outside(default)):
                problems.append(
                    replace(problem, detail=f"This {problem.detail}", path=str(default))
                )
        for index, path in enumerate(repository.paths(key)):
            if problem := repository.outside(path, suffixes):
                at = (key, index) if table.entries[key].items else (key,)
                placed = table.place(replace(problem, keys=at))
                problems.append(replace(placed, path=str(repository.settings_path)))
    return problems


def _read(path: Path | None) -> Settings | None:
    table = None
    try:
        if path is None or (table := settings_table(path)) is None:
            return None
        return _placed(Settings.model_validate(table.data), path)
    except AgentValidationError as error:
        problems = map(table.place, error.problems) if table else error.problems
        raise AgentValidationError(replace(p, path=str(path)) for p in problems) from None


def _placed(settings: Settings, path: Path) -> Settings:
    def placed(name: str) -> str:
        return str(beside(path, name))

    return settings.replace(
        sources=list(map(placed, settings.sources or ["agents"])),
        include=list(map(placed, settings.include)),
        vocabularies=list(map(placed, settings.vocabularies)),
        out=placed(settings.out),
        baseline=settings.baseline and placed(settings.baseline),
    )

"""What `.gitignore` files and the settings' `exclude` keep out of a scan."""

import functools
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from eidos.errors import AgentValidationError
from eidos.project.repository import Repository
from eidos.syntax.files import read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Matching takes time exponential in a pattern's stars, and no real pattern has more.
_MOST_STARS = 8


class _Patterns(NamedTuple):
    home: str
    """The absolute path of the folder that they start from, with a separator at its end."""
    spec: "GitIgnoreSpec"

    def verdict(self, path: str) -> bool | None:
        """True if they ignore the path, False if they take it back with `!`, else None."""
        if not path.startswith(self.home) or path == self.home:
            return None
        return self.spec.check_file(path[len(self.home) :]).include


class Ignores(NamedTuple):
    """The patterns that hold in one folder. The first to speak of a path decides."""

    excluded: tuple[_Patterns, ...] = ()
    ignored: tuple[_Patterns, ...] = ()

    @classmethod
    def above(cls, folder: Path, repository: Repository) -> "Ignores":
        """Those that a folder inherits. It was asked for, so any that hide all of it are void."""
        start = Path(os.path.abspath(folder))
        homes = [home for home in start.parents if home.is_relative_to(repository.root)]
        files = [(home, home / ".gitignore") for home in homes]
        files.append((repository.root, repository.root / ".git/info/exclude"))
        ignored = (found for home, file in files for found in _patterns(home, _lines(file)))

        def in_force(candidates: Iterable[_Patterns]) -> tuple[_Patterns, ...]:
            steps = [os.path.join(step, "") for step in (start, *homes)]
            return tuple(found for found in candidates if not any(map(found.verdict, steps)))

        return cls(in_force(_excluded(repository)), in_force(ignored))

    def with_gitignore(self, folder: Path) -> "Ignores":
        """These, and the patterns of the folder's own `.gitignore`."""
        own = _patterns(folder, _lines(folder / ".gitignore"))
        return self._replace(ignored=(*own, *self.ignored))

    def with_settings(self, repository: Repository) -> "Ignores":
        """These, and the `exclude` of a nested project."""
        return self._replace(excluded=(*_excluded(repository), *self.excluded))

    def hide(self, path: str) -> bool:
        """Whether an absolute path is left out. A folder's path ends in a separator."""
        verdicts = (patterns.verdict(path) for patterns in (*self.excluded, *self.ignored))
        return next((verdict for verdict in verdicts if verdict is not None), False)


def _excluded(repository: Repository) -> tuple[_Patterns, ...]:
    path = repository.settings_path
    return _patterns(path.parent, repository.names("exclude")) if path else ()


def _lines(path: Path) -> list[str]:
    try:
        return [] if os.path.islink(path) else read_text(path)[0].split("\n")
    except AgentValidationError:
        return []


def _patterns(home: Path, lines: list[str]) -> tuple[_Patterns, ...]:
    kept = tuple(line for line in lines if line.strip() and not line.startswith("#"))
    return (_Patterns(os.path.join(os.path.abspath(home), ""), _spec(kept)),) if kept else ()


@functools.lru_cache(maxsize=64)
def _spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):  # As in Git, a malformed pattern matches nothing.
            if line.replace("**", "*").count("*") <= _MOST_STARS:
                patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)

"""Detects changes to the watched agent files and to the files that they depend on."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from eidos.project.derived_files import includes_of
from eidos.project.repository import repository_of
from eidos.project.scanning import MANIFEST, scan


class FileSnapshot:
    """The state now of the files at these paths, of those they include, and of their settings.

    Take it before the reading, so that an edit made meanwhile counts as a change.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self.scanned = list(self._scan())
        homes = {Path(os.path.realpath(path)).parent for path in self.scanned}
        watched = {*paths, *(above / MANIFEST for home in homes for above in (home, *home.parents))}
        self._stamps = {path: _stamp(path) for path in watched.difference(self.scanned)}
        waiting, seen = list(self.scanned), set()
        for repository in map(repository_of, paths):
            if repository.settings_path:
                self._stamps[repository.settings_path] = _stamp(repository.settings_path)
                waiting += repository.paths("include")
        while waiting:
            if (path := waiting.pop()) not in self._stamps:
                self._stamps[path] = _stamp(path)
                if os.path.isfile(path) and (real := os.path.realpath(path)) not in seen:
                    seen.add(real)
                    waiting += includes_of(path)

    def is_stale(self) -> bool:
        """Whether one of the files has come, gone or changed since."""
        changed = (_stamp(path) != stamp for path, stamp in self._stamps.items())
        return any(changed) or list(self._scan()) != self.scanned

    def _scan(self) -> Iterator[Path]:
        for given in self._paths:
            yield from scan(given, lambda _: None) if os.path.isdir(given) else (given,)


def _stamp(path: Path) -> object:
    try:
        info = path.stat()
    except (OSError, ValueError):
        return None
    # A folder's times change with files that are no concern here, such as a log.
    is_folder = stat.S_ISDIR(info.st_mode)
    return is_folder or (info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns)

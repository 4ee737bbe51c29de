"""A project's files as they are on disk."""

import functools
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import Literal

from eidos.syntax.files import read_bytes
from eidos.tree.git import run_git

Kind = Literal["file", "folder", "other"] | None
"""What a path leads to, if anything. A pipe, a device and a broken link are `other`."""

_PLAIN_FILE = "100"


class Disk:
    """The working tree. `Commit` answers the same questions. Every path is absolute."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._real_folder = functools.cache(os.path.realpath)

    def kind(self, path: str) -> Kind:
        """Tell what a path leads to."""
        try:
            mode = os.stat(path).st_mode
        except (OSError, ValueError):
            return "other" if os.path.lexists(path) else None
        if stat.S_ISDIR(mode):
            return "folder"
        return "file" if stat.S_ISREG(mode) else "other"

    def real(self, path: str) -> str:
        """Follow every link in a path."""
        folder, name = os.path.split(path)
        if os.path.islink(path):
            return os.path.realpath(path)
        return os.path.join(self._real_folder(folder), name) if name else folder

    def names(self, folder: str) -> tuple[str, ...] | None:
        """List a folder in order, or give None if it cannot be read."""
        try:
            return tuple(sorted(os.listdir(folder)))
        except (OSError, ValueError):
            return None

    def content(self, path: str, limit: int) -> bytes:
        """Read a file of at most `limit` bytes, or raise `AgentValidationError`."""
        return read_bytes(Path(path), limit)

    def is_executable(self, path: str) -> bool:
        """Tell whether a file may be started. Where git does not trust the disk, ask its index."""
        if self._recorded_modes:
            name = Path(os.path.relpath(self.real(path), self.real(str(self._root)))).as_posix()
            return self._recorded_modes.get(name) == "100755"
        return os.access(path, os.X_OK)

    @functools.cached_property
    def _recorded_modes(self) -> dict[str, str]:
        if "false" not in self._git("config", "--bool", "core.fileMode"):
            return {}
        rows = self._git("ls-files", "-z", "--stage", "--recurse-submodules").split("\0")
        return {row.partition("\t")[2]: row[:6] for row in rows}

    def revision(self, root: str) -> str:
        """Ask git for the commit, and whether the clone is shallow."""
        return self._git("rev-parse", "HEAD", "--is-shallow-repository")

    def index(self, folder: str) -> tuple[str, ...] | None:
        """List the files that are tracked, or new and not ignored. None means: walk the folder.

        Paths start at the folder. One that may be a link to a folder, a submodule or another
        repository ends in a slash.
        """
        within = Path(os.path.relpath(folder, self._root)).as_posix()
        flags = ("-z", "--stage", "--cached", "--others", "--exclude-standard", "-t")
        start = len(os.path.join(within, "").removeprefix(os.path.join(".", "")))
        paths: dict[str, None] = {}
        for row in self._git("ls-files", *flags, "--", within).split("\0")[:-1]:
            if row.startswith("?"):
                path = row[2:]
                is_plain = not os.path.islink(f"{self._root}/{path}")
            else:
                path = row.partition("\t")[2]
                is_plain = row.startswith(_PLAIN_FILE, 2)
            paths[path[start:] if is_plain else f"{path[start:]}/"] = None
        # The folder itself is ignored, or is a link or a submodule.
        return tuple(paths) if paths.keys() - {"", "/"} else None

    def _git(self, *arguments: str) -> str:
        """Give what git says, or nothing if there is no repository or no git, or if git objects."""
        if os.path.lexists(self._root / ".git"):
            with suppress(FileNotFoundError):
                done = run_git(self._root, *arguments)
                # It only warns of a folder that it cannot read.
                if not (done.returncode or done.stderr):
                    return os.fsdecode(done.stdout)
        return ""

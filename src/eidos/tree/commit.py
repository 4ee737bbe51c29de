"""A project's files as they are in a commit. A blob is read when it is asked for."""

import os
import threading
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from eidos.errors import EidosError
from eidos.problems import Code
from eidos.syntax.files import refusal
from eidos.tree.disk import Kind
from eidos.tree.git import TIMEOUT, run_git, start_git

_LINK, _SUBMODULE = "120000", "160000"
_MOST_LINKS = 40


class Commit(ExitStack):
    """A commit's files, at the paths that they have below `root`. Close it to end its git.

    A submodule is empty unless it is checked out and has its commit.
    """

    def __init__(self, root: Path, commit: str, left_out: Collection[str] = ()) -> None:
        super().__init__()
        self._root = str(root)
        self._folders: dict[str, list[str]] = {self._root: [], f"{root / '.git'}": []}
        self._entries: dict[str, tuple[str, str, str]] = {}
        self._submodules: dict[str, Commit] = {}
        self._git = self.enter_context(start_git(root, "cat-file", "--batch"))
        self.callback(self._git.kill)
        listing = run_git(root, "ls-tree", "-r", "-t", "-l", "-z", commit).stdout
        for row in os.fsdecode(listing).split("\0")[:-1]:
            about, _, name = row.partition("\t")
            mode, kind, blob, size = about.split()
            path = os.path.join(root, *name.split("/"))
            if name in left_out:
                continue
            self._folders[os.path.dirname(path)].append(os.path.basename(path))
            if kind == "blob":
                self._entries[path] = mode, blob, size
            else:
                self._folders[path] = []
            if mode == _SUBMODULE and os.path.lexists(Path(path, ".git")):
                inner = self.enter_context(Commit(Path(path), blob))
                self._folders |= inner._folders
                self._entries |= inner._entries
                self._submodules |= dict.fromkeys(inner._entries, inner)

    def kind(self, path: str) -> Kind:
        """Tell what a path leads to."""
        real = self.real(path)
        if real in self._folders:
            return "folder"
        if real in self._entries and self._entries[real][0] != _LINK:
            return "file"
        return "other" if path in self._entries else None

    def real(self, path: str, links: int = 0) -> str:
        """Follow every link in a path."""
        folder, name = os.path.split(path)
        if name and folder not in self._folders:
            folder = self.real(folder, links)
        path = os.path.join(folder, name)
        if path not in self._entries or self._entries[path][0] != _LINK or links > _MOST_LINKS:
            return path
        target = os.path.join(folder, os.fsdecode(self._blob(path)))
        return self.real(os.path.normpath(target), links + 1)

    def names(self, folder: str) -> tuple[str, ...]:
        """List a folder in order."""
        return tuple(sorted(self._folders.get(self.real(folder), ())))

    def content(self, path: str, limit: int) -> bytes:
        """Read a file."""
        if self.kind(path) != "file":
            raise refusal(Code.UNREADABLE, "There is no such file. Check the path.")
        size = self._entries[self.real(path)][2]
        if size.isdigit() and int(size) > limit:
            raise refusal(Code.TOO_LARGE, f"The file is larger than {limit >> 20} MiB. Split it.")
        return self._blob(self.real(path))

    def index(self, folder: str) -> tuple[str, ...]:
        """List all below a folder. A link ends in a slash."""
        home = os.path.join(self.real(folder), "")
        return tuple(
            path.removeprefix(home).replace(os.sep, "/") + "/" * (mode == _LINK)
            for path, (mode, _, _) in self._entries.items()
            if path.startswith(home)
        )

    def _blob(self, path: str) -> bytes:
        if path in self._submodules:
            return self._submodules[path]._blob(path)
        assert self._git.stdin
        assert self._git.stdout
        deadline = threading.Timer(TIMEOUT, self._git.kill)
        deadline.start()
        try:
            os.write(self._git.stdin.fileno(), f"{self._entries[path][1]}\n".encode())
            size = int(self._git.stdout.readline().rpartition(b" ")[2])
            return self._git.stdout.read(size + 1)[:-1]
        except (OSError, ValueError):
            raise EidosError(
                f"git cannot give the old {path}. Run `git fetch --refetch`."
            ) from None
        finally:
            deadline.cancel()

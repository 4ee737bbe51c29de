"""A project's files as they are in a commit. A blob is read when it is asked for."""

import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from subprocess import Popen

from eidos.errors import EidosError
from eidos.problems import Code
from eidos.syntax.files import refusal
from eidos.tree.disk import Kind
from eidos.tree.git import TIMEOUT, run_git, start_git

_LINK, _EXECUTABLE = "120000", "100755"
_MOST_LINKS = 40


class Commit(ExitStack):
    """A commit's files, at the paths that they have below `root`. Close it to end its git.

    A submodule is empty unless it is checked out and has its commit.
    """

    def __init__(self, root: Path, commit: str, left_out: Collection[str]) -> None:
        super().__init__()
        self._folders: dict[str, list[str]] = {}
        self._files: dict[str, tuple[Popen[bytes], str]] = {}
        self._by_mode: dict[str, set[str]] = defaultdict(set)
        self._links = self._by_mode[_LINK]
        self._commit = commit
        self._waiting: tuple[Popen[bytes], float] | None = None
        self._list(root, commit, left_out)
        closed = threading.Event()
        self.callback(closed.set)
        threading.Thread(target=self._watch, args=(closed,), daemon=True).start()

    def _watch(self, closed: threading.Event) -> None:
        """End a git that takes too long over a blob. A timer for each costs more than its read."""
        while not closed.wait(1):
            if (waiting := self._waiting) and time.monotonic() > waiting[1]:
                waiting[0].kill()

    def _list(self, root: Path, commit: str, left_out: Collection[str] = ()) -> None:
        git = self.enter_context(start_git(root, "cat-file", "--batch"))
        self.callback(git.kill)
        self._folders |= {str(root): [], str(root / ".git"): []}
        listing = os.fsdecode(run_git(root, "ls-tree", "-rtz", commit).stdout)
        for mode, kind, blob, name in re.findall(r"(\d+) (\w+) (\w+)\t([^\0]+)", listing):
            if name in left_out:
                continue
            path = os.path.join(root, *name.split("/"))
            folder, last = os.path.split(path)
            self._folders[folder].append(last)
            if kind == "blob":
                self._files[path] = git, blob
            elif kind == "commit" and os.path.exists(f"{path}/.git"):
                self._list(Path(path), blob)
            else:
                self._folders[path] = []
            self._by_mode[mode].add(path)

    def kind(self, path: str) -> Kind:
        """Tell what a path leads to."""
        real = self.real(path)
        if real in self._folders:
            return "folder"
        return "file" if real in self._files else "other" if path in self._links else None

    def real(self, path: str, links: int = 0) -> str:
        """Follow every link in a path."""
        folder, name = os.path.split(path)
        folder = self.real(folder, links) if name else folder
        path = os.path.join(folder, name)
        if path not in self._links or links > _MOST_LINKS:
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
        content = self._blob(self.real(path))
        if len(content) > limit:
            raise refusal(Code.TOO_LARGE, "The file is too large. Split it.")
        return content

    def is_executable(self, path: str) -> bool:
        """Tell whether a file has the executable bit."""
        return self.real(path) in self._by_mode[_EXECUTABLE]

    def index(self, folder: str) -> tuple[str, ...]:
        """List all below a folder. A link ends in a slash."""
        home = os.path.join(self.real(folder), "")
        return tuple(
            path.removeprefix(home).replace(os.sep, "/") + "/" * (path in self._links)
            for path in self._files
            if path.startswith(home)
        )

    def revision(self, root: str) -> str:
        """Give the commit."""
        return self._commit

    def _blob(self, path: str) -> bytes:
        git, blob = self._files[path]
        self._waiting = git, time.monotonic() + TIMEOUT
        try:
            assert git.stdin
            assert git.stdout
            os.write(git.stdin.fileno(), f"{blob}\n".encode())
            size = int(git.stdout.readline().rpartition(b" ")[2])
            return git.stdout.read(size + 1)[:-1]
        except (OSError, ValueError):
            raise EidosError(
                f"git cannot give the old {path}. Run `git fetch --refetch`."
            ) from None
        finally:
            self._waiting = None

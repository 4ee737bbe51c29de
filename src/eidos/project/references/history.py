"""The files that git once tracked, and what became of them. Without a history, there are none."""

import os
import re
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from eidos.project.references.paths import PathIndex
from eidos.tree.git import run_git
from eidos.tree.tree import Tree

_MOST_COMMITS = 5000
_MOST_RENAMES = 10
_PLACEHOLDER = re.compile(r"^$|\.(?:git)?keep$")


class History:
    """What was deleted before a tree's commit, or since then in the index."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._git = cache(self._run)

    @cached_property
    def gone(self) -> PathIndex:
        """The deleted files, by their paths from the root."""
        return PathIndex(self._deleted_by)

    def new_name(self, path: str) -> str | None:
        """Follow a deleted file's renames to one that still exists."""
        for _ in range(_MOST_RENAMES):
            if path not in self._deleted_by:
                return None
            path = self._renames(self._deleted_by[path]).get(path, "")
            if self._tree.is_file(self._tree.root / path):
                return path
        return None

    def text_before_deleting(self, path: str, file: Path) -> str:
        """Give a file's text as it was before another file, or a folder, was deleted."""
        below = (old for old in self._deleted_by if old.startswith(f"{path}/"))
        commit = self._deleted_by[path if path in self._deleted_by else next(below)]
        before = f"{commit}^" if commit else "HEAD"
        return self._git("cat-file", "blob", f"{before}:{self._tree.within(file)}")[0]

    @cached_property
    def _deleted_by(self) -> dict[str, str]:
        """The last commit that deleted each file. It is empty if that is not yet committed."""
        if not self._tree.revision():
            return {}
        flags = ("-z", "--diff-filter=D", "--name-only", "--no-renames")
        found = dict.fromkeys(self._git("diff-index", "--cached", *flags, "HEAD"), "")
        commit = ""
        for word in self._git("log", f"-{_MOST_COMMITS}", "--format=/%H", *flags):
            if word.startswith("/"):
                commit = word[1:]
            else:
                found.setdefault(word.removeprefix("\n"), commit)
        return {path: commit for path, commit in found.items() if not _PLACEHOLDER.search(path)}

    def _renames(self, commit: str) -> dict[str, str]:
        flags = ("-z", "--find-renames", "--diff-filter=R", "--name-status")
        if commit:
            words = self._git("diff-tree", "-r", "--no-commit-id", *flags, commit)
        else:
            words = self._git("diff-index", "--cached", *flags, "HEAD")
        return dict(zip(words[1::3], words[2::3], strict=False))

    def _run(self, *arguments: str) -> list[str]:
        # A partial clone would fetch what it lacks, and a signature would be shown by a program.
        offline = ("-c", "protocol.allow=never", "-c", "log.showSignature=false")
        with suppress(FileNotFoundError):
            done = run_git(self._tree.root, *offline, *arguments)
            return os.fsdecode(done.stdout).split("\0")
        return [""]

"""`Tree`: paths and bytes. Every file of a project is read through one, so confinement is here."""

import hashlib
import itertools
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from eidos.errors import AgentValidationError
from eidos.problems import Code, Problem
from eidos.syntax.files import MAX_FILE_BYTES, decode, refusal
from eidos.tree.commit import Commit
from eidos.tree.disk import Disk, Kind
from eidos.tree.ignoring import verdict

AnyPath = str | os.PathLike[str]

_LARGEST_PROGRAM = 200_000_000
_NEVER_ENTERED = (".git", "node_modules", "__pycache__", "site-packages")


class Tree:
    """A project's files at one moment: the disk or a commit, with text in memory laid over it.

    Paths are as the user sees them: absolute, or from the working folder. An answer is kept, so
    make a new tree after a write.
    """

    def __init__(
        self, root: AnyPath = ".", *, confine: bool = True, storage: Disk | Commit | None = None
    ) -> None:
        self.root, self.confine = Path(os.path.abspath(root)), confine
        self.answers: dict[tuple[str, str], Any] = {}
        """All that the storage was asked, by question and path. Of a file's bytes, the digest."""
        self._storage = storage or Disk(self.root)
        self._texts: dict[str, str] = {}
        self._side_texts: dict[str, str] = {}
        self._here = os.getcwd()

    def with_text(self, texts: Mapping[Path, str]) -> "Tree":
        """Lay texts over the files at their paths."""
        tree = Tree(self.root, confine=self.confine, storage=self._storage)
        tree._texts = self._texts | {self.whole(path): text for path, text in texts.items()}
        return tree

    def whole(self, path: AnyPath) -> str:
        """Make a path absolute, without following links."""
        return os.path.normpath(os.path.join(self._here, path))

    def within(self, path: AnyPath) -> str | None:
        """Give a path from the root, with forward slashes, or None if it is not below the root."""
        return _below(self.whole(path), str(self.root))

    def kind(self, path: AnyPath) -> Kind:
        """Tell whether a path leads to a file, to a folder, or nowhere."""
        whole = self.whole(path)
        if whole in self._texts:
            return "file"
        kind: Kind = self._ask("kind", whole)
        return kind or ("folder" if self._laid_below(whole) else None)

    def is_file(self, path: AnyPath) -> bool:
        """Tell whether a path leads to a regular file."""
        return self.kind(path) == "file"

    def is_folder(self, path: AnyPath) -> bool:
        """Tell whether a path leads to a folder."""
        return self.kind(path) == "folder"

    def is_executable(self, path: AnyPath) -> bool:
        """Tell whether a file may be started as a program."""
        return bool(self._ask("is_executable", self.whole(path)))

    def real(self, path: AnyPath) -> str:
        """Follow every link in a path."""
        return str(self._ask("real", self.whole(path)))

    def names(self, folder: AnyPath) -> tuple[str, ...]:
        """List what a folder holds, ignored or not."""
        return self._ask("names", self.whole(folder)) or ()

    def read(self, path: AnyPath, limit: int = MAX_FILE_BYTES) -> bytes:
        """Give a file's bytes. One that is missing or must not be opened raises its problem."""
        whole = self.whole(path)
        if whole in self._texts:
            return self._texts[whole].encode(errors="surrogateescape")
        if (problem := self.outside(whole)) and problem.severity == "error":
            raise refusal(problem.code, f"This path {problem.detail}")
        self.answers["digest", whole] = None
        content = self._storage.content(whole, limit)
        self.answers["digest", whole] = hashlib.sha256(content).digest()
        return content

    def text(self, path: AnyPath) -> tuple[str, list[Problem]]:
        """Give a file's text with plain newlines, and any warning about it."""
        return decode(self.read(path))

    def text_or_nothing(self, path: AnyPath) -> str:
        """Give a file's text, which is empty if the file cannot be read. The text is kept."""
        whole = self.whole(path)
        if whole not in self._side_texts:
            self._side_texts[whole] = ""
            with suppress(AgentValidationError):
                self._side_texts[whole] = self.text(whole)[0] if self.is_file(whole) else ""
        return self._side_texts[whole]

    def bytes_or_nothing(self, path: AnyPath) -> bytes | None:
        """Give a file's bytes with plain newlines, or None. It may be as large as a program."""
        try:
            return self.read(path, _LARGEST_PROGRAM).replace(b"\r\n", b"\n")
        except AgentValidationError:
            return None

    def files(self, folder: AnyPath) -> list[str]:
        """List the files below a folder that git does not ignore, each by its path from there.

        A folder that cannot be entered is listed in place of its files, with a slash at its end.
        """
        whole = self.whole(folder)
        return list(dict.fromkeys((*self._files(whole, whole, set()), *self._laid_below(whole))))

    def revision(self) -> str:
        """Give what changes when the repository's history does. Without one, it is empty."""
        return str(self._ask("revision", str(self.root)))

    def is_ignored(self, path: AnyPath, start: str = "") -> bool:
        """Tell whether a `.gitignore` names a path. Patterns that name `start` do not count."""
        whole = self.whole(path)
        slash = "" if self.is_file(whole) else "/"
        home = whole
        while self.within(home):
            home = os.path.dirname(home)
            lines = self.text_or_nothing(os.path.join(home, ".gitignore"))
            start_within = _below(start, home)
            if start_within and verdict(lines, f"{start_within}/"):
                continue
            if (found := verdict(lines, f"{_below(whole, home)}{slash}")) is not None:
                return found
        return False

    def outside(self, path: AnyPath, suffixes: Collection[str] | None = None) -> Problem | None:
        """Give the problem, not yet placed, if a path leads out of the project.

        An error means that the path must not be opened. `suffixes` are those that fit a file to
        be read; without them, the path is a folder or is to be written.
        """
        real = self.real(path)
        within = _below(real, self.real(self.root))
        is_unfit = suffixes is not None and os.path.splitext(real)[1].lower() not in suffixes
        if within is not None:
            # A clone cannot bring these, so they hold what is the user's own.
            steps = within.lower().split("/")
            if ".git" in steps or (is_unfit and steps[-1].startswith(".")):
                detail = f"leads to {within}, which may hold secrets. It is never used."
                return Problem(Code.UNREADABLE, f"{detail} Name another file.")
            return None
        problem = Problem(Code.OUTSIDE_PROJECT, f"leads to {real}, outside the project.")
        if is_unfit:
            fix = "A file there of another kind is never read. Copy it into the project."
        elif suffixes is not None and self._is_hidden(real):
            fix = "A file there that is hidden is never read. Copy it into the project."
        elif self.confine:
            fix = "Keep it within the project, or pass --no-confine if you trust the project."
        else:
            fix, problem = "Keep it within the project.", replace(problem, severity="warning")
        return replace(problem, detail=f"{problem.detail} {fix}")

    def link_problem(self, path: AnyPath, suffixes: Collection[str] | None) -> Problem | None:
        """Give the problem of `outside` as that of the file or folder itself."""
        if problem := self.outside(path, suffixes):
            detail = f"This path {problem.detail}"
            return replace(problem, detail=detail, path=str(path), line=1, column=1)
        return None

    def still_gives(self, answers: Mapping[tuple[str, str], Any]) -> bool:
        """Ask each question anew, and tell whether every answer is the same."""
        return all(self._ask(*question) == answer for question, answer in answers.items())

    def _ask(self, question: str, whole: str) -> Any:
        key = (question, whole)
        if key not in self.answers:
            if question == "digest":
                self.answers[key] = None
                with suppress(AgentValidationError):
                    self.read(whole)
            else:
                self.answers[key] = getattr(self._storage, question)(whole)
        return self.answers[key]

    def _laid_below(self, whole: str) -> list[str]:
        return [within for path in self._texts if (within := _below(path, whole))]

    def _files(self, folder: str, start: str, seen: set[str]) -> Iterator[str]:
        is_barred = self.confine and self.outside(folder)
        if is_barred or self._ask("names", folder) is None:
            yield f"{_below(folder, start)}/" if folder != start else "./"
            return
        is_environment = folder != start and "pyvenv.cfg" in self.names(folder)
        if is_environment or self.real(folder) in seen:
            return
        seen.add(self.real(folder))
        prefix = "" if folder == start else f"{_below(folder, start)}/"
        entries = self._ask("index", folder) if folder == start else None
        for entry in entries or self._entries(folder, start):
            if not entry.endswith("/"):
                yield prefix + entry
            elif self.is_folder(path := os.path.join(folder, entry)):
                yield from self._files(self.whole(path), start, seen)
            else:
                yield prefix + entry.rstrip("/")

    def _entries(self, folder: str, start: str) -> Iterator[str]:
        """List one folder as git would."""
        for name in self.names(folder):
            path = os.path.join(folder, name)
            if name not in _NEVER_ENTERED and not self.is_ignored(path, start):
                yield f"{name}/"

    def _is_hidden(self, real: str) -> bool:
        """Tell whether the way there from the root has a hidden step, but for a host's agents."""
        pairs = itertools.zip_longest(Path(real).parts, Path(self.real(self.root)).parts)
        steps = [step for step, _ in itertools.dropwhile(lambda p: p[0] == p[1], pairs) if step]
        return any(
            step.startswith(".") and below not in ("agents", "agent")
            for step, below in itertools.pairwise([*steps, ""])
        )


def _below(path: str, folder: str) -> str | None:
    """Give one absolute path from another. It is empty if the two are the same."""
    home = os.path.join(folder, "")
    if path.startswith(home) or path == folder:
        return path[len(home) :].replace(os.sep, "/")
    return None

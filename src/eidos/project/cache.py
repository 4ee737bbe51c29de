"""What `check` keeps of a project between runs, in the user's cache folder.

A document's results are kept under a hash of its text. A whole run's are kept with all that the
run asked of its tree, and are used only if each question, asked anew, gets the same answer.
"""

import hashlib
import marshal
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from eidos.errors import EidosError
from eidos.fingerprints import fingerprint
from eidos.folders import cache_folder
from eidos.problems import Code, Problem
from eidos.tree.tree import Tree


class ProjectCache:
    """One project's file in the cache. A fault in it is only a miss."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._path = cache_folder() / "checks" / f"{fingerprint(str(tree.root))[:32]}.bin"
        self._code = _code_version()
        self._run: tuple[Any, ...] = ()
        self._documents: dict[str, tuple[str, dict[str, Any]]] = {}
        with suppress(OSError, ValueError, EOFError, TypeError):
            content = self._path.read_bytes()
            if content[:32] == hashlib.sha256(self._code + content[32:]).digest():
                self._run, self._documents = marshal.loads(content[32:])

    def results_of(self, name: str, *texts: str) -> dict[str, Any]:
        """Give the plain data that is kept for a document with these texts, to be added to."""
        digest = hashlib.sha256("\0".join(texts).encode(errors="surrogatepass")).hexdigest()
        if self._documents.get(name, ("",))[0] != digest:
            self._documents[name] = digest, {}
        return self._documents[name][1]

    def whole_run(self, request: object, run: Callable[[], Any]) -> Any:
        """Give the plain data that `run` makes of the tree. `request` is all else that it uses."""
        if self._run and self._run[0] == repr(request) and self._tree.still_gives(self._run[1]):
            return self._run[2]
        result = run()
        self._run = repr(request), self._tree.answers, result
        self._save()
        return result

    def _save(self) -> None:
        from eidos.syntax.credentials import secrets_in
        from eidos.syntax.writing import replacing

        asked = "\n".join(path for _, path in self._tree.answers)
        if secrets_in(asked):  # A prompt may have one in a path that it names.
            self._run = ()
        content = marshal.dumps((self._run, self._documents))
        with suppress(OSError, EidosError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._path) as draft:
                draft.write_bytes(hashlib.sha256(self._code + content).digest() + content)


def packed(problems: list[Problem]) -> list[tuple[Any, ...]]:
    """Make plain data of problems."""
    return [(problem.rule, *astuple(problem)[1:]) for problem in problems]


def unpacked(rows: list[tuple[Any, ...]]) -> list[Problem]:
    """Make problems of what `packed` gave."""
    return [Problem(Code(code), *rest) for code, *rest in rows]


def _code_version() -> bytes:
    """Give what changes when Python does, or a file of Eidos, or the packages beside it."""
    package = Path(__file__).parents[1]
    stamps = [sys.version, str(package), str(package.parent.stat().st_mtime_ns)]
    for folder, children, files in os.walk(package):
        children[:] = sorted(set(children) - {"__pycache__"})
        for status in (os.stat(os.path.join(folder, name)) for name in sorted(files)):
            stamps.append(f"{status.st_mtime_ns} {status.st_size}")
    return fingerprint(*stamps).encode()

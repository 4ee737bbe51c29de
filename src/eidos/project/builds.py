"""What the manifests of a tree say of its built and imported files."""

import os
from collections.abc import Iterator
from pathlib import Path

from eidos.errors import EidosError
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.problems import Code, Problem
from eidos.project.documents import LoadedAgent, LoadedFile
from eidos.project.manifest import MANIFEST, Entry, digest, read_manifest
from eidos.project.roots import from_here
from eidos.tree.tree import AnyPath, Tree


class Builds:
    """The entries of the manifests above the files that are asked about, with absolute paths."""

    def __init__(self, tree: Tree) -> None:
        self.problems: list[Problem] = []
        self._tree = tree
        self._visited: set[str] = set()
        self._by_path: dict[str, list[Entry]] = {}
        self._by_source: dict[tuple[str, str], Entry] = {}

    def entries_of(self, path: AnyPath) -> list[Entry]:
        """List the entries of a host's file: one for each agent in it."""
        self._visit(os.path.dirname(self._tree.whole(path)))
        return self._by_path.get(self._tree.real(path), [])

    def built_as(self, path: AnyPath) -> Entry | None:
        """Give the entry of a file that builds maintain."""
        return next((entry for entry in self.entries_of(path) if entry.built), None)

    def is_as_built(self, file: LoadedFile) -> bool:
        """Tell whether a file is built, and has not been edited by hand since."""
        entry = self.built_as(file.path)
        return bool(entry and file.agents and digest(file.agents[0].file.text) == entry.sha256)

    def read_at(self, source: LoadedAgent) -> Path:
        """Find where a host reads an agent's prompt: in a built file, or else in its own."""
        self._visit(os.path.dirname(self._tree.whole(source.path)))
        entry = self._by_source.get((self._tree.real(source.path), source.agent.id))
        return from_here(Path(entry.path)) if entry else source.path

    def folders(self, out: Path) -> Iterator[Path]:
        """List the folders in which builds under `out` keep the coding hosts' files."""
        self._visit(self._tree.whole(out))
        for entry in self._by_source.values():
            path = from_here(Path(entry.path))
            is_alone = os.path.dirname(entry.path) == self._tree.whole(out)
            yield path if is_alone else path.parent

    def _visit(self, folder: str) -> None:
        if folder in self._visited:
            return
        self._visited.add(folder)
        if self._tree.within(folder):
            self._visit(os.path.dirname(folder))
        try:
            entries = read_manifest(from_here(Path(folder)), self._tree)
        except EidosError as error:
            manifest = from_here(Path(folder, MANIFEST))
            self.problems.append(Problem(Code.SYNTAX, str(error), path=str(manifest)))
            return
        for entry in entries:
            path, source = (os.path.join(folder, name) for name in (entry.path, entry.source))
            whole = entry._replace(path=os.path.normpath(path), source=self._tree.real(source))
            self._by_path.setdefault(self._tree.real(path), []).append(whole)
            if entry.built and entry.target in CODING_HOSTS:
                self._by_source.setdefault((whole.source, entry.agent_id), whole)

"""The hosts' files of a repository whose source is its descriptors. They are what the hosts run."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from eidos.errors import EidosError
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.registry import HOSTS
from eidos.problems import Code, Problem, errors_in
from eidos.project.loading import LoadedAgent, LoadedFile
from eidos.project.manifest import Entry, digest, read_manifest, relative
from eidos.project.scanning import MANIFEST

# An import leaves a file as it was saved, and no descriptor has these faults.
_OF_THE_FILE = (
    "loose-front-matter",
    "cut-by-comment",
    "duplicate-key",
    "encoding",
    "byte-order-mark",
)


class LiveFiles:
    """The built and imported files, kept apart from the descriptors as both are read."""

    def __init__(self, root: Path | None, paths: list[Path]) -> None:
        self._root, self._paths = root or Path(), paths
        self.root = root
        self.files: list[LoadedFile] = []
        self._sound: set[str] = set()
        self._faults: list[Problem] = []
        homes = (root / home for host in CODING_HOSTS for home in HOSTS[host].folders if root)
        self.folders = [home for home in homes if os.path.isdir(home)]
        self._entries = dict(self._built) if root else {}
        self.folders += self._built_in_place()

    def _built_in_place(self) -> list[Path]:
        """The folders, such as a plugin's, where builds keep files away from a host's own."""
        places: dict[Path, Entry] = {}
        for entry in self._entries.values():
            if entry.target in CODING_HOSTS:
                place = self._root / (posixpath.dirname(entry.path) or entry.path)
                places.setdefault(place, entry)
        away = [p for p in sorted(places) if os.path.exists(p) and not lies_in(p, self.folders)]
        if not away:
            return []
        from eidos.workspace.sync.host_files import may_build

        return [p for p in away if may_build(self._root, places[p].path, places[p].target)]

    @cached_property
    def _built(self) -> dict[str, Entry]:
        try:
            return {entry.path: entry for entry in read_manifest(self._root) if entry.built}
        except EidosError as error:
            fault = Problem(Code.SYNTAX, str(error), path=str(self._root / MANIFEST))
            self._faults += [fault] if self.root else []
            return {}

    def take(self, file: LoadedFile) -> bool:
        """Keep the file if it is a host's live file, and say whether it is."""
        if file.is_copy and self.root is None:  # It was named, together with its descriptor.
            place = relative(file.path, self._root)
            self._entries |= {place: self._built[place]} if place in self._built else {}
        place = relative(file.path, self._root) if self._entries else ""
        is_unasked = lies_in(file.path, self.folders) and not lies_in(file.path, self._paths)
        if file.is_copy or is_unasked or place in self._entries:
            self.files.append(file)
            return True
        if not errors_in(file.problems):
            self._sound.add(place)
        return False

    def problems(self) -> Iterator[Problem]:
        """The faults of the files and of the manifest."""
        yield from self._faults
        for file in self.files:
            # What a card lacks is its descriptor's to give, and a build says so.
            if all(loaded.host in CODING_HOSTS for loaded in file.agents):
                moot: tuple[Code, ...] = (Code.NOT_CARRIED, Code.NO_AGENTS)
                # A descriptor's own list of tools is judged, name by name.
                moot += (Code.UNKNOWN_TOOL,) if self._is_as_built(file) else ()
                yield from (problem for problem in file.problems if problem.code not in moot)

    def copies_of(self, sources: Iterable[LoadedAgent]) -> Iterator[LoadedAgent]:
        """The agents here whose prompt is a descriptor's, and is checked there."""
        ids = {loaded.agent.id for loaded in sources}
        for file in self.files:
            is_copy = file.is_copy or self.entry_of(file)
            yield from (loaded for loaded in file.agents if is_copy or loaded.agent.id in ids)

    def traced(self, sources: Iterable[LoadedAgent]) -> dict[Problem, Problem]:
        """The built files' faults that come from a descriptor, each as it stands there."""
        by_place = {(relative(s.path, self._root), s.agent.id): s for s in sources if self._entries}
        found: dict[Problem, Problem] = {}
        for file in self.files:
            entry = self.entry_of(file)
            source = entry and by_place.get((entry.source, entry.agent_id))
            if source and self._is_as_built(file):
                faults = (problem for problem in file.problems if problem.rule not in _OF_THE_FILE)
                found |= {p: _in_descriptor(p, file.agents[0], source) for p in faults}
        return found

    def read_at(self, source: LoadedAgent) -> Path:
        """Where a host reads an agent's prompt: in a file that is built from it, or in its own."""
        key = (relative(source.path, self._root), source.agent.id) if self._targets else None
        return self._root / self._targets[key] if key in self._targets else source.path

    @cached_property
    def _targets(self) -> dict[object, str]:
        entries = reversed(self._built.values())
        return {(e.source, e.agent_id): e.path for e in entries if e.target in CODING_HOSTS}

    def entry_of(self, file: LoadedFile) -> Entry | None:
        """What the manifest says of a built file."""
        return self._entries.get(relative(file.path, self._root))

    def is_source_lost(self, entry: Entry) -> bool:
        """Whether the entry's descriptor file is gone, or was read without a fault."""
        return entry.source in self._sound or not os.path.lexists(self._root / entry.source)

    def _is_as_built(self, file: LoadedFile) -> bool:
        """After an edit by hand, a fault may be the file's own."""
        entry = self.entry_of(file)
        return bool(entry and file.agents and digest(file.agents[0].file.text) == entry.sha256)


def _in_descriptor(problem: Problem, built: LoadedAgent, source: LoadedAgent) -> Problem:
    problem = replace(problem, path=None, replacement=None)
    if problem.keys:
        own = ("hosts", built.host, *problem.keys)
        is_own = problem.keys[0] in source.agent.hosts.get(built.host, {})
        return source.place(replace(problem, keys=own if is_own else problem.keys[:1]))
    lines = built.file.text.split("\n")
    line = lines[problem.line - 1].strip() if problem.line else ""
    briefing = source.written(("briefing",), source.agent.briefing or "")
    if line and (start := briefing.text.find(line)) >= 0:
        return briefing.place(start, start + len(line)).locate(problem)
    return source.place(problem)


def lies_in(path: Path, places: Iterable[Path]) -> bool:
    """Whether a path is one of the places or below one. Links are not followed."""
    return any(Path(os.path.abspath(path)).is_relative_to(os.path.abspath(p)) for p in places)

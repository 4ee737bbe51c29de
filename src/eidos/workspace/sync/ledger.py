"""The manifest's entries as one build changes them, and the files that no agent needs any more."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from eidos.hosts.registry import HOSTS
from eidos.problems import Problem
from eidos.project.manifest import Entry, digest, read_manifest, relative
from eidos.project.repository import repository_of
from eidos.workspace.sync.host_files import (
    HostFile,
    is_same_file,
    is_within,
    may_build,
    read_host_file,
    renamed,
    text_diff,
)
from eidos.workspace.sync.placing import Destination
from eidos.workspace.sync.results import Built
from eidos.workspace.sync.writing.names import folded


class Ledger:
    """What is known of the files below a root, for a build of the descriptors at some paths."""

    def __init__(self, root: Path, paths: list[Path]) -> None:
        self.root, self._paths, self._project = root, paths, repository_of(root)
        self.before = read_manifest(root)
        self.entries = set(self.before)
        self.problems: list[Problem] = []
        self.sound: set[str] = set()
        """The descriptors' files that were read without a fault."""
        self._by_path: dict[str, list[Entry]] = {}
        for entry in self.before:
            self._by_path.setdefault(entry.path, []).append(entry)
        self._paths_of = {(e.agent_id, e.target): e.path for e in self.before if e.built}
        self._spellings = {folded(e.path): e for e in self.before if e.built}
        self._claimed: dict[str, set[str]] = {}  # Paths, by their folded form.
        self._places: dict[tuple[str, str], str] = {}
        self._unbuilt: set[tuple[str, str]] = set()

    def read(self, name: str, target: str) -> HostFile | None:
        """The file at a path below the root. A link that leaves the project is reported."""
        path, outside = self.root / name, None
        if os.path.lexists(path) and (
            outside := self._project.outside(path, HOSTS[target].suffixes)
        ):
            detail = f"This path {outside.detail}"
            self.problems.append(replace(outside, detail=detail, path=str(path), line=1, column=1))
        return read_host_file(path, target, outside)

    def former_path(self, agent_id: str, target: str) -> str | None:
        """Where an agent's file for a host was before this build."""
        return self._paths_of.get((agent_id, target))

    def known(self, outcome: Built, place: Destination, text: str) -> list[Entry]:
        """The entries of a file, or of the one that it was before it was moved."""
        former = self._by_path.get(self.former_path(outcome.agent_id, outcome.target) or "", [])
        return self._by_path.get(place.path) or [e for e in former if e.sha256 == digest(text)]

    def settle(self, outcome: Built, place: Destination) -> None:
        """Note what became of an agent, so that its file is no leftover."""
        if not place.collision:
            self._claimed.setdefault(folded(place.path), set()).add(place.path)
            self._places[outcome.agent_id, outcome.target] = place.path
        if outcome.status == "refused":
            self._unbuilt.add((outcome.agent_id, outcome.target))

    def record(self, entry: Entry, *, rewritten: bool) -> None:
        """Take the entry of a file that was written, or found to be right."""
        if entry.source == entry.path:
            return
        for old in self._by_path.get(entry.path, ()):
            if old.agent_id == entry.agent_id or old.name == entry.name or rewritten:
                # A comment that was added by hand must still count as an edit later.
                if not rewritten and old.parts == entry.parts:
                    entry = entry._replace(sha256=old.sha256)
                self.entries.discard(old)
        self.entries.add(entry)

    def respell(self, agent_id: str, target: str, place: Destination) -> bool:
        """Rename a built file whose path changes only in case, and say whether there was one."""
        entry = self._spellings.get(folded(place.path))
        if not entry or place.path in self._by_path or place.collision:
            return False
        if not all(may_build(self.root, path, target) for path in (entry.path, place.path)):
            return False
        if not renamed(self.root / entry.path, self.root / place.path):
            return False
        moved = entry._replace(path=place.path, agent_id=agent_id, name=place.name)
        self.entries.discard(entry)
        self.entries.add(moved)
        self._by_path[place.path] = [moved]
        return True

    def lost(self) -> set[str]:
        """The known ids whose descriptor's file is gone, or was read here without a fault."""
        return {entry.agent_id for entry in self.before if self._is_lost(entry)}

    def is_orphan(self, path: Path) -> bool:
        """Whether this is a deleted agent's built file, which must not pass for its source."""
        known = self._by_path.get(relative(path, self.root), ()) if self.before else ()
        return any(entry.built and self._is_gone(entry) for entry in known)

    def leftovers(
        self, ids: set[str], targets: list[str], *, check: bool, prune: bool
    ) -> Iterator[Built]:
        """Report, or remove, each built file that no agent has claimed."""
        for entry in self.before:
            if not entry.built or entry.target not in targets or entry not in self.entries:
                continue
            is_claimed = entry.path in self._claimed.get(folded(entry.path), ())
            is_due = is_claimed or (entry.agent_id, entry.target) in self._unbuilt
            is_left = not is_due and (entry.agent_id in ids or self._is_lost(entry))
            if is_left and (outcome := self._leftover(entry, ids, check, prune)):
                yield outcome

    def _leftover(self, entry: Entry, ids: set[str], check: bool, prune: bool) -> Built | None:
        path = self.root / entry.path
        outcome = Built(entry.agent_id, entry.target, path, "leftover")
        old = may_build(self.root, entry.path, entry.target) and self.read(entry.path, entry.target)
        # On Windows and macOS, a path in its former case leads to the file that was just built.
        twins = (self.root / twin for twin in self._claimed.get(folded(entry.path), ()))
        if not old or (not check and any(is_same_file(path, twin) for twin in twins)):
            self.entries.discard(entry)
            return None
        is_edited = digest(old.text) != entry.sha256 or len(old.agents) > 1
        note = "No descriptor gives this file any more, and it is still live."
        if place := self._places.get((entry.agent_id, entry.target)):
            note = f"Its agent is now built to {self.root / place}, and this file is still live."
        elif entry.agent_id in ids:
            note = "Its agent is no longer built to this file (see `only`), and it is still live."
        note += " It was edited, so delete it by hand." if is_edited else " Pass --prune."
        if check:
            diff = text_diff(old.text, "", str(path), "(no file)")
            return replace(outcome, error=note, diff=diff)
        if not prune:
            return replace(outcome, losses=(note,))
        if is_edited:
            return replace(outcome, error=note)
        try:
            path.unlink()
        except OSError as error:
            return replace(outcome, error=f"It cannot be removed: {error.strerror}.")
        self.entries.discard(entry)
        return replace(outcome, status="removed")

    def _is_lost(self, entry: Entry) -> bool:
        return entry.source in self.sound or self._is_gone(entry)

    def _is_gone(self, entry: Entry) -> bool:
        source = self.root / entry.source
        return not os.path.lexists(source) and any(is_within(source, p) for p in self._paths)

"""The hosts' files as one build sees them: whose each is, which run, and which no agent needs."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import known_as
from eidos.problems import Problem
from eidos.project.documents import LoadedAgent
from eidos.project.manifest import Entry, Manifest, digest, relative
from eidos.project.project import Project
from eidos.project.roots import tree_of
from eidos.project.scope import namesakes
from eidos.tree.tree import Tree
from eidos.workspace.sync.host_files import (
    HostFile,
    absolute,
    is_within,
    may_build,
    read_host_file,
    text_diff,
)
from eidos.workspace.sync.results import Built
from eidos.workspace.sync.writing.host_file import is_rejected
from eidos.workspace.sync.writing.names import folded


class Ledger(Manifest):
    """What one build knows: the descriptors at some paths, and the files below a root."""

    def __init__(
        self, root: Path, paths: list[Path], vocabularies: Vocabularies, check: bool, confine: bool
    ) -> None:
        tree = tree_of(root, confine=confine)
        if tree.outside(root):  # It is a link, and the user's own choice.
            tree = Tree(root, confine=confine)
        super().__init__(root, tree)
        self.tree, self.project = tree, Project(tree, [root])
        self.vocabularies, self.check, self._paths = vocabularies, check, paths
        self.descriptors: dict[str, LoadedAgent] = {}
        """The agents that can be built, by id."""
        self.sound: dict[str, Sequence[LoadedAgent]] = {}
        """The agents of each of their files that was read without a fault."""
        self.outcomes: dict[str, dict[str, Built]] = defaultdict(dict)
        """By host and id."""
        self.kept: dict[tuple[str, Path | None], dict[Path, AgentDescriptor]] = defaultdict(dict)
        """By host and project, the files that the build leaves or writes."""
        self.problems: list[Problem] = []
        self._file = functools.cache(functools.partial(read_host_file, tree=tree))
        self.at_home = functools.cache(self._at_home)
        self._spellings = {folded(entry.path): entry for entry in self.before if entry.built}

    def may_build(self, name: str, target: str) -> bool:
        """Tell whether a build may write or remove the file at a path below the root."""
        return may_build(self.root, name, target, confine=self.tree.confine)

    def read(self, name: str, target: str) -> HostFile:
        """Read the file at a path below the root. A link that leaves the project is reported."""
        file = self._file(self.root / name, target)
        if file.outside:
            self.problems.append(file.outside)
        return file

    def agents(self, host: str, home: Path) -> Iterator[tuple[Path, AgentDescriptor]]:
        """List the agents that a host loads from its own folders and settings in a folder."""
        kept = self.kept[host, home]
        yield from kept.items()
        folder = self.root / os.path.relpath(home, self.root)
        settings = (self._file(folder / name, host).loaded for name in HOSTS[host].settings_files)
        for loaded in chain(self.at_home(host, folder), *settings):
            if loaded.path not in kept and not is_rejected(loaded.agent, host):
                yield loaded.path, loaded.agent

    def shadowings(self, target: str) -> dict[Path, str]:
        """Find the kept files of a host that answer to the name of another of their project."""
        found: dict[Path, str] = {}
        for host, home in list(self.kept):
            if home and host == target and HOSTS[host].tool_keys:
                found.update(namesakes(self.agents(host, home), host))
        return found

    def live_file(self, agent: AgentDescriptor, target: str) -> Path | None:
        """Find the file that a host runs for an agent: its own, or one that it borrows."""
        if built := self.built_files(agent.id, target):
            return built[-1]
        for host in (target, *HOSTS[target].borrows):
            for path, found in self.agents(host, absolute(self.root)):
                if found.id == known_as(agent, target):
                    return path
        return None

    def _at_home(self, host: str, folder: Path) -> list[LoadedAgent]:
        """Read the agents in a host's own folders. A file that is a source is not read again."""
        agents: list[LoadedAgent] = []
        for home in filter(os.path.isdir, (folder / name for name in HOSTS[host].folders)):
            for path in self.project.agent_paths(home):
                sources = self.sound.get(relative(path, self.root))
                if sources and sources[0].host == host:
                    agents += (replace(loaded, path=path) for loaded in sources)
                elif path.suffix.lower() in HOSTS[host].suffixes:
                    agents += self._file(path, host).loaded
        return agents

    def built_files(self, agent_id: str, target: str) -> list[Path]:
        """List the files that were built earlier for an agent and a host, and still exist."""
        paths = (self.root / e.path for e in self.by_agent[agent_id, target] if e.built)
        return list(filter(os.path.lexists, paths))

    def confirm(self, entry: Entry) -> None:
        """Take the entry of a file that was found to be right."""
        for old in self.by_path[entry.path]:
            if old.parts == entry.parts:  # A comment added by hand must still count as an edit.
                entry = entry._replace(sha256=old.sha256)
        if entry.source != entry.path:
            self.add(entry)

    def respell(self, wanted: Entry) -> bool:
        """Rename a built file whose path changes only in case, and say whether there was one."""
        path, target = wanted.path, wanted.target
        entry = self._spellings.get(folded(path))
        if not entry or self.by_path[path]:
            return False
        old, new = self.root / entry.path, self.root / path
        is_free = not os.path.lexists(new) or _is_same_file(old, new)
        if is_free and self.may_build(entry.path, target) and self.may_build(path, target):
            with suppress(OSError):
                _rename(old, new)
                self.remove(entry)
                self.add(wanted._replace(sha256=entry.sha256, parts=entry.parts))
                return True
        return False

    def is_orphan(self, path: Path) -> bool:
        """Tell whether this is a deleted agent's built file, which must not pass for its source."""
        entries = self.by_path[relative(path, self.root)]
        return any(entry.built and self._is_gone(entry) for entry in entries)

    def is_lost(self, entry: Entry) -> bool:
        """Tell whether the descriptor's file was read here without a fault, or is gone."""
        return entry.source in self.sound or self._is_gone(entry)

    def _is_gone(self, entry: Entry) -> bool:
        source = self.root / entry.source
        return not os.path.lexists(source) and any(is_within(source, p) for p in self._paths)

    def is_accounted_for(self, entry: Entry) -> bool:
        """Tell whether this build has an entry's descriptor, or knows that there is none."""
        return entry.agent_id in self.descriptors or self.is_lost(entry)

    def leftovers(self, target: str, prune: bool) -> Iterator[Built]:
        """Report, or remove, each of a host's built files that is none of the outcomes'."""
        outcomes = self.outcomes[target].values()
        placed = {outcome.agent_id: outcome for outcome in outcomes if outcome.status != "skipped"}
        claimed = {outcome.path for outcome in placed.values()}
        spellings = {folded(str(path)): path for path in claimed}
        for entry in sorted(self.entries):
            if not entry.built or entry.target != target:
                continue
            path, newer = self.root / entry.path, placed.get(entry.agent_id)
            is_due = path in claimed or (newer and newer.status == "refused")
            if is_due or not self.is_accounted_for(entry):
                continue
            # On Windows and macOS, a path in its former case leads to the file that was just built.
            twin = spellings.get(folded(str(path)))
            is_twin = twin and not self.check and _is_same_file(path, twin)
            if is_twin or not os.path.lexists(path) or not self.may_build(entry.path, target):
                self.remove(entry)
                continue
            note = "No descriptor gives this file any more, and it is still live."
            if newer:
                note = f"Its agent is now built to {newer.path}, and this file is still live."
            elif entry.agent_id in self.descriptors:
                note = "Its agent is not built to this file now (see `only`), and it is still live."
            yield self._leftover(entry, note, prune)

    def _leftover(self, entry: Entry, note: str, prune: bool) -> Built:
        path, old = self.root / entry.path, self.read(entry.path, entry.target)
        outcome = Built(entry.agent_id, entry.target, path, "leftover")
        is_edited = digest(old.source.text) != entry.sha256 or len(old.agents) > 1
        note += " It was edited, so delete it by hand." if is_edited else " Pass --prune."
        if self.check:
            diff = text_diff(old.source.text, "", path, "(no file)")
            return replace(outcome, error=note, diff=diff)
        if not prune:
            return replace(outcome, losses=(note,))
        if is_edited:
            return replace(outcome, error=note)
        try:
            path.unlink()
        except OSError as error:
            return replace(outcome, error=f"It cannot be removed: {error.strerror}.")
        self.remove(entry)
        return replace(outcome, status="removed")


def _is_same_file(first: Path, other: Path) -> bool:
    try:
        return os.path.samestat(first.lstat(), other.lstat())
    except OSError:
        return False


def _rename(old: Path, new: Path) -> None:
    # In two steps, since POSIX makes a rename do nothing if both paths lead to one file.
    aside = old.rename(old.with_name(f".{old.name}.tmp"))
    try:
        os.renames(aside, new)
    except OSError:
        aside.rename(old)
        raise

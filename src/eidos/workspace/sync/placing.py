"""Which file, under which name, each agent has on one host."""

import functools
import itertools
import os
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor, default_id
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.host import PLUGIN
from eidos.hosts.native import format as native
from eidos.hosts.registry import target_named
from eidos.phrasing import quoted
from eidos.project.loading import LoadedAgent, read_files
from eidos.project.manifest import Entry, relative
from eidos.project.repository import settings_file_in
from eidos.project.scanning import scan
from eidos.workspace.sync.host_files import is_at_home
from eidos.workspace.sync.merging import qualified_id
from eidos.workspace.sync.writing.equivalence import is_original
from eidos.workspace.sync.writing.names import file_path, folded, known_as, legal_name

_ByName = dict[str, list[tuple[str, LoadedAgent]]]


class Destination(NamedTuple):
    """A name and a path below the root, or why the agent can have none."""

    name: str
    path: str
    collision: str | None = None


class Placing:
    """Gives each agent the file that it has already, wherever that lies, or else a new one."""

    def __init__(
        self, root: Path, target: str, entries: Sequence[Entry], vocabularies: Vocabularies
    ) -> None:
        self._root, self._target, self._vocabularies = root, target, vocabularies
        self._host, self._writer = target_named(target)
        own = [entry for entry in entries if entry.target == target and entry.built]
        away = [entry for entry in own if not is_at_home(entry.path, target)]
        # Where an agent came from goes before a copy that was built while that was unknown.
        self._entries = {entry.agent_id: entry for entry in (*own, *away)}
        self._away = {entry.agent_id: entry for entry in away}
        self._folders = {posixpath.dirname(entry.path) for entry in away}
        self._recorded, self._has_manifest = {entry.path for entry in own}, bool(entries)
        self._places: dict[str, Destination] = {}
        self._by_path: dict[str, str] = {}
        self._by_name: dict[tuple[str, str], str] = {}
        self._plugin_folders: dict[object, str] = {}

    def places(self, agents: Sequence[LoadedAgent], ids: Collection[str]) -> dict[str, Destination]:
        """The place of each agent, by its id. `ids` has those that are not due here too."""
        self._follow_new_ids(agents, ids)
        for loaded in agents:
            if place := self._known_place(loaded):
                self._claim(loaded.agent, place)
        # Of equal copies, each goes first to the descriptor that an import made for it.
        for is_exact, loaded in itertools.product((True, False), agents):
            if loaded.agent.id not in self._places and (path := self._original(loaded, is_exact)):
                self._claim(loaded.agent, Destination(self._name(loaded.agent), path))
        # An agent that needs no renaming has the first right to its name.
        for loaded in sorted(agents, key=lambda each: self._name(each.agent) != each.agent.id):
            if loaded.agent.id not in self._places:
                self._place_anew(loaded)
        return self._places

    def _follow_new_ids(self, agents: Sequence[LoadedAgent], ids: Collection[str]) -> None:
        """Keep an agent where it came from if the id in its descriptor's file has changed."""
        orphans = {entry.source: entry for key, entry in self._away.items() if key not in ids}
        if orphans:
            sources = {loaded.agent.id: relative(loaded.path, self._root) for loaded in agents}
            counts = Counter(sources.values())
            for key, source in sources.items():
                if key not in self._entries and source in orphans and counts[source] == 1:
                    self._entries[key] = self._away[key] = orphans[source]

    def _known_place(self, loaded: LoadedAgent) -> Destination | None:
        agent, entry = loaded.agent, self._entries.get(loaded.agent.id)
        name = self._name(agent)
        if entry is None:  # A host's file that has yet to be imported is its own source.
            path = relative(loaded.path, self._root) if loaded.host == self._target else None
            is_in_place = path is not None and posixpath.dirname(path) in self._folders
            return Destination(name, path) if path and is_in_place else None
        if not os.path.lexists(self._root / entry.path) and any(self._files(loaded, entry.name)):
            return None  # It has moved.
        if entry.name in (name, legal_name(agent.id, self._writer)) or not self._writer.stores_id:
            return Destination(entry.name, entry.path)
        is_free = (self._scope(entry.path), name) not in self._by_name
        is_kept = agent.id in self._away and not self._writer.is_named_by_file
        return Destination(name, entry.path) if is_kept and is_free else None

    def _original(self, loaded: LoadedAgent, is_exact: bool) -> str | None:
        agent = loaded.agent
        name = known_as(agent, self._target) if self._writer.stores_id else default_id(agent.name)
        for path, found in self._files(loaded, name) if name != agent.id or not is_exact else ():
            if folded(path) in self._by_path or (is_exact and qualified_id(found) != agent.id):
                continue
            if is_original(agent, self._target, found.agent, self._vocabularies):
                return path
        return None

    def _place_anew(self, loaded: LoadedAgent) -> None:
        agent, entry = loaded.agent, self._away.get(loaded.agent.id)
        name, plugin = self._name(agent), self._plugin(agent)
        folder = posixpath.dirname(entry.path) if entry else self._plugin_folders.get(plugin)

        def new_path(stem: str) -> str:
            path = file_path(stem, self._writer)
            return path if folder is None else posixpath.join(folder, posixpath.basename(path))

        if (self._scope(new_path(name)), name) in self._by_name:
            name = legal_name(agent.id, self._writer)
        # Away from home, a name alone does not show that a file is this agent's.
        paths = [
            path
            for path, _ in (self._files(loaded, name) if self._writer.stores_id else ())
            if entry or plugin or is_at_home(path, self._target)
        ]
        paths.append(new_path(name))
        if not self._writer.is_named_by_file:
            paths += (new_path(f"{name}-{number}") for number in range(2, 10))
        path = next((path for path in paths if folded(path) not in self._by_path), paths[0])
        if rival := self._by_name.get((self._scope(path), name)) or self._by_path.get(folded(path)):
            collision = (
                f"As {quoted(name)}, the agent {quoted(agent.id)} collides with the agent "
                f"{quoted(rival)}. Change one id, or set hosts.{self._target}.known_as."
            )
            self._places[agent.id] = Destination(name, path, collision)
        else:
            self._claim(agent, Destination(name, path))

    def _claim(self, agent: AgentDescriptor, place: Destination) -> None:
        self._places[agent.id], scope = place, self._scope(place.path)
        self._by_path[folded(place.path)] = self._by_name[scope, place.name] = agent.id
        if scope and (plugin := self._plugin(agent)):
            self._plugin_folders.setdefault(plugin, posixpath.dirname(place.path))

    def _scope(self, path: str) -> str:
        """The same for the files among which a name must be unique. Empty for the project's own."""
        return "" if is_at_home(path, self._target) else f"{posixpath.dirname(path)}/"

    def _name(self, agent: AgentDescriptor) -> str:
        return legal_name(known_as(agent, self._target), self._writer)

    def _plugin(self, agent: AgentDescriptor) -> object:
        return agent.hosts.get(self._target, {}).get(PLUGIN)

    def _files(self, loaded: LoadedAgent, name: str) -> Iterator[tuple[str, LoadedAgent]]:
        """The files that give an agent of this name, and may be this one's."""
        plugin, is_away = self._plugin(loaded.agent), loaded.agent.id in self._away
        if not (plugin or is_away):
            yield from self._at_home.get(name, ())
        may_be_lost = (plugin or not self._has_manifest) and loaded.host == native.HOST.name
        if is_away or (may_be_lost and self._is_project):
            files = self._elsewhere.get(name, ())
            yield from (file for file in files if not plugin or file[1].namespace == plugin)
        if plugin and not is_away:
            yield from self._at_home.get(name, ())

    @functools.cached_property
    def _is_project(self) -> bool:
        return settings_file_in(self._root) is not None

    @functools.cached_property
    def _at_home(self) -> _ByName:
        """The agents in the host's folders."""
        return self._read(filter(os.path.isdir, (self._root / home for home in self._host.folders)))

    @functools.cached_property
    def _elsewhere(self) -> _ByName:
        """The host's agents in the rest of the project that the manifest does not know."""
        files = (p for p in scan(self._root, lambda error: None) if p.suffix in self._host.suffixes)
        names = {relative(path, self._root) for path in files} - self._recorded
        return self._read(self._root / n for n in sorted(names) if not is_at_home(n, self._target))

    def _read(self, paths: Iterable[Path]) -> _ByName:
        found: _ByName = {}
        for file in read_files(paths, copies=True):
            for loaded in file.agents:
                if loaded.host == self._target:
                    place = relative(file.path, self._root)
                    found.setdefault(loaded.agent.id, []).append((place, loaded))
        return found

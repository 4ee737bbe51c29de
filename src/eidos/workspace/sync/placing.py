"""Which file, under which name, each agent has on one host."""

import os
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from eidos.descriptor.agent import default_id
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.host import PLUGIN
from eidos.hosts.native import format as native
from eidos.hosts.registry import target_named
from eidos.hosts.source import known_as
from eidos.phrasing import quoted
from eidos.project.documents import LoadedAgent
from eidos.project.grouping import by_key
from eidos.project.manifest import Entry, relative
from eidos.project.project import Project
from eidos.project.roots import settings_in
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.merging import paired
from eidos.workspace.sync.writing.host_file import is_original
from eidos.workspace.sync.writing.names import file_path, folded, legal_name


class Placing:
    """Gives each agent the file that it has already, wherever that lies, or else a new one."""

    def __init__(self, ledger: Ledger, target: str, vocabularies: Vocabularies) -> None:
        self._ledger, self._target, self._vocabularies = ledger, target, vocabularies
        self._root = ledger.root
        self._host = target_named(target)
        self._homes = tuple(f"{folder}/" for folder in self._host.folders)
        own = [entry for entry in ledger.before if entry.target == target and entry.built]
        away = [entry for entry in own if self._scope(entry.path)]
        # Where an agent came from goes before a copy that was built while that was unknown.
        self._entries = {entry.agent_id: entry for entry in (*own, *away)}
        self._folders = {self._scope(entry.path) for entry in away}
        self._recorded = {entry.path for entry in own}
        self._is_project = settings_in(self._root, ledger.project.tree) is not None
        self._places: dict[str, Entry] = {}
        self.collisions: dict[str, str] = {}
        """By id, why an agent cannot have its place."""
        self._owners: dict[object, str] = {}
        """The id that has each path, and each name within a scope."""
        self._plugin_folders: dict[object, str] = {}

    def places(self, agents: Sequence[LoadedAgent], ids: Collection[str]) -> dict[str, Entry]:
        """Give each agent's new entry, by its id. `ids` has those that are not due here too."""
        self._follow_new_ids(agents, ids)
        for loaded in agents:
            if place := self._known_place(loaded):
                self._claim(loaded, *place)
        unplaced = [loaded for loaded in agents if loaded.agent.id not in self._places]
        candidates = [(own, found) for own in unplaced for found in self._files(own, self._id(own))]
        for own, found in paired(candidates, self._is_original):
            self._claim(own, self._name(own), self._path(found))
        # An agent that needs no renaming has the first right to its name.
        for loaded in sorted(unplaced, key=lambda each: self._name(each) != each.agent.id):
            if loaded.agent.id not in self._places:
                self._place_anew(loaded)
        return self._places

    def _follow_new_ids(self, agents: Sequence[LoadedAgent], ids: Collection[str]) -> None:
        """Keep an agent where it came from if the id in its descriptor's file has changed."""
        orphans = {e.source: e for key, e in self._entries.items() if key not in ids}
        sources = {loaded.agent.id: self._path(loaded) for loaded in agents if orphans}
        counts = Counter(sources.values())
        for key, source in sources.items():
            if source in orphans and counts[source] == 1 and self._scope(orphans[source].path):
                self._entries.setdefault(key, orphans[source])

    def _known_place(self, loaded: LoadedAgent) -> tuple[str, str] | None:
        name, entry = self._name(loaded), self._entries.get(loaded.agent.id)
        if entry is None:  # A host's file that has yet to be imported is its own source.
            if loaded.host == self._target and self._scope(self._path(loaded)) in self._folders:
                return name, self._path(loaded)
            return None
        if not os.path.lexists(self._root / entry.path) and self._files(loaded, entry.name):
            return None  # It has moved.
        host, scope = self._host, self._scope(entry.path)
        if entry.name in (name, legal_name(loaded.agent.id, host)) or not host.stores_id:
            return entry.name, entry.path
        if scope and (scope, name) not in self._owners and not host.is_named_by_file:
            return name, entry.path
        return None

    def _is_original(self, own: LoadedAgent, found: LoadedAgent) -> bool:
        is_free = folded(self._path(found)) not in self._owners
        return is_free and is_original(own.agent, self._target, found.agent, self._vocabularies)

    def _place_anew(self, loaded: LoadedAgent) -> None:
        name, plugin, host = self._name(loaded), self._plugin(loaded), self._host
        away = self._away(loaded)
        folder = self._scope(away.path) if away else self._plugin_folders.get(plugin, "")
        if (folder, name) in self._owners:
            name = legal_name(loaded.agent.id, host)
        paths = []
        if host.stores_id:
            # Away from home, a name alone does not show that a file is this agent's.
            found = map(self._path, self._files(loaded, name))
            paths = [path for path in found if away or plugin or not self._scope(path)]
        stems = [name]
        if not host.is_named_by_file:
            stems += (f"{name}-{number}" for number in range(2, 10))
        for stem in stems:
            path = file_path(stem, host)
            paths.append(posixpath.normpath(folder + posixpath.basename(path)) if folder else path)
        path = next((path for path in paths if folded(path) not in self._owners), paths[0])
        if rival := self._owners.get((self._scope(path), name)) or self._owners.get(folded(path)):
            self._places[loaded.agent.id] = self._entry(loaded, name, path)
            self.collisions[loaded.agent.id] = (
                f"As {quoted(name)}, the agent {quoted(loaded.agent.id)} collides with the agent "
                f"{quoted(rival)}. Change one id, or set hosts.{self._target}.known_as."
            )
        else:
            self._claim(loaded, name, path)

    def _claim(self, loaded: LoadedAgent, name: str, path: str) -> None:
        key, scope = loaded.agent.id, self._scope(path)
        self._places[key] = self._entry(loaded, name, path)
        self._owners[folded(path)] = self._owners[scope, name] = key
        if scope and (plugin := self._plugin(loaded)):
            self._plugin_folders.setdefault(plugin, scope)

    def _entry(self, loaded: LoadedAgent, name: str, path: str) -> Entry:
        return Entry(path, self._target, loaded.agent.id, name, self._path(loaded), True)

    def _scope(self, path: str) -> str:
        """Give the folder in which a file's name must be unique. It is empty for a host's own."""
        if path.startswith(self._homes) or not self._host.needs_folder:
            return ""
        return f"{posixpath.dirname(path) or '.'}/"

    def _away(self, loaded: LoadedAgent) -> Entry | None:
        """Give an agent's entry, if its file lies away from the host's own folders."""
        entry = self._entries.get(loaded.agent.id)
        return entry if entry and self._scope(entry.path) else None

    def _id(self, loaded: LoadedAgent) -> str:
        """Give the id that the agent's file would be read with."""
        if self._host.stores_id:
            return known_as(loaded.agent, self._target)
        return default_id(loaded.agent.name)

    def _name(self, loaded: LoadedAgent) -> str:
        return legal_name(known_as(loaded.agent, self._target), self._host)

    def _path(self, loaded: LoadedAgent) -> str:
        return relative(loaded.path, self._root)

    def _plugin(self, loaded: LoadedAgent) -> object:
        return loaded.agent.hosts.get(self._target, {}).get(PLUGIN)

    def _files(self, loaded: LoadedAgent, name: str) -> list[LoadedAgent]:
        """List the host's agents of this name that may be this one, the likeliest first."""
        plugin, away, elsewhere = self._plugin(loaded), self._away(loaded), []
        may_be_lost = (plugin or not self._ledger.before) and loaded.host == native.HOST.name
        if away or (may_be_lost and self._is_project):
            elsewhere = [a for a in self._elsewhere[name] if not plugin or a.namespace == plugin]
        if away:
            return elsewhere
        return elsewhere + self._at_home[name] if plugin else self._at_home[name] + elsewhere

    @cached_property
    def _at_home(self) -> dict[str, list[LoadedAgent]]:
        """The agents in the host's folders."""
        paths = self._ledger.paths(self._target, self._root)
        return self._by_id(
            a for path in paths for a in self._ledger.file(path, self._target).loaded
        )

    @cached_property
    def _elsewhere(self) -> dict[str, list[LoadedAgent]]:
        """The host's agents in the rest of the project that the manifest does not know."""
        project = self._ledger.project
        found = (p for p in project.agent_paths(self._root) if p.suffix in self._host.suffixes)
        names = {relative(path, self._root) for path in found} - self._recorded
        paths = [self._root / name for name in sorted(names) if self._scope(name)]
        return self._by_id(Project(project.tree, paths).agents if paths else ())

    def _by_id(self, agents: Iterable[LoadedAgent]) -> dict[str, list[LoadedAgent]]:
        return by_key((loaded.agent.id, loaded) for loaded in agents if loaded.host == self._target)

"""Which file, under which name, each agent has on one host."""

import os
import posixpath
from collections.abc import Sequence
from functools import cached_property

from eidos.descriptor.agent import default_id
from eidos.grouping import by_key
from eidos.hosts.host import PLUGIN
from eidos.hosts.native import format as native
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import known_as
from eidos.phrasing import quoted
from eidos.project.documents import LoadedAgent
from eidos.project.manifest import Entry, relative
from eidos.project.project import Project
from eidos.project.roots import settings_in
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.merging import paired
from eidos.workspace.sync.writing.host_file import is_original
from eidos.workspace.sync.writing.names import file_path, folded, legal_name


class Placing:
    """Gives each agent the file that it has already, wherever that lies, or else a new one."""

    def __init__(self, ledger: Ledger, target: str, agents: Sequence[LoadedAgent]) -> None:
        self._ledger, self._target, self._host = ledger, target, HOSTS[target]
        self._homes = tuple(f"{folder}/" for folder in self._host.folders)
        self._is_project = settings_in(ledger.root, ledger.tree) is not None
        self.places: dict[str, Entry] = {}
        """By id, each agent's new entry."""
        self.collisions: dict[str, str] = {}
        """By id, why an agent cannot have its place."""
        self._owners: dict[object, str] = {}
        """The id that has each path, and each name within a scope."""
        self._plugin_folders: dict[object, str] = {}
        self._built = [entry for entry in ledger.before if entry.target == target and entry.built]
        away = [entry for entry in self._built if self._scope(entry.path)]
        # Where an agent came from goes before a copy that was built while that was unknown.
        entries = {entry.agent_id: entry for entry in self._built + away}
        entries = self._under_new_ids(agents, away) | entries
        self._away = {key: self._scope(entry.path) for key, entry in entries.items()}
        """By id, the folder of an agent's file, if that is not the host's own."""
        folders = {self._scope(entry.path) for entry in away}
        for loaded in agents:
            if entry := entries.get(loaded.agent.id):
                self._keep_place(loaded, entry)
            # A host's file that has yet to be imported is its own source.
            elif loaded.host == target and self._scope(self._path(loaded)) in folders:
                self._claim(loaded, self._name(loaded), self._path(loaded))
        unplaced = [loaded for loaded in agents if loaded.agent.id not in self.places]
        candidates = [(own, found) for own in unplaced for found in self._files(own, self._id(own))]
        for own, found in paired(candidates, self._is_original):
            self._claim(own, self._name(own), self._path(found))
        # An agent that needs no renaming has the first right to its name.
        for loaded in sorted(unplaced, key=lambda each: self._name(each) != each.agent.id):
            if loaded.agent.id not in self.places:
                self._place_anew(loaded)

    def _under_new_ids(self, agents: Sequence[LoadedAgent], away: list[Entry]) -> dict[str, Entry]:
        """Keep an agent where it came from if the id in its descriptor's file has changed."""
        orphans = {e.source: e for e in away if e.agent_id not in self._ledger.descriptors}
        ids = by_key((self._path(loaded), loaded.agent.id) for loaded in agents if orphans)
        return {ids[path][0]: entry for path, entry in orphans.items() if len(ids[path]) == 1}

    def _keep_place(self, loaded: LoadedAgent, entry: Entry) -> None:
        if not os.path.lexists(self._ledger.root / entry.path) and self._files(loaded, entry.name):
            return  # It has moved.
        name, host, scope = self._name(loaded), self._host, self._scope(entry.path)
        if entry.name in (name, legal_name(loaded.agent.id, host)) or not host.stores_id:
            self._claim(loaded, entry.name, entry.path)
        elif scope and (scope, name) not in self._owners and not host.is_named_by_file:
            self._claim(loaded, name, entry.path)

    def _is_original(self, own: LoadedAgent, found: LoadedAgent) -> bool:
        if folded(self._path(found)) in self._owners:
            return False
        return is_original(own.agent, self._target, found.agent, self._ledger.vocabularies)

    def _place_anew(self, loaded: LoadedAgent) -> None:
        key, host = loaded.agent.id, self._host
        name, plugin, away = self._name(loaded), self._plugin(loaded), self._away.get(key)
        folder = away or self._plugin_folders.get(plugin, "")
        if (folder, name) in self._owners:
            name = legal_name(key, host)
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
            self.places[key] = self._entry(loaded, name, path)
            self.collisions[key] = (
                f"As {quoted(name)}, the agent {quoted(key)} collides with the agent "
                f"{quoted(rival)}. Change one id, or set hosts.{self._target}.known_as."
            )
        else:
            self._claim(loaded, name, path)

    def _claim(self, loaded: LoadedAgent, name: str, path: str) -> None:
        key, scope = loaded.agent.id, self._scope(path)
        self.places[key] = self._entry(loaded, name, path)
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

    def _id(self, loaded: LoadedAgent) -> str:
        """Give the id that the agent's file would be read with."""
        if self._host.stores_id:
            return known_as(loaded.agent, self._target)
        return default_id(loaded.agent.name)

    def _name(self, loaded: LoadedAgent) -> str:
        return legal_name(known_as(loaded.agent, self._target), self._host)

    def _path(self, loaded: LoadedAgent) -> str:
        return relative(loaded.path, self._ledger.root)

    def _plugin(self, loaded: LoadedAgent) -> object:
        return loaded.agent.hosts.get(self._target, {}).get(PLUGIN)

    def _files(self, loaded: LoadedAgent, name: str) -> list[LoadedAgent]:
        """List the host's agents of this name that may be this one, the likeliest first."""
        plugin, away, elsewhere = self._plugin(loaded), self._away.get(loaded.agent.id), []
        may_be_lost = (plugin or not self._ledger.before) and loaded.host == native.HOST.name
        if away or (may_be_lost and self._is_project):
            elsewhere = [a for a in self._elsewhere[name] if not plugin or a.namespace == plugin]
        if away:
            return elsewhere
        return elsewhere + self._at_home[name] if plugin else self._at_home[name] + elsewhere

    @cached_property
    def _at_home(self) -> dict[str, list[LoadedAgent]]:
        """The agents in the host's folders."""
        agents = self._ledger.at_home(self._target, self._ledger.root)
        return by_key((loaded.agent.id, loaded) for loaded in agents)

    @cached_property
    def _elsewhere(self) -> dict[str, list[LoadedAgent]]:
        """The host's agents in the rest of the project that the manifest does not know."""
        root, project = self._ledger.root, self._ledger.project
        found = (p for p in project.agent_paths(root) if p.suffix in self._host.suffixes)
        names = {relative(path, root) for path in found} - {entry.path for entry in self._built}
        paths = [root / name for name in sorted(names) if self._scope(name)]
        agents = Project(project.tree, paths).agents if paths else ()
        return by_key((loaded.agent.id, loaded) for loaded in agents if loaded.host == self._target)

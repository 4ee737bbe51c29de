"""Which file, under which name, each agent has on one host."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor, default_id
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.discovery.loading import read_files
from eidos.hosts.discovery.manifest import Entry, relative
from eidos.hosts.equivalence import is_original
from eidos.hosts.formats.registry import target_named
from eidos.hosts.names import file_path, folded, known_as, legal_name
from eidos.phrasing import quoted


class Destination(NamedTuple):
    """A name and a path below the root, or why the agent can have none."""

    name: str
    path: str
    collision: str | None = None


class Placing:
    """Gives each agent the file that it has already, whatever that is called, or else a new one."""

    def __init__(
        self, root: Path, target: str, entries: Sequence[Entry], vocabularies: Vocabularies
    ) -> None:
        self._root, self._target, self._vocabularies = root, target, vocabularies
        self._host, self._writer = target_named(target)
        self._entries = {e.agent_id: e for e in entries if e.target == target and e.built}
        self._places: dict[str, Destination] = {}
        self._by_path: dict[str, str] = {}
        self._by_name: dict[str, str] = {}

    def places(self, agents: Sequence[AgentDescriptor]) -> dict[str, Destination]:
        """The place of each agent, by its id."""
        for agent in agents:
            entry = self._entries.get(agent.id)
            names = self._name(agent), legal_name(agent.id, self._writer)
            is_renamed = entry and self._writer.stores_id and entry.name not in names
            if entry and not is_renamed and not self._moved(entry):
                self._claim(agent, Destination(entry.name, entry.path))
        for agent in agents:
            if agent.id not in self._places and (path := self._original(agent)):
                self._claim(agent, Destination(self._name(agent), path))
        # An agent that needs no renaming has the first right to its name.
        for agent in sorted(agents, key=lambda agent: self._name(agent) != agent.id):
            if agent.id not in self._places:
                self._place_anew(agent)
        return self._places

    def _place_anew(self, agent: AgentDescriptor) -> None:
        name = self._name(agent)
        if name in self._by_name:
            name = legal_name(agent.id, self._writer)
        known = [path for path, _ in self._on_disk.get(name, ())] if self._writer.stores_id else []
        paths = [*known, file_path(name, self._writer)]
        if not self._writer.is_named_by_file:
            paths += (file_path(f"{name}-{number}", self._writer) for number in range(2, 10))
        path = next((path for path in paths if folded(path) not in self._by_path), paths[0])
        if rival := self._by_name.get(name) or self._by_path.get(folded(path)):
            collision = (
                f"As {quoted(name)}, the agent {quoted(agent.id)} collides with the agent "
                f"{quoted(rival)}. Change one id, or set hosts.{self._target}.known_as."
            )
            self._places[agent.id] = Destination(name, path, collision)
        else:
            self._claim(agent, Destination(name, path))

    def _moved(self, entry: Entry) -> bool:
        """Whether the file is gone, and another one gives its agent."""
        return not os.path.lexists(self._root / entry.path) and entry.name in self._on_disk

    def _claim(self, agent: AgentDescriptor, place: Destination) -> None:
        self._places[agent.id] = place
        self._by_path[folded(place.path)] = self._by_name[place.name] = agent.id

    def _name(self, agent: AgentDescriptor) -> str:
        return legal_name(known_as(agent, self._target), self._writer)

    def _original(self, agent: AgentDescriptor) -> str | None:
        name = known_as(agent, self._target) if self._writer.stores_id else default_id(agent.name)
        for path, found in self._on_disk.get(name, ()):
            if folded(path) not in self._by_path and is_original(
                agent, self._target, found, self._vocabularies
            ):
                return path
        return None

    @functools.cached_property
    def _on_disk(self) -> dict[str, list[tuple[str, AgentDescriptor]]]:
        """The agents in the host's folders, by the name that it knows each by."""
        folders = [self._root / folder for folder in self._host.folders]
        found: dict[str, list[tuple[str, AgentDescriptor]]] = {}
        for file in read_files(filter(os.path.isdir, folders), copies=True):
            for loaded in file.agents:
                if loaded.host == self._target:
                    found.setdefault(loaded.agent.id, []).append(
                        (relative(file.path, self._root), loaded.agent)
                    )
        return found

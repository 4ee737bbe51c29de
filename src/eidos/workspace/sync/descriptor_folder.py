"""The descriptors that an import finds in its folder, and the names that are free there."""

import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError
from eidos.hosts.native import format as native
from eidos.hosts.registry import HOSTS
from eidos.project.loading import LoadedAgent, read_files
from eidos.workspace.settings import Settings
from eidos.workspace.sync.merging import qualified_id
from eidos.workspace.sync.tracing import Traces
from eidos.workspace.sync.writing.equivalence import is_original
from eidos.workspace.sync.writing.names import file_stem, folded, known_as


class DescriptorFolder:
    """Pairs the hosts' agents that no manifest knows with the descriptors that are there."""

    def __init__(
        self, folder: Path, traces: Traces, settings: Settings, vocabularies: Vocabularies
    ) -> None:
        self._folder, self._traces = folder, traces
        self._settings, self._vocabularies = settings, vocabularies
        is_there = os.path.isdir(folder)
        self._file_names = set(map(folded, os.listdir(folder) if is_there else ()))
        self._matched: set[tuple[str, str]] = set()
        self.by_name: dict[str, list[LoadedAgent]] = {}
        """The descriptors, by their ids and by the names that their hosts know."""
        agents = (each for file in read_files([folder] * is_there) for each in file.agents)
        for loaded in (each for each in agents if each.host == native.HOST.name):
            names = (known_as(loaded.agent, host) for host in loaded.agent.hosts)
            for name in {loaded.agent.id, *names}:
                self.by_name.setdefault(name, []).append(loaded)

    def matches(self, agents: list[LoadedAgent]) -> list[LoadedAgent | None]:
        """For each, the descriptor that says just what its file does, and has no other file."""
        # Of equal copies, each gets the descriptor that an import would have given it.
        found = [self._match(each, self._made_for(each)) for each in agents]
        return [
            own or self._match(each, self._namesakes(each))
            for each, own in zip(agents, found, strict=True)
        ]

    def rival(self, loaded: LoadedAgent) -> LoadedAgent | None:
        """A descriptor that may be meant for an unmatched agent. Ask once all are matched."""
        for rival in self._namesakes(loaded):
            key = rival.agent.id
            # One with a qualified id was made for the files that it has matched, and no others.
            hosts = HOSTS if key != loaded.agent.id else [loaded.host]
            if key not in self._traces.ids and self._matched.isdisjoint((key, h) for h in hosts):
                return rival
        return None

    def new_path(self, agent_id: str) -> Path:
        """A path for an agent's descriptor that no file has."""
        stem = file_stem(agent_id, "{}.yaml")
        numbered = (f"{stem}-{number}.yaml" for number in itertools.count(2))
        names = itertools.chain([f"{stem}.yaml"], numbered)
        name = next(name for name in names if folded(name) not in self._file_names)
        self._file_names.add(folded(name))
        return self._folder / name

    def _match(self, loaded: LoadedAgent, rivals: list[LoadedAgent]) -> LoadedAgent | None:
        for rival in rivals:
            agent, host = rival.agent, loaded.host
            if (agent.id, host) in self._matched or self._traces.has_other_file(loaded, agent.id):
                continue
            forms = self._forms(rival, host)
            if any(is_original(form, host, loaded.agent, self._vocabularies) for form in forms):
                self._matched.add((agent.id, host))
                return rival
        return None

    def _forms(self, rival: LoadedAgent, host: str) -> Iterator[AgentDescriptor]:
        """The descriptor as it is read, as it is built, and as an import wrote it."""
        yield rival.agent
        if (built := self._settings.applied(rival.agent, host)) is not rival.agent:
            yield built
        if self._settings.include:
            with suppress(AgentValidationError):
                yield AgentDescriptor.model_validate(native.fields_in(rival.draft.node, []))

    def _made_for(self, loaded: LoadedAgent) -> list[LoadedAgent]:
        has_namesakes = len(self.by_name.get(loaded.agent.id, ())) > 1
        return self.by_name.get(qualified_id(loaded), []) if has_namesakes else []

    def _namesakes(self, loaded: LoadedAgent) -> list[LoadedAgent]:
        found = self.by_name.get(loaded.agent.id, [])
        return [rival for rival in found if rival.namespace in (None, loaded.namespace)]

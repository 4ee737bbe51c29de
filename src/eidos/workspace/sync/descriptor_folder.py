"""The descriptors that an import finds in its folder, and the names that are free there."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError
from eidos.hosts.native import format as native
from eidos.hosts.source import known_as
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.workspace.sync.merging import free_name, paired
from eidos.workspace.sync.tracing import Traces
from eidos.workspace.sync.writing.equivalence import is_original
from eidos.workspace.sync.writing.names import file_stem, folded


class DescriptorFolder:
    """Pairs the hosts' agents that no manifest knows with the descriptors that are there."""

    def __init__(self, project: Project, traces: Traces) -> None:
        self._project, self._folder, self._traces = project, project.paths[0], traces
        self._recorded = traces.ids()
        self._file_names = {folded(path.name) for path in self._folder.glob("*")}
        self._matched: dict[str, set[str]] = defaultdict(set)
        self.by_name: dict[str, list[LoadedAgent]] = defaultdict(list)
        """The descriptors, by their ids and by the names that their hosts know."""
        for loaded in project.agents:
            if loaded.host == native.HOST.name:
                names = (known_as(loaded.agent, host) for host in loaded.agent.hosts)
                for name in {loaded.agent.id, *names}:
                    self.by_name[name].append(loaded)

    def matches(self, agents: list[LoadedAgent]) -> list[LoadedAgent | None]:
        """Find for each the descriptor that says just what its file does, and has no other file."""
        candidates = ((own, found) for found in agents for own in self._namesakes(found))
        descriptors = {}
        for own, found in paired(candidates, self._is_match):
            descriptors[id(found)] = own
            self._matched[own.agent.id].add(found.host)
        return [descriptors.get(id(found)) for found in agents]

    def rival(self, found: LoadedAgent) -> LoadedAgent | None:
        """Find a descriptor that may be meant for an unmatched agent. Ask once all are matched."""
        for own in self._namesakes(found):
            hosts = self._matched[own.agent.id]
            # One with a qualified id was made for the files that it has matched, and no others.
            is_taken = found.host in hosts or (hosts and own.agent.id != found.agent.id)
            if not is_taken and own.agent.id not in self._recorded:
                return own
        return None

    def new_path(self, agent_id: str) -> Path:
        """Claim a path for an agent's descriptor that no file has."""
        stem = file_stem(agent_id, "{}.yaml")
        name = free_name(stem, lambda name: folded(f"{name}.yaml") in self._file_names) + ".yaml"
        self._file_names.add(folded(name))
        return self._folder / name

    def _is_match(self, own: LoadedAgent, found: LoadedAgent) -> bool:
        if self._traces.has_other_file(found, own.agent.id):
            return False
        # The descriptor as it is read, as it is built, and as an import wrote it.
        settings, vocabularies = self._project.settings, self._project.vocabularies
        forms = [own.agent, settings.applied(own.agent, found.host)]
        if settings.include:
            with suppress(AgentValidationError):
                forms.append(AgentDescriptor.model_validate(native.fields_in(own.draft.node, [])))
        return any(is_original(form, found.host, found.agent, vocabularies) for form in forms)

    def _namesakes(self, found: LoadedAgent) -> list[LoadedAgent]:
        descriptors = self.by_name.get(found.agent.id, [])
        return [own for own in descriptors if own.namespace in (None, found.namespace)]

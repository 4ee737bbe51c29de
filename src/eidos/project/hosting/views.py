"""`HostView`: a project as one host finds it."""

import functools
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.hosts.access import Access, AccessRule, Decision
from eidos.hosts.approvals import approvals
from eidos.hosts.documents.settings import SETTINGS
from eidos.hosts.hooks import SCRIPT, hooked_tools
from eidos.hosts.host import REJECTED, Host
from eidos.hosts.permissions.declared import guard_rules
from eidos.hosts.registry import HOSTS
from eidos.hosts.tables import values_at
from eidos.project.documents import Document, LoadedAgent, documents_in
from eidos.project.hosting.delivery import Delivery, Loader
from eidos.project.project import Project
from eidos.project.scope import home_root


class HostView:
    """What a host that starts at a project's root tells its agents, and lets them do."""

    def __init__(self, project: Project, host: Host) -> None:
        self.project, self.host, self.name = project, host, host.name
        self.settings = [
            file
            for file in documents_in(project.configuration_files)
            if file.format.host == host.name
            if SETTINGS.fullmatch(project.tree.within(file.path) or "")
        ]
        """Its settings, hooks and servers at the root."""
        self._approvals = functools.cache(self._approvals_in)

    @cached_property
    def is_used(self) -> bool:
        """Whether the project has a file of this host's, or builds for it."""
        has_file = any(found.format.host == self.name for found in self.project.documents)
        settings = self.project.settings_at(self.project.tree.root)
        return has_file or bool(settings and self.name in settings.names("targets"))

    def setting(self, path: str) -> list[Any]:
        """Gather the value, or the items of the list, at a path in each of its settings."""
        found: list[Any] = []
        for data in self._data:
            for _, value in values_at(data, path):
                found += value if isinstance(value, list | dict) else [value]
        return found

    @cached_property
    def _data(self) -> list[Any]:
        return [file.header.data for file in self.settings]

    def approvals(self, document: Document | None = None) -> Access:
        """Work out what runs unasked, by the settings and by an agent's or a skill's keys."""
        defaults = [
            AccessRule(tool, Decision[word.upper()]) for tool, word in self.host.defaults.items()
        ]
        written = [rule for file in (*self.settings, document) for rule in self._approvals(file)]
        if not self.host.last_rule_wins:
            written.sort(key=lambda rule: -rule.decision)
        return Access(tuple(rule._replace(layer="settings") for rule in (*defaults, *written)))

    def _approvals_in(self, file: Document | None) -> list[AccessRule]:
        if not (file and file.header.entries):
            return []
        return [r._replace(path=str(file.path)) for r in approvals(self.host, file.header.data)]

    def access(self) -> Access:
        """Work out what the main agent may do, with the hooks that can refuse a call."""
        access, project = self.approvals(), self.project
        if self.host.guard and project.tree.is_file(Path(project.settings.out, SCRIPT)):
            for index, guard in enumerate(project.settings.guards):
                access = access.with_rules(guard_rules(guard, ("guards", index)))
        return access.with_rules(
            rule._replace(layer="hooks", path=str(file.path))
            for file in self.settings
            for rule in hooked_tools(file.header.data, self.host.tools_of_rule)
        )

    @cached_property
    def loader(self) -> Loader:
        """Its way through the instruction files."""
        return Loader(self.project, self.host, self.setting)

    @property
    def deliveries(self) -> list[Delivery]:
        """What the main agent is told."""
        return list(self.loader.deliveries.values())

    @cached_property
    def always_told(self) -> list[Document]:
        """The documents that the main agent gets in every session."""
        return [found.document for found in self.deliveries if found.when == "always"]

    def delivery_of(self, document: Document) -> Delivery | None:
        """Find how a document reaches the main agent, if it does."""
        return self.loader.deliveries.get(self.project.tree.real(document.path))

    def reaches(self, document: Document, line: int = 1) -> bool:
        """Tell whether the host loads a line of a document. An agent's is for that agent."""
        if not isinstance(document, LoadedAgent):
            found = self.delivery_of(document)
            return found is not None and line <= found.last_line
        if document.is_descriptor:
            settings = self.project.settings
            return self.name in settings.only.get(document.agent.id, settings.targets)
        if document.host in self.host.borrows:
            return bool(home_root(document.path, document.host))
        is_rejected = document.agent.hosts.get(self.name, {}).get(REJECTED)
        return document.host == self.name and not (is_rejected or self.is_too_deep(document))

    def is_too_deep(self, agent: LoadedAgent) -> bool:
        """Tell whether an agent lies in a subfolder that the host does not enter."""
        is_nested = home_root(agent.path, self.name) and agent.path.parent.name != "agents"
        return bool(self.host.if_nested and is_nested)


@functools.lru_cache(maxsize=2)
def views_of(project: Project) -> dict[str, HostView]:
    """Give the view of each host that loads instruction files."""
    return {name: HostView(project, host) for name, host in HOSTS.items() if host.loads}


def hosts_in_use(project: Project) -> list[HostView]:
    """List the hosts that a project uses. If none loads its `AGENTS.md`, add all that do."""
    views, shared = views_of(project).values(), project.tree.real(project.tree.root / "AGENTS.md")
    used = [view for view in views if view.is_used]
    if not project.tree.is_file(shared) or any(shared in view.loader.deliveries for view in used):
        return used
    return [view for view in views if view.is_used or shared in view.loader.deliveries]

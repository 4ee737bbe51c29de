"""What a document may refer to: its repository's agents, skills and files.

One file may be checked alone, so the rest is read here, and only once a name is in doubt.
"""

import os
import re
from functools import cache, cached_property
from pathlib import Path

from eidos.grouping import by_key
from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.source import known_as
from eidos.project.agent_files import TEMPLATE
from eidos.project.documents import Document, LoadedAgent, agents_in, documents_in
from eidos.project.project import Project
from eidos.project.references.history import History
from eidos.project.references.name_index import NameIndex
from eidos.project.references.paths import PathIndex
from eidos.project.roots import lies_in, likely_root
from eidos.tree.tree import AnyPath


class Inventory:
    """Resolves the names and paths in a project's documents against its whole repository."""

    def __init__(self, project: Project) -> None:
        self.tree, self.project = project.tree, project
        is_marked = self.tree.kind(self.tree.root / ".git") or project.settings_at(self.tree.root)
        first = Path(self.tree.whole(project.paths[0]))
        folder = first if self.tree.is_folder(first) else first.parent
        self.root = self.tree.root if is_marked else likely_root(folder)
        self.is_known = bool(is_marked) or any(map(self.tree.is_folder, project.paths))
        """Whether its extent is known. If not, what a file refers to may lie anywhere."""
        self.files_in = cache(lambda folder: NameIndex(frozenset(self.tree.names(folder))))
        """What a folder holds."""
        self.exists = cache(self._exists)
        """Whether a path is in the repository, in this very case, as Linux needs."""
        self._prefix = os.path.join(self.root, "")
        self.history = History(self.tree)

    @cached_property
    def whole(self) -> Project:
        """The project of the whole repository."""
        is_whole = str(self.root) in map(self.tree.whole, self.project.paths)
        return self.project if is_whole else Project(self.tree, [self.root])

    def is_home_of(self, path: Path) -> bool:
        """Tell whether what a file names must be here. A template's is where it is copied to."""
        within = self.tree.whole(path).removeprefix(str(self.root)).replace(os.sep, "/")
        is_a_template = TEMPLATE.search(within) or re.search(r"(?<!/skills)/\w+-template/", within)
        return self.is_known and not is_a_template

    def agents_called(self, name: str) -> list[LoadedAgent]:
        """List the agents that a name may mean: by id, name or file, with or without a plugin."""
        key = re.sub(":.*:", ":", name.casefold())  # A plugin's agents may lie in folders.
        return self._own_agents.get(key) or self.agents.get(key, [])

    @cached_property
    def agents(self) -> dict[str, list[LoadedAgent]]:
        """Every agent, under each of its names in lower case."""
        return _by_name(self.whole) | self._own_agents

    def skills_called(self, name: str) -> list[Document]:
        """List the skills and commands that a name may mean, with or without their plugin."""
        last = _bare(name)
        return self.skills.get(last) or self._renamed_skills.get(last, [])

    @cached_property
    def skills(self) -> dict[str, list[Document]]:
        """Every skill and command, under the name that its path gives it."""
        return by_key((skill.name.casefold(), skill) for skill in self._skills)

    def is_of_another_plugin(self, name: str) -> bool:
        """Tell whether a name has a prefix that is none of this repository's plugins."""
        return ":" in name and name.partition(":")[0] not in self._plugins

    @cached_property
    def _plugins(self) -> set[str]:
        of_skills = (plugin_of(skill.path, self.tree) for skill in self._skills)
        of_agents = (loaded.namespace for agents in self.agents.values() for loaded in agents)
        return {found[0] for found in of_skills if found} | set(filter(None, of_agents))

    @cached_property
    def agent_names(self) -> NameIndex:
        """The agents' names, for finding the one that was meant."""
        return NameIndex(self.agents)

    @cached_property
    def skill_names(self) -> NameIndex:
        """The same for skills and commands."""
        return NameIndex(self.skills)

    def holds(self, path: AnyPath) -> bool:
        """Tell whether an absolute path lies within the repository."""
        return f"{path}{os.sep}".startswith(self._prefix)

    def _exists(self, path: AnyPath) -> bool:
        folder, name = os.path.split(path)
        if not (name and self.holds(folder)):
            return self.holds(path)
        return self.exists(folder) and name in self.files_in(folder).names

    def may_exist(self, path: str | Path) -> bool:
        """Tell whether a path exists, or lies in a submodule that is not checked out."""
        return self.exists(path) or lies_in(path, *self._submodules)

    def is_ignored(self, path: Path) -> bool:
        """Tell whether Git ignores a path, which is then made on each machine."""
        return self.holds(path) and self.tree.is_ignored(path)

    def has_path(self, name: str, homes: list[Path], below: str = "") -> bool:
        """Tell whether a path leads somewhere from one of these folders, or from any `below`."""
        if any(self.may_exist(os.path.normpath(f"{home}/{name}")) for home in homes):
            return True
        paths = self.paths.ending_in(name)
        return any(path.startswith(below) and self.tree.kind(self.root / path) for path in paths)

    @cached_property
    def paths(self) -> PathIndex:
        """Every file and folder, by its path from the root."""
        return PathIndex(self.tree.files(self.root))

    @cached_property
    def _submodules(self) -> list[Path]:
        listing = self.tree.text_or_nothing(self.root / ".gitmodules")
        paths = (
            self.root / path.strip() for path in re.findall(r"(?m)^[ \t]*path ?=(.+)", listing)
        )
        return [path for path in paths if not self.tree.names(path)]

    @cached_property
    def _own_agents(self) -> dict[str, list[LoadedAgent]]:
        return _by_name(self.project)

    @cached_property
    def _skills(self) -> list[Document]:
        return [found for found in documents_in(self.whole.document_files) if found.is_invocable]

    @cached_property
    def _renamed_skills(self) -> dict[str, list[Document]]:
        return by_key((_bare(skill.text_of("name")), skill) for skill in self._skills)


def _bare(name: str) -> str:
    """Give a skill's name in lower case, and without its plugin."""
    return name.casefold().rpartition(":")[2]


def _by_name(project: Project) -> dict[str, list[LoadedAgent]]:
    agents = agents_in(project.agent_files)
    return by_key((name, loaded) for loaded in agents for name in _names(loaded))


def _names(loaded: LoadedAgent) -> set[str]:
    agent = loaded.agent
    names = [agent.id, agent.name, loaded.name, *(known_as(agent, host) for host in agent.hosts)]
    if loaded.namespace:
        names += [f"{loaded.namespace}:{name}" for name in names]
    return set(map(str.casefold, names))

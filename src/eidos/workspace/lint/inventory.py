"""What a prompt may refer to: its repository's agents, skills and files.

One file may be checked alone, so the rest is read here, and only once a name is in doubt.
"""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.documents.registry import SUFFIXES
from eidos.problems import Problem, errors_in
from eidos.project.documents import (
    DocumentHeader,
    DocumentKind,
    document_format,
    find_documents,
    read_document,
)
from eidos.project.ignoring import Ignores
from eidos.project.loading import LoadedAgent, read_files
from eidos.project.repository import Repository, repository_of
from eidos.project.scanning import project_files
from eidos.syntax.files import read_text
from eidos.syntax.nodes import Node
from eidos.tree.tree import Tree
from eidos.workspace.lint.name_index import NameIndex
from eidos.workspace.lint.prose.made_files import made_files
from eidos.workspace.sync.writing.names import known_as

_TEMPLATE = re.compile(r"(?<!/skills)/(?:templates?|examples?|samples?|assets)/")


class Inventory:
    """What lies in the repository around one of the paths that `check` was given."""

    def __init__(
        self,
        root: Path,
        repository: Repository,
        given: list[Path],
        agents: Sequence[LoadedAgent],
        documents: Sequence[Path],
    ) -> None:
        self.root, self.repository = root, repository
        self.is_known = _is_marked(repository) or any(map(os.path.isdir, given))
        """Whether its extent is known. If not, what a file refers to may lie anywhere."""
        self._is_read = any(Path(os.path.abspath(path)) == root for path in given)
        self._read, self._found = agents, documents
        self._ignores_in = cache(self._ignores)
        self.files_in = cache(_listing)
        """What a folder holds."""

    @classmethod
    def of(
        cls,
        paths: Sequence[Path],
        agents: Sequence[LoadedAgent],
        documents: Sequence[Path],
        *,
        confine: bool,
    ) -> "list[Inventory]":
        """That of each path, once. The agents and documents were found at the paths."""
        found: dict[Path, tuple[Repository, list[Path]]] = {}
        by_folder = {path if os.path.isdir(path) else path.parent: path for path in paths}
        for path in by_folder.values() or [Path()]:
            repository = repository_of(path, confine=confine)
            root = repository.root if _is_marked(repository) else _project_of(path)
            found.setdefault(root, (repository, []))[1].append(path)
        return [cls(root, *rest, agents, documents) for root, rest in found.items()]

    def is_home_of(self, path: Path) -> bool:
        """Whether what a file names must be here. A template's is in the project that copies it."""
        within = os.path.abspath(path).removeprefix(str(self.root)).replace(os.sep, "/")
        return self.is_known and not _TEMPLATE.search(within)

    def agents_called(self, name: str) -> list[LoadedAgent]:
        """The agents that a name may mean: by id, name or file, with or without their plugin."""
        return self._read_agents.get(name.casefold()) or self.agents.get(name.casefold(), [])

    @cached_property
    def agents(self) -> dict[str, list[LoadedAgent]]:
        """Every agent, under each of its names in lower case."""
        if self._is_read:
            return self._read_agents
        files = read_files([self.root], confine=self.repository.confine)
        return _by_name([*self._read, *(loaded for file in files for loaded in file.agents)])

    def skills_called(self, name: str) -> list[Path]:
        """The skills and commands that a name may mean, with or without their plugin or folder."""
        last = name.casefold().rpartition(":")[2]
        return self.skills.get(last) or self._renamed_skills.get(last, [])

    @cached_property
    def skills(self) -> dict[str, list[Path]]:
        """Every skill and command, under the name that its path gives it."""
        found: dict[str, list[Path]] = {}
        for path in self.documents:
            format = document_format(path)
            if format and format.kind in (DocumentKind.SKILL, DocumentKind.COMMAND):
                name = DocumentHeader(path, format, Node({})).name
                found.setdefault(name.casefold(), []).append(path)
        return found

    @cached_property
    def documents(self) -> list[Path]:
        """The repository's documents that may be opened."""
        confine = self.repository.confine
        paths = self._found if self._is_read else find_documents(self.root, confine=confine)
        return [path for path in paths if not errors_in(filter(None, [self.link_fault(path)]))]

    @cached_property
    def plugins(self) -> set[str]:
        """The names of its plugins. A name with any other prefix is defined elsewhere."""
        of_skills = (
            plugin_of(path, Tree(confine=False)) for paths in self.skills.values() for path in paths
        )
        of_agents = (loaded.namespace for agents in self.agents.values() for loaded in agents)
        return {found[0] for found in of_skills if found} | set(filter(None, of_agents))

    def link_fault(self, path: Path) -> Problem | None:
        """The problem of a document that leads out of the project. An error bars opening it."""
        is_asked = self.repository.confine or os.path.islink(path)
        return self.repository.outside(path, SUFFIXES) if is_asked else None

    def exists(self, path: Path) -> bool:
        """Whether a path is in the repository, in this very case, as Linux needs."""
        if not path.is_relative_to(self.root):
            return False
        folder = self.root
        for step in path.parts[len(folder.parts) :]:
            if step not in self.files_in(folder).names:
                return False
            folder /= step
        return True

    def may_exist(self, path: Path) -> bool:
        """Whether it exists, or lies in a submodule that is not checked out."""
        if self.exists(path):
            return True
        return any(path.is_relative_to(submodule) for submodule in self._submodules)

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """The path from the root of every file, under its name."""
        found: dict[str, list[str]] = {}
        for path in project_files(self.root, confine=True):
            within = str(path)[len(str(self.root)) :].replace(os.sep, "/")
            found.setdefault(path.name, []).append(within.lstrip("/"))
        return found

    @cached_property
    def made(self) -> set[str]:
        """The names of the files that one of its prompts has made, for another to read."""
        agents = {id(loaded): loaded for listed in self.agents.values() for loaded in listed}
        texts = itertools.chain(
            (loaded.agent.briefing or "" for loaded in agents.values()),
            (read_document(path).body.text for path in self.documents),
        )
        return {name for text in texts for name in made_files(text)}

    @cached_property
    def _submodules(self) -> list[Path]:
        listing = self.root / ".gitmodules"
        try:
            text = "" if os.path.islink(listing) else read_text(listing)[0]
        except AgentValidationError:
            return []
        paths = (self.root / path.strip() for path in re.findall(r"(?m)^[ \t]*path ?=(.+)", text))
        return [path for path in paths if not self.files_in(path).names]

    def is_ignored(self, path: Path) -> bool:
        """Whether Git ignores the path, which is then made on each machine."""
        if path == self.root or not path.is_relative_to(self.root):
            return False
        ignores = self._ignores_in(path.parent)
        return ignores.hide(str(path)) or ignores.hide(f"{path}{os.sep}")

    def _ignores(self, folder: Path) -> Ignores:
        if folder != self.root:
            return self._ignores_in(folder.parent).with_gitignore(folder)
        return Ignores.above(folder, self.repository)._replace(excluded=()).with_gitignore(folder)

    @cached_property
    def agent_names(self) -> NameIndex:
        """The agents' names, for finding the one that was meant."""
        return NameIndex(self.agents)

    @cached_property
    def skill_names(self) -> NameIndex:
        """The same for skills and commands."""
        return NameIndex(self.skills)

    @cached_property
    def _read_agents(self) -> dict[str, list[LoadedAgent]]:
        return _by_name(self._read)

    @cached_property
    def _renamed_skills(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for by_path, paths in self.skills.items():
            for path in (path for path in paths if _may_be_renamed(path, by_path)):
                name = read_document(path).text_of("name").casefold().rpartition(":")[2]
                found.setdefault(name, []).append(path)
        return found


def _by_name(agents: Sequence[LoadedAgent]) -> dict[str, list[LoadedAgent]]:
    found: dict[str, list[LoadedAgent]] = {}
    for loaded in agents:
        for name in {name.casefold() for name in _names(loaded)}:
            found.setdefault(name, []).append(loaded)
    return found


def _names(loaded: LoadedAgent) -> Iterator[str]:
    agent, stem = loaded.agent, loaded.path.stem.removesuffix(".agent")
    for name in (agent.id, agent.name, stem, *(known_as(agent, host) for host in agent.hosts)):
        yield from (name, f"{loaded.namespace}:{name}") if loaded.namespace else (name,)


def _may_be_renamed(path: Path, name: str) -> bool:
    """Whether a document may give itself another name. Most do not, and are not parsed again."""
    try:
        text = read_text(path)[0]
    except AgentValidationError:
        return False
    return not text.startswith(f"---\nname: {name}\n") and "name" in text.partition("\n---")[0]


def _is_marked(repository: Repository) -> bool:
    return bool(repository.settings_path) or os.path.lexists(repository.root / ".git")


def _project_of(given: Path) -> Path:
    """With no repository to go by: the plugin, or the folder above a host's own."""
    path = Path(os.path.abspath(given))
    if plugin := plugin_of(path, Tree(confine=False)):
        return plugin[1]
    start = path if os.path.isdir(path) else path.parent
    near = (start, *list(start.parents)[:2])
    return next((folder.parent for folder in near if folder.name.startswith(".")), start)


def _listing(folder: Path) -> NameIndex:
    try:
        return NameIndex(frozenset(os.listdir(folder)))
    except (OSError, ValueError):
        return NameIndex(())

"""`load` and `load_all`, and `read_files` for callers that want every problem and no exception."""

import os
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError, EidosWarning
from eidos.hosts.host import PLUGIN, REJECTED, Host
from eidos.hosts.native import format as native
from eidos.hosts.native.includes import with_included
from eidos.hosts.native.shape import is_shared_text
from eidos.hosts.opencode.prompt_files import with_prompt_files
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.hosts.registry import host_named
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.phrasing import quoted
from eidos.problems import Code, Keys, Problem, Severity, errors_in
from eidos.project.detection import detect, seems_an_agent
from eidos.project.listing import Listed, list_files
from eidos.project.repository import Repository, repository_of
from eidos.syntax.places import FileText, PlacedText
from eidos.tree.tree import Tree

if TYPE_CHECKING:
    from eidos.prose.statements import Prose, Statement

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class LoadedAgent:
    """A valid descriptor, and where it came from."""

    agent: AgentDescriptor
    path: Path
    host: str
    draft: DescriptorDraft
    file: FileText

    def place(self, problem: Problem) -> Problem:
        """A problem with one of the descriptor's fields, at its place in the file."""
        placed = self.draft.place(problem)
        return replace(placed, path=placed.path or str(self.path))

    def written(self, keys: Keys, text: str) -> PlacedText:
        """The text of one of the descriptor's fields, with the place where it was written."""
        if keys in self.draft.texts:
            return self.draft.texts[keys]
        return self.file.placed(self.draft.node.nearest(self.draft.file_keys(keys)), text)

    @cached_property
    def document(self) -> "Prose":
        """The briefing, with any included text, as statements."""
        from eidos.prose.statements import read_prose

        keys = ("briefing",)
        return read_prose(self.written(keys, self.agent.briefing or ""), keys)

    @cached_property
    def statements(self) -> "tuple[Statement, ...]":
        """The briefing's statements, then the declared goals and constraints."""
        from eidos.prose.statements import declared_statements

        return (*self.document.statements, *declared_statements(self.agent, self.written))

    @property
    def namespace(self) -> str | None:
        """The plugin that it belongs to. Its host calls it `NAMESPACE:NAME`."""
        return next((str(own[PLUGIN]) for own in self.agent.hosts.values() if PLUGIN in own), None)

    @property
    def id_place(self) -> str:
        """Where the agent gets its id, as `PATH:LINE`."""
        return f"{self.path}:{self.draft.node.locate(self._id_keys)[0]}"

    def clash(self, first: str, severity: Severity = "error") -> Problem:
        """The problem of an id that the agent at the place `first` has too."""
        detail = f"gives the id {quoted(self.agent.id)}, as does {first}. Rename one of them."
        return self.place(Problem(Code.DUPLICATE_ID, detail, self._id_keys, severity))

    @property
    def _id_keys(self) -> Keys:
        return ("id",) if "id" in self.draft.node.entries else ("name",)


@dataclass(frozen=True)
class LoadedFile:
    """What one file gave: its valid agents, and every problem in the order of its lines."""

    path: Path
    agents: tuple[LoadedAgent, ...]
    problems: tuple[Problem, ...]
    is_copy: bool = False
    """Whether it was built or imported, and its descriptor was read too."""


def load(path: PathLike, *, host: str | None = None) -> AgentDescriptor:
    """The one agent in a file or folder. `host` names the format, which is otherwise detected."""
    agents = _load(path, host)
    if len(agents) > 1:
        detail = f"This holds {len(agents)} agents, not one. Use load_all(), or name one's file."
        raise AgentValidationError([Problem(Code.INVALID_VALUE, detail, path=os.fspath(path))])
    if not agents:
        raise AgentValidationError([_no_agents(Path(path))])
    return agents[0]


def load_all(path: PathLike, *, host: str | None = None) -> list[AgentDescriptor]:
    """Every agent in a file or folder.

    One `AgentValidationError` lists the errors of all files. Warnings come as `EidosWarning`.
    """
    return _load(path, host)


def paths_in(given: PathLike | Iterable[PathLike]) -> list[Path]:
    """One path or several, as a list."""
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def read_files(
    paths: Iterable[PathLike],
    *,
    host: str | None = None,
    copies: bool = False,
    confine: bool = False,
) -> Iterator[LoadedFile]:
    """Each agent file at these paths, once. A bad file is a result like any other.

    A file that another includes is passed over. So, unless `copies` is set, is a scanned file that
    was built or imported and whose descriptor is among these. A descriptor gets what the nearest
    settings `include`. With `confine`, a file outside the project is an error, and is not opened.
    """
    forced = host_named(host) if host else None
    listings = list(list_files(map(Path, paths), confine=confine))
    everything = {file.real: file.path for _, files, _ in listings for file in files}
    included: Collection[str] = ()
    built: Collection[str] = ()
    if len(everything) > 1:
        from eidos.project import derived_files

        safe = [file for _, files, _ in listings for file in files if not file.is_refused]
        settings = {file.repository.settings_path: file.repository for file in safe}
        common = (path for repository in settings.values() for path in repository.paths("include"))
        included = derived_files.included_files((file.path for file in safe), common)
        built = derived_files.built_files(everything)
    seen: dict[str, bool] = {}
    for given, files, locked in listings:
        found = False
        for listed in files:
            path, real = listed.path, listed.real
            named = path == given
            is_derived = real in included or (real in built and not (named or copies))
            if is_derived and not listed.is_refused:
                found = True
                continue
            if real not in seen or (named and not seen[real]):
                file = _read_listed(listed, forced, given)
                seen[real] = file is not None
                if file:
                    yield replace(file, is_copy=True) if real in built else file
            found = found or seen[real]
        for error in locked:
            detail = f"The folder cannot be read: {error.strerror}. Check its permissions."
            yield _result(Path(error.filename), [], [Problem(Code.UNREADABLE, detail)])
        if not found and not locked:
            yield _result(given, [], [_no_agents(given)])


def read_source(source: SourceFile, host: Host, repository: Repository | None = None) -> LoadedFile:
    """What a text gives in a known format, whether or not it is on disk."""
    try:
        return _validated(source, host, _drafts(source, host, repository))
    except AgentValidationError as error:
        return _result(source.path, [], [*source.problems, *error.problems])


def _drafts(source: SourceFile, host: Host, repository: Repository | None) -> list[DescriptorDraft]:
    """The file's drafts, with the text of the files that they name."""
    drafts = list(host.read(source))
    if host is native.HOST:
        common = (repository or repository_of(source.path)).shared
        return [with_included(draft, source, common) for draft in drafts]
    if "{file:" in source.text:
        guard = (repository or repository_of(source.path)).outside
        return [with_prompt_files(draft, source, guard) for draft in drafts]
    return drafts


def _load(path: PathLike, host: str | None) -> list[AgentDescriptor]:
    files = list(read_files([path], host=host))
    problems = [
        p
        for file in files
        for p in file.problems
        if not os.path.isdir(file.path) or p.code is not Code.NO_AGENTS
    ]
    if errors := errors_in(problems):
        raise AgentValidationError(errors)
    for problem in problems:
        warnings.warn(str(problem), EidosWarning, stacklevel=3)
    return [loaded.agent for file in files for loaded in file.agents]


def _read_listed(listed: Listed, forced: Host | None, given: Path) -> LoadedFile | None:
    """The file's result, unless it is a link that must not be followed."""
    path, outside = listed.path, listed.outside
    if outside and listed.is_refused:
        is_meant = path == given or listed.repository.confine or seems_an_agent(path, None)
        return _result(path, [], [outside]) if is_meant else None
    file = _read_file(path, forced, given, listed.repository)
    return _result(path, list(file.agents), [outside, *file.problems]) if file and outside else file


def _read_file(
    path: Path, forced: Host | None, given: Path, repository: Repository
) -> LoadedFile | None:
    """The file's result, or None for a scanned file that is no agent."""
    named, source = path == given, None
    try:
        source = SourceFile.read(path, Tree(repository.root, confine=False))
        host = forced or detect(source, named=named)
        if host is None:
            passed_over = [
                problem for problem in source.problems if problem.code is Code.UNREAD_KEYS
            ]
            return _result(path, [], passed_over) if passed_over else None
        if forced and not named and not (path.suffix.lower() in host.suffixes and host.fit(source)):
            return None
        if host is native.HOST and not named and is_shared_text(source):
            detail = "has no name, and no agent here includes it. Name it, or include it."
            return _result(path, [], [Problem(Code.NO_AGENTS, f"This {detail}", (), "warning")])
        drafts = _drafts(source, host, repository)
    except AgentValidationError as error:
        problems = [*(source.problems if source else ()), *error.problems]
        meant = named or seems_an_agent(path, source.text if source else None)
        if meant or (meant is None and path.parent == given):
            return _result(path, [], problems)
        if meant is None:
            return _result(path, [], [replace(p, severity="warning") for p in error.problems])
        return None
    return _validated(source, host, drafts)


def _validated(source: SourceFile, host: Host, drafts: list[DescriptorDraft]) -> LoadedFile:
    problems = source.problems
    if host is not native.HOST:  # A file that its own host would reject still loads.
        problems = [
            replace(problem, severity="warning") if problem.code is Code.DUPLICATE_KEY else problem
            for problem in problems
        ]
    is_sound = not errors_in(problems)
    agents = []
    for draft in drafts:
        if source.rejections and host.writer:
            own = (draft.fields.get("hosts") or {}).get(host.name, {})
            draft.fields["hosts"] = {host.name: {REJECTED: True, **own}}
        try:
            agent = _as_it_runs(AgentDescriptor.model_validate(draft.fields), host)
        except AgentValidationError as error:
            problems += map(draft.place, error.problems)
        else:
            agents.append(LoadedAgent(agent, source.path, host.name, draft, source.file))
    return _result(source.path, agents if is_sound else [], problems)


def _as_it_runs(agent: AgentDescriptor, host: Host) -> AgentDescriptor:
    """The agent of a host's file, accepting what that host gives it in spite of the file."""
    if host.granted is None or not any(host.dead(agent.hosts.get(host.name, {}))):
        return agent
    extra = granted_rights(agent, host.name).beyond(declared_rights(agent))
    return agent.replace(accept_widening={host.name: extra}) if extra else agent


def _result(path: Path, agents: list[LoadedAgent], problems: list[Problem]) -> LoadedFile:
    placed = (
        replace(p, path=p.path or str(path), line=p.line or 1, column=p.column or 1)
        for p in problems
    )
    in_order = sorted(dict.fromkeys(placed), key=lambda problem: (problem.line, problem.column))
    return LoadedFile(path, tuple(agents), tuple(in_order))


def _no_agents(folder: Path) -> Problem:
    detail = "No agent file was found in this folder. Name a file, or start with `eidos init`."
    return Problem(Code.NO_AGENTS, detail, path=str(folder))

"""`import`: descriptors for the hosts' agents, written so that a build then changes nothing."""

import functools
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.host import JSON, YAML
from eidos.hosts.native import format as native
from eidos.hosts.native.writing import descriptor_text
from eidos.phrasing import quoted
from eidos.problems import Code, Problem, Severity, errors_in
from eidos.project.loading import LoadedAgent, PathLike, paths_in, read_files
from eidos.project.manifest import digest, relative
from eidos.project.repository import OUTSIDE_PROJECT, repository_of
from eidos.syntax.comments import lost_comments
from eidos.syntax.files import read_text
from eidos.syntax.writing import write_text
from eidos.workspace.settings import settings_for
from eidos.workspace.sync.descriptor_folder import DescriptorFolder
from eidos.workspace.sync.host_files import is_within, locked, text_diff
from eidos.workspace.sync.merging import Group, grouped
from eidos.workspace.sync.reach import keep_to_hosts
from eidos.workspace.sync.tracing import Homes, Trace, Traces, project_of
from eidos.workspace.sync.updating import EditConflictError, HostEdit, Updating
from eidos.workspace.sync.writing.editing import as_saved

Status = Literal["written", "updated", "unchanged", "conflict"]


@dataclass(frozen=True)
class Imported:
    """What became of one host's agent."""

    agent_id: str
    host: str
    source: Path
    path: Path
    """Its descriptor."""
    status: Status
    diff: str | None = None

    def to_dict(self) -> dict[str, object]:
        """The agent as `eidos import --json` prints it."""
        return vars(self) | {"source": str(self.source), "path": str(self.path)}


@dataclass
class ImportResult:
    """Each agent's outcome, every problem, and the settings files that were written."""

    agents: list[Imported] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    settings: list[Path] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Whether any agent was invalid or in conflict."""
        return bool(errors_in(self.problems))

    def __bool__(self) -> bool:
        return not self.failed


def import_agents(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    update: bool = False,
    host: str | None = None,
    vocabularies: Vocabularies = None,
) -> ImportResult:
    """Write a descriptor in `out` for each host's agent at these paths. None is overwritten.

    With `update`, an edit of a file that was built or imported is taken into its descriptor.
    """
    given, folder = paths_in(paths), Path(out)
    project = project_of(given, folder)
    with locked(project.root if project else folder):
        run = _Import(folder, project, vocabularies)
        known, fresh = run.read(given, host, update=update)
        try:
            for source, agents in known.items():
                run.revisit(source, agents, update=update)
            run.adopt(fresh)
        finally:
            run.result.problems += run.traces.save()
    if not run.result.agents and not run.result.failed:
        detail = "No host's agent was found here. Descriptors need no import."
        run.result.problems.append(Problem(Code.NO_AGENTS, detail, path=str(given[0])))
    return run.result


_Known = list[tuple[LoadedAgent, Trace]]


class _Import:
    """One run. The settings go first and the manifest last, so that a killed run can be redone."""

    def __init__(self, out: Path, project: Homes | None, vocabularies: Vocabularies) -> None:
        self._out, self._project, self._vocabularies = out, project, vocabularies
        self.result, self.traces = ImportResult(), Traces(project)
        self._settings = settings_for([out / "_"])
        self._repository = functools.cache(repository_of)
        self._hosts: dict[str, set[str]] = {}
        """By id, the hosts whose files the project is to build from now on."""
        self._waiting: list[tuple[Trace, Trace | None]] = []
        """The entries that must not be saved before the settings, each with the one it replaces."""

    def read(
        self, paths: list[Path], host: str | None, *, update: bool
    ) -> tuple[dict[Path, _Known], list[LoadedAgent]]:
        """The hosts' agents that have a descriptor, by its file, and those that have none."""
        known: dict[Path, _Known] = {}
        fresh: list[LoadedAgent] = []
        for file in read_files(paths, host=host, copies=True):
            agents = [loaded for loaded in file.agents if loaded.host != native.HOST.name]
            is_news = False
            for loaded in agents:
                trace = self.traces.find(loaded, is_alone=len(agents) == 1)
                if trace and (
                    update or is_within(trace.source, self._out) or self._is_nested(trace)
                ):
                    known.setdefault(trace.source, []).append((loaded, trace))
                    is_news |= digest(loaded.file.text) != trace.entry.sha256
                else:
                    fresh.append(loaded)
                    is_news = True
            self.result.problems += (
                problem
                for problem in file.problems
                if is_news or problem.severity == "error" or problem.code is OUTSIDE_PROJECT
            )
        return known, fresh

    def revisit(self, source: Path, agents: _Known, *, update: bool) -> None:
        """Take the edits of one descriptor file's built files: all of them, or none."""
        source = Path(relative(source, Path()))
        edits = [
            HostEdit(loaded, trace.entry)
            for loaded, trace in agents
            if digest(loaded.file.text) != trace.entry.sha256
        ]
        if edits and not self._may_open(source, agents[0][1].root):
            return
        outcomes = self._take(source, edits, update=update) if edits else {}
        for loaded, trace in agents:
            outcome, agent_id = outcomes.get(id(loaded)), trace.entry.agent_id
            if isinstance(outcome, EditConflictError):
                self._conflict(loaded, agent_id, source, str(outcome), outcome.diff)
            else:
                status: Status = "updated" if outcome else "unchanged"
                self.result.agents.append(
                    Imported(agent_id, loaded.host, loaded.path, source, status)
                )
                if update and outcome is not None:
                    self.result.problems += lost_comments(loaded.path, loaded.file.text)
                    trace = trace._replace(entry=trace.entry.as_of(loaded.file.text, loaded.agent))
                    self.traces.record(trace)
            if is_within(source, self._out) and (better := self.traces.upgraded(loaded, trace)):
                self._count(agent_id, better)
                self._waiting.append((better, trace))

    def adopt(self, agents: list[LoadedAgent]) -> None:
        """Give a descriptor to each agent that the manifests do not know."""
        plans = list(self._plans(agents)) if agents else []
        if self._project and self._hosts:
            done = keep_to_hosts(self._project.home, self._out, self._hosts, self.traces.adopted)
            self.result.settings += [done] if isinstance(done, Path) else []
            self.result.problems += [done] if isinstance(done, Problem) else []
        for trace, instead_of in self._waiting:
            self.traces.record(trace, instead_of)
        for group, path, traces in plans:
            self._write(group, path)
            for trace in traces:
                self.traces.record(trace)
        for loaded in {each.path: each for plan in plans for each in plan[0].members}.values():
            self.result.problems += lost_comments(loaded.path, loaded.file.text)

    def _plans(self, agents: list[LoadedAgent]) -> Iterator[tuple[Group, Path, list[Trace]]]:
        """Each descriptor that is to be written, with its path and its entries."""
        there = DescriptorFolder(self._out, self.traces, self._settings, self._vocabularies)
        new: list[LoadedAgent] = []
        for loaded, own in zip(agents, there.matches(agents), strict=True):
            if own:
                done = Imported(own.agent.id, loaded.host, loaded.path, own.path, "unchanged")
                self.result.agents.append(done)
                if trace := self._trace(loaded, own.agent.id, own.path):
                    self._waiting.append((trace, None))
            elif rival := there.rival(loaded):
                reason = (
                    f"{rival.path} has the same id and differs, and no manifest tells which side "
                    "changed. Merge them by hand, or delete the descriptor and import again."
                )
                texts = descriptor_text(rival.agent), descriptor_text(loaded.agent)
                diff = text_diff(*texts, str(rival.path), str(loaded.path))
                self._conflict(loaded, rival.agent.id, rival.path, reason, diff)
            else:
                new.append(loaded)
        for group in grouped(new, there.by_name.keys()):
            path = there.new_path(group.agent.id)
            traces = [self._trace(loaded, group.agent.id, path) for loaded in group.members]
            yield group, path, list(filter(None, traces))

    def _is_nested(self, trace: Trace) -> bool:
        """Whether the entry is that of a project within this one, which builds its own files."""
        root = self._project.root if self._project else None
        return (
            root is not None and root in trace.root.parents and is_within(trace.source, trace.root)
        )

    def _may_open(self, source: Path, root: Path) -> bool:
        """Whether a descriptor that a manifest names, and the user perhaps did not, may be used."""
        problem = self._repository(root).outside(source, (*YAML, *JSON))
        is_named = is_within(source.parent, self._out) and not os.path.islink(source)
        if problem and not is_named:
            detail = f"This descriptor {problem.detail}"
            self.result.problems.append(replace(problem, detail=detail, path=str(source)))
        return problem is None or is_named or problem.severity != "error"

    def _take(
        self, source: Path, edits: list[HostEdit], *, update: bool
    ) -> dict[int, bool | EditConflictError]:
        """For each edited agent, by its identity, whether it changed the file, or why it cannot."""
        text = read_text(source)[0]
        file = Updating(
            source, text, self._repository(source.parent), self._settings, self._vocabularies
        )
        outcomes = file.take(edits)
        is_whole = not any(isinstance(outcome, EditConflictError) for outcome in outcomes)
        if update and is_whole and file.text != text:
            write_text(Path(os.path.realpath(source)), as_saved(file.text, source))  # A link stays.
            self.result.problems += lost_comments(source, text, kept=file.text)
        is_shown = not update and file.text != text
        diff = text_diff(text, file.text, str(source), f"{source} (updated)") if is_shown else ""
        for index, outcome in enumerate(outcomes):
            if isinstance(outcome, EditConflictError) and update:
                advice = "Edit the descriptor, then build with --force."
                outcomes[index] = EditConflictError(f"{outcome} {advice}", outcome.diff)
            elif outcome is True and not update:
                reason = "The file was edited. Pass --update to take that."
                outcomes[index], diff = EditConflictError(reason, diff), ""
            elif outcome is True and not is_whole:
                outcomes[index] = EditConflictError("Another edit of it is in conflict.")
        return {id(edit.edited): outcome for edit, outcome in zip(edits, outcomes, strict=True)}

    def _trace(self, loaded: LoadedAgent, agent_id: str, path: Path) -> Trace | None:
        """The entry for an agent that gets a descriptor. A file that has one keeps it."""
        trace = None if self.traces.find(loaded) else self.traces.planned(loaded, agent_id, path)
        self._count(agent_id, trace)
        return trace

    def _count(self, agent_id: str, trace: Trace | None) -> None:
        hosts = self._hosts.setdefault(agent_id, set())
        if trace and trace.entry.built and self._project and trace.root == self._project.root:
            hosts.add(trace.entry.target)

    def _write(self, group: Group, path: Path) -> None:
        write_text(path, descriptor_text(group.agent))
        for loaded in group.members:
            agent_id = group.agent.id
            self.result.agents.append(Imported(agent_id, loaded.host, loaded.path, path, "written"))
            if group.is_surprise:
                detail = (
                    f"Another agent has the id {quoted(loaded.agent.id)} and differs, so this "
                    f"one is {quoted(agent_id)}. Its host still knows it by its old name."
                )
                self._report(loaded, Code.DUPLICATE_ID, detail, "warning")

    def _conflict(
        self, loaded: LoadedAgent, agent_id: str, path: Path, reason: str, diff: str = ""
    ) -> None:
        self.result.agents.append(
            Imported(agent_id, loaded.host, loaded.path, path, "conflict", diff or None)
        )
        self._report(loaded, Code.NOT_IMPORTED, reason, "error")

    def _report(self, loaded: LoadedAgent, code: Code, detail: str, severity: Severity) -> None:
        self.result.problems.append(loaded.place(Problem(code, detail, (), severity)))

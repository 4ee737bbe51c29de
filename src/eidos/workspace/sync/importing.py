"""`import`: descriptors for the hosts' agents, written so that a build then changes nothing."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.host import DATA
from eidos.hosts.native import format as native
from eidos.hosts.native.writing import descriptor_text
from eidos.hosts.source import SourceFile
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.project.documents import LoadedAgent
from eidos.project.loading import read_files
from eidos.project.manifest import relative
from eidos.project.project import Project
from eidos.project.roots import paths_in, tree_of
from eidos.syntax.comments import lost_comments
from eidos.syntax.writing import write_text
from eidos.tree.tree import AnyPath
from eidos.workspace.sync.host_files import is_guessed, is_within, locked, real, text_diff
from eidos.workspace.sync.merging import Group, descriptors_by_name, free_name, grouped, matched
from eidos.workspace.sync.reach import keep_to_hosts
from eidos.workspace.sync.results import Imported, ImportResult, ImportStatus
from eidos.workspace.sync.tracing import Trace, Traces, project_of
from eidos.workspace.sync.updating import ImportOutcome, take_edits
from eidos.workspace.sync.writing.editing import rewrite
from eidos.workspace.sync.writing.names import file_stem, folded


def import_agents(
    paths: AnyPath | Iterable[AnyPath],
    out: AnyPath,
    *,
    update: bool = False,
    host: str | None = None,
    vocabularies: Vocabularies = None,
    confine: bool = True,
) -> ImportResult:
    """Write a descriptor in `out` for each host's agent at these paths. None is overwritten.

    With `update`, an edit of a file that was built or imported is taken into its descriptor.
    """
    given, folder = paths_in(paths), Path(out)
    project = Project(tree_of(folder, confine=confine), [folder], vocabularies=vocabularies)
    root, home = project_of(given, project)
    with locked(root or folder):
        run = _Import(project, Traces(root), update)
        known, fresh = run.read(given, host)
        for source, traces in known.items():
            run.revisit(Path(relative(source, Path())), traces)
        plans = run.plan(fresh) if fresh else {}
        # The settings go first and the manifest last, so that a killed run can be redone.
        if home and run.traces.own and run.hosts:
            adopted = {entry.agent_id for entry in run.traces.own.before}
            keep_to_hosts(home, project, run.hosts, adopted, run.result)
        run.write(plans)
    if not run.result.agents and not run.result.failed:
        detail = "No host's agent was found here. Descriptors need no import."
        run.result.problems.append(Problem(Code.NO_AGENTS, detail, path=str(given[0])))
    return run.result


class _Import:
    """One run, into the project of one folder of descriptors."""

    def __init__(self, project: Project, traces: Traces, update: bool) -> None:
        self.project, self.traces, self.update = project, traces, update
        self.out, self.confine = project.paths[0], project.tree.confine
        self.result = ImportResult()
        self.hosts: dict[str, set[str]] = {}
        """By id, the hosts whose files the project is to build from now on."""

    def read(
        self, paths: list[Path], host: str | None
    ) -> tuple[dict[Path, list[Trace]], list[LoadedAgent]]:
        """Find the hosts' agents that have a descriptor, by its file, and those that have none."""
        known: dict[Path, list[Trace]] = defaultdict(list)
        fresh = []
        for file in read_files(paths, host=host, copies=True, confine=self.confine):
            agents = [loaded for loaded in file.agents if loaded.host != native.HOST.name]
            is_news = False
            for loaded in agents:
                trace = self.traces.find(loaded, is_alone=len(agents) == 1)
                if trace and self._is_taken_in(trace):
                    known[trace.source].append(trace)
                    is_news |= trace.is_edited
                else:
                    fresh.append(loaded)
                    is_news = True
            for problem in file.problems:
                if is_news or problem.severity == "error" or problem.code is Code.OUTSIDE_PROJECT:
                    self.result.problems.append(problem)
        return known, fresh

    def revisit(self, source: Path, traces: list[Trace]) -> None:
        """Take the edits of one descriptor file's built files: all of them, or none."""
        outcomes = [ImportOutcome("unchanged")] * len(traces)
        if any(trace.is_edited for trace in traces):
            if not self._may_open(source, traces[0].manifest.root):
                return
            outcomes = self._take(source, traces)
        for trace, outcome in zip(traces, outcomes, strict=True):
            loaded, manifest, entry = trace
            self._tell(loaded, entry.agent_id, source, *outcome)
            if self.update and trace.is_edited and not outcome.reason:
                self.result.problems += lost_comments(loaded.path, loaded.file.text)
                entry = entry.as_of(loaded.file.text, loaded.agent)
                manifest.add(entry)
            if is_within(source, self.out):
                self._upgrade(Trace(loaded, manifest, entry))

    def plan(self, agents: list[LoadedAgent]) -> dict[Path, Group]:
        """Find the descriptors of agents that no manifest knows, and give the missing ones."""
        named, new = descriptors_by_name(self.project), []
        for loaded, own, is_match in matched(agents, named, self.project, self.traces):
            if own is None:
                new.append(loaded)
            elif is_match:
                self._tell(loaded, own.agent.id, own.path, "unchanged")
                self._record(loaded, own.agent.id, own.path)
            else:
                reason = (
                    f"{own.path} has the same id and differs, and no manifest tells which side "
                    "changed. Merge them by hand, or delete the descriptor and import again."
                )
                texts = descriptor_text(own.agent), descriptor_text(loaded.agent)
                diff = text_diff(*texts, own.path, loaded.path)
                self._tell(loaded, own.agent.id, own.path, "conflict", reason, diff)
        plans = {}
        taken = {folded(path.stem) for path in self.out.glob("*") if path.suffix.lower() == ".yaml"}
        for group in grouped(new, named):
            stem = free_name(file_stem(group.agent.id, "{}.yaml"), lambda s: folded(s) in taken)
            taken.add(folded(stem))
            plans[path := self.out / f"{stem}.yaml"] = group
            for loaded in group.members:
                self._record(loaded, group.agent.id, path)
        return plans

    def write(self, plans: dict[Path, Group]) -> None:
        """Write the new descriptors, and then the manifests."""
        texts = {}
        for path, group in plans.items():
            write_text(path, descriptor_text(group.agent))
            for loaded in group.members:
                texts[loaded.path] = loaded.file.text
                self._tell(loaded, group.agent.id, path, "written")
                if group.is_surprise:
                    detail = (
                        f"Another agent has the id {quoted(loaded.agent.id)} and differs, so this "
                        f"one is {quoted(group.agent.id)}. Its host still knows it by its old name."
                    )
                    warning = Problem(Code.DUPLICATE_ID, detail, (), "warning")
                    self.result.problems.append(loaded.place(warning))
        for path, text in texts.items():
            self.result.problems += lost_comments(path, text)
        self.result.problems += self.traces.save()

    def _is_taken_in(self, trace: Trace) -> bool:
        """Tell whether a traced file needs no descriptor in `out` but the one that it has."""
        own = self.traces.own
        is_nested = own is not None and own.root in trace.manifest.root.parents
        is_ours = self.update or is_within(trace.source, self.out)
        return is_ours or (is_nested and trace.is_self_contained)

    def _may_open(self, source: Path, root: Path) -> bool:
        """Vet a descriptor that a manifest names, unless the user has named its folder."""
        if is_within(source.parent, self.out) and not os.path.islink(source):
            return True
        problem = tree_of(root, confine=self.confine).link_problem(source, DATA)
        if problem:
            self.result.problems.append(problem)
        return problem is None or problem.severity != "error"

    def _take(self, source: Path, traces: list[Trace]) -> list[ImportOutcome]:
        file = SourceFile.read(source, tree_of(source, confine=self.confine))
        new, outcomes = take_edits(file, traces, self.project)
        old, diff = file.text, None
        if not self.update:
            obstacle = "The file was edited. Pass --update to take that."
            diff = text_diff(old, new, source, f"{source} (updated)")
        elif any(outcome.reason for outcome in outcomes):
            obstacle = "Another edit of it is in conflict."
        elif is_guessed(file.problems):
            obstacle = f"{source} is not UTF-8, and could be garbled. Save it as UTF-8."
        else:
            if new != old:
                rewrite(real(source), new)  # A link stays.
                self.result.problems += lost_comments(source, old, kept=new)
            return outcomes
        for index, outcome in enumerate(outcomes):
            if outcome.status == "updated":
                outcomes[index] = ImportOutcome("conflict", obstacle, diff)
                diff = None
            elif outcome.reason and self.update:
                reason = f"{outcome.reason} Edit the descriptor, then build with --force."
                outcomes[index] = outcome._replace(reason=reason)
        return outcomes

    def _record(self, loaded: LoadedAgent, agent_id: str, source: Path) -> None:
        """Give an agent's file its entry. A file that has one keeps it."""
        hosts = self.hosts.setdefault(agent_id, set())
        if not self.traces.find(loaded) and (new := self.traces.planned(loaded, agent_id, source)):
            new.manifest.add(new.entry)
            if self._is_built_here(new):
                hosts.add(loaded.host)

    def _upgrade(self, old: Trace) -> None:
        """Have the project build in place a file that release 0.1.0 only noted."""
        is_another_project = old.manifest is not self.traces.own and old.is_self_contained
        if self._is_built_here(old) or is_another_project:
            return
        new = self.traces.planned(old.loaded, old.entry.agent_id, old.source)
        if new and self._is_built_here(new):
            old.manifest.remove(old.entry)
            new.manifest.add(new.entry._replace(sha256=old.entry.sha256, parts=old.entry.parts))
            self.hosts.setdefault(old.entry.agent_id, set()).add(old.entry.target)

    def _is_built_here(self, trace: Trace) -> bool:
        return trace.entry.built and trace.manifest is self.traces.own

    def _tell(
        self,
        loaded: LoadedAgent,
        agent_id: str,
        path: Path,
        status: ImportStatus,
        reason: str = "",
        diff: str | None = None,
    ) -> None:
        self.result.agents.append(Imported(agent_id, loaded.host, loaded.path, path, status, diff))
        if reason:
            self.result.problems.append(loaded.place(Problem(Code.NOT_IMPORTED, reason)))

"""`import`: descriptors for the hosts' agents, written so that a build then changes nothing."""

import functools
import itertools
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import EidosError
from eidos.hosts.discovery.loading import LoadedAgent, PathLike, paths_in, read_files
from eidos.hosts.discovery.manifest import Entry, digest, read_manifest, relative, write_manifest
from eidos.hosts.equivalence import is_original
from eidos.hosts.formats.native import format as native
from eidos.hosts.formats.native.writing import descriptor_text
from eidos.hosts.formats.registry import HOSTS, TARGETS
from eidos.hosts.names import file_stem, folded, known_as, legal_name
from eidos.phrasing import quoted
from eidos.problems import Code, Problem, Severity, errors_in
from eidos.syntax.comments import lost_comments
from eidos.syntax.files import read_text
from eidos.syntax.writing import write_text
from eidos.workspace.settings import settings_in
from eidos.workspace.settings_writing import add_to_only, write_settings
from eidos.workspace.sync.host_files import home_root, is_within, text_diff
from eidos.workspace.sync.merging import Group, grouped
from eidos.workspace.sync.updating import ConflictError, Edit, updated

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
    run = _Import(paths_in(paths), Path(out), vocabularies)
    fresh: list[LoadedAgent] = []
    edits: dict[Path, list[tuple[Path, Edit]]] = {}
    for file in read_files(run.paths, host=host, copies=True):
        agents = [loaded for loaded in file.agents if loaded.host != native.HOST.name]
        run.result.problems += file.problems if agents else errors_in(file.problems)
        for loaded in agents:
            root, entry = run.recorded(loaded, is_alone=len(agents) == 1)
            source = Path(os.path.normpath(root / entry.source)) if root and entry else None
            if root and entry and source and (update or is_within(source, run.out)):
                edits.setdefault(source, []).append((root, Edit(loaded, entry)))
            else:
                fresh.append(loaded)
    try:
        for source, known in edits.items():
            run.revisit(source, known, update=update)
        run.adopt(fresh)
    finally:
        run.finish()
    if not run.result.agents and not run.result.failed:
        detail = "No host's agent was found here. Descriptors need no import."
        run.result.problems.append(Problem(Code.NO_AGENTS, detail, path=str(run.paths[0])))
    return run.result


class _Import:
    """One run, and the manifests as it changes them."""

    def __init__(self, paths: list[Path], out: Path, vocabularies: Vocabularies) -> None:
        self.paths, self.out, self._vocabularies = paths, out, vocabularies
        self.result = ImportResult()
        self._manifests: dict[Path, dict[str, list[Entry]]] = {}
        self._traced: set[str] = set()
        self._text = functools.cache(lambda path: read_text(path)[0])

    def recorded(self, loaded: LoadedAgent, *, is_alone: bool) -> tuple[Path | None, Entry | None]:
        """The nearest manifest's entry for a host's agent, if its descriptor still exists."""
        for root in Path(os.path.abspath(loaded.path)).parents:
            manifest = self._manifest(root)
            entries = manifest.get(relative(loaded.path, root), []) if manifest else []
            for entry in entries:
                is_same = entry.name == self._name(loaded) or (is_alone and len(entries) == 1)
                if is_same and entry.target == loaded.host and os.path.isfile(root / entry.source):
                    return root, entry
        return None, None

    def revisit(self, source: Path, edits: list[tuple[Path, Edit]], *, update: bool) -> None:
        """Take the edits of one descriptor file's built files: all of them, or none."""
        source = Path(relative(source, Path()))
        text = new = self._text(source)
        outcomes: list[tuple[Path, Edit, Status]] = []
        for root, edit in edits:
            loaded, before = edit.edited, new
            try:
                if digest(self._text(loaded.path)) != edit.entry.sha256:
                    new = updated(before, source, edit, self._vocabularies)
                if new != before and not update:
                    diff = text_diff(before, new, str(source), f"{source} (updated)")
                    raise ConflictError("The file was edited. Pass --update to take that.", diff)
            except ConflictError as conflict:
                new = before
                advice = " Edit the descriptor, then build with --force." if update else ""
                self._conflict(
                    loaded, edit.entry.agent_id, source, f"{conflict}{advice}", conflict.diff
                )
            else:
                outcomes.append((root, edit, "unchanged" if new == before else "updated"))
        is_whole = len(outcomes) == len(edits)
        if new != text and is_whole:
            write_text(Path(os.path.realpath(source)), new)  # A link stays a link.
            self.result.problems += lost_comments(source, text, kept=new)
        for root, (loaded, entry), status in outcomes:
            if status == "updated" and not is_whole:
                self._conflict(loaded, entry.agent_id, source, "Another edit of it is in conflict.")
                continue
            if update and digest(self._text(loaded.path)) != entry.sha256:
                self.result.problems += lost_comments(loaded.path, self._text(loaded.path))
                self._record(root, entry.as_of(self._text(loaded.path), loaded.agent))
            self.result.agents.append(
                Imported(entry.agent_id, loaded.host, loaded.path, source, status)
            )

    def adopt(self, agents: list[LoadedAgent]) -> None:
        """Give a descriptor to each agent that the manifests do not know."""
        files = read_files([self.out]) if agents and os.path.isdir(self.out) else ()
        there = [
            loaded for file in files for loaded in file.agents if loaded.host == native.HOST.name
        ]
        by_name: dict[str, list[LoadedAgent]] = {}
        for loaded in there:
            for name in {
                loaded.agent.id,
                *(known_as(loaded.agent, host) for host in loaded.agent.hosts),
            }:
                by_name.setdefault(name, []).append(loaded)
        new = [
            loaded
            for loaded in agents
            if not self._is_settled(loaded, by_name.get(loaded.agent.id, []))
        ]
        names = (
            {folded(name) for name in os.listdir(self.out)} if os.path.isdir(self.out) else set()
        )
        for group in grouped(new, {loaded.agent.id for loaded in there}):
            stem = file_stem(group.agent.id, "{}.yaml")
            numbered = (f"{stem}-{number}.yaml" for number in itertools.count(2))
            name = next(
                n for n in itertools.chain([f"{stem}.yaml"], numbered) if folded(n) not in names
            )
            names.add(folded(name))
            self._write(group, self.out / name)
        for path in dict.fromkeys(loaded.path for loaded in new):
            self.result.problems += lost_comments(path, self._text(path))

    def finish(self) -> None:
        """Save the manifests, and the settings that make a bare build keep to these files."""
        for root, manifest in self._manifests.items():
            entries = [entry for some in manifest.values() for entry in some]
            try:
                write_manifest(root, entries)
            except EidosError as error:
                detail = f"{error} Until it is, a build there needs --force."
                self.result.problems.append(Problem(Code.UNREADABLE, detail, (), "warning"))
                continue
            if any(entry.built for entry in entries) and is_within(self.out, root):
                self._settle(root, entries)

    def _is_settled(self, loaded: LoadedAgent, rivals: list[LoadedAgent]) -> bool:
        """Deal with an agent whose id a descriptor has, unless that is clearly another agent."""
        for rival in rivals:
            if is_original(rival.agent, loaded.host, loaded.agent, self._vocabularies):
                self._note(loaded, rival.agent.id, rival.path, "unchanged")
                return True
        for rival in rivals:
            if rival.agent.id not in self._traced:
                old, new = (descriptor_text(side.agent) for side in (rival, loaded))
                reason = (
                    f"{rival.path} has the same id and differs, and no manifest tells which side "
                    "changed. Merge them by hand, or delete the descriptor and import again."
                )
                diff = text_diff(old, new, str(rival.path), str(loaded.path))
                self._conflict(loaded, rival.agent.id, rival.path, reason, diff)
                return True
        return False

    def _write(self, group: Group, path: Path) -> None:
        write_text(path, descriptor_text(group.agent))
        for loaded in group.members:
            self._note(loaded, group.agent.id, path, "written")
            if loaded.agent.id != group.agent.id:
                detail = (
                    f"Another agent has the id {quoted(loaded.agent.id)} and differs, so this "
                    f"one is {quoted(group.agent.id)}. Its host still knows it by its old name."
                )
                self._report(loaded, Code.DUPLICATE_ID, detail, "warning")

    def _note(self, loaded: LoadedAgent, agent_id: str, path: Path, status: Status) -> None:
        self.result.agents.append(Imported(agent_id, loaded.host, loaded.path, path, status))
        writer, home = HOSTS[loaded.host].writer, home_root(loaded.path, loaded.host)
        is_project = os.path.exists(".git") or Path(os.path.abspath(self.out)).parent == Path.cwd()
        folders = [*self.paths, *([Path()] if is_project else [])]
        around = (f for f in folders if is_within(loaded.path, f) and is_within(path, f))
        root = home or next((Path(os.path.abspath(folder)) for folder in around), None)
        # A file that is built from another descriptor stays that one's.
        if root is None or self.recorded(loaded, is_alone=False)[1]:
            return
        is_built = bool(writer and (home or not writer.needs_folder))
        place, source = relative(loaded.path, root), relative(path, root)
        entry = Entry(place, loaded.host, agent_id, self._name(loaded), source, is_built, "", "")
        self._record(root, entry.as_of(self._text(loaded.path), loaded.agent))

    def _settle(self, root: Path, entries: list[Entry]) -> None:
        hosts: dict[str, list[str]] = {
            done.agent_id: [] for done in self.result.agents if done.status == "written"
        }
        for entry in entries:
            if entry.built and entry.agent_id in hosts:
                hosts[entry.agent_id].append(entry.target)
        settings = settings_in(root)
        used = {target for some in hosts.values() for target in some}
        targets = list(settings.targets) if settings else [t for t in TARGETS if t in used]
        only = {key: some for key, some in sorted(hosts.items()) if not set(targets) <= set(some)}
        if settings is None and targets:
            self.result.settings.append(
                write_settings(root, relative(self.out, root), targets, only)
            )
        elif settings and (unlisted := {k: only[k] for k in only if k not in settings.only}):
            is_adopted = any(entry.agent_id not in hosts for entry in entries)
            if is_adopted and (path := add_to_only(root, unlisted)):
                self.result.settings.append(path)
                return
            detail = (
                f"The next build also takes {', '.join(unlisted)} to other hosts. To prevent that, "
                "list them under `only` in the settings."
            )
            self.result.problems.append(Problem(Code.NOT_CARRIED, detail, (), "warning"))

    def _name(self, loaded: LoadedAgent) -> str:
        writer = HOSTS[loaded.host].writer
        return legal_name(loaded.agent.id, writer) if writer else loaded.agent.id

    def _manifest(self, root: Path) -> dict[str, list[Entry]]:
        if root not in self._manifests:
            self._manifests[root] = {}
            try:
                for entry in read_manifest(root):
                    self._manifests[root].setdefault(entry.path, []).append(entry)
                    self._traced.add(entry.agent_id)
            except EidosError:
                del self._manifests[root]
                raise
        return self._manifests[root]

    def _record(self, root: Path, entry: Entry) -> None:
        entries = self._manifest(root).setdefault(entry.path, [])
        entries[:] = [*(old for old in entries if old.name != entry.name), entry]
        self._traced.add(entry.agent_id)

    def _conflict(
        self, loaded: LoadedAgent, agent_id: str, path: Path, reason: str, diff: str = ""
    ) -> None:
        self.result.agents.append(
            Imported(agent_id, loaded.host, loaded.path, path, "conflict", diff or None)
        )
        self._report(loaded, Code.NOT_IMPORTED, reason, "error")

    def _report(self, loaded: LoadedAgent, code: Code, detail: str, severity: Severity) -> None:
        self.result.problems.append(loaded.place(Problem(code, detail, (), severity)))

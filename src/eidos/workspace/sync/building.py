"""`build`: each agent's file for each host, with no edit overwritten and no permission widened."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import EidosError
from eidos.hosts.host import REJECTED
from eidos.hosts.losses import LossKind
from eidos.hosts.registry import target_named
from eidos.problems import Code, Problem, errors_in
from eidos.project.loading import LoadedAgent, PathLike, paths_in, read_files
from eidos.project.manifest import Entry, announce, digest, relative, write_manifest
from eidos.syntax.writing import write_text
from eidos.workspace.lint.agent_warnings import agent_warnings
from eidos.workspace.settings import settings_for
from eidos.workspace.sync.host_files import HostFile, locked, may_build, text_diff
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.placing import Destination, Placing
from eidos.workspace.sync.results import BuildResult, Built
from eidos.workspace.sync.settings_checks import misnamed, outdated, unadopted, untended
from eidos.workspace.sync.surroundings import Surroundings, borrowers_first
from eidos.workspace.sync.writing.borrowing import borrowings
from eidos.workspace.sync.writing.editing import as_edit, as_saved
from eidos.workspace.sync.writing.equivalence import is_original, mean_the_same
from eidos.workspace.sync.writing.host_file import Written, confinement, pitfalls, write
from eidos.workspace.sync.writing.names import told_apart


def build(
    paths: PathLike | Iterable[PathLike],
    targets: Iterable[str],
    root: PathLike,
    *,
    only: Mapping[str, Collection[str]] | None = None,
    check: bool = False,
    prune: bool = False,
    force: bool = False,
    host: str | None = None,
    vocabularies: Vocabularies = None,
) -> BuildResult:
    """Bring the hosts' files below `root` up to date. With `check`, only say what differs.

    `only` gives the hosts of the agents that are not to have all of `targets`. With it, `targets`
    are taken for all that are kept up, and a built file of any other host is reported. The
    nearest settings' `include`, `accept_widening` and `models` apply.
    """
    chosen, limits = _hosts(targets), {key: _hosts(some) for key, some in (only or {}).items()}
    with nullcontext() if check else locked(Path(root)):
        run = _Build(Path(root), paths_in(paths), check, force, vocabularies)
        agents, problems = run.read(host)
        ledger, ids = run.ledger, {loaded.agent.id for loaded in agents}
        built = {entry.agent_id for entry in ledger.entries}
        slips = list(misnamed(only, ids, ledger.lost() - ids, built)) if only else []
        if errors_in(slips):
            return BuildResult([], problems + slips)
        outcomes: list[Built] = []
        try:
            for target in borrowers_first(chosen):
                due = [each for each in agents if target in limits.get(each.agent.id, chosen)]
                outcomes += run.with_shadowings(list(run.build(due, ids, target)), target)
            outcomes.sort(key=lambda outcome: chosen.index(outcome.target))
            outcomes += ledger.leftovers(ids, chosen, check=check, prune=prune)
        finally:
            if not check:
                write_manifest(ledger.root, ledger.entries)
    problems = list(dict.fromkeys((*problems, *ledger.problems)))
    problems += unadopted(chosen, ledger.root, ledger.before)
    problems += run.left_behind(agents, chosen, limits)
    if only is not None:
        problems += (*slips, *untended(chosen, ledger.root, ledger.entries))
    if outcomes and not agents:  # The last descriptor was deleted.
        problems = [p for p in problems if p.code is not Code.NO_AGENTS or p.severity != "error"]
    return BuildResult(outcomes, problems)


def _hosts(names: Iterable[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else dict.fromkeys(names)
    return [target_named(name)[0].name for name in listed]


class _Build:
    """One run."""

    def __init__(
        self, root: Path, paths: list[Path], check: bool, force: bool, vocabularies: Vocabularies
    ) -> None:
        self._root, self._paths, self._settings = root, paths, settings_for(paths)
        self._check, self._force, self._vocabularies = check, force, vocabularies
        self.ledger, self._around = Ledger(root, paths), Surroundings(root)

    def read(self, host: str | None) -> tuple[list[LoadedAgent], list[Problem]]:
        agents: dict[str, LoadedAgent] = {}
        problems: list[Problem] = []
        for file in read_files(self._paths, host=host):
            if self.ledger.is_orphan(file.path):
                continue
            found = list(file.problems)
            for loaded in file.agents:
                found += map(loaded.place, agent_warnings(loaded.agent, self._vocabularies))
                if (first := agents.setdefault(loaded.agent.id, loaded)) is not loaded:
                    found.append(loaded.clash(first.id_place))
            # A descriptor that has merely lost its name is not a deleted agent.
            if not errors_in(found) and all(p.code is not Code.NO_AGENTS for p in found):
                self.ledger.sound.add(relative(file.path, self._root))
            problems += found
        return list(agents.values()), list(dict.fromkeys(problems))

    def build(self, due: Sequence[LoadedAgent], ids: set[str], target: str) -> Iterator[Built]:
        fitted = [self._settings.applied(loaded.agent, target) for loaded in due]
        fitted = told_apart(fitted, target, target_named(target)[1])
        agents = [replace(loaded, agent=agent) for loaded, agent in zip(due, fitted, strict=True)]
        live = [loaded for loaded in agents if not confinement(loaded.agent, target)]
        placing = Placing(self._root, target, self.ledger.before, self._vocabularies)
        places = placing.places(live, ids)
        for loaded in agents:
            if reason := confinement(loaded.agent, target):
                yield Built(loaded.agent.id, target, loaded.path, "skipped", (reason,))
                continue
            place = places[loaded.agent.id]
            is_renamed = not self._check and self.ledger.respell(loaded.agent.id, target, place)
            outcome = self._build(loaded, target, place)
            if is_renamed and outcome.status == "unchanged":
                outcome = replace(outcome, status="written")
            self.ledger.settle(outcome, place)
            if outcome.status == "refused":
                self._around.refuse(loaded.agent.id, target)
            yield outcome

    def left_behind(
        self, agents: list[LoadedAgent], targets: list[str], only: Mapping[str, list[str]]
    ) -> Iterator[Problem]:
        """Warn of the imported files that no build can write, once their descriptors differ."""
        by_id = {loaded.agent.id: loaded.agent for loaded in agents}
        built = {(entry.agent_id, entry.target) for entry in self.ledger.entries if entry.built}
        files: dict[tuple[str, str], list[AgentDescriptor]] = {}
        for entry in self.ledger.before:
            key, target = entry.agent_id, entry.target
            is_expected = target in targets or only.get(key) == []
            if is_expected and key in by_id and not entry.built and (key, target) not in built:
                agent = self._settings.applied(by_id[key], target)
                files.setdefault((entry.path, target), []).append(agent)
        for (name, target), some in files.items():
            yield from outdated(self._root, name, target, some, self._vocabularies)

    def with_shadowings(self, outcomes: list[Built], target: str) -> Iterator[Built]:
        shadowed = self._around.shadowings(target)
        for outcome in outcomes:
            note = shadowed.get(outcome.path)
            yield replace(outcome, losses=(*outcome.losses, note)) if note else outcome

    def _build(self, loaded: LoadedAgent, target: str, place: Destination) -> Built:
        agent, path = loaded.agent, self._root / place.path
        outcome = Built(agent.id, target, path, "refused")
        if place.collision:
            return replace(outcome, losses=(place.collision,), error=place.collision)
        source = relative(loaded.path, self._root)
        entry = Entry(place.path, target, agent.id, place.name, source, True, "", "")
        old = self.ledger.read(place.path, target)
        for found in old.agents if old else ():
            if old and is_original(agent, target, found, self._vocabularies):
                self.ledger.record(entry.as_of(old.text, found), rewritten=False)
                self._around.keep(target, path, found)
                borrowed = borrowings(agent, target, old.text, path)
                notes = [loss.text for loss in pitfalls(found, target)]
                notes += self._around.warnings(agent, target, path, borrowed)
                return replace(outcome, status="unchanged", losses=tuple(notes))
        new = write(
            agent, target, place.name, path, self._vocabularies, former=old.prompt if old else None
        )
        is_same = _says_the_same(old, new, target, place.name)
        if old and len(old.agents) == 1 and not is_same:
            new = as_edit(new, old.source, agent, target, self._vocabularies)
        notes = [*new.losses, *self._around.warnings(agent, target, path, new.borrowed)]
        emptied = (loss.text for loss in new.differences if loss.kind is LossKind.EMPTIED)
        outcome = replace(outcome, losses=tuple(notes), emptied=next(emptied, None))
        refusal = new.refusal or self._around.objection(agent, new.borrowed)
        if refusal or new.reading is None:
            former = self._root / (self.ledger.former_path(agent.id, target) or place.path)
            older = self._around.still_live(agent, target, (path, former))
            live = f"The older file {older} is still live." if older else "No older file is live."
            outcome = replace(outcome, unaccepted=new.unaccepted, older=older, emptied=None)
            return replace(outcome, error=f"{refusal} {live}")
        if not old and not self._force and _is_rejected(agent, target):
            reason = (
                "Its host rejected the file that it came from, and a new one would make it run. "
                f"To ask for that, remove hosts.{target}.{REJECTED}."
            )
            return Built(agent.id, target, path, "skipped", (reason,))
        self._around.keep(target, path, new.reading)
        if old and is_same:
            self.ledger.record(entry.as_of(old.text, old.agents[0]), rewritten=False)
            return replace(outcome, status="unchanged")
        if not may_build(self._root, place.path, target):
            error = "The path leads out of the project, or out of the host's folder. Check links."
            return replace(outcome, error=error)
        objection = old and self._objection(outcome, place, old, new.reading)
        if self._check or objection:
            return self._withheld(outcome, old, new, objection or None)
        return self._replace(outcome, entry.as_of(new.text, new.reading), new.text)

    def _objection(
        self, outcome: Built, place: Destination, old: HostFile, new: AgentDescriptor
    ) -> str | None:
        """Why a file that differs must not be replaced."""
        known = self.ledger.known(outcome, place, old.text)
        if len(old.agents) > 1:
            return "The file holds other agents too. Give each its own file, and import again."
        if self._force:
            return None
        if not known:
            return "Eidos did not write this file. Import it, or pass --force to replace it."
        if all(entry.sha256 != digest(old.text) for entry in known):
            return (
                "The file was edited by hand. Take the edit with `eidos import --update`, or pass "
                "--force to discard it."
            )
        if old.source.rejections and not _is_rejected(new, outcome.target):
            return (
                "Its host rejects this file, so the agent does not run now. With the new file it "
                "would come to life; to ask for that, pass --force."
            )
        return None

    def _withheld(
        self, outcome: Built, old: HostFile | None, new: Written, objection: str | None
    ) -> Built:
        path = outcome.path
        diff = text_diff(old.text if old else "", new.text, str(path), f"{path} (built)")
        if not self._check:
            return replace(outcome, error=f"{objection} It stays as it is.", diff=diff)
        error = objection or f"It is {'out of date' if old else 'missing'}. Run `eidos build`."
        return replace(outcome, status="stale", error=error, diff=diff)

    def _replace(self, outcome: Built, entry: Entry, text: str) -> Built:
        path = outcome.path
        if path.is_symlink():
            note = f"It was a link to {path.readlink()}, which is left as it is. It is now a file."
            outcome = replace(outcome, losses=(*outcome.losses, note))
        try:
            if entry.source != entry.path:
                announce(self._root, entry)
            write_text(path, as_saved(text, path))
        except EidosError as failure:
            return replace(outcome, error=str(failure))
        self.ledger.record(entry, rewritten=True)
        return replace(outcome, status="written")


def _says_the_same(old: HostFile | None, new: Written, target: str, name: str) -> bool:
    if old is None or len(old.agents) != 1 or new.reading is None:
        return False
    found = old.agents[0]
    if mean_the_same(found, new.reading, target):
        return True
    # A card of an older version is not converted for a change that no card shows.
    is_card = target_named(target)[1].tools is None and not old.source.rejections
    return is_card and write(found, target, name, old.source.path).text == new.text


def _is_rejected(agent: AgentDescriptor, target: str) -> bool:
    return bool(agent.hosts.get(target, {}).get(REJECTED))

"""`build`: each agent's file for each host, with no edit overwritten and no permission widened."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import EidosError
from eidos.hosts.borrowing import borrowings
from eidos.hosts.discovery.loading import LoadedAgent, LoadedFile, PathLike, paths_in, read_files
from eidos.hosts.discovery.manifest import Entry, digest, read_manifest, relative, write_manifest
from eidos.hosts.equivalence import is_original, mean_the_same
from eidos.hosts.formats.host import REJECTED
from eidos.hosts.formats.registry import target_named
from eidos.hosts.names import folded
from eidos.hosts.writing import Written, confinement, pitfalls, write
from eidos.problems import Code, Problem, errors_in
from eidos.syntax.writing import write_text
from eidos.workspace.lint.agent_warnings import agent_warnings
from eidos.workspace.sync.host_files import (
    HostFile,
    home_root,
    is_same_file,
    is_within,
    read_host_file,
    renamed,
    text_diff,
)
from eidos.workspace.sync.placing import Destination, Placing
from eidos.workspace.sync.results import BuildResult, Built
from eidos.workspace.sync.settings_checks import misnamed, untended
from eidos.workspace.sync.surroundings import Surroundings, borrowers_first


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
    are taken for all that are kept up, and a built file of any other host is reported.
    """
    chosen, limits = _hosts(targets), {key: _hosts(some) for key, some in (only or {}).items()}
    run = _Build(Path(root), paths_in(paths), check, force, vocabularies)
    agents, problems = run.read(host)
    ids, built = {loaded.agent.id for loaded in agents}, {entry.agent_id for entry in run.entries}
    slips = list(misnamed(only, ids, run.lost() - ids, built)) if only else []
    if errors_in(slips):
        return BuildResult([], problems + slips)
    outcomes: list[Built] = []
    try:
        for target in borrowers_first(chosen):
            due = [loaded for loaded in agents if target in limits.get(loaded.agent.id, chosen)]
            outcomes += run.with_shadowings(list(run.build(due, target)), target)
        outcomes.sort(key=lambda outcome: chosen.index(outcome.target))
        outcomes += run.leftovers(ids, chosen, prune=prune)
    finally:
        if not check:
            write_manifest(run.root, run.entries)
    if only is not None:
        problems += (*slips, *untended(chosen, run.root, run.entries))
    if outcomes and not agents:  # The last descriptor was deleted.
        problems = [p for p in problems if p.code is not Code.NO_AGENTS or p.severity != "error"]
    return BuildResult(outcomes, problems)


def _hosts(names: Iterable[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else dict.fromkeys(names)
    return [target_named(name)[0].name for name in listed]


class _Build:
    """One run, and the manifest's entries as it changes them."""

    def __init__(
        self, root: Path, paths: list[Path], check: bool, force: bool, vocabularies: Vocabularies
    ) -> None:
        self.root, self._paths = root, paths
        self._check, self._force, self._vocabularies = check, force, vocabularies
        self._before = read_manifest(root)
        self._by_path: dict[str, list[Entry]] = {}
        for entry in self._before:
            self._by_path.setdefault(entry.path, []).append(entry)
        self._paths_of = {(e.agent_id, e.target): e.path for e in self._before if e.built}
        self._spellings = {folded(e.path): e for e in self._before if e.built}
        self.entries = set(self._before)
        self._sound: set[str] = set()
        self._claimed: dict[str, set[str]] = {}  # Paths, by their folded form.
        self._unbuilt: set[tuple[str, str]] = set()
        self._around = Surroundings(root)

    def read(self, host: str | None) -> tuple[list[LoadedAgent], list[Problem]]:
        agents: dict[str, LoadedAgent] = {}
        problems: list[Problem] = []
        for file in read_files(self._paths, host=host):
            if self._is_orphan(file):
                continue
            found = list(file.problems)
            for loaded in file.agents:
                found += map(loaded.place, agent_warnings(loaded.agent, self._vocabularies))
                if (first := agents.setdefault(loaded.agent.id, loaded)) is not loaded:
                    found.append(loaded.clash(first.id_place))
            # A descriptor that has merely lost its name is not a deleted agent.
            if not errors_in(found) and all(p.code is not Code.NO_AGENTS for p in found):
                self._sound.add(relative(file.path, self.root))
            problems += found
        return list(agents.values()), list(dict.fromkeys(problems))

    def build(self, agents: Sequence[LoadedAgent], target: str) -> Iterator[Built]:
        live = [loaded.agent for loaded in agents if not confinement(loaded.agent, target)]
        places = Placing(self.root, target, self._before, self._vocabularies).places(live)
        for loaded in agents:
            if reason := confinement(loaded.agent, target):
                yield Built(loaded.agent.id, target, loaded.path, "skipped", (reason,))
                continue
            place = places[loaded.agent.id]
            is_renamed = self._respell(loaded.agent.id, target, place)
            outcome = self._build(loaded, target, place)
            if is_renamed and outcome.status == "unchanged":
                outcome = replace(outcome, status="written")
            if not place.collision:
                self._claimed.setdefault(folded(place.path), set()).add(place.path)
            if outcome.status == "refused":
                self._unbuilt.add((loaded.agent.id, target))
                self._around.refuse(loaded.agent.id, target)
            yield outcome

    def with_shadowings(self, outcomes: list[Built], target: str) -> Iterator[Built]:
        shadowed = self._around.shadowings(target)
        for outcome in outcomes:
            note = shadowed.get(outcome.path)
            yield replace(outcome, losses=(*outcome.losses, note)) if note else outcome

    def lost(self) -> set[str]:
        """The known ids whose descriptor's file is gone, or was read here without a fault."""
        return {e.agent_id for e in self._before if self._is_lost(e)}

    def leftovers(self, ids: set[str], targets: list[str], *, prune: bool) -> Iterator[Built]:
        for entry in self._before:
            if not entry.built or entry.target not in targets or entry not in self.entries:
                continue
            is_ours = entry.agent_id in ids or self._is_lost(entry)
            is_claimed = entry.path in self._claimed.get(folded(entry.path), ())
            is_due = is_claimed or (entry.agent_id, entry.target) in self._unbuilt
            if is_ours and not is_due and (outcome := self._leftover(entry, ids, prune)):
                yield outcome

    def _respell(self, agent_id: str, target: str, place: Destination) -> bool:
        """Rename a built file whose path changes only in case, and say whether there was one."""
        entry = self._spellings.get(folded(place.path))
        if not entry or place.path in self._by_path or place.collision or self._check:
            return False
        old, new = self.root / entry.path, self.root / place.path
        if not all(self._may_touch(path, target) for path in (entry.path, place.path)):
            return False
        if not renamed(old, new):
            return False
        moved = entry._replace(path=place.path, agent_id=agent_id, name=place.name)
        self.entries.discard(entry)
        self.entries.add(moved)
        self._by_path[place.path] = [moved]
        return True

    def _build(self, loaded: LoadedAgent, target: str, place: Destination) -> Built:
        agent, path = loaded.agent, self.root / place.path
        outcome = Built(agent.id, target, path, "refused")
        if place.collision:
            return replace(outcome, losses=(place.collision,), error=place.collision)
        old = read_host_file(path, target)
        for found in old.agents if old else ():
            if old and is_original(agent, target, found, self._vocabularies):
                self._record(loaded, target, place, old.text, found, rewritten=False)
                self._around.keep(agent.id, target, path, found)
                borrowed = borrowings(agent, target, old.text, path)
                notes = [loss.text for loss in pitfalls(found, target)]
                notes += self._around.warnings(agent, target, path, borrowed)
                return replace(outcome, status="unchanged", losses=tuple(notes))
        new = write(agent, target, place.name, path, self._vocabularies, is_new=old is None)
        notes = [*new.losses, *self._around.warnings(agent, target, path, new.borrowed)]
        outcome = replace(outcome, losses=tuple(notes))
        refusal = new.refusal or self._around.objection(agent, new.borrowed)
        if refusal or new.reading is None:
            former = self.root / self._paths_of.get((agent.id, target), place.path)
            live = self._around.still_live(agent, target, (path, former))
            return replace(outcome, error=f"{refusal} {live}")
        if not old and not self._force and agent.hosts.get(target, {}).get(REJECTED):
            reason = (
                "Its host rejected the file that it came from, and a new one would make it run. "
                f"To ask for that, remove hosts.{target}.{REJECTED}."
            )
            return replace(outcome, status="skipped", losses=(reason,))
        self._around.keep(agent.id, target, path, new.reading)
        if old and len(old.agents) == 1 and mean_the_same(old.agents[0], new.reading, target):
            self._record(loaded, target, place, old.text, old.agents[0], rewritten=False)
            return replace(outcome, status="unchanged")
        if not self._may_touch(place.path, target):
            error = f"The path leads out of {self.root}, or out of the host's folder. Check links."
            return replace(outcome, error=error)
        return self._replace(loaded, place, old, new, outcome)

    def _replace(
        self,
        loaded: LoadedAgent,
        place: Destination,
        old: HostFile | None,
        new: Written,
        outcome: Built,
    ) -> Built:
        assert new.reading is not None
        path, objection = outcome.path, old and self._objection(outcome, place, old)
        if self._check or objection:
            diff = text_diff(old.text if old else "", new.text, str(path), f"{path} (built)")
            if not self._check:
                return replace(outcome, error=f"{objection} It stays as it is.", diff=diff)
            error = objection or f"It is {'out of date' if old else 'missing'}. Run `eidos build`."
            return replace(outcome, status="stale", error=error, diff=diff)
        if path.is_symlink():
            note = f"It was a link to {path.readlink()}, which is left as it is. It is now a file."
            outcome = replace(outcome, losses=(*outcome.losses, note))
        try:
            write_text(path, new.text)
        except EidosError as failure:
            return replace(outcome, error=str(failure))
        self._record(loaded, outcome.target, place, new.text, new.reading, rewritten=True)
        return replace(outcome, status="written")

    def _objection(self, outcome: Built, place: Destination, old: HostFile) -> str | None:
        """Why a file that differs must not be replaced."""
        known = self._by_path.get(place.path, [])
        if not known and (former := self._paths_of.get((outcome.agent_id, outcome.target))):
            known = [entry for entry in self._by_path[former] if entry.sha256 == digest(old.text)]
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
        if old.is_rejected:
            return (
                "Its host rejects this file, so the agent does not run now. With the new file it "
                "would come to life; to ask for that, pass --force."
            )
        return None

    def _record(
        self,
        loaded: LoadedAgent,
        target: str,
        place: Destination,
        text: str,
        reading: AgentDescriptor,
        *,
        rewritten: bool,
    ) -> None:
        source = relative(loaded.path, self.root)
        if source == place.path:
            return
        entry = Entry(place.path, target, loaded.agent.id, place.name, source, True, "", "")
        entry = entry.as_of(text, reading)
        for old in self._by_path.get(place.path, ()):
            if old.agent_id == entry.agent_id or old.name == entry.name or rewritten:
                # A comment that was added by hand must still count as an edit later.
                if not rewritten and old.parts == entry.parts:
                    entry = entry._replace(sha256=old.sha256)
                self.entries.discard(old)
        self.entries.add(entry)

    def _leftover(self, entry: Entry, ids: set[str], prune: bool) -> Built | None:
        path = self.root / entry.path
        outcome = Built(entry.agent_id, entry.target, path, "leftover")
        old = self._may_touch(entry.path, entry.target) and read_host_file(path, entry.target)
        # On Windows and macOS, a path in its former case leads to the file that was just built.
        twins = (self.root / twin for twin in self._claimed.get(folded(entry.path), ()))
        if not old or (not self._check and any(is_same_file(path, twin) for twin in twins)):
            self.entries.discard(entry)
            return None
        is_edited = digest(old.text) != entry.sha256 or len(old.agents) > 1
        note = "No descriptor gives this file any more, and it is still live."
        if entry.agent_id in ids:
            note = "Its agent is no longer built to this file (see `only`), and it is still live."
        note += " It was edited, so delete it by hand." if is_edited else " Pass --prune."
        if self._check:
            diff = text_diff(old.text, "", str(path), "(no file)")
            return replace(outcome, error=note, diff=diff)
        if not prune:
            return replace(outcome, losses=(note,))
        if is_edited:
            return replace(outcome, error=note)
        try:
            path.unlink()
        except OSError as error:
            return replace(outcome, error=f"It cannot be removed: {error.strerror}.")
        self.entries.discard(entry)
        return replace(outcome, status="removed")

    def _may_touch(self, name: str, target: str) -> bool:
        """Whether a path is one for this host's files. A manifest is input like any other."""
        host, writer = target_named(target)
        path = self.root / name
        is_at_home = not writer.needs_folder or home_root(path, target) is not None
        is_inside = is_within(path.parent, self.root) and ".." not in Path(name).parts
        return is_at_home and is_inside and path.suffix.lower() in host.suffixes

    def _is_lost(self, entry: Entry) -> bool:
        return entry.source in self._sound or self._is_gone(entry)

    def _is_gone(self, entry: Entry) -> bool:
        source = self.root / entry.source
        return not os.path.lexists(source) and any(is_within(source, p) for p in self._paths)

    def _is_orphan(self, file: LoadedFile) -> bool:
        """Whether this is a deleted agent's built file, which must not pass for its source."""
        known = self._by_path.get(relative(file.path, self.root), ()) if self._before else ()
        return any(entry.built and self._is_gone(entry) for entry in known)

"""`build`: each agent's file for each host, with no edit overwritten and no permission widened."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import EidosError
from eidos.hosts.cursor import format as cursor
from eidos.hosts.guarding import with_own_hook
from eidos.hosts.host import REJECTED
from eidos.hosts.native import format as native
from eidos.hosts.permissions.declared import declared_rights
from eidos.hosts.registry import HOSTS, target_named
from eidos.phrasing import series
from eidos.problems import Code, Problem, errors_in
from eidos.project.documents import LoadedAgent
from eidos.project.loading import read_files
from eidos.project.manifest import Entry, announce, digest, relative, write_manifest
from eidos.project.roots import paths_in
from eidos.project.scope import home_root
from eidos.project.settings import Settings
from eidos.project.settings_file import find_settings
from eidos.tree.tree import AnyPath
from eidos.workspace.lint.agent_warnings import agent_warnings
from eidos.workspace.sync.guards import build_guards
from eidos.workspace.sync.host_files import HostFile, is_guessed, locked, text_diff
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.placing import Placing
from eidos.workspace.sync.results import BuildResult, Built
from eidos.workspace.sync.settings_checks import misnamed, untended, unwritten
from eidos.workspace.sync.writing.editing import as_edit, rewrite
from eidos.workspace.sync.writing.host_file import (
    Borrowing,
    Written,
    borrowings,
    confinement,
    is_original,
    is_rejected,
    mean_the_same,
    pitfalls,
    reserved_name,
    with_new_keys,
    write,
)
from eidos.workspace.sync.writing.names import told_apart


def build(
    paths: AnyPath | Iterable[AnyPath],
    targets: Iterable[str],
    root: AnyPath,
    *,
    only: Mapping[str, Collection[str]] | None = None,
    check: bool = False,
    prune: bool = False,
    force: bool = False,
    host: str | None = None,
    vocabularies: Vocabularies = None,
    confine: bool = True,
) -> BuildResult:
    """Bring the hosts' files below `root` up to date. With `check`, only say what differs.

    `only` gives the hosts of the agents that are not to have all of `targets`. With it, `targets`
    are taken for all that are kept up: a built file of any other host is reported, and checked.
    The nearest settings' `include`, `accept_widening` and `models` apply.
    """
    paths, root, chosen = paths_in(paths), Path(root), _hosts(targets)
    limits = {key: _hosts(some) for key, some in (only or {}).items()}
    with nullcontext() if check else locked(root):
        ledger = Ledger(root, paths, confine)
        agents, problems = _read(paths, ledger, host, vocabularies)
        problems += (slips := list(misnamed(limits, set(agents), ledger)))
        if errors_in(slips):
            return BuildResult([], problems)
        due = {t: [key for key in agents if t in limits.get(key, chosen)] for t in chosen}
        if only is not None:
            for target, warning in untended(chosen, ledger).items():
                problems.append(warning)
                if check:
                    due[target] = [key for key in agents if ledger.built_files(key, target)]
        nearest = (find_settings(path, confine=confine) for path in (*paths[:1], Path()))
        settings = next(filter(None, nearest), Settings())
        run = _Build(agents, ledger, settings, vocabularies, check, force)
        try:
            # A file is safe only if each host that borrows it has its own, so those come first.
            for target in sorted(due, key=lambda target: not HOSTS[target].borrows):
                run.build(due[target], target)
            files = [outcome for target in due for outcome in run.outcomes[target].values()]
            for target in due:
                files += ledger.leftovers(run.outcomes[target], agents, target, check, prune)
            files += build_guards(settings.guards, agents, list(due), ledger, check=check)
        finally:
            if not check:
                write_manifest(root, ledger.entries)
    imported = [e for e in ledger.before if not e.built and e.agent_id in agents]
    imported = [e for e in imported if only is not None or e.target in chosen]
    problems += unwritten(imported, ledger, run.is_current, "error" if check else "warning")
    if files and not agents:  # The last descriptor was deleted.
        problems = [p for p in problems if p.code is not Code.NO_AGENTS or p.severity != "error"]
    return BuildResult(files, list(dict.fromkeys(problems + ledger.problems)))


def _hosts(names: Iterable[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else dict.fromkeys(names)
    return [target_named(name).name for name in listed]


def _read(
    paths: list[Path], ledger: Ledger, host: str | None, vocabularies: Vocabularies
) -> tuple[dict[str, LoadedAgent], list[Problem]]:
    """Read the agents that can be built, by id."""
    agents: dict[str, LoadedAgent] = {}
    problems: list[Problem] = []
    for file in read_files(paths, host=host, confine=ledger.confine):
        if ledger.is_orphan(file.path):
            continue
        found = list(file.problems)
        # What a `#` cut from a descriptor would be missing from every file that is built from it.
        cuts = [problem for problem in found if problem.code is Code.CUT_BY_COMMENT]
        if cuts and any(loaded.host == native.HOST.name for loaded in file.agents):
            problems += (replace(p, severity="error") if p in cuts else p for p in found)
            continue
        for loaded in file.agents:
            found += map(loaded.place, agent_warnings(loaded.agent, vocabularies))
            if (first := agents.setdefault(loaded.agent.id, loaded)) is not loaded:
                found.append(loaded.clash(first.id_place))
        # A descriptor that has merely lost its name is not a deleted agent.
        if not errors_in(found) and all(p.code is not Code.NO_AGENTS for p in found):
            ledger.sound.add(relative(file.path, ledger.root))
        problems += found
    return agents, problems


@dataclass
class _Build:
    """One run."""

    agents: dict[str, LoadedAgent]
    ledger: Ledger
    settings: Settings
    vocabularies: Vocabularies
    check: bool
    force: bool
    outcomes: dict[str, dict[str, Built]] = field(default_factory=dict)
    """By host and id."""

    def build(self, ids: list[str], target: str) -> None:
        """Build these agents for one host."""
        fitted = [self.settings.applied(self.agents[key].agent, target) for key in ids]
        outcomes, live = {}, []
        for agent in told_apart(fitted, HOSTS[target]):
            loaded = replace(self.agents[agent.id], agent=agent)
            if reason := confinement(agent, target):
                outcomes[agent.id] = Built(agent.id, target, loaded.path, "skipped", (reason,))
            else:
                live.append(loaded)
        placing = Placing(self.ledger, target, self.vocabularies)
        entries = placing.places(live, self.agents)
        for loaded in live:
            key = loaded.agent.id
            outcome = Built(key, target, self.ledger.root / entries[key].path, "refused")
            if collision := placing.collisions.get(key):
                outcomes[key] = replace(outcome, losses=(collision,), error=collision)
            else:
                agent = with_own_hook(loaded.agent, HOSTS[target], entries[key].name)
                outcomes[key] = self._build(agent, entries[key], outcome)
        shadowed = self.ledger.shadowings(target)
        self.outcomes[target] = {
            key: _noted(outcomes[key], shadowed.get(outcomes[key].path)) for key in ids
        }

    def is_current(self, entry: Entry, found: AgentDescriptor) -> bool:
        """Tell whether a host's agent says what the descriptor of its entry does."""
        agent = self.settings.applied(self.agents[entry.agent_id].agent, entry.target)
        return is_original(agent, entry.target, found, self.vocabularies)

    def _build(self, agent: AgentDescriptor, entry: Entry, outcome: Built) -> Built:
        target, ledger = entry.target, self.ledger
        is_renamed = not self.check and ledger.respell(entry)
        old = ledger.read(entry.path, target)
        new, same = self._draft(agent, entry, old)
        home = home_root(outcome.path, target)
        exposed = [b for b in new.borrowed if home and b.is_run(ledger.agents(b.host.name, home))]
        outcome = _noted(outcome, *new.losses, *map(str, exposed))
        if home and (ledger.root / ".cursor").is_dir():
            outcome = _noted(outcome, cursor.warning(declared_rights(agent, target), target))
        refusal = new.refusal
        if same and is_rejected(same, target) and not is_rejected(agent, target):
            refusal = refusal or f"Its host rejects the file: {old.source.rejections[0].message}"
        elif new.reading and not same:
            refusal = refusal or self._hazard(agent, target, old, new.reading, exposed)
        if refusal or new.reading is None:
            older = outcome.path if old.exists else ledger.live_file(agent, target)
            live = f"The older file {older} is still live." if older else "No older file is live."
            error = f"{refusal} {live}"
            return replace(
                outcome, error=error, unaccepted=new.unaccepted, older=older, emptied=new.emptied
            )
        if not old.exists and not self.force and is_rejected(agent, target):
            reason = (
                "Its host rejected the file that it came from, and a new one would make it run. "
                f"To ask for that, remove hosts.{target}.{REJECTED}."
            )
            return Built(agent.id, target, outcome.path, "skipped", (reason,))
        ledger.kept[target, home][outcome.path] = same or new.reading
        if same:
            ledger.confirm(entry.as_of(old.source.text, same))
            return replace(outcome, status="written" if is_renamed else "unchanged")
        return self._replace(outcome, entry, old, new.text, new.reading)

    def _draft(
        self, agent: AgentDescriptor, entry: Entry, old: HostFile
    ) -> tuple[Written, AgentDescriptor | None]:
        """Make an agent's file. Give too the agent in the old one, if that says the same."""
        target, path, text = entry.target, old.source.path, old.source.text
        for found in old.agents:
            if is_original(agent, target, found, self.vocabularies):
                borrowed = tuple(borrowings(agent, target, text, path))
                losses = pitfalls(found, target)
                return Written(text, found, losses, borrowed=borrowed), found
        agent = with_new_keys(agent, target, old.agents)
        former = (old.agents[0].briefing or "") if old.agents else None
        new = write(agent, target, entry.name, path, self.vocabularies, former=former)
        if len(old.agents) != 1 or new.reading is None:
            return new, None
        found = old.agents[0]
        if mean_the_same(found, new.reading, target):
            return new, found
        # A card of an older version is not converted for a change that no card shows.
        is_card = not HOSTS[target].tool_keys and not old.source.rejections
        if is_card and write(found, target, entry.name, path).text == new.text:
            return new, found
        return as_edit(new, old, agent, target, self.vocabularies), None

    def _hazard(
        self,
        agent: AgentDescriptor,
        target: str,
        old: HostFile,
        reading: AgentDescriptor,
        exposed: list[Borrowing],
    ) -> str | None:
        """Say why a new file would not run as its descriptor says, on its host or on another."""
        denied = set(agent.tools.deny if agent.tools else ())
        tool_keys = agent.hosts.get(target, {}).keys() & HOSTS[target].tool_keys
        is_our_spelling = not old.exists and not tool_keys
        for host, gains, _ in exposed:
            outcome = self.outcomes.get(host.name, {}).get(agent.id)
            if outcome and outcome.status == "refused":
                return (
                    f"{host.product} has no file for this agent, so it would run this one, with "
                    f"{series(gains)}. Mend the refusal for {host.name} first."
                )
            if is_our_spelling and denied.intersection(gains):
                return (
                    f"{host.product} runs this file too, and would give it {series(gains)}. Change "
                    f"`tools`, or list that under accept_widening.{host.name}."
                )
        if any(reserved_name(found, target) for found in old.agents):
            return None  # It was adopted so, and gets a warning.
        return reserved_name(reading, target)

    def _replace(
        self, outcome: Built, entry: Entry, old: HostFile, text: str, reading: AgentDescriptor
    ) -> Built:
        """Write a file that differs, or say why it stays."""
        path = outcome.path
        if not self.ledger.may_build(entry.path, entry.target):
            error = "The path leads out of the project, or out of the host's folder. Check links."
            return replace(outcome, error=error)
        objection = self._objection(entry, old, reading)
        if self.check or objection:
            diff = text_diff(old.source.text, text, str(path), f"{path} (built)")
            if not self.check:
                return replace(outcome, error=f"{objection} It stays as it is.", diff=diff)
            error = f"It is {'out of date' if old.exists else 'missing'}. Run `eidos build`."
            return replace(outcome, status="stale", error=objection or error, diff=diff)
        if path.is_symlink():
            note = f"It was a link to {path.readlink()}, which is left as it is. It is now a file."
            outcome = _noted(outcome, note)
        entry, is_own_source = entry.as_of(text, reading), entry.source == entry.path
        try:
            if not is_own_source:
                announce(self.ledger.root, entry)
            rewrite(path, text)
        except EidosError as failure:
            return replace(outcome, error=str(failure))
        if not is_own_source:
            self.ledger.by_path[entry.path] = [entry]
        return replace(outcome, status="written")

    def _objection(self, entry: Entry, old: HostFile, reading: AgentDescriptor) -> str | None:
        """Say why a file that differs must not be replaced."""
        if len(old.agents) > 1:
            return "The file holds other agents too. Give each its own file, and import again."
        if self.force or not old.exists:
            return None
        known = self.ledger.by_path[entry.path]
        before_a_move = self.ledger.by_agent[entry.agent_id, entry.target]
        if digest(old.source.text) not in (each.sha256 for each in known or before_a_move):
            if not known:
                return "Eidos did not write this file. Import it, or pass --force to replace it."
            return (
                "The file was edited by hand. Take the edit with `eidos import --update`, or pass "
                "--force to discard it."
            )
        if is_guessed(old.source.problems):
            return "The file is not UTF-8, and could be garbled. Save it as UTF-8."
        if old.source.rejections and not is_rejected(reading, entry.target):
            return (
                "Its host rejects this file, so the agent does not run now. With the new file it "
                "would come to life; to ask for that, pass --force."
            )
        return None


def _noted(outcome: Built, *notes: str | None) -> Built:
    return replace(outcome, losses=(*outcome.losses, *filter(None, notes)))

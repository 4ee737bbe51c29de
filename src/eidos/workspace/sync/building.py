"""`build`: each agent's file for each host, with no edit overwritten and no permission widened."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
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
from eidos.workspace.sync.writing.editing import redrafted, rewrite
from eidos.workspace.sync.writing.host_file import (
    Borrowing,
    confinement,
    is_rejected,
    reserved_name,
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
        ledger = Ledger(root, paths, vocabularies, check, confine)
        problems, agents = _read(paths, ledger, host), ledger.descriptors
        problems += (slips := list(misnamed(limits, ledger)))
        if errors_in(slips):
            return BuildResult([], problems)
        due = {t: [key for key in agents if t in limits.get(key, chosen)] for t in chosen}
        if only is not None:
            for target, warning in untended(chosen, ledger):
                problems.append(warning)
                if check:
                    due[target] = [key for key in agents if ledger.built_files(key, target)]
        nearest = (find_settings(path, confine=confine) for path in (*paths[:1], Path()))
        settings = next(filter(None, nearest), Settings())
        try:
            # A file is safe only if each host that borrows it has its own, so those come first.
            for target in sorted(due, key=lambda target: not HOSTS[target].borrows):
                fitted = [settings.applied(agents[key].agent, target) for key in due[target]]
                _build_for(target, fitted, ledger, force)
            files = [ledger.outcomes[target][key] for target in due for key in due[target]]
            for target in due:
                files += ledger.leftovers(target, prune)
            files += build_guards(settings.guards, due, ledger)
        finally:
            if not check:
                write_manifest(root, ledger.entries)
    problems += unwritten(chosen if only is None else HOSTS, ledger, settings)
    if files and not agents:  # The last descriptor was deleted.
        problems = [p for p in problems if p.code is not Code.NO_AGENTS or p.severity != "error"]
    return BuildResult(files, list(dict.fromkeys(problems + ledger.problems)))


def _hosts(names: Iterable[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else dict.fromkeys(names)
    return [target_named(name).name for name in listed]


def _read(paths: list[Path], ledger: Ledger, host: str | None) -> list[Problem]:
    """Give the ledger the agents that can be built."""
    problems: list[Problem] = []
    for file in read_files(paths, host=host, confine=ledger.tree.confine):
        if ledger.is_orphan(file.path):
            continue
        found = list(file.problems)
        # What a `#` cut from a descriptor would be missing from every file that is built from it.
        cuts = [problem for problem in found if problem.code is Code.CUT_BY_COMMENT]
        if cuts and any(loaded.host == native.HOST.name for loaded in file.agents):
            problems += (replace(p, severity="error") if p in cuts else p for p in found)
            continue
        for loaded in file.agents:
            found += map(loaded.place, agent_warnings(loaded.agent, ledger.vocabularies))
            if (first := ledger.descriptors.setdefault(loaded.agent.id, loaded)) is not loaded:
                found.append(loaded.clash(first.id_place))
        # A descriptor that has merely lost its name is not a deleted agent.
        if not errors_in(found) and all(p.code is not Code.NO_AGENTS for p in found):
            ledger.sound[relative(file.path, ledger.root)] = file.agents
        problems += found
    return problems


def _build_for(target: str, agents: list[AgentDescriptor], ledger: Ledger, force: bool) -> None:
    """Build these agents for one host, and give the ledger their outcomes."""
    outcomes, live = ledger.outcomes[target], []
    for agent in told_apart(agents, HOSTS[target]):
        loaded = replace(ledger.descriptors[agent.id], agent=agent)
        if reason := confinement(agent, target):
            outcomes[agent.id] = Built(agent.id, target, loaded.path, "skipped", (reason,))
        else:
            live.append(loaded)
    placing = Placing(ledger, target, live)
    for loaded in live:
        key = loaded.agent.id
        entry = placing.places[key]
        outcome = Built(key, target, ledger.root / entry.path, "refused")
        if collision := placing.collisions.get(key):
            outcomes[key] = replace(outcome, losses=(collision,), error=collision)
        else:
            agent = with_own_hook(loaded.agent, HOSTS[target], entry.name)
            outcomes[key] = _build_file(agent, entry, outcome, ledger, force)
    shadowed = ledger.shadowings(target)
    for key, outcome in outcomes.items():
        outcomes[key] = _noted(outcome, shadowed.get(outcome.path))


def _build_file(
    agent: AgentDescriptor, entry: Entry, outcome: Built, ledger: Ledger, force: bool
) -> Built:
    """Bring one agent's file up to date, unless it would not run as its descriptor says."""
    target, path = entry.target, outcome.path
    is_renamed = not ledger.check and ledger.respell(entry)
    old = ledger.read(entry.path, target)
    new, same = redrafted(old, agent, entry, ledger.vocabularies)
    home = home_root(path, target)
    exposed = [b for b in new.borrowed if home and b.is_run(ledger.agents(b.host.name, home))]
    outcome = _noted(outcome, *new.losses, *map(str, exposed))
    if home and (ledger.root / ".cursor").is_dir():
        outcome = _noted(outcome, cursor.warning(declared_rights(agent, target), target))
    refusal = new.refusal
    if same and is_rejected(same, target) and not is_rejected(agent, target):
        refusal = refusal or f"Its host rejects the file: {old.source.rejections[0].message}"
    elif new.reading and not same:
        refusal = refusal or _leak(agent, target, old, exposed, ledger)
        # One that was adopted with such a name only gets a warning.
        if not any(reserved_name(found, target) for found in old.agents):
            refusal = refusal or reserved_name(new.reading, target)
    if refusal or new.reading is None:
        older = path if old.exists else ledger.live_file(agent, target)
        live = f"The older file {older} is still live." if older else "No older file is live."
        error = f"{refusal} {live}"
        return replace(
            outcome, error=error, unaccepted=new.unaccepted, older=older, emptied=new.emptied
        )
    if not old.exists and not force and is_rejected(agent, target):
        reason = (
            "Its host rejected the file that it came from, and a new one would make it run. "
            f"To ask for that, remove hosts.{target}.{REJECTED}."
        )
        return Built(agent.id, target, path, "skipped", (reason,))
    ledger.kept[target, home][path] = same or new.reading
    if same:
        ledger.confirm(entry.as_of(old.source.text, same))
        return replace(outcome, status="written" if is_renamed else "unchanged")
    if not ledger.may_build(entry.path, target):
        error = "The path leads out of the project, or out of the host's folder. Check links."
        return replace(outcome, error=error)
    objection = _objection(entry, old, new.reading, ledger, force)
    if ledger.check:
        error = f"It is {'out of date' if old.exists else 'missing'}. Run `eidos build`."
        outcome = replace(outcome, status="stale", error=objection or error)
    elif objection:
        outcome = replace(outcome, error=f"{objection} It stays as it is.")
    else:
        return _replace(outcome, entry.as_of(new.text, new.reading), new.text, ledger)
    return replace(outcome, diff=text_diff(old.source.text, new.text, path, f"{path} (built)"))


def _leak(
    agent: AgentDescriptor, target: str, old: HostFile, exposed: list[Borrowing], ledger: Ledger
) -> str | None:
    """Say why another host that borrows a new file would allow more than its descriptor."""
    denied = set(agent.tools.deny if agent.tools else ())
    tool_keys = agent.hosts.get(target, {}).keys() & HOSTS[target].tool_keys
    is_our_spelling = not old.exists and not tool_keys
    for host, gains, _ in exposed:
        outcome = ledger.outcomes[host.name].get(agent.id)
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
    return None


def _objection(
    entry: Entry, old: HostFile, reading: AgentDescriptor, ledger: Ledger, force: bool
) -> str | None:
    """Say why a file that differs must not be replaced."""
    if len(old.agents) > 1:
        return "The file holds other agents too. Give each its own file, and import again."
    if force or not old.exists:
        return None
    known = ledger.by_path[entry.path]
    before_a_move = ledger.by_agent[entry.agent_id, entry.target]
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


def _replace(outcome: Built, entry: Entry, text: str, ledger: Ledger) -> Built:
    """Write a file and record it, unless it is its own source."""
    path, is_recorded = outcome.path, entry.source != entry.path
    if path.is_symlink():
        note = f"It was a link to {path.readlink()}, which is left as it is. It is now a file."
        outcome = _noted(outcome, note)
    try:
        if is_recorded:
            announce(ledger.root, entry)
        rewrite(path, text)
    except EidosError as failure:
        return replace(outcome, error=str(failure))
    if is_recorded:
        ledger.by_path[entry.path] = [entry]
    return replace(outcome, status="written")


def _noted(outcome: Built, *notes: str | None) -> Built:
    return replace(outcome, losses=(*outcome.losses, *filter(None, notes)))

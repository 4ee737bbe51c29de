"""A build's guards: the hook's file, and what each host needs to run it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from eidos.descriptor.checking_calls import guards_of
from eidos.descriptor.guards import Guard
from eidos.errors import EidosError
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.guarding import additions
from eidos.hosts.hooks import SCRIPT
from eidos.hosts.registry import host_of
from eidos.project.documents import LoadedAgent
from eidos.project.grouping import by_key
from eidos.syntax.json_editing import with_item, without_item
from eidos.syntax.json_text import parse_json
from eidos.syntax.nodes import Node
from eidos.workspace.sync.host_files import text_diff
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.results import Built
from eidos.workspace.sync.writing.editing import rewrite
from eidos.workspace.sync.writing.guard_script import record_in, script_of

Json = dict[str, Any]
GUARDS = "(guards)"
"""Stands for the agent in the outcome of such a file."""


def build_guards(
    common: Sequence[Guard],
    agents: dict[str, LoadedAgent],
    targets: Sequence[str],
    ledger: Ledger,
    *,
    check: bool,
) -> Iterator[Built]:
    """Bring the files up to date. Hosts and agents that this build does not read keep theirs."""
    tree, root = ledger.project.tree, ledger.root
    old = record_in(tree.text_or_nothing(root / SCRIPT), root / SCRIPT)
    guards = [guard.to_dict() for guard in common] + _of_agents(old["guards"], agents, ledger)
    hosts = [host for name, host in CODING_HOSTS.items() if name in (*targets, *old["written"])]
    record: Json = {"guards": guards, "written": {}, "kept": old["kept"]}
    texts: dict[str, tuple[str, str]] = {}
    for host in hosts:
        wanted = list(additions(host, common)) if guards else []
        record["written"][host.name] = [(file, keys, item) for file, keys, item in wanted if keys]
        # Only the table says which files are touched, whatever has been put into the record.
        for file in (host.guard[part]["file"] for part in ("hook", "denial") if part in host.guard):
            if file not in texts:
                texts[file] = host.name, _edited(file, host.name, wanted, old, record, ledger)
    script = "", script_of(record) if guards and hosts else ""
    # No hook may be left without its file, which would refuse every call.
    for file, (target, text) in (
        {SCRIPT: script} | texts if guards else texts | {SCRIPT: script}
    ).items():
        if text or (old["guards"] and os.path.lexists(root / file)):
            yield _outcome(Built(GUARDS, target, root / file, "unchanged"), text, ledger, check)


def _of_agents(old: list[Json], agents: dict[str, LoadedAgent], ledger: Ledger) -> list[Json]:
    """List the guards of single agents, each with the names by which the hosts know its agent."""
    entries = [entry for entry in ledger.entries if entry.target in CODING_HOSTS]
    unread = {e.agent_id for e in entries if e.agent_id not in agents and not ledger.is_lost(e)}
    guards = [guard for guard in old if guard.get("agent") in unread]
    by_agent = by_key((entry.agent_id, entry) for entry in sorted(entries))
    for key, loaded in agents.items():
        names = {entry.target: entry.name for entry in by_agent[key]}
        guards += (
            guard | {"agent": key, "names": names} for guard in guards_of(loaded.agent) if names
        )
    return sorted(guards, key=lambda guard: guard["agent"])


def _edited(file: str, host: str, wanted: list[Any], old: Json, new: Json, ledger: Ledger) -> str:
    """Make a file's text. The `new` record notes which of its items and lists are the user's."""
    path = ledger.root / file
    mine = [addition for addition in old["written"].get(host, ()) if addition[0] == file]
    wanted = [addition for addition in wanted if addition[0] == file]
    if "eidos" in file:  # All of it is ours.
        return "".join(item for _, _, item in wanted)
    if not (mine or wanted):
        return ledger.project.tree.text_or_nothing(path)
    text = ledger.project.tree.text_or_nothing(path) or "{}\n"
    try:
        for _, keys, item in (addition for addition in mine if addition not in wanted):
            text = without_item(
                text, keys, item, [kept[1:] for kept in new["kept"] if kept[0] == file]
            )
        for addition in wanted:
            _, keys, item = addition
            root = parse_json(text, [])
            if item not in (root.find(tuple(keys)) or Node([])).data:
                paths = (keys[:depth] for depth in range(1, len(keys) + 1))
                empty = (k for k in paths if (node := root.find(tuple(k))) and not node.value)
                new["kept"] += ([file, *steps] for steps in empty)
                text = with_item(text, keys, item)
            elif addition not in mine and SCRIPT not in str(item):
                new["written"][host].remove(addition)
    except (ValueError, TypeError) as error:
        raise EidosError(f"The guards cannot be added to {path}. Mend it: {error}") from None
    return "" if text.strip() == "{}" else text


def _outcome(outcome: Built, text: str, ledger: Ledger, check: bool) -> Built:
    path, tree = outcome.path, ledger.project.tree
    former = tree.text_or_nothing(path)
    if former == text:
        return outcome
    if tree.outside(path) or (os.path.lexists(path) and not former and path.stat().st_size):
        error = "It cannot be read, or leads out of the project, so the guards are not in force."
        return replace(outcome, status="refused", error=error)
    if check:
        diff = text_diff(former, text, str(path), f"{path} (built)")
        return replace(
            outcome, status="stale", error="It is out of date. Run `eidos build`.", diff=diff
        )
    if not text:
        path.unlink()
        return replace(outcome, status="removed")
    rewrite(Path(tree.real(path)), text)
    advice = None if SCRIPT in former else host_of(outcome.target).guard.get("advice")
    return replace(outcome, status="written", losses=(advice,) if advice and SCRIPT in text else ())

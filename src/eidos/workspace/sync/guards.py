"""A build's guards: the hook's file, and what each host needs to run it."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from eidos.descriptor.checking_calls import guards_of
from eidos.descriptor.guards import Guard
from eidos.errors import EidosError
from eidos.grouping import by_key
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.guarding import additions
from eidos.hosts.hooks import SCRIPT
from eidos.hosts.registry import host_of
from eidos.syntax.json_editing import with_item, without_item
from eidos.syntax.json_text import parse_json
from eidos.syntax.nodes import Node
from eidos.workspace.sync.host_files import real, text_diff
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.results import Built
from eidos.workspace.sync.writing.editing import rewrite
from eidos.workspace.sync.writing.guard_script import record_in, script_of

Json = dict[str, Any]
GUARDS = "(guards)"
"""Stands for the agent in the outcome of such a file."""


def build_guards(
    common: Sequence[Guard], targets: Collection[str], ledger: Ledger
) -> Iterator[Built]:
    """Bring the files up to date. Hosts and agents that this build does not read keep theirs."""
    root = ledger.root
    old = record_in(ledger.tree.text_or_nothing(root / SCRIPT), root / SCRIPT)
    guards = [guard.to_dict() for guard in common] + _of_agents(old["guards"], ledger)
    hosts = [host for name, host in CODING_HOSTS.items() if name in (*targets, *old["written"])]
    record: Json = {"guards": guards, "written": {}, "kept": old["kept"]}
    texts = []
    for host in hosts:
        wanted = list(additions(host, common)) if guards else []
        record["written"][host.name] = [(file, keys, item) for file, keys, item in wanted if keys]
        # Only the table says which files are touched, whatever has been put into the record.
        parts = (host.guard[name] for name in ("hook", "denial") if name in host.guard)
        for file, is_shared in {part["file"]: "keys" in part for part in parts}.items():
            own = [addition for addition in wanted if addition[0] == file]
            if is_shared:
                text = _edited(file, host.name, own, old, record, ledger)
            else:
                text = "".join(item for _, _, item in own)
            texts.append((file, host.name, text))
    script = SCRIPT, "", script_of(record) if guards and hosts else ""
    # No hook may be left without its file, which would refuse every call.
    for file, target, text in [script, *texts] if guards else [*texts, script]:
        if text or (old["guards"] and os.path.lexists(root / file)):
            yield _outcome(Built(GUARDS, target, root / file, "unchanged"), text, ledger)


def _of_agents(old: list[Json], ledger: Ledger) -> list[Json]:
    """List the guards of single agents, each with the names by which the hosts know its agent."""
    entries = [entry for entry in ledger.entries if entry.target in CODING_HOSTS]
    unread = {entry.agent_id for entry in entries if not ledger.is_accounted_for(entry)}
    guards = [guard for guard in old if guard.get("agent") in unread]
    by_agent = by_key((entry.agent_id, entry) for entry in sorted(entries))
    for key, loaded in ledger.descriptors.items():
        if names := {entry.target: entry.name for entry in by_agent[key]}:
            guards += (guard | {"agent": key, "names": names} for guard in guards_of(loaded.agent))
    return sorted(guards, key=lambda guard: guard["agent"])


def _edited(file: str, host: str, wanted: list[Any], old: Json, new: Json, ledger: Ledger) -> str:
    """Edit a host's settings. The `new` record notes which items and lists are the user's."""
    path = ledger.root / file
    mine = [addition for addition in old["written"].get(host, ()) if addition[0] == file]
    text = ledger.tree.text_or_nothing(path)
    if not (mine or wanted):
        return text
    text = text or "{}\n"
    users = [kept[1:] for kept in new["kept"] if kept[0] == file]
    try:
        for _, keys, item in (addition for addition in mine if addition not in wanted):
            text = without_item(text, keys, item, users)
        for addition in wanted:
            _, keys, item = addition
            root = parse_json(text, [])
            if item not in (root.find(keys) or Node([])).data:
                paths = (keys[:depth] for depth in range(1, len(keys) + 1))
                empty = (k for k in paths if (node := root.find(k)) and not node.value)
                new["kept"] += ([file, *steps] for steps in empty)
                text = with_item(text, keys, item)
            elif addition not in mine and SCRIPT not in str(item):
                new["written"][host].remove(addition)
    except (ValueError, TypeError) as error:
        raise EidosError(f"The guards cannot be added to {path}. Mend it: {error}") from None
    return "" if text.strip() == "{}" else text


def _outcome(outcome: Built, text: str, ledger: Ledger) -> Built:
    path, tree = outcome.path, ledger.tree
    former = tree.text_or_nothing(path)
    if former == text:
        return outcome
    if tree.outside(path) or (path.exists() and not former and path.stat().st_size):
        error = "It cannot be read, or leads out of the project, so the guards are not in force."
        return replace(outcome, status="refused", error=error)
    if ledger.check:
        diff = text_diff(former, text, path, f"{path} (built)")
        return replace(
            outcome, status="stale", error="It is out of date. Run `eidos build`.", diff=diff
        )
    if not text:
        path.unlink()
        return replace(outcome, status="removed")
    rewrite(real(path), text)
    advice = None if SCRIPT in former else host_of(outcome.target).guard.get("advice")
    return replace(outcome, status="written", losses=(advice,) if advice and SCRIPT in text else ())

"""What a repository's settings seem to have overlooked, as a build finds it."""

import os
from collections.abc import Collection, Iterator

from eidos.grouping import by_key
from eidos.hosts.registry import TARGETS
from eidos.phrasing import closest, counted, quoted, series, some_of
from eidos.problems import Code, Problem, Severity
from eidos.project.settings import Settings
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.writing.host_file import is_original
from eidos.workspace.sync.writing.names import name_on


def misnamed(only: Collection[str], ledger: Ledger) -> Iterator[Problem]:
    """Report each key of `only` that is misspelt, or whose agent is gone since it was last built.

    It is an error if a new agent may be that one renamed, which would then reach every host.
    """
    unlisted = sorted(ledger.descriptors.keys() - only)
    built = {entry.agent_id for entry in ledger.before}
    gone = {entry.agent_id for entry in ledger.before if ledger.is_lost(entry)}
    for key in (key for key in only if key not in ledger.descriptors):
        start = f"`only` names {quoted(key)}, which is no agent here."
        if key in gone and (new := [quoted(name) for name in unlisted if name not in built]):
            fix = f"If it is now {series(new[:5], 'or')}, rename the key; otherwise delete it."
            yield Problem(Code.UNKNOWN_AGENT, f"{start} {fix} Nothing was built.")
        elif key in gone:
            yield Problem(Code.UNKNOWN_AGENT, f"{start} Delete the key.", (), "warning")
        # Any other may belong to a descriptor that this run was not given.
        elif key not in built and (meant := closest(key, unlisted)):
            fix = f"Did you mean {quoted(meant)}? That one is built for every host."
            yield Problem(Code.UNKNOWN_AGENT, f"{start} {fix}", (), "warning")


def untended(targets: list[str], ledger: Ledger) -> Iterator[tuple[str, Problem]]:
    """Give a warning for each host whose built files nothing keeps up."""
    for target in sorted(set(TARGETS) - set(targets)):
        paths = (ledger.root / e.path for e in ledger.before if e.built and e.target == target)
        if count := sum(map(os.path.lexists, paths)):
            detail = (
                f"{target} has {counted(count, 'built file')} and is not in `targets`, so "
                "what a descriptor takes away stays allowed there. Add it, or delete its files."
            )
            yield target, Problem(Code.UNTENDED_HOST, detail, (), "warning")


def unwritten(hosts: Collection[str], ledger: Ledger, settings: Settings) -> Iterator[Problem]:
    """Report the imported files that no build writes, such as `opencode.json`, once they differ."""
    imported = (e for e in ledger.before if not e.built and e.agent_id in ledger.descriptors)
    files = by_key(((e.path, e.target), e) for e in imported if e.target in hosts)
    unadopted = []  # Release 0.1.0 only noted some files that can be built in place.
    for (name, target), entries in files.items():
        live = {name_on(agent, target): agent for agent in ledger.read(name, target).agents}
        ids = []
        for entry in entries:
            agent = settings.applied(ledger.descriptors[entry.agent_id].agent, target)
            found = live.get(entry.name)
            if found and not is_original(agent, target, found, ledger.vocabularies):
                ids.append(agent.id)
        if live and ledger.may_build(name, target):
            unadopted.append(name)
        if ids:
            other = f"add {target} under `only` and " if target in TARGETS else ""
            detail = (
                f"No build writes this file, and it differs from the descriptor of {some_of(ids)}. "
                f"Make the same change here, or {other}delete the agent here."
            )
            severity: Severity = "error" if ledger.check else "warning"
            yield Problem(Code.UNTENDED_HOST, detail, (), severity, str(ledger.root / name), 1, 1)
    if unadopted:
        detail = f"No build reaches {some_of(unadopted, 1)} yet. Run `eidos import` again."
        yield Problem(Code.UNTENDED_HOST, detail, (), "warning")

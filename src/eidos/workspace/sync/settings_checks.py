"""What a repository's settings seem to have overlooked, as a build finds it."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.registry import TARGETS
from eidos.phrasing import closest, counted, quoted, series, some_of
from eidos.problems import Code, Problem, Severity
from eidos.project.grouping import by_key
from eidos.project.manifest import Entry
from eidos.workspace.sync.ledger import Ledger
from eidos.workspace.sync.writing.names import name_on


def misnamed(only: Collection[str], ids: set[str], ledger: Ledger) -> Iterator[Problem]:
    """Report each key of `only` that is misspelt, or whose agent is gone since it was last built.

    It is an error if a new agent may be that one renamed, which would then reach every host.
    """
    unlisted, built = sorted(ids - set(only)), {entry.agent_id for entry in ledger.before}
    gone = {entry.agent_id for entry in ledger.before if ledger.is_lost(entry)}
    for key in (key for key in only if key not in ids):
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


def untended(targets: list[str], ledger: Ledger) -> dict[str, Problem]:
    """Give a warning for each host whose built files nothing keeps up."""
    others = set(TARGETS) - set(targets)
    stray = (entry for entry in ledger.before if entry.built and entry.target in others)
    counts = Counter(e.target for e in stray if os.path.lexists(ledger.root / e.path))
    warnings = {}
    for target, count in sorted(counts.items()):
        detail = (
            f"{target} has {counted(count, 'built file')} and is not in `targets`, so "
            "what a descriptor takes away stays allowed there. Add it, or delete its files."
        )
        warnings[target] = Problem(Code.UNTENDED_HOST, detail, (), "warning")
    return warnings


def unwritten(
    entries: list[Entry],
    ledger: Ledger,
    is_current: Callable[[Entry, AgentDescriptor], bool],
    severity: Severity,
) -> Iterator[Problem]:
    """Report the imported files that no build writes, such as `opencode.json`, once they differ."""
    files = by_key(((entry.path, entry.target), entry) for entry in entries)
    unadopted = []  # Release 0.1.0 only noted some files that can be built in place.
    for (name, target), some in files.items():
        live = {name_on(agent, target): agent for agent in ledger.read(name, target).agents}
        ids = [e.agent_id for e in some if e.name in live and not is_current(e, live[e.name])]
        if live and ledger.may_build(name, target):
            unadopted.append(name)
        if ids:
            other = f"add {target} under `only` and " if target in TARGETS else ""
            detail = (
                f"No build writes this file, and it differs from the descriptor of {some_of(ids)}. "
                f"Make the same change here, or {other}delete the agent here."
            )
            yield Problem(Code.UNTENDED_HOST, detail, (), severity, str(ledger.root / name), 1, 1)
    if unadopted:
        detail = f"No build reaches {some_of(unadopted, 1)} yet. Run `eidos import` again."
        yield Problem(Code.UNTENDED_HOST, detail, (), "warning")

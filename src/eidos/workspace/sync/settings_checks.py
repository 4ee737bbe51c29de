"""What a repository's settings seem to have overlooked, as a build finds it."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Set
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.registry import HOSTS
from eidos.phrasing import closest, counted, quoted, series
from eidos.problems import Code, Problem
from eidos.project.manifest import Entry
from eidos.project.repository import repository_of
from eidos.workspace.sync.host_files import may_build, read_host_file
from eidos.workspace.sync.results import some_of
from eidos.workspace.sync.writing.equivalence import is_original
from eidos.workspace.sync.writing.names import known_as


def misnamed(
    only: Collection[str], ids: Set[str], gone: Set[str], built: Set[str]
) -> Iterator[Problem]:
    """Each key of `only` that is misspelt, or whose agent is `gone` since it was last `built`.

    It is an error if a new agent may be that one renamed, which would then reach every host.
    """
    unlisted = sorted(ids - set(only))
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


def untended(targets: list[str], root: Path, entries: Iterable[Entry]) -> Iterator[Problem]:
    """A warning for each host whose built files nothing keeps up."""
    stray = (e for e in entries if e.built and e.target not in targets)
    counts = Counter(e.target for e in stray if os.path.lexists(root / e.path))
    for target, count in sorted(counts.items()):
        detail = (
            f"{target} has {counted(count, 'built file')} and is not in `targets`, so "
            "what a descriptor takes away stays allowed there. Add it, or delete its files."
        )
        yield Problem(Code.UNTENDED_HOST, detail, (), "warning")


def unadopted(targets: list[str], root: Path, entries: Iterable[Entry]) -> Iterator[Problem]:
    """A warning if files that could be built in place were only noted, as by release 0.1.0."""
    noted = (e for e in entries if not e.built and e.target in targets)
    kept = (e for e in noted if os.path.isfile(root / e.path) and os.path.isfile(root / e.source))
    if paths := [e.path for e in kept if may_build(root, e.path, e.target)]:
        detail = f"No build reaches {some_of(paths, 1)} yet. Run `eidos import` again."
        yield Problem(Code.UNTENDED_HOST, detail, (), "warning")


def outdated(
    root: Path, name: str, target: str, agents: list[AgentDescriptor], vocabularies: Vocabularies
) -> Iterator[Problem]:
    """A warning if a file that is only read, as `opencode.json` is, differs from these agents."""
    path, host = root / name, HOSTS[target]
    if not os.path.isfile(path) or repository_of(root).outside(path, host.suffixes):
        return
    if host.writer and may_build(root, name, target):  # `unadopted` tells of these.
        return
    file = read_host_file(path, target)
    live = {agent.id: agent for agent in file.agents} if file else {}
    ids = [
        agent.id
        for agent in agents
        if (found := live.get(known_as(agent, target)))
        and not is_original(agent, target, found, vocabularies)
    ]
    if ids:
        other = f"add {target} under `only` and " if host.writer else ""
        detail = (
            f"No build writes this file, and it differs from the descriptor of {some_of(ids)}. "
            f"Make the same change here, or {other}delete the agent here."
        )
        yield Problem(Code.UNTENDED_HOST, detail, (), "warning", str(path), 1, 1)

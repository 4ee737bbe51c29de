"""`check`: every problem of every agent file, in one pass."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from eidos.descriptor.vocabulary import (
    Vocabularies,
    registry_of,
)
from eidos.fleet.state import DEFAULT_TENANT
from eidos.hosts.discovery.loading import LoadedAgent, PathLike, paths_in, read_files
from eidos.hosts.formats.native import format as native
from eidos.problems import Problem
from eidos.workspace.agent_warnings import agent_warnings

MAX_PROMPT = 30_000


def check(
    paths: PathLike | Iterable[PathLike],
    *,
    host: str | None = None,
    vocabularies: Vocabularies = None,
    ignore: Collection[str] = (),
    max_prompt: int = MAX_PROMPT,
    root: PathLike | None = None,
) -> list[Problem]:
    """The problems of the agents at these paths, file by file and line by line.

    Warnings whose code is in `ignore` are left out. Errors never are. With the `root` of a
    build, the hosts' files there are checked too, since those are what the hosts run.
    """
    from eidos.workspace.advice import Advice
    from eidos.workspace.lint.live_files import LiveFiles

    paths, registry = paths_in(paths), registry_of(vocabularies)
    live = LiveFiles(None if root is None else Path(root), paths)
    problems: list[Problem] = []
    ids, advice = _Ids(), Advice(max_prompt, registry)
    order: dict[str | None, int] = {}
    for file in read_files([*paths, *live.folders], host=host, copies=True):
        order.setdefault(str(file.path), len(order))
        if live.take(file):
            continue
        problems += file.problems
        for loaded in file.agents:
            problems += map(loaded.place, agent_warnings(loaded.agent, registry))
            problems += (*ids.clashes(loaded), *advice.see(loaded))
    problems += (*advice.look_alikes(), *live.problems(ids.seen))
    if any(map(os.path.isdir, paths)):  # The agents that a lone file names are elsewhere.
        problems += advice.missing_agents()
    # An included file's problem comes once, however many agents include it.
    kept = [p for p in dict.fromkeys(problems) if p.severity == "error" or p.code not in ignore]
    return sorted(kept, key=lambda p: (order.get(p.path, -1), p.path, p.line or 0, p.column or 0))


class _Ids:
    """The ids seen so far, with the first place of each in each format."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], dict[str, str]] = {}

    @property
    def seen(self) -> set[str]:
        return {agent_id for _, agent_id in self._places}

    def clashes(self, loaded: LoadedAgent) -> Iterator[Problem]:
        agent, host = loaded.agent, loaded.host
        places = self._places.setdefault((agent.tenant or DEFAULT_TENANT, agent.id), {})
        if places:
            first = places.get(host) or next(iter(places.values()))
            # Keeping one agent for two hosts is common, and neither host sees the other's file.
            is_copy = host not in places and native.HOST.name not in (host, *places)
            yield loaded.clash(first, "warning" if is_copy else "error")
        places.setdefault(host, loaded.id_place)

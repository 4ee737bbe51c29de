"""The agents that the hosts will find once a build is done: those on disk, under its own."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.registry import HOSTS
from eidos.project.namesakes import agents_in_folders, namesakes
from eidos.project.scope import home_root
from eidos.workspace.sync.writing.borrowing import Borrowing


class Surroundings:
    """The files that one build stands for, among the others in the hosts' folders."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._kept: dict[tuple[str, Path | None], dict[Path, AgentDescriptor]] = defaultdict(dict)
        self._on_disk = functools.cache(self._read)

    def keep(self, target: str, path: Path, reading: AgentDescriptor) -> None:
        """Note a file that the build leaves or writes."""
        self._kept[target, home_root(path, target)][path] = reading

    def is_exposed(self, borrowed: Borrowing, project: Path | None) -> bool:
        """Tell whether a host would run another's file, for want of one of its own."""
        return not any(borrowed.is_hidden_by(*own) for own in self._agents(borrowed.host, project))

    def shadowings(self, target: str) -> dict[Path, str]:
        """Find the kept files of a host that answer to the name of another of their project."""
        found: dict[Path, str] = {}
        for host, project in list(self._kept):
            if project and host == target and host in CODING_HOSTS:
                found.update(namesakes(self._agents(host, project), host))
        return found

    def file_of(self, name: str, target: str) -> Path | None:
        """Find the file that a host runs under a name: its own, or one that it borrows."""
        for host in (target, *HOSTS[target].borrows):
            for path, agent in self._agents(host, Path(os.path.abspath(self._root))):
                if agent.id == name:
                    return path
        return None

    def _agents(self, host: str, project: Path | None) -> Iterator[tuple[Path, AgentDescriptor]]:
        kept = self._kept[host, project]
        yield from kept.items()
        yield from (file for file in self._on_disk(host, project) if file[0] not in kept)

    def _read(self, host: str, project: Path) -> list[tuple[Path, AgentDescriptor]]:
        folder = self._root / os.path.relpath(project, self._root)
        found = agents_in_folders(folder, host, but=self._kept[host, project])
        return [(loaded.path, loaded.agent) for loaded in found]

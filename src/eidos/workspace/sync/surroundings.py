"""What the hosts will find around the files of a build: namesakes, and each other's files."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts import cursor
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.permissions.declared import declared_rights
from eidos.hosts.registry import HOSTS
from eidos.phrasing import series
from eidos.project.namesakes import agents_borrowed, agents_in_folders, namesakes
from eidos.project.scope import home_root
from eidos.workspace.sync.writing.borrowing import Borrowing
from eidos.workspace.sync.writing.names import known_as

_Files = dict[Path, AgentDescriptor]


def borrowers_first(targets: Iterable[str]) -> list[str]:
    """The order to build in. A file is safe only if each host that borrows it has its own."""
    return sorted(targets, key=lambda target: not HOSTS[target].borrows)


class Surroundings:
    """The files that one build stands for, among the others in the hosts' folders."""

    def __init__(self, root: Path) -> None:
        self._root, self._has_cursor = root, cursor.is_used_in(root)
        self._kept: dict[str, _Files] = {}
        self._refused: set[tuple[str, str]] = set()
        self._on_disk: dict[str, dict[str, tuple[Path, AgentDescriptor]]] = {}

    def keep(self, target: str, path: Path, reading: AgentDescriptor) -> None:
        """Note a file that the build leaves or writes."""
        self._kept.setdefault(target, {})[path] = reading

    def refuse(self, agent_id: str, target: str) -> None:
        """Note an agent that was to have a file for a host, and gets no new one."""
        self._refused.add((agent_id, target))

    def objection(self, agent: AgentDescriptor, borrowed: Iterable[Borrowing]) -> str | None:
        """Why a file must not be written: a target that got no file would run this one."""
        for host, product, gains, _ in self._exposed(borrowed):
            if (agent.id, host) in self._refused:
                return (
                    f"{product} has no file for this agent, so it would run this one, with "
                    f"{series(gains)}. Mend the refusal for {host} first."
                )
        return None

    def warnings(
        self, agent: AgentDescriptor, target: str, path: Path, borrowed: Iterable[Borrowing]
    ) -> Iterator[str]:
        """What other hosts would allow beyond the descriptor, by running this file."""
        yield from map(str, self._exposed(borrowed))
        if self._has_cursor and home_root(path, target):
            yield from filter(None, [cursor.warning(declared_rights(agent, target), target)])

    def shadowings(self, target: str) -> dict[Path, str]:
        """The kept files of a host that answer to the name of another file of their project."""
        if target not in CODING_HOSTS:
            return {}
        by_project: dict[Path | None, _Files] = {}
        for path, reading in self._kept.get(target, {}).items():
            by_project.setdefault(home_root(path, target), {})[path] = reading
        found: dict[Path, str] = {}
        for project, files in by_project.items():
            if project is not None:
                base = self._root / os.path.relpath(project, self._root)
                others = ((a.path, a.agent) for a in agents_in_folders(base, target, but=files))
                found.update(namesakes((*files.items(), *others), target))
        return found

    def still_live(
        self, agent: AgentDescriptor, target: str, known: Collection[Path]
    ) -> Path | None:
        """The file that the host runs for an agent that got no new one, in any of its folders."""
        older = next(filter(os.path.lexists, known), None)
        if older is None and (found := self._live(target).get(known_as(agent, target))):
            older = found[0]
        return older

    def _exposed(self, borrowed: Iterable[Borrowing]) -> Iterator[Borrowing]:
        for found in borrowed:
            files = dict(self._live(found.host).values()) | self._kept.get(found.host, {})
            hiding = (path for path, own in files.items() if found.is_hidden_by(path, own))
            if not any(home_root(path, found.host) for path in hiding):
                yield found

    def _live(self, target: str) -> dict[str, tuple[Path, AgentDescriptor]]:
        if target not in self._on_disk:
            found = (*agents_borrowed(self._root, target), *agents_in_folders(self._root, target))
            self._on_disk[target] = {each.agent.id: (each.path, each.agent) for each in found}
        return self._on_disk[target]

"""Hosts read each other's folders. What does one make of a file that was written for another?"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import covers
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.permissions.declared import granted_rights
from eidos.hosts.permissions.fitting import Fitting
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.phrasing import series
from eidos.project.reading import read_source
from eidos.project.scope import home_root


class Borrowing(NamedTuple):
    """Another host that runs a file, and the tools that it adds without having been accepted."""

    host: str
    product: str
    gains: tuple[str, ...]
    reading: AgentDescriptor
    """The file as that host reads it."""

    def is_run(self, own_files: Iterable[tuple[Path, AgentDescriptor]]) -> bool:
        """Tell whether the host runs the file: none of its own has that file name or name."""
        for path, own in own_files:
            is_namesake = own.id == self.reading.id or own.name == self.reading.name
            if is_namesake and HOSTS[self.host].prevails(path, own):
                return False
        return True

    def __str__(self) -> str:
        return (
            f"{self.product} runs this file too, and gives it {series(self.gains)}, unless the "
            f"agent has a file for {self.host} that loads and has its name."
        )


def borrowings(agent: AgentDescriptor, target: str, text: str, path: Path) -> Iterator[Borrowing]:
    """List the hosts that would run the agent's file for `target` with more than it declares."""
    for host in CODING_HOSTS.values():
        if target not in host.borrows or not home_root(path, target):
            continue
        fitting = Fitting(agent, host)
        if fitting.allows_everything:
            continue
        for loaded in read_source(SourceFile(path, text, []), host).agents:
            gained = fitting.widenings(granted_rights(loaded.agent, host.name))
            # Where a host's own spelling means nothing to the other, it gives nothing.
            real = [tool for tool in gained if not tool.startswith(f"{host.name}:")]
            if gains := tuple(tool for tool in real if not covers(fitting.accepted, tool)):
                yield Borrowing(host.name, host.product, gains, loaded.agent)

"""The files in a project that a host runs, and those of them that answer to one name."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.host import REJECTED
from eidos.hosts.registry import HOSTS, target_named
from eidos.phrasing import quoted
from eidos.project.loading import LoadedAgent, read_files
from eidos.project.scanning import scan


def agents_in_folders(root: Path, target: str, but: Collection[Path] = ()) -> Iterator[LoadedAgent]:
    """The agents that a host loads from its own folders and settings, leaving some files unread."""
    host, writer = target_named(target)
    folders = filter(os.path.isdir, (root / folder for folder in host.folders))
    found = [path for folder in folders for path in scan(folder, lambda error: None)]
    found += filter(os.path.isfile, (root / name for name in writer.settings_files))
    unread = [path for path in found if path not in but and path.suffix.lower() in host.suffixes]
    for file in read_files(unread, host=target, copies=True):
        for loaded in file.agents:
            if not loaded.agent.hosts.get(target, {}).get(REJECTED):
                yield loaded


def agents_borrowed(root: Path, target: str) -> Iterator[LoadedAgent]:
    """The agents of other hosts that a host runs where it has no file of its own for them."""
    for other in HOSTS[target].borrows:
        yield from agents_in_folders(root, other)


def namesakes(
    files: Iterable[tuple[Path, AgentDescriptor]], target: str
) -> Iterator[tuple[Path, str]]:
    """Each of one project's files that answers to another's name, with a sentence on that."""
    writer = target_named(target)[1]
    groups: dict[tuple[str, str], dict[Path, None]] = {}
    for path, agent in files:
        groups.setdefault(("id", agent.id), {})[path] = None
        groups.setdefault(("name", writer.called(agent)), {})[path] = None
    told: set[Path] = set()
    for (_, name), paths in groups.items():
        for path in paths:
            other = next((other for other in paths if other != path), None)
            if other is None or path in told:
                continue
            told.add(path)
            is_merged = {path.name, other.name} & {Path(n).name for n in writer.settings_files}
            outcome = "mixes the two" if is_merged else "runs only one of the two"
            detail = f"{other} gives an agent called {quoted(name)} too"
            yield path, f"{detail}, and {writer.product} {outcome}. Rename or remove one."

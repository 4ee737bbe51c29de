"""The files that a host runs which answer to one name."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.registry import target_named
from eidos.phrasing import quoted


def namesakes(
    files: Iterable[tuple[Path, AgentDescriptor]], target: str
) -> Iterator[tuple[Path, str]]:
    """List each of a project's files that answers to another's name, with a sentence on that."""
    host = target_named(target)
    groups: dict[tuple[str, str], dict[Path, None]] = {}
    for path, agent in files:
        groups.setdefault(("id", agent.id), {})[path] = None
        groups.setdefault(("name", host.called(agent)), {})[path] = None
    told: set[Path] = set()
    for (_, name), paths in groups.items():
        for path in paths:
            other = next((other for other in paths if other != path), None)
            if other is None or path in told:
                continue
            told.add(path)
            is_merged = {path.name, other.name} & {Path(n).name for n in host.settings_files}
            outcome = "mixes the two" if is_merged else "runs only one of the two"
            detail = f"{other} gives an agent called {quoted(name)} too"
            yield path, f"{detail}, and {host.product} {outcome}. Rename or remove one."

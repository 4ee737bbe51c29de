"""Which agents a host sees side by side. Only those must differ in name and description."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.grouping import by_key
from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.registry import HOSTS
from eidos.phrasing import quoted
from eidos.project.documents import LoadedAgent
from eidos.tree.tree import Tree


def scope_of(loaded: LoadedAgent, tree: Tree) -> Path:
    """The folder whose agents are loaded with a host's file: its plugin, project or own folder."""
    path = Path(os.path.abspath(loaded.path))
    if home := home_root(path, loaded.host):
        return home
    if loaded.namespace and (plugin := plugin_of(path, tree)):
        # A plugin's own agents are one namespace. What else it holds, it does not load.
        return plugin[1] / "agents" if path.is_relative_to(plugin[1] / "agents") else path.parent
    return path.parent


def home_root(path: Path, target: str) -> Path | None:
    """The folder that holds the host's own folder, if the file lies in one."""
    for folder in Path(os.path.abspath(path)).parents:
        for home in HOSTS[target].folders:
            if folder.as_posix().endswith(f"/{home}"):
                return folder.parents[home.count("/")]
    return None


def namesakes(
    files: Iterable[tuple[Path, AgentDescriptor]], target: str
) -> Iterator[tuple[Path, str]]:
    """List each of a project's files that answers to another's name, with a sentence on that."""
    host = HOSTS[target]
    groups = by_key(
        (key, path)
        for path, agent in files
        for key in (("id", agent.id), ("name", host.called(agent)))
    )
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

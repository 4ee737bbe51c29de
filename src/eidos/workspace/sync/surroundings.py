"""The project that a build writes into, with the files of that build laid over it."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.registry import HOSTS
from eidos.project.namesakes import namesakes
from eidos.project.project import Project
from eidos.project.roots import tree_of
from eidos.project.scope import home_root
from eidos.tree.tree import Tree
from eidos.workspace.sync.host_files import read_host_file
from eidos.workspace.sync.writing.host_file import is_rejected


class Surroundings:
    """The hosts' files below a root. Each is read once, and one that the build keeps never."""

    def __init__(self, root: Path, confine: bool) -> None:
        tree = tree_of(root, confine=confine)
        if tree.outside(root):  # It is a link, and the user's own choice.
            tree = Tree(root, confine=confine)
        self.root, self.project = root, Project(tree, [root])
        self.read = functools.cache(functools.partial(read_host_file, tree=tree))
        self.paths = functools.cache(self._paths)
        self._kept: dict[tuple[str, Path | None], dict[Path, AgentDescriptor]] = defaultdict(dict)

    def keep(self, target: str, path: Path, reading: AgentDescriptor) -> None:
        """Lay a file that the build leaves or writes over the project."""
        self._kept[target, home_root(path, target)][path] = reading

    def agents(self, host: str, home: Path) -> Iterator[tuple[Path, AgentDescriptor]]:
        """List the agents that a host loads from its own folders and settings in a folder."""
        kept = self._kept[host, home]
        yield from kept.items()
        folder = self.root / os.path.relpath(home, self.root)
        settings = (folder / name for name in HOSTS[host].settings_files)
        for path in (*self.paths(host, folder), *settings):
            if path not in kept:
                agents = self.read(path, host).agents
                yield from ((path, agent) for agent in agents if not is_rejected(agent, host))

    def shadowings(self, target: str) -> dict[Path, str]:
        """Find the kept files of a host that answer to the name of another of their project."""
        found: dict[Path, str] = {}
        for host, home in list(self._kept):
            if home and host == target and host in CODING_HOSTS:
                found.update(namesakes(self.agents(host, home), host))
        return found

    def file_of(self, name: str, target: str) -> Path | None:
        """Find the file that a host runs under a name: its own, or one that it borrows."""
        for host in (target, *HOSTS[target].borrows):
            for path, agent in self.agents(host, Path(os.path.abspath(self.root))):
                if agent.id == name:
                    return path
        return None

    def _paths(self, host: str, folder: Path) -> list[Path]:
        """List the files in a host's own folders."""
        homes = filter(os.path.isdir, (folder / home for home in HOSTS[host].folders))
        paths = (path for home in homes for path in self.project.agent_paths(home))
        return [path for path in paths if path.suffix.lower() in HOSTS[host].suffixes]

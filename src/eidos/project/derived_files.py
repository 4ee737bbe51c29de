"""The files of a scan that are no agents of their own: those included, and those built."""

import functools
import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from eidos.errors import EidosError
from eidos.hosts.native import includes
from eidos.project.manifest import read_manifest
from eidos.tree.tree import Tree

_INCLUDE = re.compile(r"""include["']?[ \t]*:""")


def included_files(paths: Iterable[Path], common: Iterable[Path] = ()) -> set[str]:
    """The real paths of the files that these include, and of the `common` ones of the settings.

    A cycle stays visible, to be reported.
    """
    edges = {
        os.path.realpath(path): set(map(os.path.realpath, found))
        for path in paths
        if (found := includes_of(path))
    }
    edges[""] = set(map(os.path.realpath, common))
    waiting = list(edges.keys() - {target for targets in edges.values() for target in targets})
    included: set[str] = set()
    while waiting:
        fresh = edges.get(waiting.pop(), set()) - included
        included |= fresh
        waiting += fresh
    return included


def built_files(real_paths: Collection[str]) -> set[str]:
    """Those of these files that a manifest above them traces to another of them."""
    built: set[str] = set()

    @functools.cache
    def visit(folder: str) -> None:
        try:
            entries = read_manifest(Path(folder))
        except EidosError:  # A build reports it. Meanwhile nothing is hidden.
            entries = []
        for entry in entries:
            path, source = (os.path.realpath(Path(folder, p)) for p in (entry.path, entry.source))
            if source in real_paths and source != path:
                built.add(path)
        if os.path.dirname(folder) != folder:
            visit(os.path.dirname(folder))

    for path in real_paths:
        visit(os.path.dirname(path))
    return built


def includes_of(path: Path) -> list[Path]:
    """The files that a file itself includes."""
    return includes.includes_of(path, Tree(confine=False))

"""The project's code that a command runs, found by the ways in `scripts.yaml`."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from eidos.hosts.tables import read_table
from eidos.tree.tree import Tree

_WAYS = read_table(__file__, "scripts.yaml")


def code_behind(command: str, document: Path, tree: Tree) -> list[tuple[Path, str]]:
    """List each file that a document's command leads to, with the part of it that runs."""
    homes = (tree.root, *Path(tree.whole(document)).parents[:2])
    found = [(tree.root / "COMMAND", command)]
    for source, text in found:
        for (name, part), home in product(_named(source, text), (*homes, source.parent)):
            path = Path(tree.whole(home / name))
            code = "\n".join(re.findall(part, tree.text_or_nothing(path)))
            if code and (path, code) not in found:
                found.append((path, code))
    return found[1:]


def _named(source: Path, text: str) -> Iterator[tuple[str, str]]:
    """Give each file that a text may mean, with a pattern for the part that is meant."""
    for way in _WAYS.values():
        for match in re.finditer(way["finds"], text) if re.match(way["in"], source.name) else ():
            *package, names = match.groups()
            for name, file in product(re.findall(r"[\w:./-]+", names), way["files"]):
                module = ".".join((*package, name)).replace(".", "/")
                path = file.format(name=name, module=module, here=source.parent)
                yield path, way["part"].replace("NAME", re.escape(name))

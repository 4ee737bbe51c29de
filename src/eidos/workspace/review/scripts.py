"""The project's code that a command runs, found by the patterns in `scripts.yaml`."""

import functools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from eidos.grouping import by_key
from eidos.hosts.tables import read_table
from eidos.project.references.tasks import RUNNERS
from eidos.tree.tree import Tree
from eidos.workspace.sync.writing.guard_script import built_guards

SCRIPTS = read_table(__file__, "scripts.yaml")


def code_behind(command: str, document: Path, tree: Tree) -> dict[Path, object]:
    """Find each file that a document's command leads to, with what counts as code in it.

    All of a Makefile counts, since its variables reach every rule. Of a package's scripts only the
    named ones do, or else a hook that lints would take in the whole application by way of `start`.
    """
    homes = tree.root, *Path(tree.whole(document)).parents[:2]
    found: dict[Path, object] = {}
    unread = dict(SCRIPTS["runners"])
    tasks = defaultdict(list)
    waiting = [(tree.root / "COMMAND", command)]
    for source, text in waiting:
        for runner, call in SCRIPTS["runners"].items():
            files = RUNNERS[runner].files
            calls = [text] if re.fullmatch(files, source.name) else re.findall(call, text)
            if not calls:
                continue
            if unread.pop(runner, None):
                for path, defined in _tasks(tree, files):
                    if runner == "make":
                        found[path] = defined
                    for names, body in defined:
                        words = re.findall(SCRIPTS["word"], names) or [""]
                        for word in {*words, f"{words[0].partition(':')[0]}:*"}:
                            tasks[runner, word].append((path, f"{names} {body}"))
            for word in ("", *re.findall(SCRIPTS["word"], " ".join(calls))):
                waiting += tasks.pop((runner, word), ())
        for path in sorted(_named(source, text, homes, tree)):
            # A built script imports nothing of the project's, and its guards are compared apart.
            if path not in found and built_guards(code := tree.text_or_nothing(path)) is None:
                found[path] = code or tree.bytes_or_nothing(path)
                waiting.append((path, re.sub(SCRIPTS["remark"], "", code)))
    named = by_key((path, text) for path, text in waiting if path.name == "package.json")
    return {**named, **found}


def _tasks(tree: Tree, files: str) -> Iterator[tuple[Path, list[tuple[str, object]]]]:
    """Split each Makefile, or each package's `scripts`, into names and what stands under them."""
    for name in sorted(_listing(tree)[0]):
        if not re.fullmatch(files, name.rpartition("/")[2]):
            continue
        path = tree.root / name
        text = tree.text_or_nothing(path)
        try:
            yield path, list(json.loads(text).get("scripts", {}).items())
        except (ValueError, AttributeError, RecursionError):
            text = re.sub(SCRIPTS["comment"], "", text).replace("\\\n", " ")
            # A bare `make` runs the first rule, so that word names it.
            text = re.sub(SCRIPTS["target"], "make ", text, count=1)
            yield path, re.findall(SCRIPTS["rule"], text)


def _named(source: Path, text: str, homes: tuple[Path, ...], tree: Tree) -> Iterator[Path]:
    """Give each of the project's files that a text may mean."""
    listed, steps = _listing(tree)
    entered = ["", *re.findall(SCRIPTS["cd"], text)]
    for name in set(_names(source, text)):
        # Most names lead nowhere, and it is slow to ask for each.
        if name.removesuffix("/__init__.py").rpartition("/")[2] not in steps:
            continue
        for home, folder in product({*homes, source.parent}, entered):
            path = tree.whole(f"{home}/{folder}/{name}")
            # What git ignores, such as `.venv/bin/ruff`, is only on this machine.
            if tree.is_file(path) and (tree.within(path) in listed or not tree.is_ignored(path)):
                yield Path(path)


def _names(source: Path, text: str) -> Iterator[str]:
    for way in SCRIPTS["ways"].values():
        for match in re.finditer(way["finds"], text) if re.match(way["in"], source.name) else ():
            *package, names = match.groups()
            for name, file in product(re.findall(r"[\w:./-]+", names), way["files"]):
                module = ".".join((*package, name)).replace(".", "/")
                yield file.format(name=name, module=module)


@functools.lru_cache(maxsize=2)
def _listing(tree: Tree) -> tuple[set[str], set[str]]:
    """Give the path of every file, and every step in those paths that may be code."""
    paths = tree.files(tree.root)
    return set(paths), {"..", *"/".join(paths).split("/")} - {"package.json"}

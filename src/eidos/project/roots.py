"""Where the project around a path begins, and which file holds its settings."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from eidos.errors import EidosError
from eidos.phrasing import quoted
from eidos.tree.tree import AnyPath, Tree

SETTINGS_FILE = "eidos.toml"

_HOSTS_OWN = (".claude", ".codex", ".cursor", ".gemini", ".github", ".opencode", ".agents")


def tree_of(path: AnyPath = ".", *, confine: bool = True) -> Tree:
    """Open the project that holds a file or folder.

    Its root is the Git repository; without one, the folder of the settings, or the working folder.
    """
    whole = Path(os.path.abspath(path))
    start = whole if os.path.isdir(whole) else whole.parent
    folders, here = (start, *start.parents), Path.cwd()
    root = next((folder for folder in folders if os.path.lexists(folder / ".git")), None)
    root = root or next((folder for folder in folders if settings_in(folder, Tree(folder))), None)
    if root is None:
        root = likely_root(start)
        if root.is_relative_to(here) and here != here.parent:
            root = here
    return Tree(root, confine=confine)


def likely_root(folder: Path) -> Path:
    """Guess a root with no repository to go by: a plugin, or the folder above a host's own."""
    for near in (folder, *folder.parents[:2]):
        if os.path.isdir(near / ".claude-plugin"):
            return near
        if near.name in _HOSTS_OWN:
            return near if near.parent == Path("~").expanduser() else near.parent
    return folder


def trees_at(paths: Iterable[Path], *, confine: bool = True) -> list[tuple[Tree, list[Path]]]:
    """Sort paths by the project that each lies in."""
    opened = functools.cache(tree_of)
    trees = {}
    for path in paths:
        if "\0" in str(path):
            raise EidosError(f"{quoted(str(path))} is not a path. Delete its NUL character.")
        trees[path] = opened(path if os.path.isdir(path) else path.parent, confine=confine)
    by_root = {tree.root: tree for tree in trees.values()}
    found: dict[Tree, list[Path]] = {}
    for path, tree in trees.items():
        root = tree.root
        if not tree.kind(root / ".git"):  # It may be part of another that was named.
            root = next((above for above in reversed(root.parents) if above in by_root), root)
        found.setdefault(by_root[root], []).append(path)
    return list(found.items())


def settings_in(folder: Path, tree: Tree) -> Path | None:
    """Find the file that holds this very folder's settings, as seen from the working folder."""
    if tree.is_file(folder / SETTINGS_FILE):
        return from_here(folder / SETTINGS_FILE)
    if "tool.eidos" in tree.text_or_nothing(folder / "pyproject.toml"):
        return from_here(folder / "pyproject.toml")
    return None


def settings_above(start: AnyPath, tree: Tree) -> Path | None:
    """Find the file of the nearest settings at or above a path, within its repository."""
    whole = Path(tree.whole(start))
    folders = (folder for folder in (whole, *whole.parents) if tree.within(folder) is not None)
    return next(filter(None, (settings_in(folder, tree) for folder in folders)), None)


def paths_in(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    """Make a list of one path or several."""
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def from_here(path: Path) -> Path:
    """Give a path as seen from the working folder."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # On Windows, another drive.
        return path


def lies_in(path: AnyPath, *places: AnyPath) -> bool:
    """Tell whether a path is one of the places or below one. Links are not followed."""
    folder = os.path.join(os.path.abspath(path), "")
    return any(folder.startswith(os.path.join(os.path.abspath(place), "")) for place in places)

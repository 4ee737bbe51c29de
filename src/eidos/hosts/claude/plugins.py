"""Which Claude Code plugin a file belongs to. A plugin is a namespace: `NAME:agent`."""

import functools
import json
import os
from pathlib import Path

from eidos.tree.tree import Tree

_HOME = ".claude-plugin"


def plugin_of(path: Path, tree: Tree) -> tuple[str, Path] | None:
    """Find the name and folder of the plugin that holds a file, by a manifest above it."""
    path = Path(tree.whole(path))
    for folder in path.parents:
        if folder.name == ".claude":  # A plugin's own project settings are not shipped with it.
            return None
        if tree.is_folder(folder / _HOME) and (found := _declared_in(folder, path, tree)):
            return found
        if tree.kind(folder / ".git"):
            break
    return None


def _declared_in(folder: Path, path: Path, tree: Tree) -> tuple[str, Path] | None:
    if tree.is_file(manifest := folder / _HOME / "plugin.json"):
        return str(_data(tree.text_or_nothing(manifest)).get("name") or folder.name), folder
    names = _names_by_folder(folder, tree.text_or_nothing(folder / _HOME / "marketplace.json"))
    return next(((names[home], home) for home in (path, *path.parents) if home in names), None)


@functools.lru_cache(maxsize=16)
def _names_by_folder(folder: Path, marketplace: str) -> dict[Path, str]:
    listed = _data(marketplace).get("plugins")
    return {
        Path(os.path.normpath(folder / entry["source"])): str(entry.get("name"))
        for entry in reversed(listed if isinstance(listed, list) else [])  # The first one wins.
        if isinstance(entry, dict) and isinstance(entry.get("source"), str)
    }


@functools.lru_cache(maxsize=256)
def _data(text: str) -> dict[str, object]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}

"""Which Claude Code plugin a file belongs to. A plugin is a namespace: `NAME:agent`."""

import functools
import json
import os
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.syntax.files import read_text

_HOME = ".claude-plugin"


def plugin_of(path: Path) -> tuple[str, Path] | None:
    """The name and folder of the plugin that holds a file, by its manifest or a marketplace's."""
    path = Path(os.path.abspath(path))
    for folder in path.parents:
        if folder.name == ".claude":  # A plugin's own project settings are not shipped with it.
            return None
        if os.path.isdir(folder / _HOME) and (found := _declared_in(folder, path)):
            return found
        if os.path.lexists(folder / ".git"):
            break
    return None


def _declared_in(folder: Path, path: Path) -> tuple[str, Path] | None:
    if os.path.isfile(manifest := folder / _HOME / "plugin.json"):
        return str(_data(manifest, _version(manifest)).get("name") or folder.name), folder
    marketplace = folder / _HOME / "marketplace.json"
    names = _names_by_folder(marketplace, _version(marketplace))
    return next(((names[home], home) for home in (path, *path.parents) if home in names), None)


@functools.lru_cache(maxsize=16)
def _names_by_folder(marketplace: Path, version: object) -> dict[Path, str]:
    listed = _data(marketplace, version).get("plugins")
    return {
        Path(os.path.normpath(marketplace.parents[1] / entry["source"])): str(entry.get("name"))
        for entry in reversed(listed if isinstance(listed, list) else [])  # The first one wins.
        if isinstance(entry, dict) and isinstance(entry.get("source"), str)
    }


def _version(path: Path) -> object:
    """What changes when a file does, for the caches' keys."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@functools.lru_cache(maxsize=256)
def _data(path: Path, version: object) -> dict[str, object]:
    try:
        data = json.loads(read_text(path)[0])
    except (AgentValidationError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}

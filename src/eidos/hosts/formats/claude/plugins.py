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
        return str(_data(manifest).get("name") or folder.name), folder
    listed = _data(folder / _HOME / "marketplace.json").get("plugins")
    homes = [
        (str(entry.get("name")), Path(os.path.normpath(folder / entry["source"])))
        for entry in (listed if isinstance(listed, list) else ())
        if isinstance(entry, dict) and isinstance(entry.get("source"), str)
    ]
    around = (home for home in homes if path.is_relative_to(home[1]))
    return max(around, key=lambda home: len(home[1].parts), default=None)


def _data(path: Path) -> dict[str, object]:
    try:
        status = path.stat()
    except OSError:
        return {}
    return _parsed(path, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=256)
def _parsed(path: Path, *version: int) -> dict[str, object]:
    try:
        data = json.loads(read_text(path)[0])
    except (AgentValidationError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}

"""Writing `eidos.toml`, and editing it with its comments and layout kept."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from eidos.project.repository import SETTINGS_FILE, from_here, repository_of
from eidos.syntax.files import read_text
from eidos.syntax.writing import write_text

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

_ABOUT_ONLY = "These keep to the hosts that they had. Delete a line to build one for all."


def write_settings(
    folder: Path, source: str, targets: list[str], only: Mapping[str, list[str]]
) -> Path:
    """Give a folder its first settings, and return their path."""
    keys = _lines({"schema_version": 1, "sources": [source], "targets": targets})
    path = from_here(folder / SETTINGS_FILE)
    write_text(path, keys + _new_table(only))
    return path


def add_to_only(folder: Path, only: Mapping[str, list[str]], **keys: list[str]) -> Path | None:
    """Set agents under `only` in the folder's `eidos.toml`, and any other keys.

    The result is its path, or None if the folder has no such file of its own.
    """
    import tomlkit

    path = from_here(folder / SETTINGS_FILE)
    if not os.path.isfile(path) or repository_of(folder).outside(path, (".toml",)):
        return None
    settings = tomlkit.parse(read_text(path)[0].rstrip() + "\n")
    settings.update(keys)
    text = _with_only(settings, only)
    newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    write_text(Path(os.path.realpath(path)), text.replace("\n", newline))
    return path


def _with_only(settings: "TOMLDocument", only: Mapping[str, list[str]]) -> str:
    if "only" not in settings:
        return settings.as_string() + _new_table(only)
    table = settings["only"]
    new = {key: hosts for key, hosts in only.items() if key not in table}
    table.update({key: hosts for key, hosts in only.items() if key not in new})
    if new:  # tomlkit places a mark. Where that gets a line of its own, all can go there at once.
        table[mark := f"mark{os.urandom(8).hex()}"] = 0
        if (line := f"\n{mark} = 0\n") in (text := settings.as_string()):
            return text.replace(line, f"\n{_lines(new)}")
        del table[mark]
        table.update(new)
    return settings.as_string()


def _new_table(only: Mapping[str, list[str]]) -> str:
    return f"\n# {_ABOUT_ONLY}\n[only]\n{_lines(only)}" if only else ""


def _lines(keys: Mapping[str, object]) -> str:
    import tomlkit

    # One by one, since a table of tomlkit's takes longer for each key that it has.
    return "".join(tomlkit.dumps({key: value}) for key, value in keys.items())

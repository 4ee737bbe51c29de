"""Writing `eidos.toml`, and editing it with its comments and layout kept."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from eidos.hosts.discovery.repository import SETTINGS_FILE, from_here
from eidos.syntax.files import read_text
from eidos.syntax.writing import write_text

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

_ABOUT_ONLY = "These keep to the hosts that they had. Delete a line to build one for all."


def write_settings(
    folder: Path, source: str, targets: list[str], only: Mapping[str, list[str]]
) -> Path:
    """Give a folder its first settings, and return their path."""
    import tomlkit

    settings = tomlkit.document()
    settings.update(schema_version=1, sources=[source], targets=targets)
    if only:
        _extend_only(settings, only)
    path = from_here(folder / SETTINGS_FILE)
    write_text(path, settings.as_string())
    return path


def add_to_only(folder: Path, only: Mapping[str, list[str]]) -> Path | None:
    """List more agents under `only` in the folder's `eidos.toml`. None if it has no such file."""
    import tomlkit

    path = from_here(folder / SETTINGS_FILE)
    if not os.path.isfile(path):
        return None
    settings = tomlkit.parse(read_text(path)[0].rstrip() + "\n")
    _extend_only(settings, only)
    newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    write_text(Path(os.path.realpath(path)), settings.as_string().replace("\n", newline))
    return path


def _extend_only(settings: "TOMLDocument", only: Mapping[str, list[str]]) -> None:
    import tomlkit

    if "only" not in settings:
        settings.add(tomlkit.nl()).add(tomlkit.comment(_ABOUT_ONLY))
        settings["only"] = table = tomlkit.table()
        table.trivia.indent = ""  # No blank line between the comment and the table.
    settings["only"].update(only)

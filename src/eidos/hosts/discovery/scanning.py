"""Which files under a folder are worth opening."""

import functools
import os
import re
from collections.abc import Callable, Iterator
from fnmatch import translate
from pathlib import Path

from eidos.hosts.formats import plain
from eidos.hosts.formats.host import MARKDOWN
from eidos.hosts.formats.registry import HOSTS

MANIFEST = ".eidos-manifest.json"

_SUFFIXES = {
    suffix for host in HOSTS.values() if host is not plain.HOST for suffix in host.suffixes
}
_HOST_FOLDERS = {folder for host in HOSTS.values() for folder in host.folders}
_HIDDEN_HOMES = {folder.partition("/")[0] for folder in _HOST_FOLDERS}
_OPEN_HIDDEN = {*_HIDDEN_HOMES, ".well-known", ".eidos", ".agents"}
_DEPENDENCIES = {"node_modules", "__pycache__", "site-packages"}

# These have a name and a description too, and are no agents.
_NEVER_AGENTS = ("readme.md", "readme.*.md", "*.schema.json", "package.json")
_OTHER_FILES = (
    *(*_NEVER_AGENTS, "skill.md", "*.prompt.md", "*.instructions.md"),
    *("package-lock.json", "composer.json", "plugin.json", "manifest.json"),
    *("chart.yaml", "pubspec.yaml", "action.y*ml", "gemini-extension.json"),
)
_OTHER_MARKDOWN_FOLDERS = {"commands", "skills", "output-styles"}


def scan(root: Path, unreadable: Callable[[OSError], None]) -> Iterator[Path]:
    """The files under a folder that may be agents, in the same order on every platform."""
    seen: set[str] = set()
    for name, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        folder, real = Path(name), os.path.realpath(name)
        if real in seen or ("pyvenv.cfg" in files and folder != root):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(child for child in folders if _is_entered(folder.name, child))
        parts = (root.name, *folder.relative_to(root).parts)
        for_others = not _OTHER_MARKDOWN_FOLDERS.isdisjoint(parts[1:]) and "agents" not in parts
        for file in sorted(files):
            lower = file.lower()
            suffix = lower[lower.rfind(".") :]
            if (
                file.startswith(".")
                or suffix not in _SUFFIXES
                or (for_others and suffix in MARKDOWN)
            ):
                continue
            others = _NEVER_AGENTS if folder.name == "agents" else _OTHER_FILES
            if not _any_of(others).match(lower):
                yield folder / file


def is_passed_over(name: str) -> bool:
    """Whether a scan may take a file of this name for something other than an agent."""
    return _any_of(_OTHER_FILES).match(name.lower()) is not None


@functools.cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)))


def _is_entered(parent: str, child: str) -> bool:
    if parent in _HIDDEN_HOMES:
        return f"{parent}/{child}" in _HOST_FOLDERS
    return child in _OPEN_HIDDEN if child.startswith(".") else child not in _DEPENDENCIES

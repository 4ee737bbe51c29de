"""Which files under a folder are worth opening."""

import functools
import os
import re
from collections.abc import Callable, Iterator
from fnmatch import translate
from pathlib import Path

from eidos.hosts import plain
from eidos.hosts.host import MARKDOWN
from eidos.hosts.registry import HOSTS
from eidos.project.ignoring import Ignores
from eidos.project.manifest import MANIFEST as MANIFEST
from eidos.project.repository import SETTINGS_FILE, repository_of

SUFFIXES = {suffix for host in HOSTS.values() if host is not plain.HOST for suffix in host.suffixes}
_HOST_FOLDERS = {folder for host in HOSTS.values() for folder in host.folders}
HIDDEN_HOMES = {folder.partition("/")[0] for folder in _HOST_FOLDERS}
_OPEN_HIDDEN = {*HIDDEN_HOMES, ".well-known", ".eidos", ".agents"}
_NEVER_ENTERED = {".git", "node_modules", "__pycache__", "site-packages"}
_FIXTURES = re.compile(r"(?i)_*(?:test[-_]?)?fixtures_*|test[-_]?data|__(?:snapshots|mocks)__")

# These have a name and a description too, and are no agents.
_NEVER_AGENTS = (
    *("readme.md", "readme.*.md", "*.schema.json", "package.json"),
    *("*.test.yaml", "*.test.yml", "*.replies.yaml"),
)
_OTHER_FILES = (
    *(*_NEVER_AGENTS, "skill.md", "*.prompt.md", "*.instructions.md"),
    *("package-lock.json", "composer.json", "plugin.json", "manifest.json"),
    *("chart.yaml", "pubspec.yaml", "action.y*ml", "gemini-extension.json"),
)
_OTHER_MARKDOWN_FOLDERS = {"commands", "skills", "output-styles"}


def project_files(
    root: Path,
    unreadable: Callable[[OSError], None] = lambda error: None,
    *,
    enters: Callable[[str, str], bool] = lambda parent, child: True,
    wants: Callable[[Path, str], bool] = lambda folder, name: True,
    confine: bool = True,
) -> Iterator[Path]:
    """Each file under a folder that `.gitignore` and `exclude` leave, in one order everywhere.

    Dependencies, virtual environments and test fixtures are left out too. `enters` is asked of a
    folder's name and its child's, and `wants` of a folder and a file's name. If confined, a link to
    a folder outside the project is given in place of its files.
    """
    repository = repository_of(root, confine=confine)
    inherited = {os.fspath(root): Ignores.above(root, repository)}
    seen: set[str] = set()
    for name, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        folder, real, ignores = Path(name), os.path.realpath(name), inherited.pop(name)
        is_barred = repository.confine and repository.outside(folder)
        if is_barred or real in seen or ("pyvenv.cfg" in files and folder != root):
            folders.clear()
            yield from [folder] if is_barred else []
            continue
        seen.add(real)
        if ".gitignore" in files:
            ignores = ignores.with_gitignore(folder)
        if folder != root and (SETTINGS_FILE in files or "pyproject.toml" in files):
            nested = repository.at(folder)
            ignores = ignores if nested is repository else ignores.with_settings(nested)
        home = os.path.join(os.path.abspath(name), "")
        folders[:] = sorted(
            child
            for child in folders
            if child not in _NEVER_ENTERED
            and not _FIXTURES.fullmatch(child)
            and enters(folder.name, child)
            and not ignores.hide(home + child + os.sep)
        )
        inherited |= {os.path.join(name, child): ignores for child in folders}
        for file in sorted(files):
            if wants(folder, file) and not ignores.hide(home + file):
                yield folder / file


def scan(
    root: Path, unreadable: Callable[[OSError], None], *, confine: bool = True
) -> Iterator[Path]:
    """The files under a folder that may be agents."""

    @functools.cache
    def is_for_others(folder: Path) -> bool:
        parts = (root.name, *folder.relative_to(root).parts)
        return not _OTHER_MARKDOWN_FOLDERS.isdisjoint(parts[1:]) and "agents" not in parts

    def wants(folder: Path, name: str) -> bool:
        lower = name.lower()
        suffix = lower[lower.rfind(".") :]
        if name.startswith(".") or suffix not in SUFFIXES:
            return False
        others = _NEVER_AGENTS if folder.name == "agents" else _OTHER_FILES
        return not (_any_of(others).match(lower) or (suffix in MARKDOWN and is_for_others(folder)))

    return project_files(root, unreadable, enters=_is_entered, wants=wants, confine=confine)


def is_passed_over(name: str) -> bool:
    """Whether a scan may take a file of this name for something other than an agent."""
    return _any_of(_OTHER_FILES).match(name.lower()) is not None


@functools.cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)))


def _is_entered(parent: str, child: str) -> bool:
    if parent in HIDDEN_HOMES:
        return f"{parent}/{child}" in _HOST_FOLDERS
    return child in _OPEN_HIDDEN or not child.startswith(".")

"""Which files under a folder are worth opening, by their paths alone."""

import functools
import itertools
import re
from fnmatch import translate

from eidos.hosts.documents import registry as documents
from eidos.hosts.documents.settings import SETTINGS
from eidos.hosts.host import MARKDOWN
from eidos.hosts.registry import HOSTS, PLAIN_TEXT

SUFFIXES = tuple(
    {suffix for host in HOSTS.values() if host is not PLAIN_TEXT for suffix in host.suffixes}
)
HOST_FOLDERS = {folder for host in HOSTS.values() for folder in host.folders}
HIDDEN_HOMES = {folder.partition("/")[0] for folder in HOST_FOLDERS}

_OPEN_HIDDEN = {*HIDDEN_HOMES, ".well-known", ".eidos", ".agents"}
_NOT_OURS = re.compile(
    r"(?i)node_modules|site-packages"
    r"|_*(?:test[-_]?)?fixtures_*|test[-_]?data|__(?:snapshots|mocks)__"
)
# These have a name and a description too, and are no agents.
_NEVER_AGENTS = (
    *("readme.md", "readme.*.md", "*.schema.json", "package.json"),
    *("*.test.yaml", "*.test.yml", "*.replies.yaml"),
)
_OTHER_FILES = (
    *(*_NEVER_AGENTS, "skill.md", "*.prompt.md", "*.instructions.md"),
    *("package-lock.json", "pnpm-lock.yaml", "composer.json", "plugin.json", "manifest.json"),
    *("chart.yaml", "pubspec.yaml", "action.y*ml", "gemini-extension.json"),
)
_NEVER_AN_AGENT = "|".join(map(translate, _NEVER_AGENTS))
_OTHER_FILE = "|".join(map(translate, _OTHER_FILES))
_OTHER_MARKDOWN_FOLDERS = {"commands", "skills", "output-styles"}


@functools.lru_cache(maxsize=4096)
def is_foreign(folder: str) -> bool:
    """Tell whether a path from a scanned folder leads through dependencies or test fixtures."""
    return any(map(_NOT_OURS.fullmatch, folder.split("/")))


def may_be_an_agent(top: str, path: str) -> bool:
    """Tell whether a scan opens a file as an agent. The path starts at a folder named `top`."""
    *folders, name = (top, *path.split("/"))
    name = name.lower()
    if name.startswith(".") or not name.endswith(SUFFIXES) or not may_hold_agents(folders):
        return False
    if re.match(_NEVER_AN_AGENT if folders[-1] == "agents" else _OTHER_FILE, name):
        return False
    is_for_others = not _OTHER_MARKDOWN_FOLDERS.isdisjoint(folders[1:]) and "agents" not in folders
    return not (is_for_others and name.endswith(MARKDOWN))


def may_hold_agents(folders: list[str]) -> bool:
    """Tell whether a scan for agents goes from the first of these folders to the last."""
    for parent, child in itertools.pairwise(folders):
        if parent in HIDDEN_HOMES and f"{parent}/{child}" not in HOST_FOLDERS:
            return False
        if child.startswith(".") and child not in _OPEN_HIDDEN:
            return False
    return True


def may_be_a_document(path: str) -> bool:
    """Tell whether a scan asks if a file is a skill, a command or a rule file."""
    *folders, name = path.split("/")
    hidden = (folder for folder in folders if folder.startswith("."))
    is_entered = documents.HOMES.issuperset(hidden) and "worktrees" not in folders
    return is_entered and name.lower().endswith(documents.SUFFIXES)


def may_be_settings(path: str) -> bool:
    """Tell whether a scan asks if a file is a host's settings. A hidden folder holds a copy."""
    found = path.endswith((".json", ".jsonc", ".toml", ".rules")) and SETTINGS.search(path)
    return bool(found and "/." not in f"/{path[: found.start()]}")


def is_passed_over(name: str) -> bool:
    """Tell whether a scan may take a file of this name for something other than an agent."""
    return re.match(_OTHER_FILE, name.lower()) is not None

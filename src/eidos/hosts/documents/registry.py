"""Every format of documents, and how a path tells which one a file is in."""

import os
import re
from pathlib import Path

from eidos.hosts.documents.format import DocumentFormat, DocumentKind
from eidos.hosts.tables import read_table
from eidos.tree.tree import Tree

FORMATS: dict[str, DocumentFormat] = {}
for name, facts in read_table(__file__).items():
    start = FORMATS[facts["like"]]._asdict() if "like" in facts else {}
    fields = start | {key: facts[key] for key in facts.keys() & DocumentFormat._fields}
    fields.update(kind=DocumentKind(fields["kind"]), facts=facts)
    FORMATS[name] = DocumentFormat(**fields)


def _by(key: str) -> dict[str, DocumentFormat]:
    """Give the formats by each word that their entries have under a key."""
    return {word: format for format in FORMATS.values() for word in format.facts.get(key, ())}


_BY_NAME = _by("names")
_BY_ENDING = _by("endings")
_BY_FOLDER = _by("folders")
_STRAYS = _by("beside")
"""Right in these folders, any other Markdown file may be a document that no host will find."""
_PACKAGE_SIGNS = (".claude-plugin", ".cursor-plugin", "agents", "skills")

HOMES = frozenset(
    (*(folder.split("/")[0] for folder in _BY_FOLDER), ".github", ".agents", ".copilot")
)
"""The hidden folders that hold documents."""
SUFFIXES = (".md", ".mdc", ".toml", ".cursorrules", ".windsurfrules", ".clinerules")

_FOLDER = re.compile("/({})/".format("|".join(map(re.escape, _BY_FOLDER))))
_AGENTS_FOLDER = re.compile(r"/\.[a-z]+/agents?/[^/]+$")
_MISNAMED_SKILL = re.compile(r"(?i)/\.\w+/skills/([^/]+)/(?:\1|[^/]*skills?)\.md$")
_PACKAGE_FOLDER = re.compile(r"/(commands|rules)(?=/)")


def document_format(path: Path, tree: Tree) -> DocumentFormat | None:
    """The format of the skill, command, rule file or `AGENTS.md` at a path. None for any other.

    The file need not exist. Only the folders above it are looked at, for the signs of a plugin.
    """
    name, suffix = path.name, path.suffix.lower()
    if suffix not in (".md", ".mdc", ".toml") and name not in _BY_NAME:
        return None
    whole = tree.whole(path).replace(os.sep, "/")
    if _AGENTS_FOLDER.search(whole) or name.lower().startswith("readme."):
        return None
    if name in _BY_NAME:
        return _BY_NAME[name]
    *_, above, folder, _ = f"//{whole}".split("/")
    if name.lower() == "skill.md" and above == "skills":
        return _skill_format(whole, tree)
    if folder == "agents" or name.endswith(".agent.md"):
        return None
    if name == "SKILL.md":
        return _skill_format(whole, tree)
    if _MISNAMED_SKILL.search(whole) and not tree.kind(path.with_name("SKILL.md")):
        return FORMATS["misnamed-skill"]
    if found := _FOLDER.search(whole):
        format = _BY_FOLDER[found[1]]
        return format if format.is_toml == (suffix == ".toml") else None
    if suffix == ".md":
        ending = next((known for end, known in _BY_ENDING.items() if whole.endswith(end)), None)
        return ending or _STRAYS.get(f"{above}/{folder}") or _in_a_package(whole, tree)
    return FORMATS["cursor-rules"] if suffix == ".mdc" and "/rules/" in whole else None


def _skill_format(whole: str, tree: Tree) -> DocumentFormat:
    home = whole.rpartition("/skills/")[0] or os.path.dirname(whole)
    if home.endswith("/.claude") or tree.is_folder(f"{home}/.claude-plugin"):
        return FORMATS["claude-skill"]
    return FORMATS["copilot-skill" if home.endswith("/.github") else "skill"]


def _in_a_package(whole: str, tree: Tree) -> DocumentFormat | None:
    """`commands/` and `rules/` are common names. They count in a plugin, or beside agents."""
    for found in _PACKAGE_FOLDER.finditer(whole):
        home = whole[: found.start()]
        *_, above, folder = f"/{home}".split("/")
        if folder in ("docs", "doc") or "/agents/" in whole[found.end() :]:
            continue
        if above == "plugins" or any(tree.is_folder(f"{home}/{sign}") for sign in _PACKAGE_SIGNS):
            return FORMATS["rules" if found[1] == "rules" else "claude-command"]
    return None

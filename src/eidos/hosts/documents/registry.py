"""Every format of documents, and how a path tells which one a file is in."""

import os
import re
from dataclasses import replace
from pathlib import Path

from eidos.hosts.copilot import names as copilot
from eidos.hosts.documents import skills
from eidos.hosts.documents.format import BOOLEAN, DocumentFormat, DocumentKind
from eidos.hosts.header import header_of
from eidos.hosts.source import SourceFile
from eidos.hosts.tool_checks import check_tool_names
from eidos.problems import Code
from eidos.tree.tree import Tree

_CODEX_MEMORY_BYTES = 32 * 1024


def _check_gemini_command(source: SourceFile, format: DocumentFormat) -> None:
    if "prompt" not in source.documents[0].entries:
        detail = "is missing, and Gemini CLI skips a command without it. Add it."
        source.warn(Code.MISSING_HOST_KEY, detail, source.documents[0], "prompt")


def _check_codex_memory(source: SourceFile, format: DocumentFormat) -> None:
    """Only a repository's own file is judged, and only if it leaves Codex's limit alone."""
    size, home = len(source.text.encode(errors="replace")), source.path.parent / ".codex"
    if size > _CODEX_MEMORY_BYTES and any(map(source.tree.kind, (home, home.with_name(".git")))):
        if "project_doc_max_bytes" in source.tree.text_or_nothing(home / "config.toml"):
            return
        detail = (
            f"This has {size:,} bytes, and Codex drops all past {_CODEX_MEMORY_BYTES:,}. Move some "
            "of it to other files, or raise project_doc_max_bytes in .codex/config.toml."
        )
        source.warn(Code.BODY_OVER_LIMIT, detail, header_of(source))


def _check_stray_skill(source: SourceFile, format: DocumentFormat) -> None:
    if "description" in (header := header_of(source)).entries:
        home = f"{source.path.stem}/{skills.FILE_NAME}"
        detail = f"A skill is a folder, so no host loads this file. Move it to {home}."
        source.warn(Code.BAD_HOST_NAME, detail, header)


def _check_stray_rules(source: SourceFile, format: DocumentFormat) -> None:
    if "applyTo" in (header := header_of(source)).entries:
        name = f"{source.path.stem}.instructions.md"
        detail = f"Copilot on GitHub knows a rule file by its ending. Rename this one {name}."
        source.warn(Code.BAD_HOST_NAME, detail, header)


_COMMAND = DocumentFormat(DocumentKind.COMMAND)
_RULES = DocumentFormat(DocumentKind.RULES)
_MEMORY = DocumentFormat(DocumentKind.MEMORY)

# A command of Claude Code's is a skill in one file.
_CLAUDE_COMMAND = replace(skills.CLAUDE, kind=DocumentKind.COMMAND, check=skills.check_tool_lists)
_CLAUDE_RULES = replace(
    _RULES,
    host="claude",
    product="Claude Code",
    keys=("paths",),
    mistaken={"globs": "paths", "applyTo": "paths"},
)
_COPILOT_PROMPT = replace(
    _COMMAND,
    host="copilot",
    product="Copilot",
    keys=("name", "description", "argument-hint", "agent", "mode", "model", "tools"),
    mistaken={"allowed-tools": "tools"},
    check=lambda source, format: check_tool_names(source, copilot.NAMES, "tools"),
)
_COPILOT_RULES = replace(
    _RULES,
    host="copilot",
    product="Copilot",
    keys=("name", "description", "applyTo", "excludeAgent"),
    mistaken={"globs": "applyTo", "paths": "applyTo"},
)
_CURSOR_RULES = replace(
    _RULES,
    product="Cursor",
    keys=("description", "globs", "alwaysApply"),
    mistaken={"paths": "globs", "applyTo": "globs"},
    choices={"alwaysApply": BOOLEAN},
    loose_keys=("description", "globs"),
)
_OPENCODE_COMMAND = replace(
    _COMMAND,
    host="opencode",
    product="OpenCode",
    keys=("description", "agent", "model", "subtask"),
)

_BY_NAME = {
    **dict.fromkeys(
        ("AGENTS.md", "AGENTS.override.md"), replace(_MEMORY, check=_check_codex_memory)
    ),
    **dict.fromkeys(
        ("CLAUDE.md", "CLAUDE.local.md"), replace(_MEMORY, host="claude", has_imports=True)
    ),
    "GEMINI.md": replace(_MEMORY, host="gemini", has_imports=True),
    "copilot-instructions.md": replace(_MEMORY, host="copilot"),
    **dict.fromkeys((".cursorrules", ".windsurfrules", ".clinerules"), _RULES),
}
_BY_ENDING = {".prompt.md": _COPILOT_PROMPT, ".instructions.md": _COPILOT_RULES}
_BY_FOLDER = {
    ".claude/commands": _CLAUDE_COMMAND,
    ".claude/rules": _CLAUDE_RULES,
    ".claude/output-styles": replace(_RULES, host="claude"),
    ".cursor/commands": _COMMAND,
    ".cursor/rules": _CURSOR_RULES,
    ".opencode/command": _OPENCODE_COMMAND,
    ".opencode/commands": _OPENCODE_COMMAND,
    ".gemini/commands": replace(_COMMAND, host="gemini", check=_check_gemini_command),
    ".codex/prompts": replace(_COMMAND, host="codex"),
    ".windsurf/rules": _RULES,
    ".windsurf/workflows": _COMMAND,
    ".kiro/steering": _RULES,
    ".clinerules": _RULES,
}
# Right in these folders, any other Markdown file may be a document that no host will find.
_STRAYS = {
    (".claude", "skills"): replace(_RULES, check=_check_stray_skill),
    (".agents", "skills"): replace(_RULES, check=_check_stray_skill),
    (".github", "skills"): replace(_RULES, check=_check_stray_skill),
    (".github", "instructions"): replace(_RULES, check=_check_stray_rules),
}
_IN_A_PACKAGE = {"commands": _CLAUDE_COMMAND, "rules": _RULES}
_PACKAGE_SIGNS = (".claude-plugin", ".cursor-plugin", "agents", "skills")

HOMES = frozenset(
    (*(folder.split("/")[0] for folder in _BY_FOLDER), ".github", ".agents", ".copilot")
)
"""The hidden folders that hold documents."""
SUFFIXES = (".md", ".mdc", ".toml", ".cursorrules", ".windsurfrules", ".clinerules")

_FOLDER = re.compile("/({})/".format("|".join(map(re.escape, _BY_FOLDER))))
_AGENTS_FOLDER = re.compile(r"/\.[a-z]+/agents?/[^/]+$")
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
    if name == skills.FILE_NAME:
        return _skill_format(whole, tree)
    if found := _FOLDER.search(whole):
        is_toml = found[1] == ".gemini/commands"
        return _BY_FOLDER[found[1]] if is_toml == (suffix == ".toml") else None
    if suffix == ".md":
        ending = next((known for end, known in _BY_ENDING.items() if name.endswith(end)), None)
        return ending or _STRAYS.get((above, folder)) or _in_a_package(whole, tree)
    return _CURSOR_RULES if suffix == ".mdc" and "/rules/" in whole else None


def _skill_format(whole: str, tree: Tree) -> DocumentFormat:
    home = whole.rpartition("/skills/")[0] or os.path.dirname(whole)
    if home.endswith("/.claude") or tree.is_folder(f"{home}/.claude-plugin"):
        return skills.CLAUDE
    return skills.COPILOT if home.endswith("/.github") else skills.PORTABLE


def _in_a_package(whole: str, tree: Tree) -> DocumentFormat | None:
    """`commands/` and `rules/` are common names. They count in a plugin, or beside agents."""
    for found in _PACKAGE_FOLDER.finditer(whole):
        home = whole[: found.start()]
        *_, above, folder = f"/{home}".split("/")
        if folder in ("docs", "doc") or "/agents/" in whole[found.end() :]:
            continue
        if above == "plugins" or any(tree.is_folder(f"{home}/{sign}") for sign in _PACKAGE_SIGNS):
            return _IN_A_PACKAGE[found[1]]
    return None

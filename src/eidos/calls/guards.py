"""Tells whether a call of a tool breaks a guard: a pattern for a command, a path or a call."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from eidos.calls.arguments import arguments_match
from eidos.calls.programs import files_of, is_started, started

# The hosts' names for the tools that run, change or show something, in lower case.
_ABILITIES = {
    "shell": "shell bash powershell monitor run_shell_command exec_command execute",
    "edit": "edit write create replace write_file multiedit notebookedit apply_patch",
    "read": "read view read_file read_many_files search grep grep_search rg",
}
_PATH_KEYS = re.compile("paths?|file_path|filePath|notebook_path|dir_path|include|glob")
_PATCHED = r"(?m)^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def broken_guard(
    guards: Iterable[Mapping[str, Any]], tool: str, arguments: Mapping[str, Any], root: str, at: str
) -> Mapping[str, Any] | None:
    """Find the first guard that a call breaks. Patterns start at `root`, and the call `at`."""
    try:
        acts = list(_acts(tool, arguments, at))
    except RecursionError:  # A line that is too deeply nested to read may do anything.
        return next((guard for guard in guards if "call" not in guard), None)
    for guard in guards:
        is_called = "call" in guard and _plain_name(guard["call"]) == _plain_name(tool)
        wanted = guard.get("with")
        if is_called and (not wanted or arguments_match(arguments, wanted) is not False):
            return guard
        for kind, subject in (act for act in acts if act[0] in guard):
            pattern = guard[kind]
            if is_started(subject, pattern) if kind == "shell" else _is_at(subject, pattern, root):
                return guard
    return None


def ability_of(tool: str) -> str | None:
    """Tell whether a tool is a `shell`, or is to `edit` or `read` files."""
    return next((key for key, names in _ABILITIES.items() if tool.lower() in names.split()), None)


def _acts(tool: str, arguments: Mapping[str, Any], at: str) -> Iterator[tuple[str, Any]]:
    """Give `shell` with the words of each program, and `edit` or `read` with each file."""
    ability = ability_of(tool)
    if ability == "shell":
        at = os.path.join(at, str(arguments.get("workdir") or arguments.get("dir_path") or ""))
        line = arguments.get("command") or arguments.get("cmd") or ""
        if isinstance(line, list):
            line = " ".join("'" + str(word).replace("'", "'\\''") + "'" for word in line)
        for words, command in started(str(line)):
            yield "shell", words
            names = list(files_of(words, command))
            if words[0] == "apply_patch":
                patch = "\n".join((command.input, *words))
                names = [("edit", name) for name in re.findall(_PATCHED, patch)]
            for kind, name in names:
                yield from ((kind, path) for path in _paths(at, *command.folders, name))
    elif ability:
        for key, value in arguments.items():
            listed = value if isinstance(value, list) else [value]
            if not _PATH_KEYS.fullmatch(key):
                listed = re.findall(_PATCHED, str(value)) if "patch" in tool else []
            yield from ((ability, path) for name in listed for path in _paths(at, str(name)))


def _paths(*steps: str) -> list[str]:
    """Give the path at the end of some steps, and the files that it stands for as a glob."""
    path = os.path.join(*(os.path.expanduser(step.replace("\0", "_")) for step in steps))
    return [path, *glob.glob(path)] if "*" in path or "?" in path else [path]


def _is_at(path: str, pattern: str, root: str) -> bool:
    """Test a path, as it is written and where it leads, against a pattern as in `.gitignore`."""
    if pattern.startswith("~/"):
        root, pattern = os.path.expanduser("~"), pattern[1:]
    pattern = re.sub(r"^\./", "/", pattern.rstrip("/"))
    start = "" if "/" in pattern else _WILDCARDS["**/"]
    parts = re.split(r"(\*\*/?|[*?])", pattern.lstrip("/").removesuffix("/**"))
    body = "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
    for resolve in (os.path.abspath, os.path.realpath):
        within = os.path.relpath(resolve(path), resolve(root)).replace(os.sep, "/")
        if start and within.startswith("../"):
            continue
        # On macOS and Windows, a name in another case is the same file.
        if re.fullmatch(f"(?is){start}{body}(?:/.*)?", within):
            return True
    return False


def _plain_name(tool: str) -> str:
    """Spell `mcp:db/drop`, `mcp__db__drop` and `db-drop` alike."""
    return re.sub(r"[\W_]+", "_", tool).removeprefix("mcp_")

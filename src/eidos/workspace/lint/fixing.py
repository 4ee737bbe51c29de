"""`check --fix`: the edits that cannot change a meaning or widen a right."""

import codecs
import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.hosts.header import header_of, tool_names
from eidos.hosts.host import MARKDOWN
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.problems import Problem
from eidos.project.repository import repository_of
from eidos.syntax.files import read_text
from eidos.syntax.nodes import Position
from eidos.syntax.writing import replacing

_Edit = tuple[int, int, str]
_SAVED_AS_UTF8 = ("byte-order-mark", "encoding")
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def fix(problems: Iterable[Problem]) -> int:
    """Mend the problems that have a safe fix, within their project. Gives their number."""
    by_path: dict[str, list[Problem]] = {}
    for problem in problems:
        if problem.path and is_fixable(problem):
            by_path.setdefault(problem.path, []).append(problem)
    return sum(_fix_file(Path(path), found) for path, found in by_path.items())


def is_fixable(problem: Problem) -> bool:
    """Whether a problem is of a kind that `fix` tries to mend."""
    is_retired = problem.rule == "unknown-tool" and problem.keys == ("tools",)
    is_of_a_kind = problem.rule in (*_SAVED_AS_UTF8, *_EDITS) and problem.severity == "warning"
    return problem.replacement is not None or is_retired or is_of_a_kind


def _fix_file(path: Path, problems: list[Problem]) -> int:
    try:
        source = SourceFile(path, *read_text(path))
    except AgentValidationError:
        return 0
    if repository_of(path).outside(path):
        return 0
    resaved = [problem for problem in problems if problem.rule in _SAVED_AS_UTF8]
    edits = (_edit(problem, source) for problem in problems if problem not in resaved)
    text, done, count = source.text, len(source.text), len(resaved)
    for start, end, new in sorted(filter(None, edits), reverse=True):
        if end <= done:  # One that overlaps another waits for the next pass.
            text, done, count = text[:start] + new + text[end:], start, count + 1
    return count if count and _save(path, source.text, text, as_utf8=bool(resaved)) else 0


def _save(path: Path, old: str, new: str, *, as_utf8: bool) -> bool:
    """Write the text in the file's own encoding and line ends, if those can be kept."""
    raw, real = path.read_bytes(), Path(os.path.realpath(path))
    mark = next((mark for mark in _MARKS if raw.startswith(mark)), b"")
    encoding = _MARKS.get(mark, "utf-8")
    newline = "\r\n" if "\r\n".encode(encoding) in raw else "\n"
    if as_utf8:
        mark, encoding = b"", "utf-8"
    elif raw != mark + old.replace("\n", newline).encode(encoding):
        return False
    with replacing(real) as draft:
        draft.write_bytes(mark + new.replace("\n", newline).encode(encoding))
        draft.chmod(real.stat().st_mode)
    return True


def _edit(problem: Problem, source: SourceFile) -> _Edit | None:
    start = _offset(source.text, (problem.line or 1, problem.column or 1))
    end = _offset(source.text, (problem.end[0] or 1, problem.end[1] or 1))
    if problem.replacement is not None:
        return start, end, problem.replacement
    return _EDITS.get(problem.rule, _without_retired_tool)(source, start, end)


def _offset(text: str, position: Position) -> int:
    line, column = position
    return sum(len(above) + 1 for above in text.split("\n", line - 1)[:-1]) + column - 1


def _in_quotes(source: SourceFile, start: int, end: int) -> _Edit | None:
    """A header's value that is not valid YAML, as the text that it was read as."""
    header = header_of(source)
    for key, position in (header.key_positions or {}).items():
        node = header.entries[key]
        # Under any other key, text may not be what was meant: a list of tools, say.
        is_text = key in ("name", "description", "argument-hint") and isinstance(node.value, str)
        if is_text and node.end and _offset(source.text, (position[0], 1)) == start:
            first, last = (_offset(source.text, place) for place in (node.position, node.end))
            written = json.dumps(node.value, ensure_ascii=False)
            mended = SourceFile(source.path, source.text[:first] + written + source.text[last:], [])
            return (first, last, written) if header_of(mended).data == header.data else None
    return None


def _in_camel_case(source: SourceFile, start: int, end: int) -> _Edit | None:
    key = re.compile(r'"(\w+)"').match(source.text, start)
    proper = re.sub("_([a-z])", lambda letter: letter[1].upper(), key[0]) if key else ""
    return (start, key.end(), proper) if key and proper not in source.text else None


def _without_comment(source: SourceFile, start: int, end: int) -> _Edit | None:
    """An unused ignore, if it names one rule and gives no reason that someone may want kept."""
    text, comment = source.text, source.text[start:end]
    rule = r"\s*eidos:\s*ignore +[\w-]+\s*"
    line_start, line_end = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
    if not re.fullmatch(rf"(?:#|//){rule}|<!--{rule}-->", comment) or text[end:line_end].strip():
        return None
    if before := text[line_start:start].rstrip():
        return line_start + len(before), line_end, ""
    return line_start, min(line_end + 1, len(text)), ""


def _without_retired_tool(source: SourceFile, start: int, end: int) -> _Edit | None:
    """A retired name, where the list also has the tool that took its place."""
    text = source.text
    names = tool_names(header_of(source), "tools") if source.path.suffix in MARKDOWN else None
    heirs = (host.names.retired.get(text[start:end]) for host in HOSTS.values())
    if not any(heir in (names or ()) for heir in heirs):
        return None
    if text[start - 1] == text[end : end + 1] in "'\"":
        start, end = start - 1, end + 1
    if item := re.search(r"\n[ \t]*- +\Z", text[:start]):
        return (item.start(), end, "") if text[end : end + 1] == "\n" else None
    if comma := re.search(r", *\Z", text[:start]):
        return comma.start(), end, ""
    comma = re.compile(r", *(?=\S)").match(text, end)
    return (start, comma.end(), "") if comma else None


_EDITS: dict[str, Callable[[SourceFile, int, int], _Edit | None]] = {
    "loose-front-matter": _in_quotes,
    "snake-case-key": _in_camel_case,
    "unused-ignore": _without_comment,
}

"""`check --fix`: making the edits that findings carry."""

import codecs
import os
from collections.abc import Iterable
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.grouping import by_key
from eidos.problems import THE_MARK, Position, Problem
from eidos.project.roots import tree_of
from eidos.syntax.files import decode
from eidos.syntax.lines import Lines
from eidos.syntax.writing import replacing

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def fix(problems: Iterable[Problem]) -> int:
    """Mend the problems that carry a fix, within their project. Gives their number."""
    by_path = by_key((p.path, p) for p in problems if p.path and p.replacement is not None)
    return sum(_fix_file(Path(path), found) for path, found in by_path.items())


def _fix_file(path: Path, problems: list[Problem]) -> int:
    """Edit a file in its own encoding and line ends, if those are sure and can be kept."""
    try:
        raw = tree_of(path).read(path)
        text = decode(raw)[0]
    except AgentValidationError:
        return 0
    mark = next((mark for mark in _MARKS if raw.startswith(mark)), b"")
    encoding = _MARKS.get(mark, "utf-8")
    newline = "\r\n" if "\r\n".encode(encoding) in raw else "\n"
    if raw != mark + text.replace("\n", newline).encode(encoding):
        return 0
    text, count = _edited(text, [problem for problem in problems if problem.replaced != THE_MARK])
    if mark and any(problem.replaced == THE_MARK for problem in problems):
        mark, encoding, count = b"", "utf-8", count + 1
    real = Path(os.path.realpath(path))
    if count:
        with replacing(real) as draft:
            draft.write_bytes(mark + text.replace("\n", newline).encode(encoding))
            draft.chmod(real.stat().st_mode)
    return count


def _edited(text: str, problems: list[Problem]) -> tuple[str, int]:
    offset = Lines(text).offset
    stretches = {_stretch(problem): str(problem.replacement) for problem in problems}
    edits = [(offset(start), offset(end), new) for (start, end), new in stretches.items()]
    done, count = len(text), 0
    for start, end, new in sorted(edits, reverse=True):
        if end <= done:  # One that overlaps another waits for the next pass.
            text, done, count = text[:start] + new + text[end:], start, count + 1
    return text, count


def _stretch(problem: Problem) -> tuple[Position, Position]:
    end_line, end_column = problem.end
    own = (problem.line or 1, problem.column or 1), (end_line or 1, end_column or 1)
    return problem.replaced or own

"""The line that a problem stands on, with its place marked, for a terminal."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from rich.cells import cell_len

from eidos.errors import AgentValidationError
from eidos.phrasing import printable
from eidos.problems import Problem
from eidos.syntax.credentials import secret_keys, without_secrets
from eidos.syntax.files import read_text

# Such a file was not to be opened, or its line is not to be seen.
_UNSHOWN = ("secret", "outside-project", "unreadable")


class Excerpts:
    """Cuts lines to a terminal's width. It shows no line that holds a secret."""

    def __init__(self, problems: Iterable[Problem], width: int) -> None:
        self._hidden = {(p.path, p.line) for p in problems if p.rule in _UNSHOWN}
        self._width = max(width - 12, 30)
        self._lines = lru_cache(maxsize=1)(_lines)

    def of(self, problem: Problem) -> tuple[str, str, str] | None:
        """The margin, the line and the marks to put under it. None if it is about a whole file."""
        number, column = problem.line or 1, problem.column or 1
        is_whole_file = (number, column) == (1, 1) and not problem.end_line
        if not problem.path or is_whole_file or (problem.path, number) in self._hidden:
            return None
        line = "".join(self._lines(problem.path)[number - 1 : number]).replace("\t", " ")
        key, _, value = line[:2000].partition(":")
        if not line.strip() or any(secret_keys(value.strip(" ,'\""), name=key.strip(" -'\""))):
            return None
        line, start = without_secrets(line), column - 1
        end = (problem.end[1] or column) - 1 if problem.end[0] == number else len(line)
        first = max(start - self._width // 3, 0) if min(end, len(line)) > self._width else 0
        last = first + self._width
        before = "..." * bool(first) + printable(line[first:start])
        marked = printable(line[start : min(end, last)])
        after = printable(line[max(end, start) : last]) + "..." * (len(line) > last)
        marks = " " * cell_len(before) + "^" * max(cell_len(marked), 1)
        return f"{number:>5} | ", before + marked + after, marks


def _lines(path: str) -> list[str]:
    try:
        return read_text(Path(path))[0].split("\n")
    except AgentValidationError:
        return []

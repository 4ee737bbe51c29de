"""Files with one item a line: tasks, and outcomes as JSON. The path `-` is standard input."""

import csv
import functools
import io
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import Identifier
from eidos.errors import AgentValidationError
from eidos.fleet.errors import NotFoundError
from eidos.fleet.outcomes import Outcome, TaskText
from eidos.problems import Code, Problem
from eidos.syntax.files import refusal
from eidos.syntax.given_text import read_given

T = TypeVar("T")

_MOST_REPORTED = 20
_HEADING = re.compile(r"(?i)(expected|agent)([ _-]?(agent|id))*")


class _Task(Record):
    task: TaskText
    expected: Identifier | None = None


class TaskLine(NamedTuple):
    """A task, and the agent that should get it."""

    task: str
    is_marked: bool = False
    expected: str | None = None
    """None on a marked line says that no agent should."""


def read_tasks(
    path: Path, look_up: Callable[[str], object]
) -> tuple[list[TaskLine], list[Problem]]:
    """The tasks of a file, and any warning about it. Blank lines are skipped.

    A line is a task; or `{"task": ..., "expected": ID or null}`; or a task, a tab, and an id or
    `-`. Tabs are only part of the tasks unless some line ends with a registered id. A `.csv`
    file's last column may hold the ids. A first row that only names the columns is skipped.
    """
    look_up = functools.cache(look_up)
    text, warnings = read_given(path)

    def is_known(agent_id: str) -> bool:
        with suppress(AgentValidationError):
            return _registered(agent_id, look_up)
        return False

    lines, has_column = list(enumerate(text.split("\n"), 1)), False
    separators = ",;" if path.suffix.lower() == ".csv" else ""
    for rows in (lines, *(_csv_rows(text, separator) for separator in separators)):
        ends = [row.rpartition("\t")[2].strip() if "\t" in row else "" for _, row in rows]
        if has_column := any(map(is_known, filter(None, ends))):
            has_heading = _HEADING.fullmatch(ends[0]) and not is_known(ends[0])
            lines = rows[1:] if has_heading else rows
            break

    def parse(line: str) -> TaskLine:
        data: dict[str, Any] = {"task": line.strip()}
        if re.match(r'\s*\{.*"task"\s*:', line) and '"expected"' in line:
            data = json_object(line)
        elif has_column and "\t" in line:
            task, _, agent_id = (part.strip() for part in line.rpartition("\t"))
            data = {"task": task, "expected": None if agent_id == "-" else agent_id}
        expected = _Task.model_validate(data).expected
        if expected is not None:
            _registered(expected, look_up)
        return TaskLine(data["task"], "expected" in data, expected)

    return _parsed(lines, path, parse), warnings


def _csv_rows(text: str, separator: str) -> list[tuple[int, str]]:
    """Each row's first line, and its cells with tabs between. No rows if this is not such CSV."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
    rows, start = [], 1
    try:
        for cells in reader:
            rows.append((start, "\t".join(cell.replace("\t", " ") for cell in cells)))
            start = reader.line_num + 1
    except csv.Error:
        return []
    return rows


def _registered(agent_id: str, look_up: Callable[[str], object]) -> bool:
    try:
        look_up(agent_id)
    except NotFoundError as error:
        raise invalid(Code.INVALID_VALUE, str(error)) from None
    return True


def read_outcomes(
    path: Path, look_up: Callable[[str, int | str | None], object]
) -> tuple[list[Outcome], list[Problem]]:
    """The outcomes of a JSON Lines file, and any warning about it. Bad lines are raised at once.

    `look_up` raises `NotFoundError` for an id or a revision that is not registered.
    """
    look_up = functools.cache(look_up)
    text, warnings = read_given(path)

    def parse(line: str) -> Outcome:
        outcome = Outcome.model_validate(json_object(line))
        _registered(outcome.agent_id, lambda agent_id: look_up(agent_id, outcome.revision))
        return outcome

    return _parsed(enumerate(text.split("\n"), 1), path, parse), warnings


def json_object(line: str) -> dict[str, Any]:
    """The object that a line holds."""
    fix = "Write one JSON object on each line."
    try:
        data = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        detail = f"This is not valid JSON: {error.msg}. {fix}"
        raise refusal(Code.SYNTAX, detail, column=error.colno) from None
    except (ValueError, RecursionError):
        raise invalid(Code.TOO_LARGE, "A number is too long, or values nest too deep.") from None
    if not isinstance(data, dict):
        raise invalid(Code.WRONG_TYPE, f"This is not an object. {fix}")
    return data


def at_line(error: AgentValidationError, path: Path, line: int) -> list[Problem]:
    """The problems of one line, placed in their file."""
    return [replace(p, path=str(path), line=line, column=p.column or 1) for p in error.problems]


def _parsed(lines: Iterable[tuple[int, str]], path: Path, parse: Callable[[str], T]) -> list[T]:
    items, problems = [], []
    for number, line in lines:
        try:
            if line := line.lstrip("\ufeff").rstrip():  # Joined files keep each one's mark.
                items.append(parse(line))
        except AgentValidationError as error:
            problems += at_line(error, path, number)
            if len(problems) >= _MOST_REPORTED:
                break
    if problems:
        raise AgentValidationError(problems)
    return items

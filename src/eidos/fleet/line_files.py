"""Files with one item a line: tasks, and outcomes as JSON. The path `-` is standard input."""

import functools
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from eidos.descriptor.record import invalid
from eidos.errors import AgentValidationError
from eidos.fleet.errors import NotFoundError
from eidos.fleet.outcomes import KnownTask, Outcome
from eidos.fleet.task_tables import task_rows
from eidos.problems import Code, Problem
from eidos.syntax.files import in_file, read_given, refusal

T = TypeVar("T")
Line = TypeVar("Line")

_MOST_REPORTED = 20


def read_tasks(
    path: Path, look_up: Callable[[str], object]
) -> tuple[list[dict[str, Any]], list[Problem]]:
    """Read a table, or a task or a JSON object on each line, and give any warning about it.

    Each item has a `task`, and perhaps the id that is `expected`, or None if no agent should fit.
    """
    text, warnings = read_given(path)

    @functools.cache
    def is_known(agent_id: str) -> bool:
        try:
            return bool(look_up(agent_id))
        except (AgentValidationError, NotFoundError):
            return False

    def parse(line: str | dict[str, Any]) -> dict[str, Any]:
        if isinstance(line, dict):
            data = line
        elif re.match(r'\{.*"task"\s*:', line) and '"expected"' in line:
            data = json_object(line)
        else:
            data = {"task": line}
        expected = KnownTask.model_validate(data).expected
        if expected and not is_known(expected):
            look_up(expected)  # Its error says what is wrong.
        return data

    try:
        rows = task_rows(text, path, is_known)
    except AgentValidationError as error:
        raise AgentValidationError(in_file(path, error.problems)) from None
    lines: Iterable[tuple[int, Any]] = _lines(text) if rows is None else rows
    return _parsed(lines, path, parse), warnings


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
        look_up(outcome.agent_id, outcome.label or outcome.revision)
        return outcome

    return _parsed(_lines(text), path, parse), warnings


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


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.lstrip("\ufeff").strip():  # Joined files keep each one's mark.
            yield number, line


def _parsed(lines: Iterable[tuple[int, Line]], path: Path, parse: Callable[[Line], T]) -> list[T]:
    items, problems = [], []
    for number, line in lines:
        try:
            items.append(parse(line))
        except NotFoundError as error:
            problems += at_line(invalid(Code.INVALID_VALUE, str(error)), path, number)
        except AgentValidationError as error:
            problems += at_line(error, path, number)
        if len(problems) >= _MOST_REPORTED:
            break
    if problems:
        raise AgentValidationError(problems)
    return items

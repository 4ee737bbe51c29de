"""Tasks and their expected agents, in a table as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from eidos.errors import AgentValidationError
from eidos.problems import Code
from eidos.syntax.files import refusal

Rows = list[tuple[int, list[str]]]
"""The first line and the cells of each row that is not blank."""

_HEADINGS = {
    "task": re.compile(r"(?i)tasks?"),
    "expected": re.compile(r"(?i)(expected|agent)([ _-]?(agent|id))*"),
}
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=(.)\W*?(?=\n)')


def task_rows(
    text: str, path: Path, is_known: Callable[[str], bool]
) -> list[tuple[int, dict[str, Any]]] | None:
    """Read the rows of a table, each with its line. Give None for a text that is no table."""
    is_sheet, separators = path.suffix.lower() in (".csv", ".tsv"), "\t,;|"
    if declared := _SEPARATOR_LINE.match(text):
        is_sheet, separators, text = True, declared[1], text[declared.end() :]
    readings = [_rows(text, separator) for separator in separators]
    for rows in readings:
        for at, (_, cells) in enumerate(rows):
            if len(columns := _named_columns(cells)) == 2:  # What stands above is a title.
                return list(_items(rows[at + 1 :], columns, len(cells)))
    if not is_sheet:  # Its quotes and commas are only part of the tasks.
        readings = [_rows(text, "\t", quoting=csv.QUOTE_NONE)]
    for rows in readings:
        pairs = [cells for _, cells in rows if len(cells) > 1]
        first, last = (sum(is_known(cells[end]) for cells in pairs) for end in (0, -1))
        if first or last:
            columns = {"task": int(first > last), "expected": int(first <= last)}
            if _named_columns(rows[0][1]) and not any(map(is_known, rows[0][1])):
                del rows[0]
            return list(_items(rows, columns, 2))
        if any(is_known(cell) for cells in pairs for cell in cells):
            raise _unclear(1, "It is unclear which column holds the tasks.")
    if not is_sheet:
        return None
    rows = max(readings, key=lambda rows: sum(len(cells) for _, cells in rows))
    if not rows:
        raise _unclear(1, "This table is empty, or a quote in it is not closed.")
    for at, (line, cells) in enumerate(rows):
        if "task" in (columns := _named_columns(cells)):
            if any(map(_HEADINGS["expected"].fullmatch, cells)):
                raise _unclear(line, "It is unclear which column holds the expected agents.")
            return list(_items(rows[at + 1 :], columns, len(cells)))
    if _named_columns(rows[0][1]):
        raise _unclear(1, "No column is headed `task`.")
    return list(_items(rows, {"task": 0}, 1))


def _rows(text: str, separator: str, **dialect: Any) -> Rows:
    """Split a text by this separator. Give no rows if its quotes do not fit that."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, **dialect)
    rows, start = [], 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error:
        return []
    return rows


def _named_columns(cells: list[str]) -> dict[str, int]:
    """Find the columns that a row names. A name that fits two cells names neither."""
    columns = {}
    for name, heading in _HEADINGS.items():
        fitting = [at for at, cell in enumerate(cells) if heading.fullmatch(cell)]
        if len(fitting) == 1:
            columns[name] = fitting[0]
    return columns


def _items(rows: Rows, columns: dict[str, int], width: int) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, cells in rows:
        if len(cells) > width:
            raise _unclear(line, "This row has more cells than the table has columns.")
        if len(cells) <= max(columns.values()):
            raise _unclear(line, "This row lacks its task or its agent.")
        item: dict[str, Any] = {name: cells[at] for name, at in columns.items()}
        if item.get("expected") == "-":
            item["expected"] = None
        yield line, item


def _unclear(line: int, fault: str) -> AgentValidationError:
    fix = (
        "Head one column `task` and one `expected`, write - where no agent is expected, "
        "and put quotes around a task that holds the separator."
    )
    return refusal(Code.SYNTAX, f"{fault} {fix}", line)

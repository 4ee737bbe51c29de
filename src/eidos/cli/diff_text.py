"""A diff as people read it."""

import difflib
import json
from collections.abc import Iterable, Iterator

from eidos.phrasing import printable
from eidos.rendering.diff import Change

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def print_changes(changes: Iterable[Change]) -> None:
    """Print each change's id, and under it the lines that went and came."""
    for change in changes:
        print(printable(f"{_SIGNS[change.kind]} {change.id}"))
        old = [] if change.kind == "added" else [*_lines(change.before)]
        new = [] if change.kind == "removed" else [*_lines(change.after)]
        for line in list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]:
            text = "..." if line.startswith("@@") else f"{line[0]} {line[1:].expandtabs()}"
            print(f"    {printable(text)}".rstrip())


def _lines(value: object) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            first, *rest = _lines(item)
            yield f"{key}: {first}"
            yield from (f"  {line}" for line in rest)
    elif isinstance(value, str):
        yield from value.split("\n")
    else:
        yield json.dumps(value, ensure_ascii=False)

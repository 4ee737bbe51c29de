"""A diff and a review, as people read them."""

import difflib
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from eidos.phrasing import printable
from eidos.rendering.diff import Change
from eidos.workspace.review.changes import ChangeKind, ReviewChange
from eidos.workspace.review.reports import marked_lines, reach

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_MOST_TEXT_CHANGES = 3
"""A file's changes to text that is no rule are not shown, above this."""


def print_review(changes: Sequence[ReviewChange], *, keys: bool = True) -> None:
    """Print each change with the words that differ marked, the risky ones first."""
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    marks = (
        ("\x1b[1;4;31m%s\x1b[0m", "\x1b[1;4;32m%s\x1b[0m") if has_colour else ("[-%s-]", "{+%s+}")
    )
    texts = Counter(change.path for change in changes if change.kind is ChangeKind.TEXT_CHANGED)
    many = {path: count for path, count in texts.items() if count > _MOST_TEXT_CHANGES}
    for change in sorted(changes, key=lambda change: not change.blocks):
        if change.kind is ChangeKind.TEXT_CHANGED and change.path in many:
            continue
        place = f"{change.path}:{change.line}: " if change.path else ""
        key = f" [{'accepted' if change.accepted else change.key}]" if change.risky and keys else ""
        print(printable(f"{place}{change.kind} in {reach(change)}{key}"))
        if not change.kind.startswith("agent-"):
            print(*(f"    {line}" for line in marked_lines(change, str, marks)), sep="\n")
    for path, count in many.items():
        print(printable(f"{path}: text-changed in {count} statements, none a rule"))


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

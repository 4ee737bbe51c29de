"""A diff and a review, as people read them."""

import difflib
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from eidos.phrasing import counted, printable
from eidos.rendering.diff import Change
from eidos.workspace.review.changes import ChangeKind, ReviewChange, Stretch
from eidos.workspace.review.reports import reach

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_MOST_TEXT_CHANGES = 3
"""A file's changes to text that is no rule are counted, not shown, above this."""


def print_review(changes: Sequence[ReviewChange], *, keys: bool = True) -> None:
    """Print each change with the words that differ marked. The risky ones come last, to be seen."""
    texts = Counter(change.path for change in changes if change.kind is ChangeKind.TEXT_CHANGED)
    many = {path: count for path, count in texts.items() if count > _MOST_TEXT_CHANGES}
    for path, count in many.items():
        print(printable(f"{path}: text-changed in {counted(count, 'statement')}, none a rule"))
    for change in sorted(changes, key=lambda change: change.blocks):
        if change.kind is ChangeKind.TEXT_CHANGED and change.path in many:
            continue
        place = f"{change.path}:{change.line}: " if change.path else ""
        kind = _coloured(change.kind, "1;31") if change.blocks else change.kind
        key = f" [{'accepted' if change.accepted else change.key}]" if change.risky and keys else ""
        print(f"{printable(place)}{kind} in {printable(reach(change))}{key}")
        if change.kind not in (ChangeKind.AGENT_ADDED, ChangeKind.AGENT_REMOVED):
            before, after = change.marked()
            _print_side("-", before, "31", "[-{}-]")
            _print_side("+", after, "32", "{{+{}+}}")


def _print_side(sign: str, stretches: list[Stretch], colour: str, marks: str) -> None:
    def marked(text: str) -> str:
        return _coloured(text, f"1;4;{colour}") if _has_colour() else marks.format(text)

    if stretches:
        parts = (marked(printable(s.text)) if s.differs else printable(s.text) for s in stretches)
        print(f"    {_coloured(sign, colour)} {''.join(parts)}")


def _has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def _coloured(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if _has_colour() else text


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

"""`review`."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from eidos.cli.inputs import AsJson
from eidos.cli.model_flags import Checking
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.phrasing import printable, quoted
from eidos.workspace.review import reports, reviewing
from eidos.workspace.review.changes import ChangeKind, ReviewChange

_MOST_TEXT_CHANGES = 3
"""A file's changes to text that is no rule are not shown, above this."""


def review(
    *paths: Path,
    base: str,
    accept: list[str] | None = None,
    fail_on: list[str] | None = None,
    markdown: bool = False,
    sarif: bool = False,
    checking: Checking = Checking(),
    as_json: AsJson = False,
) -> int:
    """Show what a change does to the agents' rules and tools, and fail on a risky one.

    Example: `eidos review --base origin/main`

    Args:
        paths: Files or folders. Default: the whole repository.
        base: The branch, tag or commit that the change starts from.
        accept: The key of an intended change. May be repeated.
        fail_on: A further kind of change to fail on. May be repeated.
        markdown: Print Markdown, for a pull request's comment or a job summary.
        sarif: Print the result as SARIF 2.1.0.
    """
    if markdown + sarif + as_json > 1:
        raise UsageError("--json, --markdown and --sarif are forms of one result. Pass one.")
    checker = checking.build()
    with working("Reviewing"):
        result = reviewing.review_agents(
            paths, base=base, checker=checker, accept=accept or (), fail_on=fail_on or ()
        )
    print_problems(result.problems)
    for key in sorted(set(accept or ()) - {result.key, *(c.key for c in result.changes)}):
        note(f"warning: No change has the key {quoted(key)}. A key covers one exact change.")
    for path in result.unread:
        note(printable(f"{path}: This changed and may matter, but was not understood. Read it."))
    if as_json:
        print_json(result.changes)
    elif sarif:
        print_json(reports.sarif_report(result))
    elif markdown:
        print(reports.markdown_report(result), end="")
    else:
        print_review(result.changes)
        note(reports.verdict(result))
        if any(change.blocks for change in result.changes):
            note(f"To accept all of them, put this line in a commit message:\n{result.acceptance}")
    return 0 if result.passed else 1


def print_review(changes: Sequence[ReviewChange], *, keys: bool = True) -> None:
    """Print each change with the words that differ marked, the risky ones first."""
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    marks = (
        ("\x1b[1;4;31m%s\x1b[0m", "\x1b[1;4;32m%s\x1b[0m") if has_colour else ("[-%s-]", "{+%s+}")
    )
    texts = Counter(change.path for change in changes if change.kind is ChangeKind.TEXT_CHANGED)
    many = {path: count for path, count in texts.items() if count > _MOST_TEXT_CHANGES}
    for change in sorted(changes, key=lambda change: not change.blocks):
        if change.kind is ChangeKind.TEXT_CHANGED and change.path in many and not change.risky:
            continue
        place = f"{change.path}:{change.line}: " if change.path else ""
        key = f" [{'accepted' if change.accepted else change.key}]" if change.risky and keys else ""
        key += " [cleared by the checker]" * change.cleared
        print(printable(f"{place}{change.kind} in {reports.reach(change)}{key}"))
        if not change.kind.startswith("agent-"):
            print(*(f"    {line}" for line in reports.marked_lines(change, str, marks)), sep="\n")
    for path, count in many.items():
        print(printable(f"{path}: text-changed in {count} statements, none a rule"))

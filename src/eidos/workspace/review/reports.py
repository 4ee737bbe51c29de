"""A review for a pull request: Markdown for its comment or job summary, and SARIF for its lines."""

import html
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from eidos.phrasing import brief, counted, printable, some_of
from eidos.workspace.review.changes import ChangeKind, ReviewChange
from eidos.workspace.review.reviewing import Review
from eidos.workspace.sarif import locations, log_of

MAX_MARKDOWN = 60_000
"""GitHub refuses a comment of more than 65,536 characters."""

_MOST_NAMED = 10


def verdict(review: Review) -> str:
    """Give the counts in a sentence."""
    if not (review.changes or review.problems or review.unread):
        return "No agent has changed."
    blocking, accepted, others = map(len, _groups(review.changes).values())
    parts = [counted(blocking, "risky change") if blocking else "No risky change"]
    counts = {"accepted": accepted, "other": others, "unreadable": len(review.problems)}
    counts["not understood"] = len(review.unread)
    counts["cleared by the checker"] = sum(change.cleared for change in review.changes)
    parts += (f"{count:,} {word}" for word, count in counts.items() if count)
    return f"{', '.join(parts)}."


def _groups(changes: Sequence[ReviewChange]) -> dict[str, list[ReviewChange]]:
    groups: dict[str, list[ReviewChange]] = {"": [], "Accepted": [], "Not risky": []}
    for change in sorted(changes, key=lambda change: change.kind is ChangeKind.TEXT_CHANGED):
        groups["" if change.blocks else "Accepted" if change.risky else "Not risky"].append(change)
    return groups


def marked_lines(
    change: ReviewChange, escape: Callable[[str], str], marks: tuple[str, str]
) -> Iterator[str]:
    """Give the text before and after, with the words that differ put into `marks`."""
    for sign, stretches, mark in zip("-+", change.marked(), marks, strict=True):
        parts = [
            (mark if differs else "%s") % escape(printable(text)) for text, differs in stretches
        ]
        if parts:
            yield f"{sign} {''.join(parts)}"


def reach(change: ReviewChange) -> str:
    """Name the agents that a change reaches."""
    return some_of(change.agents, _MOST_NAMED)


def markdown_report(review: Review, where: str = "a commit message") -> str:
    """The review as Markdown that fits in a comment. The files' text stays text in it."""
    text = ""
    for block in _blocks(review, where):
        if len(text) + len(block) > MAX_MARKDOWN:
            text += "The rest does not fit here. `eidos review --json` lists every change.\n\n"
            break
        text += f"{block}\n\n"
    return text + "</details>\n" * (text.count("<details>") - text.count("</details>"))


def _blocks(review: Review, where: str) -> Iterator[str]:
    yield f"## Agents: {verdict(review).lower().rstrip('.')}"
    for problem in review.problems:
        yield f"**Cannot be read:** {_code(brief(str(problem), 500))}"
    if review.unread:
        yield f"**Changed, and not understood:** {_code(some_of(review.unread, 20))}"
    for title, changes in _groups(review.changes).items():
        if changes and title:
            yield f"<details><summary>{title} ({len(changes):,})</summary>"
            yield from map(_block, changes)
            yield "</details>"
        elif changes:
            yield f"To accept these, put this line in {where}:\n\n`{review.acceptance}`"
            yield from map(_block, changes)


def _block(change: ReviewChange) -> str:
    key = f", key `{change.key}`" if change.risky else ""
    place = _code(f"{change.path}:{change.line}")
    # Within <pre>, no mark, link, mention or picture of the text comes to life. Nor does it wrap.
    lines = marked_lines(change, html.escape, ("<del><b>%s</b></del>", "<ins><b>%s</b></ins>"))
    body = "\n".join(
        textwrap.fill(line, 100, max_lines=30, break_long_words=False) for line in lines
    )
    return f"**{change.kind}** in {_code(reach(change))} at {place}{key}\n\n<pre>\n{body}\n</pre>"


def _code(text: str) -> str:
    return "`{}`".format(printable(text).replace("`", "'"))


def sarif_report(review: Review) -> dict[str, Any]:
    """The review as a SARIF 2.1.0 log. Changes to text that is no rule are left out."""
    rules = [{"id": kind.value, "shortDescription": {"text": kind.summary}} for kind in ChangeKind]
    changes = (c for c in review.changes if c.blocks or c.kind is not ChangeKind.TEXT_CHANGED)
    notifications = [
        {"level": "error", "message": {"text": p.message}, "locations": _at(p.path, p.line)}
        for p in review.problems
    ]
    invocation = {
        "executionSuccessful": not notifications,
        "toolExecutionNotifications": notifications,
    }
    results, category = list(map(_result, changes)), {"id": "eidos-review/"}
    return log_of(rules, automationDetails=category, invocations=[invocation], results=results)


def message(change: ReviewChange) -> str:
    """Tell of one change in plain text, to stand beside its line."""
    lines = [f"{change.kind.summary} It reaches {reach(change)}."]
    lines += marked_lines(change, str, ("%s", "%s"))
    lines += [f"To accept it: Eidos-Accept: {change.key}"] if change.blocks else []
    return "\n".join(lines)


def _result(change: ReviewChange) -> dict[str, Any]:
    return {
        "ruleId": change.kind.value,
        "level": "error" if change.blocks else "note",
        # In a SARIF message, square brackets make a link.
        "message": {"text": re.sub(r"[\[\]]", r"\\\g<0>", message(change))},
        "locations": _at(change.path, change.line),
        "partialFingerprints": {"primaryLocationLineHash": f"{change.key}:1"},
        "suppressions": [{"kind": "external", "status": "accepted"}] if change.accepted else [],
    }


def _at(path: str | None, line: int | None) -> list[dict[str, Any]]:
    return locations(Path(path or "."), startLine=line or 1)

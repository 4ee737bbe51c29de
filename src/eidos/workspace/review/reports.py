"""A review for a pull request: Markdown for its comment or job summary, and SARIF for its lines."""

import html
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

import eidos
from eidos.phrasing import brief, counted, printable, series
from eidos.workspace.review.changes import ChangeKind, ReviewChange, Stretch
from eidos.workspace.review.reviewing import Review

MAX_MARKDOWN = 60_000
"""GitHub refuses a comment of more than 65,536 characters."""

_MOST_NAMED = 10
_WIDTH = 90


def verdict(changes: Sequence[ReviewChange]) -> str:
    """The counts, in a sentence."""
    if not changes:
        return "No agent has changed."
    blocking = sum(change.blocks for change in changes)
    accepted = sum(change.risky and change.accepted for change in changes)
    parts = [counted(blocking, "risky change") if blocking else "No risky change"]
    parts += [f"{accepted:,} accepted"] if accepted else []
    parts += [f"{others:,} other"] if (others := len(changes) - blocking - accepted) else []
    return f"{', '.join(parts)}."


def reach(change: ReviewChange) -> str:
    """The agents that a change reaches. Past ten, the rest are counted."""
    names, more = change.agents[:_MOST_NAMED], len(change.agents) - _MOST_NAMED
    return series([*names, f"{more:,} more"] if more > 0 else names)


def markdown_report(review: Review) -> str:
    """The review as Markdown that fits in a comment. The files' text stays text in it."""
    blocks, room = [], MAX_MARKDOWN
    for block in _blocks(review):
        if (room := room - len(block) - 2) < 0:
            blocks.append("The rest does not fit here. `eidos review --json` lists every change.")
            break
        blocks.append(block)
    text = "\n\n".join(blocks)
    return text + "\n\n</details>" * (text.count("<details>") - text.count("</details>")) + "\n"


def _blocks(review: Review) -> Iterator[str]:
    yield f"## Agents: {verdict(review.changes).lower().rstrip('.')}"
    for problem in review.problems:
        yield f"**Cannot be read:** {_code(brief(str(problem), 500))}"
    blocking = [change for change in review.changes if change.blocks]
    if blocking:
        yield "To accept a change, end a commit message with `Eidos-Accept: KEY`."
    yield from map(_block, blocking)
    groups = {
        "Accepted": [change for change in review.changes if change.risky and change.accepted],
        "Not risky": [change for change in review.changes if not change.risky],
    }
    for title, changes in groups.items():
        if changes:
            yield f"<details><summary>{title} ({len(changes):,})</summary>"
            yield from map(_block, sorted(changes, key=lambda c: c.kind is ChangeKind.TEXT_CHANGED))
            yield "</details>"


def _block(change: ReviewChange) -> str:
    key = f", key `{change.key}`" if change.risky else ""
    place = _code(f"{change.path}:{change.line}")
    before, after = change.marked()
    lines = [f"- {_marked(before, 'del')}"] if before else []
    lines += [f"+ {_marked(after, 'ins')}"] if after else []
    # Within <pre>, no mark, link, mention or picture of the text comes to life.
    body = "\n".join(lines)
    return f"**{change.kind}** in {_code(reach(change))} at {place}{key}\n\n<pre>\n{body}\n</pre>"


def _marked(stretches: list[Stretch], tag: str) -> str:
    """The stretches as HTML, wrapped, since a comment would only scroll."""
    marked, column = "", 0
    for stretch in stretches:
        text = ""
        for word in re.findall(r"\S+\s*|\s+", printable(stretch.text[:2000])):
            if column and column + len(word) > _WIDTH:
                text, column = f"{text}\n  ", 0
            text, column = text + html.escape(word, quote=False), column + len(word)
        marked += f"<{tag}><b>{text}</b></{tag}>" if stretch.differs else text
    return marked


def _code(text: str) -> str:
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def sarif_report(review: Review) -> dict[str, Any]:
    """The review as a SARIF 2.1.0 log. Changes to text that is no rule are left out."""
    rules = [{"id": kind.value, "shortDescription": {"text": kind.summary}} for kind in ChangeKind]
    changes = (c for c in review.changes if c.kind is not ChangeKind.TEXT_CHANGED)
    notifications = [
        {"level": "error", "message": {"text": p.message}, "locations": _at(p.path, p.line)}
        for p in review.problems
    ]
    run = {
        "tool": {"driver": {"name": "eidos", "semanticVersion": eidos.__version__, "rules": rules}},
        "automationDetails": {"id": "eidos-review/"},
        "invocations": [
            {"executionSuccessful": not notifications, "toolExecutionNotifications": notifications}
        ],
        "results": list(map(_result, changes)),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(change: ReviewChange) -> dict[str, Any]:
    lines = [f"{change.kind.summary} It reaches {reach(change)}."]
    lines += [f"Before: {change.before}"] if change.before else []
    lines += [f"After: {change.after}"] if change.after else []
    lines += [f"To accept it: Eidos-Accept: {change.key}"] if change.blocks else []
    return {
        "ruleId": change.kind.value,
        "level": "error" if change.blocks else "note",
        # In a SARIF message, square brackets make a link.
        "message": {"text": re.sub(r"[\[\]]", r"\\\g<0>", "\n".join(lines))},
        "locations": _at(change.path, change.line),
        "partialFingerprints": {"primaryLocationLineHash": f"{change.key}:1"},
        "suppressions": [{"kind": "external", "status": "accepted"}] if change.accepted else [],
    }


def _at(path: str | None, line: int | None) -> list[dict[str, Any]]:
    file, region = {"uri": quote(os.fsencode(path or "."))}, {"startLine": line or 1}
    return [{"physicalLocation": {"artifactLocation": file, "region": region}}]

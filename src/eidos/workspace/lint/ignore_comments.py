"""`# eidos: ignore RULE` among a file's keys, and `<!-- eidos: ignore RULE -->` in a prompt."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from eidos.hosts.host import MARKDOWN
from eidos.problems import Problem, codes_named
from eidos.project.documents import Document
from eidos.syntax.comments import comment_lines, front_matter_in
from eidos.syntax.nodes import Position

# Any words after the rules are the author's reason.
_DIRECTIVE = r"\s*eidos:\s*ignore\b[ \t]*(?P<rules>\w[\w-]*(?:[ \t]*,[ \t]*\w[\w-]*)*)?"
_BARE = re.compile(r"(?:#|//|<!--)\s*eidos:\s*ignore +[\w-]+\s*(?:-->\s*)?")
_BESIDE_KEYS = re.compile(rf"(?:#|//){_DIRECTIVE}")

_Stretch = tuple[Position, Position]


class Ignore(NamedTuple):
    """One rule that a comment names, and the part of the file in which it is silenced."""

    rule: str
    path: str
    comment: _Stretch
    silenced: _Stretch
    removal: _Stretch | None
    """What to delete if it is unused. None if it names more, or gives a reason."""

    def covers(self, problem: Problem) -> bool:
        """Whether the problem is of this rule or code, and starts in the silenced part."""
        start, end = self.silenced
        is_within = start <= (problem.line or 1, problem.column or 1) < end
        return is_within and problem.code in codes_named(self.rule)


def ignores_among_keys(path: str, text: str) -> Iterator[Ignore]:
    """The ignores in a data file, or in the front matter of a Markdown file."""
    if "eidos:" not in text:
        return
    suffix = Path(path).suffix.lower()
    if suffix in MARKDOWN:  # A header need not be valid YAML, so each of its lines is searched.
        lines = front_matter_in(text).split("\n")
        numbers = list(range(1, len(lines) + 1))
    else:
        lines, numbers = text.split("\n"), comment_lines(text, suffix)
    for number in numbers:
        if match := _BESIDE_KEYS.search(lines[number - 1]):
            comment = (number, match.start() + 1), (number, match.end() + 1)
            silenced = _entry_at(lines, number)
            for rule in _rules_in(match):
                yield Ignore(rule, path, comment, silenced, _removal(lines, comment))


def ignores_in_prompt(document: Document) -> Iterator[Ignore]:
    """The ignores among a prompt's HTML comments. Each silences the statement after it."""
    lines = document.file.text.split("\n")
    for text, place, _, reach in document.prose.comments:
        if place.path and (match := re.match(_DIRECTIVE, text)):
            covered = reach if reach.path == place.path else place
            spans = (((p.line, p.column), (p.end_line, p.end_column)) for p in (place, covered))
            comment, silenced = spans
            removal = _removal(lines, comment) if place.path == document.file.path else None
            for rule in _rules_in(match):
                yield Ignore(rule, place.path, comment, silenced, removal)


def _removal(lines: list[str], comment: _Stretch) -> _Stretch | None:
    """Find a bare comment with the space before it, or its whole line if it stands alone."""
    (number, column), _ = comment
    line = lines[number - 1]
    if not _BARE.fullmatch(line, column - 1):
        return None
    if before := line[: column - 1].rstrip():
        return (number, len(before) + 1), (number, len(line) + 1)
    return (number, 1), (number + 1, 1)


def _rules_in(match: re.Match[str]) -> list[str]:
    """The rules that a comment names. A plain word after a comma starts the author's reason."""
    first, *rest = (rule.strip() for rule in (match["rules"] or "").split(","))
    return [first, *takewhile(lambda word: "-" in word or codes_named(word), rest)]


def _entry_at(lines: list[str], number: int) -> _Stretch:
    """From a comment's line to the end of the value on that line, or on the next with a key."""
    filled = (
        (index, line)
        for index in range(number - 1, len(lines))
        if (line := lines[index]).strip() and not line.lstrip().startswith(("#", "//"))
    )
    _, first = next(filled, (0, ""))
    for index, line in filled:
        # YAML lets a list's items stand at the indent of their key.
        is_item = line.lstrip().startswith("- ") and not first.lstrip().startswith("- ")
        if _indent(line) + is_item <= _indent(first):
            return (number, 1), (index + 1, 1)
    return (number, 1), (len(lines) + 1, 1)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

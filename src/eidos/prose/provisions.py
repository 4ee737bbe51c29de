"""The statements that two versions of a prompt are compared by."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from eidos.prose.statements import CORRECTIONS, Statement, StatementKind, read_prose
from eidos.prose.wording import words_of
from eidos.syntax.blocks import BlockKind
from eidos.syntax.places import PlacedText

_OWN_OPENING = re.compile(
    r"You (must|should) follow (?:this rule|these rules)(?: on [^:]+)?:(?: |$)"
)
_OWN_HEADINGS = {"Rules you must follow": "hard", "Rules you should follow": "soft"}
_OWN_NUMBER = re.compile(r"\(\d+\) ")
_BANS_CODE = re.compile(
    r"(?i)\W*(?:you (?:must|should|may) )?(?:never|not|do not|don.t) (?:run|use|call|execute)"
    r"(?: (?:any of )?(?:this|these|the following)(?: \w+)?)?:"
)
_CORRECTION = re.compile(rf"<!--\s*eidos:\s*(?:{'|'.join(CORRECTIONS)})\s*-->")
_STRAY_TAG = re.compile(r"</?[\w-]+>")


def provisions_in(text: PlacedText | str) -> list[Statement]:
    """Read a text's statements, and then its comments: they bind nobody, but a model reads them."""
    prose = read_prose(text)
    comments = (
        Statement(
            block.content,
            StatementKind.COMMENT,
            block.start,
            source=prose.source,
            wording=" ".join(block.content[4:-3].split()),
        )
        for block in prose.blocks
        if block.kind is BlockKind.COMMENT and not _CORRECTION.fullmatch(block.content)
    )
    return list(provisions((*prose.statements, *comments)))


def provisions(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Give each statement that has a word, and each banned command as a rule of its own."""
    opening, line = None, 0
    for statement in statements:
        # In prose, Eidos puts one rule on the line of its lead-in, and numbers several.
        if opening and statement.place.line != line and not _OWN_NUMBER.match(statement.plain):
            opening = None
        if opening := _OWN_OPENING.match(statement.plain) or opening:
            line = statement.place.end_line
            rule = statement.plain.removeprefix(opening[0])
            severity = "hard" if opening[1] == "must" else "soft"
            statement = replace(statement, wording=rule, severity=severity)
        elif statement.kind is StatementKind.ITEM:
            for heading in (g.written for g in statement.governors if g.written in _OWN_HEADINGS):
                statement = replace(statement, severity=_OWN_HEADINGS[heading])
        if banned := list(_banned_lines(statement)):
            yield from banned
        elif statement.words and not _STRAY_TAG.fullmatch(statement.plain):
            yield statement


def _banned_lines(code: Statement) -> Iterator[Statement]:
    """Give each line of code under a lead such as `Never run these commands:`."""
    if code.kind is not StatementKind.CODE or code.in_example:
        return
    if _BANS_CODE.fullmatch(code.section):
        for line in map(str.strip, code.plain.split("\n")):
            if words_of(line) and not line.startswith(("#", "//")):
                yield replace(code, kind=StatementKind.ITEM, wording=line, severity="hard")

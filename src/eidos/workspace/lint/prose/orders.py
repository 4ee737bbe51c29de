"""What a whole prompt tells its agent to do, from the reader's odds for each statement."""

import math
import re
from collections.abc import Iterable

from eidos.prose.reader import cues_for
from eidos.prose.statements import Statement, StatementKind

_DOUBT = -0.85
"""The log odds below which a statement is no evidence."""
_SIGNS = {"orders shell": re.compile(r"`[a-z]+ [^`]*`"), "orders web-fetch": re.compile("://")}
"""A command, and an address."""


def spoken(statements: Iterable[Statement]) -> list[Statement]:
    """List those that speak to the agent, and each block of commands."""
    return [
        statement
        for statement in statements
        if statement.is_addressed or (statement.is_commands and not statement.in_example)
        if statement.kind is not StatementKind.HEADING and statement.correction != "no rule"
    ]


def evidence(statements: Iterable[Statement], question: str) -> dict[Statement, float]:
    """Give the statements for which the reader may answer yes, each with its probability."""
    found, cues = {}, cues_for(question)
    for statement in statements:
        if statement.kind != "code" and cues.isdisjoint(statement.tokens):
            continue
        odds = statement.reading.odds(question)
        if question == "orders shell" and statement.block and statement.block.name:
            odds += 2  # Its fence names a shell.
        elif question in _SIGNS and _SIGNS[question].search(statement.text):
            odds += 1
        if odds > _DOUBT:
            found[statement] = 1 / (1 + math.exp(-odds))
    return found


def convincing(found: dict[Statement, float], among: int) -> Statement | None:
    """Weigh a file's evidence, and give its first strong statement if that is enough.

    A long prompt needs more, since it has more chances to be misread.
    """
    if sum(value**2 for value in found.values()) < 0.45 + 0.075 * math.log(among or 1):
        return None
    strong = 0.8 * max(found.values())
    return next(statement for statement, value in found.items() if value >= strong)

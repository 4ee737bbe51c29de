"""How tasks ended, and what an agent's record is worth."""

import math
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import AnyCase, Identifier, Line, LongText
from eidos.problems import Code
from eidos.syntax.characters import hidden_characters

Result = Literal["success", "partial", "failure", "decline"]

QUALITY = {"success": 1.0, "partial": 0.5, "failure": 0.0}
"""What each result counts for. A decline says nothing of quality."""

_Z = 1.645  # One-sided, 95%.


def _visible(text: Any) -> Any:
    """A task is pasted from anywhere, so what a descriptor would refuse becomes a space."""
    if not isinstance(text, str) or len(text) > 400_000:
        return text
    text = text.replace("\r\n", "\n")
    letters = list(text)
    for match in hidden_characters(text):
        letters[match.start() : match.end()] = " " * len(match[0])
    return "".join(letters)


def _zoned(moment: datetime) -> datetime:
    if moment.utcoffset() is None:
        raise invalid(Code.WRONG_TYPE, "has no time zone. Add one, as in 2030-01-31T12:00:00Z.")
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise invalid(Code.OUT_OF_RANGE, f"is in the year {moment.year}. Correct it.") from None


Instant = Annotated[datetime, AfterValidator(_zoned)]
TaskText = Annotated[LongText, BeforeValidator(_visible)]


class Outcome(Record):
    """How one task that an agent was given ended."""

    agent_id: Identifier = Field(description="The agent that was given the task.")
    task: TaskText = Field(description="The task, in the words that were or could be routed.")
    result: Annotated[Result, AnyCase] = Field(description="How it ended.")
    capability: Line | None = Field(default=None, description="The capability that was used.")
    domain: Line | None = Field(default=None, description="The task's domain.")
    at: Instant | None = Field(
        default=None, description="When it ended. Default: when it is recorded."
    )


def wilson_lower_bound(quality: float, count: int) -> float:
    """The success rate that `count` outcomes of this total quality vouch for."""
    if count == 0:
        return 0.0
    rate, spread = quality / count, _Z * _Z / count
    doubt = _Z * math.sqrt((rate * (1 - rate) + spread / 4) / count)
    return max(0.0, (rate + spread / 2 - doubt) / (1 + spread))

"""Labels: movable names for an agent's revisions, such as `production`."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator

from eidos.descriptor.record import invalid
from eidos.json_data import JsonResult
from eidos.phrasing import quoted
from eidos.problems import Code

# It must never be read as a revision's number, or as the start of a fingerprint.
_LABEL = re.compile(r"(?![0-9a-f]{8,}\Z)[A-Za-z][A-Za-z0-9._-]{0,62}")


def is_label(reference: object) -> bool:
    """Whether a name for a revision is a label, and not a number or a fingerprint."""
    return isinstance(reference, str) and _LABEL.fullmatch(reference) is not None


def _label(text: str) -> str:
    if not is_label(text):
        raise invalid(
            Code.INVALID_VALUE,
            f"is {quoted(text)}. Start it with a letter, use at most 63 letters, digits and ._-, "
            "and do not make it look like a fingerprint. An example is `production`.",
        )
    return text


Label = Annotated[str, AfterValidator(_label)]


class LabelMove(JsonResult):
    """One entry of the history of an agent's labels."""

    agent_id: str
    number: int
    """Counts from 1 for each agent, over all of its labels."""
    label: str
    revision: int | None
    """Where the label went. None if it was taken off."""
    previous: int | None
    """Where it had been. None if the agent did not have it."""
    undo: bool
    """Whether this move took back an earlier one."""
    at: datetime
    by: str | None = None
    """Who moved it: a token's name, or a user. None for a move that an older release stored."""


def revision_before(moves: Iterable[LabelMove]) -> int | None:
    """Find where a label was before the last of its moves that has not been taken back."""
    earlier: list[int | None] = []
    for move in moves:
        if move.undo:
            del earlier[-1:]
        else:
            earlier.append(move.previous)
    return earlier[-1] if earlier else None

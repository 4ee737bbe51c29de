"""What is scored, on which scale, and the least that passes."""

from typing import Annotated

from pydantic import AfterValidator

from eidos.descriptor.context import RenderFormat
from eidos.descriptor.record import Record, invalid
from eidos.problems import Code

TOP = 5.0
CAP = 2.0
"""The most that a dimension scores with a grave fault, however much else is right."""
FLOOR = 3.0

OFFLINE = "offline"
"""The name of the judge that needs no model."""

SECOND_PERSON = "second_person"
CONCISENESS = "conciseness"
FIDELITY = "factual_fidelity"
TONE = "tone"
COMPLETENESS = "completeness"
PROXIMITY = "proximity"
"""Scored where a case has an original. It is no dimension, and so no part of a mean."""
MEAN = "mean"


def dimensions_for(format: RenderFormat | str) -> tuple[str, ...]:
    """The dimensions on which a format is scored."""
    if RenderFormat(format) is RenderFormat.A2A_CARD:
        return (COMPLETENESS, FIDELITY)
    return (SECOND_PERSON, CONCISENESS, FIDELITY, TONE)


def measures_for(format: RenderFormat | str) -> tuple[str, ...]:
    """Every number that a case may have: its dimensions, their mean, and proximity."""
    return (*dimensions_for(format), MEAN, PROXIMITY)


def graded(share: float, *, grave: bool = False) -> float:
    """The score for a share of the whole being right. A grave fault moves it under the cap."""
    return round(max(share, 0.0) * (CAP if grave else TOP), 2)


def _on_scale(value: float) -> float:
    if not 0 <= value <= TOP:
        raise invalid(Code.OUT_OF_RANGE, f"is {value:g}; it must be between 0 and 5.")
    return value


Score = Annotated[float, AfterValidator(_on_scale)]


class Floors(Record):
    """The least that each case must score."""

    second_person: Score = FLOOR
    conciseness: Score = FLOOR
    factual_fidelity: Score = FLOOR
    tone: Score = FLOOR
    completeness: Score = FLOOR
    proximity: Score = FLOOR
    mean: Score = 0.0

    def of(self, measure: str) -> float:
        """The floor for a dimension, `proximity` or `mean`."""
        return float(getattr(self, measure))

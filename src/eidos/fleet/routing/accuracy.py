"""How often routing picks the expected agent, and where to draw its line for confidence."""

import math
from collections import Counter
from collections.abc import Iterable

from eidos.fleet.comparison import Estimate, share
from eidos.fleet.routing.results import Routing
from eidos.json_data import JsonResult

WANTED = 0.9
"""The share of confident answers that a suggested line makes right."""


class Confusion(JsonResult):
    """Tasks that went to another agent than was expected. None is no agent."""

    expected: str | None
    routed: str | None
    count: int
    confident: int
    """How many of them routing was confident of."""
    example: str


class SuggestedLine(JsonResult):
    """The lowest `confident_at` at which nine in ten confident answers were right."""

    confident_at: float
    right_when_confident: Estimate | None


class RoutingAccuracy(JsonResult):
    """How routing did on tasks whose agents are known."""

    tasks: int
    accuracy: Estimate | None
    """The first match was the expected agent; or none was expected, and it was not confident."""
    right_when_confident: Estimate | None
    confused: tuple[Confusion, ...]
    """The commonest first."""
    suggested: SuggestedLine | None
    """None if no line does that well."""


def routing_accuracy(answers: Iterable[tuple[Routing, str | None]]) -> RoutingAccuracy:
    """Sum up routings, each with the id that was expected, or None if no agent should fit."""
    answers = list(answers)
    mistakes: dict[tuple[str | None, str | None], list[Routing]] = {}
    for routing, expected in answers:
        routed = _first(routing) if expected or routing.confident else None
        if routed != expected:
            mistakes.setdefault((expected, routed), []).append(routing)
    confused = [
        Confusion(*pair, len(wrong), sum(routing.confident for routing in wrong), wrong[0].task)
        for pair, wrong in mistakes.items()
    ]
    confused.sort(key=lambda confusion: (-confusion.count, -confusion.confident))
    sure = [_first(routing) == expected for routing, expected in answers if routing.confident]
    return RoutingAccuracy(
        tasks=len(answers),
        accuracy=share(len(answers) - sum(map(len, mistakes.values())), len(answers)),
        right_when_confident=share(sum(sure), len(sure)),
        confused=tuple(confused),
        suggested=_line(answers),
    )


def _first(routing: Routing) -> str | None:
    return routing.matches[0].agent_id if routing.matches else None


def _line(answers: list[tuple[Routing, str | None]]) -> SuggestedLine | None:
    """Tries each hundredth at which a right answer lies, from the highest down."""
    totals, rights = Counter[int](), Counter[int]()
    for routing, expected in answers:
        if routing.evidence is not None and routing.evidence > 0:
            step = math.floor(round(routing.evidence * 100, 6))
            totals[step] += 1
            rights[step] += _first(routing) == expected
    line, right, total = None, 0, 0
    for step in sorted(totals, reverse=True):
        right, total = right + rights[step], total + totals[step]
        if rights[step] and right / total >= WANTED:
            line = SuggestedLine(step / 100, share(right, total))
    return line

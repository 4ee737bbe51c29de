"""An agent's outcomes, revision beside revision, with intervals."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

from eidos.fleet.intervals import Interval, newcombe, student, wilson
from eidos.fleet.outcomes import QUALITY, Result
from eidos.json_data import JsonResult

Verdict = Literal["better", "worse", "unclear"]


class Estimate(JsonResult):
    """A share or a mean, and how many outcomes it rests on."""

    value: float
    count: int
    interval: tuple[float, float] | None
    """At 95%. The mean of one value has none."""


class RevisionOutcomes(JsonResult):
    """How the tasks of one revision ended."""

    revision: int | None
    """None for outcomes that were stored before they had a revision."""
    labels: tuple[str, ...]
    success: int
    partial: int
    failure: int
    decline: int
    success_rate: Estimate | None
    """A partial result counts half, and a decline not at all."""
    cost: Estimate | None
    latency_ms: Estimate | None
    against: int | None
    """The last earlier revision that has a success rate."""
    change: Estimate | None
    """Its success rate less that of `against`."""
    verdict: Verdict | None
    """`unclear` while the interval of `change` holds zero."""


def compared(totals: Iterable[Any], labels: Mapping[str, int]) -> list[RevisionOutcomes]:
    """A summary for each revision, oldest first, each set against the one before.

    Each row of `totals` has a revision and the count of each result. It ends with the number, the
    sum and the sum of squares of the costs, and then of the latencies.
    """
    summaries = []
    earlier: tuple[int, tuple[float, int]] | None = None
    for row in sorted(totals, key=lambda row: row.revision or 0):
        revision, results = row.revision, {name: getattr(row, name) for name in get_args(Result)}
        count = sum(results[result] for result in QUALITY)
        tally = sum(results[result] * worth for result, worth in QUALITY.items()), count
        against, change = None, None
        verdict: Verdict | None = None
        if earlier and count:
            against, before = earlier
            low, high = newcombe(before, tally)
            change = estimate(tally[0] / count - before[0] / before[1], count, (low, high))
            verdict = "better" if low > 0 else "worse" if high < 0 else "unclear"
        summaries.append(
            RevisionOutcomes(
                revision=revision,
                labels=tuple(label for label, at in labels.items() if at == revision),
                **results,
                success_rate=share(*tally),
                cost=_mean(*row[-6:-3]),
                latency_ms=_mean(*row[-3:]),
                against=against,
                change=change,
                verdict=verdict,
            )
        )
        earlier = (revision, tally) if revision and count else earlier
    return summaries


def share(hits: float, count: int) -> Estimate | None:
    """A share with its interval, unless there is nothing to count."""
    return estimate(hits / count, count, wilson(hits, count)) if count else None


def estimate(value: float, count: int, interval: Interval | None) -> Estimate:
    """An estimate to six significant digits, since a cost may be a millionth."""

    def short(number: float) -> float:
        return float(f"{round(number, 12):.6g}") + 0.0  # No negative zero.

    return Estimate(short(value), count, interval and (short(interval[0]), short(interval[1])))


def _mean(size: int, total: float, squares: float) -> Estimate | None:
    if size < 2:
        return estimate(total, 1, None) if size else None
    mean = total / size
    variance = max(0.0, squares - total * mean) / (size - 1)
    low, high = student(mean, math.sqrt(variance), size)
    return estimate(mean, size, (max(0.0, low), high))

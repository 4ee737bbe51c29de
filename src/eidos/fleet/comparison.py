"""An agent's outcomes, revision beside revision, with intervals."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from eidos.fleet.intervals import Interval, newcombe, student, wilson
from eidos.fleet.outcomes import QUALITY
from eidos.json_data import json_data, json_keys

Verdict = Literal["better", "worse", "unclear"]


@json_keys()
@dataclass(frozen=True, slots=True)
class Estimate:
    """A share or a mean, and how many outcomes it rests on."""

    value: float
    count: int
    interval: tuple[float, float] | None
    """At 95%. The mean of one value has none."""


@json_keys()
@dataclass(frozen=True, slots=True)
class RevisionOutcomes:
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

    def to_dict(self) -> dict[str, object]:
        """The summary as JSON data."""
        return json_data(self)


class Sums(NamedTuple):
    """What a mean and its interval need to know of some values."""

    size: int
    total: float
    squares: float


class Totals(NamedTuple):
    """One revision's outcomes, added up."""

    revision: int | None
    results: Mapping[str, int]
    cost: Sums
    latency_ms: Sums


def compared(totals: Iterable[Totals], labels: Mapping[str, int]) -> list[RevisionOutcomes]:
    """A summary for each revision, oldest first, each set against the one before."""
    summaries = []
    earlier: tuple[int, tuple[float, int]] | None = None
    for revision, results, cost, latency in sorted(totals, key=lambda row: row.revision or 0):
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
                cost=_mean(cost),
                latency_ms=_mean(latency),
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


def _mean(sums: Sums) -> Estimate | None:
    if sums.size < 2:
        return estimate(sums.total, 1, None) if sums.size else None
    mean = sums.total / sums.size
    variance = max(0.0, sums.squares - sums.total * mean) / (sums.size - 1)
    low, high = student(mean, math.sqrt(variance), sums.size)
    return estimate(mean, sums.size, (max(0.0, low), high))

"""Means and shares, each with its count and its 95% interval. None is ever NaN."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

from eidos.evals.rubric import TOP
from eidos.fleet.intervals import student, wilson

Json = dict[str, Any]


def mean_of(values: Sequence[float], *, low: float = 0, high: float = TOP) -> Json:
    """A mean with Student's interval, kept within the scale. One value has no interval."""
    count, interval = len(values), None
    if not values:
        return {"mean": None, "count": 0, "interval": None}
    mean = fmean(values)
    if count > 1:
        least, most = student(mean, stdev(values), count)
        interval = [_rounded(max(least, low)), _rounded(min(most, high))]
    return {"mean": _rounded(mean), "count": count, "interval": interval}


def difference_of(pairs: Sequence[tuple[float, float]]) -> Json:
    """The mean of what each pair's second score has over its first."""
    return mean_of([second - first for first, second in pairs], low=-TOP)


def share_of(hits: int, count: int) -> Json:
    """A share with Wilson's interval, which stays honest at none and at all."""
    if not count:
        return {"share": None, "hits": 0, "count": 0, "interval": None}
    share, interval = hits / count, list(map(_rounded, wilson(hits, count)))
    return {"share": _rounded(share), "hits": hits, "count": count, "interval": interval}


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Cohen's agreement beyond chance. None where both sides always say the same one thing."""
    if not pairs:
        return None
    first, second = (fmean(side) for side in zip(*pairs, strict=True))
    chance = first * second + (1 - first) * (1 - second)
    agreed = fmean(first == other for first, other in pairs)
    return None if chance == 1 else _rounded((agreed - chance) / (1 - chance))


def _rounded(value: float) -> float:
    return round(value, 3) + 0.0  # No negative zero.

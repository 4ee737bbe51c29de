"""Means and shares, each with its count and its 95% interval. None is ever NaN."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

from eidos.evals.rubric import TOP

Json = dict[str, Any]

_Z = 1.959964
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


def mean_of(values: Sequence[float], *, low: float = 0, high: float = TOP) -> Json:
    """A mean with Student's interval, kept within the scale. One value has no interval."""
    count, interval = len(values), None
    if not values:
        return {"mean": None, "count": 0, "interval": None}
    mean = fmean(values)
    if count > 1:
        reach = _t(count - 1) * stdev(values) / math.sqrt(count)
        interval = [_rounded(max(mean - reach, low)), _rounded(min(mean + reach, high))]
    return {"mean": _rounded(mean), "count": count, "interval": interval}


def difference_of(differences: Sequence[float]) -> Json:
    """The mean of paired differences between scores."""
    return mean_of(differences, low=-TOP)


def share_of(hits: int, count: int) -> Json:
    """A share with Wilson's interval, which stays honest at none and at all."""
    if not count:
        return {"share": None, "hits": 0, "count": 0, "interval": None}
    share, spread = hits / count, _Z**2 / count
    centre = (share + spread / 2) / (1 + spread)
    reach = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    interval = [_rounded(centre - reach), _rounded(centre + reach)]
    return {"share": _rounded(share), "hits": hits, "count": count, "interval": interval}


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Cohen's agreement beyond chance. None where both sides always say the same one thing."""
    if not pairs:
        return None
    first, second = (fmean(side) for side in zip(*pairs, strict=True))
    chance = first * second + (1 - first) * (1 - second)
    agreed = fmean(first == other for first, other in pairs)
    return None if chance == 1 else _rounded((agreed - chance) / (1 - chance))


def _t(freedom: int) -> float:
    if freedom <= len(_T):
        return _T[freedom - 1]
    # Fisher's expansion, which is within 0.003 from here on.
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _Z + first / freedom + second / freedom**2


def _rounded(value: float) -> float:
    return round(value, 3) + 0.0  # No negative zero.

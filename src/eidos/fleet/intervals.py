"""95% intervals for a share, for the difference between two shares, and for a mean."""

import math

Interval = tuple[float, float]

_Z = 1.959964
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


def wilson(hits: float, count: int, z: float = _Z) -> Interval:
    """Wilson's interval for a share, which stays honest at none and at all."""
    share, spread = hits / count, z * z / count
    centre = share + spread / 2
    reach = z * math.sqrt((share * (1 - share) + spread / 4) / count)
    return max(0.0, (centre - reach) / (1 + spread)), min(1.0, (centre + reach) / (1 + spread))


def newcombe(before: tuple[float, int], after: tuple[float, int]) -> Interval:
    """Newcombe's interval for the change between two independent shares, each (hits, count)."""
    old, new = before[0] / before[1], after[0] / after[1]
    (old_low, old_high), (new_low, new_high) = wilson(*before), wilson(*after)
    return (
        new - old - math.hypot(new - new_low, old_high - old),
        new - old + math.hypot(new_high - new, old - old_low),
    )


def student(mean: float, deviation: float, count: int) -> Interval:
    """Student's interval for the mean of two or more values."""
    reach = _t(count - 1) * deviation / math.sqrt(count)
    return mean - reach, mean + reach


def _t(freedom: int) -> float:
    if freedom <= len(_T):
        return _T[freedom - 1]
    # Fisher's expansion, which is within 0.003 from here on.
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _Z + first / freedom + second / freedom**2

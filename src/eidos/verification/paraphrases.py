"""Whether two wordings mean the same, by a checker's word. Code may only veto."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.verification.checkers import Checker, Statement
from eidos.verification.differences import hard_difference
from eidos.verification.wording import words_of

_BATCH = 16


class Rewording(NamedTuple):
    """A statement, and other words that may mean the same."""

    original: str
    reworded: str
    is_hard: bool = False
    """Whether it is a hard constraint, which no small model may judge."""


async def confirmed(rewordings: Sequence[Rewording], checker: Checker) -> set[Rewording]:
    """Those whose two sides each follow from the other, and differ in nothing that code knows."""
    asked = [
        pair
        for pair in dict.fromkeys(rewordings)
        if not (pair.is_hard and is_small(checker))
        and not hard_difference(words_of(pair.original), words_of(pair.reworded))
    ]
    stated = await follow([(pair.reworded, pair.original) for pair in asked], checker)
    asked = [pair for pair, holds in zip(asked, stated, strict=True) if holds]
    faithful = await follow([(pair.original, pair.reworded) for pair in asked], checker)
    return {pair for pair, holds in zip(asked, faithful, strict=True) if holds}


async def follow(pairs: Sequence[tuple[str, str]], checker: Checker) -> list[bool]:
    """For each premise and conclusion, whether the checker finds that the second follows."""
    size = 1 if is_small(checker) else _BATCH
    answers: list[bool] = []
    for start in range(0, len(pairs), size):
        batch = pairs[start : start + size]
        evidence = list(dict.fromkeys(premise for premise, _ in batch))
        cited = await checker.support([Statement(conclusion) for _, conclusion in batch], evidence)
        answers += (pair[0] in (found or "") for pair, found in zip(batch, cited, strict=True))
    return answers


def is_small(checker: Checker) -> bool:
    """Whether a checker is a small model, which is asked one thing at a time and trusted less."""
    return bool(getattr(checker, "is_small", False))

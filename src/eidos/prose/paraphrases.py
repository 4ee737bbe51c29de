"""Whether two wordings mean the same, by a checker's word. Code may only veto."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from eidos.prose.checkers import Checker
from eidos.prose.differences import differs_by_a_detail, differs_by_a_prefix, hard_difference
from eidos.prose.statements import Statement
from eidos.prose.wording import roots_of, words_of

_BATCH = 16


class Rewording(NamedTuple):
    """A statement, and other words that may mean the same."""

    original: str
    reworded: str
    is_hard: bool = False
    """Whether it is a hard constraint, which no small model may judge."""


async def confirmed(rewordings: Sequence[Rewording], checker: Checker) -> set[Rewording]:
    """Those whose two sides each follow from the other, and differ in nothing that code knows."""
    asked = [pair for pair in dict.fromkeys(rewordings) if not _is_vetoed(pair, checker)]
    questions: list[Callable[[Rewording], tuple[str, str]]] = [
        lambda pair: (pair.reworded, pair.original),
        lambda pair: (pair.original, pair.reworded),
    ]
    # Among many equal words, a small model takes `asking for` an identity for `verifying` it.
    for question in [*questions, _from_first_difference] if is_small(checker) else questions:
        answers = await follow(list(map(question, asked)), checker)
        asked = list(itertools.compress(asked, answers))
    return set(asked)


def _is_vetoed(pair: Rewording, checker: Checker) -> bool:
    sides = words_of(pair.original), words_of(pair.reworded)
    is_subtle = differs_by_a_detail(*sides) or differs_by_a_prefix(*sides)
    return (is_small(checker) and (pair.is_hard or is_subtle)) or bool(hard_difference(*sides))


def _from_first_difference(pair: Rewording) -> tuple[str, str]:
    """Both sides without the words that they start with alike, if those are many.

    Where only small words differ, both stay whole: a piece such as `If it fails.` is no statement.
    """
    sides = words_of(pair.reworded), words_of(pair.original)
    alike = itertools.takewhile(lambda both: both[0].key == both[1].key, zip(*sides, strict=False))
    start = min(len(list(alike)), *(len(side) - 2 for side in sides))
    if start < 3 or roots_of(pair.reworded) == roots_of(pair.original):
        return pair.reworded, pair.original
    first, second = (side[start].start for side in sides)
    return as_sentence(pair.reworded[first:]), as_sentence(pair.original[second:])


async def follow(pairs: Sequence[tuple[str, str]], checker: Checker) -> list[bool]:
    """For each premise and conclusion, whether the checker finds that the second follows."""
    size = 1 if is_small(checker) else _BATCH
    answers: list[bool] = []
    for start in range(0, len(pairs), size):
        batch = pairs[start : start + size]
        evidence = list(dict.fromkeys(premise for premise, _ in batch))
        cited = await checker.support([Statement(conclusion) for _, conclusion in batch], evidence)
        for pair, found in zip(batch, cited, strict=True):
            if found and pair[0] not in found and len(evidence) > 1:  # It cited another's premise.
                answers += await follow([pair], checker)
            else:
                answers.append(bool(found))
    return answers


def as_sentence(text: str) -> str:
    """Words with a capital and a full stop. A small model judges them far worse without."""
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


def is_small(checker: Checker) -> bool:
    """Whether a checker is a small model, which is asked one thing at a time and trusted less."""
    return bool(getattr(checker, "is_small", False))

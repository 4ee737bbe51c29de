"""Asking a checker whether one wording follows from another."""

from collections.abc import Sequence

from eidos.prose.checkers import Checker
from eidos.prose.statements import Statement

_BATCH = 16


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

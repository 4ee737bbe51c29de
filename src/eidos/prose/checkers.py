"""Checkers: what decides whether a paraphrase holds, where the words alone do not show it."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from eidos.prose.statements import Statement

NLI_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


@runtime_checkable
class Checker(Protocol):
    """Judges statements against evidence."""

    @property
    def name(self) -> str:
        """What results call it."""

    @property
    def identity(self) -> str | None:
        """Everything that decides its answers, for a cache. None if that is unknown."""

    async def support(
        self, statements: Sequence[Statement], evidence: Sequence[str]
    ) -> list[str | None]:
        """For each statement, the sentences of the evidence that it follows from, or None."""


class WordsChecker:
    """Accepts nothing that the words did not already settle."""

    name = identity = "words"

    async def support(
        self, statements: Sequence[Statement], evidence: Sequence[str]
    ) -> list[str | None]:
        """None for each."""
        return [None] * len(statements)

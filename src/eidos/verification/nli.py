"""The `nli` checker: a local entailment model."""

import asyncio
import functools
import importlib.util
import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from eidos.extras import needs_extra
from eidos.models.blocking import in_thread
from eidos.verification.checkers import NLI_MODEL, Statement
from eidos.verification.reading import read

THRESHOLDS = {"most": 0.3, "some": 0.7, "none": 0.85}
"""The probability that a statement needs, by how many of its words the premise has.

With most of them, an opposite scores near zero. With none, the model tends to guess.
"""

_PIECE = 100
"""Words of a long sentence that the model is shown at once."""
_ONE_AT_A_TIME = threading.Lock()  # Each call already uses every core.


class NliChecker:
    """Asks an entailment model, showing it the few sentences that bear on each statement."""

    is_small = True

    def __init__(self, model: str = NLI_MODEL) -> None:
        with needs_extra("semantic", "The nli checker"):
            for package in ("tokenizers", "safetensors"):
                if importlib.util.find_spec(package) is None:
                    raise ModuleNotFoundError(name=package)
        self._model = model
        self.name = "nli" if model == NLI_MODEL else f"nli:{model}"

    @property
    def identity(self) -> str:
        """The model's name, or its folder and when its weights were written."""
        weights = Path(self._model, "model.safetensors").expanduser()
        if weights.is_file():
            return f"nli:{weights.resolve()}:{weights.stat().st_mtime_ns}"
        return f"nli:{self._model}"

    async def support(
        self, statements: Sequence[Statement], evidence: Sequence[str]
    ) -> list[str | None]:
        """For each statement, the sentences that it follows from, or None."""
        pieces = [piece for sentence in evidence for piece in _pieces(sentence)]
        # A thread for each, so that the loop stays free and a cancellation is heeded soon.
        return [
            await asyncio.wrap_future(in_thread(functools.partial(self._support, one, pieces)))
            for one in statements
        ]

    def _support(self, statement: Statement, evidence: list[str]) -> str | None:
        texts, found = statement.parts or [statement.text], []
        with _ONE_AT_A_TIME:
            for piece in (piece for text in texts for piece in _pieces(text)):
                if (premise := self._premise(piece, evidence)) is None:
                    return None
                found.append(premise)
        return " ".join(dict.fromkeys(found))

    def _premise(self, hypothesis: str, evidence: list[str]) -> str | None:
        wanted = read(hypothesis).content
        for premise in dict.fromkeys(_premises(hypothesis, evidence)):
            shared = _shared(hypothesis, premise)
            share = "most" if shared >= max(0.7 * len(wanted), 3) else "some" if shared else "none"
            if _probability(self._model, premise, hypothesis) >= THRESHOLDS[share]:
                return premise
        return None


@functools.lru_cache(maxsize=20_000)
def _probability(model: str, premise: str, hypothesis: str) -> float:
    from eidos.models.local.entailment import entailment_model

    return entailment_model(model).probability(premise, hypothesis) or 0.0


def _premises(hypothesis: str, evidence: list[str]) -> Iterator[str]:
    """What to show the model, likeliest first: single sentences, then several together."""
    shared = [_shared(hypothesis, sentence) for sentence in evidence]
    ranked = sorted(range(len(evidence)), key=lambda index: -shared[index])
    related = [index for index in ranked[:6] if shared[index]]
    yield from (evidence[index] for index in related[:2])
    for count in (2, 6):
        if related:
            yield " ".join(evidence[index] for index in sorted(related[:count]))
    # A paraphrase may share no word with what it says, so all of the evidence gets its turn.
    window: list[str] = []
    for sentence in evidence:
        if window and len(" ".join([*window, sentence]).split()) > _PIECE // 2:
            yield " ".join(window)
            window = []
        window.append(sentence)
    if window:
        yield " ".join(window)


def _shared(hypothesis: str, premise: str) -> int:
    """How many of the hypothesis's words the premise has, going by their first letters."""
    starts = {stem[:4] for stem in read(premise).content}
    return sum(stem[:4] in starts for stem in read(hypothesis).content)


def _pieces(sentence: str) -> list[str]:
    """A sentence, or overlapping stretches of one too long for the model's window."""
    words = re.findall(r"\S{1,40}", sentence)
    if len(words) <= _PIECE and len(sentence) < 1000:
        return [sentence]
    starts = range(0, max(len(words) - _PIECE // 4, 1), _PIECE // 2)
    return [" ".join(words[start : start + _PIECE * 3 // 4]) for start in starts]

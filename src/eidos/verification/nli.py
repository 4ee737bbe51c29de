"""The `nli` checker: a local entailment model."""

import asyncio
import functools
import importlib.util
import re
import threading
from collections.abc import Sequence
from pathlib import Path

from eidos.extras import needs_extra
from eidos.models.blocking import in_thread
from eidos.prose.checkers import NLI_MODEL
from eidos.prose.lexicon import word_set
from eidos.prose.statements import Statement
from eidos.prose.wording import roots_of

_THRESHOLD, _UNTUNED_THRESHOLD = 0.8, 0.97
"""The probability from which a statement is taken to follow. An untuned model is too trusting."""

_MOST_PREMISES = 3
_FOREIGN = word_set("""
    der das und nicht von mit ein eine zu le la les du des et une pas el los las y una que del il
    di het een van och att nie ve bir os não
    """)
_ONE_AT_A_TIME = threading.Lock()  # Each call already uses every core.


class NliChecker:
    """Asks an entailment model whether a statement follows from one sentence of the evidence."""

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
        # A thread for each, so that the loop stays free and a cancellation is heeded soon.
        jobs = (functools.partial(self._support, s.text, evidence) for s in statements)
        return [await asyncio.wrap_future(in_thread(job)) for job in jobs]

    def _support(self, statement: str, evidence: Sequence[str]) -> str | None:
        wanted = roots_of(statement)
        likeliest = sorted(evidence, key=lambda premise: -len(wanted & roots_of(premise)))
        with _ONE_AT_A_TIME:
            for premise in likeliest[:_MOST_PREMISES]:
                if _follows(self._model, premise, statement):
                    return premise
        return None


@functools.lru_cache(maxsize=20_000)
def _follows(name: str, premise: str, hypothesis: str) -> bool:
    """Ask the model. What it cannot judge does not follow: a long text, or another language."""
    from eidos.models.local.entailment import entailment_model

    model = entailment_model(name)
    for text in (premise, hypothesis):
        words = re.findall(r"[^\W\d_]+", text.lower())
        forms = ((word, re.sub("(?:s|ed|ing)$", "", word)) for word in words[:200])
        unknown = sum(not (both[0].isascii() and any(map(model.knows, both))) for both in forms)
        if unknown * 3 > len(words) or not _FOREIGN.isdisjoint(text.split()):
            return False
    threshold = _THRESHOLD if model.is_tuned else _UNTUNED_THRESHOLD
    return (model.probability(premise, hypothesis) or 0) >= threshold

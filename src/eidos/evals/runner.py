"""Renders and judges a run's cases concurrently, skipping work that the journal holds."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from eidos.descriptor.vocabulary import Vocabulary, registry_of
from eidos.evals.case import Case
from eidos.evals.journal import Journal
from eidos.evals.judging import ManagedJudge, Subject, judged, scoring_fingerprint
from eidos.evals.model_renderer import ModelRenderer
from eidos.evals.results import Candidate, Judged, Result, Trial
from eidos.evals.run_files import CASES, JOURNAL, RESULTS, line_of, read_line
from eidos.evals.workers import Progress as Progress
from eidos.evals.workers import Workers
from eidos.fingerprints import fingerprint
from eidos.prose.checkers import Checker
from eidos.rendering.prompt import render

Candidates = tuple[Candidate, Candidate | None]
"""The text that must pass, and the structural render if a model reworded it."""


@dataclass
class Runner:
    """What a run needs besides its cases. `saved` gives texts in place of rendering them."""

    judge: ManagedJudge
    checker: Checker
    vocabularies: tuple[Vocabulary, ...]
    concurrency: int
    on_progress: Callable[[Progress], None] | None
    renderer: ModelRenderer | None = None
    saved: Callable[[int], Candidates] | None = None

    def __post_init__(self) -> None:
        self._registry = registry_of(self.vocabularies) if self.vocabularies else None
        terms = [vocabulary.fingerprint for vocabulary in self.vocabularies]
        # A judge or model with no identity may differ next time, so its work is not reused.
        unknown = secrets.token_hex()
        shared = fingerprint(scoring_fingerprint(), self.checker.identity or unknown, terms)
        self._judging = fingerprint("verdict", shared, self.judge.identity or unknown)
        self._writing = self.renderer and fingerprint(shared, self.renderer.identity or unknown)

    async def run(self, folder: Path, total: int) -> None:
        """Append a result for each of the folder's cases."""

        async def work(index: int, line: bytes) -> bool:
            case = read_line(line, Case, folder / CASES)
            result, is_kept = await self._result(index, case, journal)
            results.write(line_of(result).encode())
            results.flush()
            return is_kept

        with (
            (folder / CASES).open("rb") as cases,
            (folder / JOURNAL).open("a+b") as log,
            (folder / RESULTS).open("wb") as results,
        ):
            journal = Journal(log)
            jobs = (partial(work, index, line) for index, line in enumerate(cases))
            await Workers(self.concurrency, self.on_progress).run(jobs, total)

    def close(self) -> None:
        """Closes the models' connections."""
        self.judge.close()
        if self.renderer:
            self.renderer.close()

    async def _result(self, index: int, case: Case, journal: Journal) -> tuple[Result, bool]:
        candidate, plain = self.saved(index) if self.saved else await self._texts(case, journal)
        found, is_kept = await self._judged(case, candidate.text, journal)
        structural = None
        if plain and plain.text == candidate.text:
            structural = _trial(plain, found.replace(verdict=found.verdict.replace(usage=None)))
        elif plain:
            structural = _trial(plain, (await self._judged(case, plain.text, journal))[0])
        result = Result(
            index=index,
            id=case.id,
            format=case.format,
            floors=case.floors,
            original=case.original,
            trial=_trial(candidate, found),
            structural=structural,
        )
        return result, is_kept

    async def _texts(self, case: Case, journal: Journal) -> Candidates:
        if case.prompt is not None:
            return Candidate(text=case.prompt), None
        plain = Candidate(text=render(case.agent, case.task, vocabularies=self._registry).content)
        if self.renderer is None:
            return plain, None
        key = fingerprint(self._writing, *_inputs(case), plain.text)
        candidate = journal.get(key, Candidate)
        if candidate is None:
            candidate = await self.renderer.candidate(case)
            if not candidate.failure:
                journal.put(key, candidate)
        return candidate, plain

    async def _judged(self, case: Case, text: str, journal: Journal) -> tuple[Judged, bool]:
        key = fingerprint(self._judging, *_inputs(case), case.original, text)
        if kept := journal.get(key, Judged):
            return kept, True
        found = await judged(Subject(case, text, self._registry), self.judge, self.checker)
        if not found.verdict.error:
            journal.put(key, found)
        return found, False


def _inputs(case: Case) -> tuple[str, str, str]:
    return case.id, case.agent.fingerprint, case.task.fingerprint


def _trial(candidate: Candidate, found: Judged) -> Trial:
    own = {name: getattr(candidate, name) for name in Candidate.model_fields}
    return Trial.model_validate(own | dict(found))

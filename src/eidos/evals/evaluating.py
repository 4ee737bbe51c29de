"""`evaluate` and `rejudge`: from sources to a finished run."""

import asyncio
import os
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from pathlib import Path

from eidos.descriptor.vocabulary import not_built_in, registry_of
from eidos.enrichment.renderer import Renderer
from eidos.enrichment.rewriter import REPLIES
from eidos.errors import EidosError
from eidos.evals import run_files as files
from eidos.evals.case import Case
from eidos.evals.judges.choosing import JudgeSpec, judge_for
from eidos.evals.judging import Subject, judged, scoring_fingerprint
from eidos.evals.results import Candidate, Judged, Result, Trial, Usage
from eidos.evals.rubric import OFFLINE
from eidos.evals.run import Run, read_run
from eidos.evals.runner import Runner, as_function
from eidos.evals.suite import Sources, read_cases
from eidos.fingerprints import fingerprint
from eidos.models.blocking import blocking
from eidos.models.chat import ChatModel, ChatReply
from eidos.phrasing import brief, printable
from eidos.problems import errors_in
from eidos.rendering.prompt import rendered
from eidos.syntax.credentials import masked, secret_keys
from eidos.tree.tree import AnyPath
from eidos.verification.checker_specs import CheckerSpec, checker_for


@dataclass
class Evaluation(Runner):
    """Render and judge cases: suites, agents' files and folders, `"builtin"`, or records.

    With `out`, the run and its reports are kept there, and work that the folder already holds is
    not done again. A faulty file raises before any model is called; with `on_problem` it is
    reported there, the other cases run, and the gate fails.
    """

    sources: Sources
    _: KW_ONLY
    formats: Sequence[str] = ()
    judge: JudgeSpec = OFFLINE
    model: str | ChatModel | None = None
    checker: CheckerSpec = "words"
    cache: bool = True

    async def outcome(self) -> Run:
        """Write the cases to the folder, and then a result for each. Neither is held in memory."""
        self._prepare()
        folder = Path(tempfile.mkdtemp(prefix="eidos-run-") if self.out is None else self.out)
        unless_done = self.stack.enter_context(ExitStack())
        if self.out is None:
            unless_done.callback(shutil.rmtree, folder, ignore_errors=True)
        self.stack.enter_context(files.claimed(folder))
        total = 0
        with files.replacing(folder / files.CASES) as plan:
            for case in self._cases():
                # In a host's settings a value is secret by its key alone.
                if any(secret_keys(case.agent.hosts)):
                    case = case.replace(agent=case.agent.replace(hosts=masked(case.agent.hosts)))
                plan.write(files.line_of(case))
                total += 1
                await asyncio.sleep(0)  # Ctrl-C, and the caller's other tasks, need a turn.
            if not total:
                raise EidosError("There is no case to run. Check the paths, and any --format.")
            names = {"judge": self._judge.name, "checker": self._checker.name}
            files.begin(folder, self._manifest().replace(cases=total, **names))

        async def work(index: int, case: Case) -> None:
            result = await self._result(index, case, *await self._texts(index, case))
            results.write(files.line_of(result).encode())
            results.flush()

        self.open_journal(folder)
        with (folder / files.RESULTS).open("wb") as results:
            await self.each(work, enumerate(Run(folder).cases()), total)
        run = Run(folder)
        if self.out is not None:
            run.write_reports()
        weakref.finalize(run, unless_done.pop_all().close)
        return run

    def _cases(self) -> Iterable[Case]:
        return read_cases(self.sources, self.formats, self)

    def _prepare(self) -> None:
        self._checker = checker_for(self.checker, self.timeout)
        self._judge = judge_for(self.judge, self._checker, self)
        self.vocabularies = registry_of(self.vocabularies)
        self._own = tuple(not_built_in(self.vocabularies))
        terms = [vocabulary.fingerprint for vocabulary in self._own]
        shared = fingerprint(scoring_fingerprint(), _known(self._checker.identity), terms)
        self._judging = fingerprint("verdict", shared, _known(self._judge.identity))
        self._writer = writer = None if self.model is None else self.client(self.model)
        self._writing = fingerprint(shared, _known(writer.identity if writer else None))
        self._renderer = Renderer(
            self.model,
            checker=self._checker,
            timeout=self.timeout,
            cache=self.cache,
            vocabularies=self.vocabularies,
        )
        self.stack.enter_context(self._renderer)

    def _manifest(self) -> files.RunManifest:
        errors = [printable(brief(str(error), 500)) for error in errors_in(self.problems)]
        return files.RunManifest(
            model=self._writer.name if self._writer else None,
            unread=len(errors),
            unread_errors=tuple(errors[:20]),
            vocabularies=self._own,
        )

    async def _texts(self, index: int, case: Case) -> tuple[Candidate, Candidate | None]:
        """Give the text that must pass, and the structural render if a model reworded it."""
        if case.prompt is not None:
            return Candidate(text=case.prompt), None
        text = rendered(case.agent, case.task, self.vocabularies).content
        if self._writer is None:
            return Candidate(text=text), None
        key, step = _key(self._writing, case, text), partial(self._worded, case)
        worded = await self.once(key, Candidate, step, lambda found: not found.failure)
        return worded, Candidate(text=text)

    async def _worded(self, case: Case) -> Candidate:
        REPLIES.set(replies := list[ChatReply]())
        prompt = await self._renderer.arender(case.agent, case.task)
        return Candidate(
            text=prompt.content,
            enriched=prompt.enriched,
            fallbacks=tuple((str(each.section), each.reason) for each in prompt.fallbacks),
            failure=next((each.reason for each in prompt.fallbacks if each.failed), None),
            usage=Usage.of(*replies),
        )

    async def _result(
        self, index: int, case: Case, candidate: Candidate, plain: Candidate | None
    ) -> Result:
        found, structural = await self._judged(case, candidate.text), None
        if plain and plain.text == candidate.text:
            structural = _trial(plain, found.replace(verdict=found.verdict.replace(usage=None)))
        elif plain:
            structural = _trial(plain, await self._judged(case, plain.text))
        return Result(
            index=index,
            id=case.id,
            format=case.format,
            floors=case.floors,
            original=case.original,
            trial=_trial(candidate, found),
            structural=structural,
        )

    async def _judged(self, case: Case, text: str) -> Judged:
        key = _key(self._judging, case, case.original, text)
        step = partial(judged, Subject(case, text, self.vocabularies), self._judge, self._checker)
        return await self.once(key, Judged, step, lambda found: not found.verdict.error)


@dataclass
class Rejudging(Evaluation):
    """Score a run's saved texts with another judge. Nothing is rendered or read again.

    `checker` is the run's own unless given.
    """

    run: Run | AnyPath
    sources: Sources = field(init=False)
    checker: CheckerSpec = field(default="", kw_only=True)

    def _prepare(self) -> None:
        self._source = source = read_run(self.run).finished()
        if self.out is not None and os.path.realpath(self.out) == os.path.realpath(source.folder):
            raise EidosError(
                f"{self.out} holds the run that is to be rejudged. Use another folder."
            )
        self.sources, self.checker = source.cases(), self.checker or source.manifest.checker
        self.vocabularies = source.manifest.vocabularies or None
        super()._prepare()

    def _manifest(self) -> files.RunManifest:
        return self._source.manifest

    async def _texts(self, index: int, case: Case) -> tuple[Candidate, Candidate | None]:
        saved = self._source.result(index)
        return saved.trial.replace(usage=None), saved.structural  # The other run paid for it.


aevaluate = as_function("aevaluate", Evaluation)
evaluate = blocking(aevaluate)
rejudge = blocking(as_function("rejudge", Rejudging))


def _known(identity: str | None) -> str:
    """What has no identity may differ next time, so it gets one that no later run has."""
    return identity or secrets.token_hex()


def _key(step: str, case: Case, *texts: str | None) -> str:
    return fingerprint(step, case.id, case.agent.fingerprint, case.task.fingerprint, *texts)


def _trial(candidate: Candidate, found: Judged) -> Trial:
    return Trial.model_validate(dict(candidate) | dict(found))

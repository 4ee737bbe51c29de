"""`evaluate` and `rejudge`: from sources to a finished run."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.vocabulary import Vocabularies, not_built_in, registry_of
from eidos.errors import EidosError
from eidos.evals import run_files as files
from eidos.evals.case import Case
from eidos.evals.judges.custom import CustomJudge
from eidos.evals.judges.model import ModelJudge
from eidos.evals.judges.offline import OfflineJudge
from eidos.evals.judging import Judge, ManagedJudge
from eidos.evals.model_renderer import ModelRenderer
from eidos.evals.rubric import OFFLINE
from eidos.evals.run import Run, read_run
from eidos.evals.run_files import Manifest
from eidos.evals.runner import Candidates, Progress, Runner
from eidos.evals.suite import Sources, read_cases, report_problems
from eidos.evals.suite_file import Reading
from eidos.models.blocking import run_sync
from eidos.models.chat import DEFAULT_TIMEOUT, ChatModel, names_a_model
from eidos.phrasing import brief, did_you_mean, printable, quoted
from eidos.problems import Problem, errors_in
from eidos.project.loading import PathLike
from eidos.prose.checkers import Checker
from eidos.syntax.credentials import masked, secret_keys
from eidos.syntax.writing import write_text
from eidos.verification.checker_specs import CheckerSpec, checker_for

CONCURRENCY = 4


class _Unread(NamedTuple):
    """The errors in the files that a run's cases were to come from."""

    total: int
    shown: tuple[str, ...]

    @classmethod
    def of(cls, errors: Sequence[Problem]) -> "_Unread":
        distinct = dict.fromkeys(printable(brief(str(error), 500)) for error in errors)
        return cls(len(distinct), tuple(distinct)[:20])


def evaluate(
    sources: Sources,
    *,
    out: PathLike | None = None,
    formats: Sequence[str] = (),
    judge: str | ChatModel | Judge = OFFLINE,
    model: str | ChatModel | None = None,
    checker: CheckerSpec = "words",
    timeout: float = DEFAULT_TIMEOUT,
    concurrency: int = CONCURRENCY,
    cache: bool = True,
    host: str | None = None,
    confine: bool = True,
    vocabularies: Vocabularies = None,
    on_problem: Callable[[Problem], None] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Render and judge cases: suites, agents' files and folders, `"builtin"`, or records.

    With `out`, the run and its reports are kept there, and work that the folder already holds is
    not done again. A faulty file raises before any model is called; with `on_problem` it is
    reported there, the other cases run, and the gate fails.
    """
    check = checker_for(checker, timeout)
    own = () if vocabularies is None else tuple(not_built_in(registry_of(vocabularies)))
    renderer = None if model is None else ModelRenderer(model, check, timeout, cache, own or None)
    scorer = judge_for(judge, check, timeout)
    runner = Runner(scorer, check, own, concurrency, on_progress, renderer=renderer)
    problems: list[Problem] = []

    def cases() -> Iterator[Case]:
        yield from read_cases(sources, formats, Reading(host, confine), problems)
        report_problems(problems, on_problem)

    named = renderer.name if renderer else None
    return _run(runner, cases(), out, named, lambda: _Unread.of(errors_in(problems)))


def rejudge(
    run: Run | PathLike,
    *,
    judge: str | ChatModel | Judge,
    out: PathLike | None = None,
    checker: CheckerSpec | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    concurrency: int = CONCURRENCY,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Score a run's saved texts with another judge. Nothing is rendered or read again.

    `checker` is the run's own unless given.
    """
    source = read_run(run).finished()
    if out is not None and os.path.realpath(out) == os.path.realpath(source.folder):
        raise EidosError(f"{out} holds the run that is to be rejudged. Use another folder.")

    def saved(index: int) -> Candidates:
        result = source.result(index)
        # What the wording cost was spent by the other run.
        return result.trial.replace(usage=None), result.structural

    before = source.manifest
    unread = _Unread(before.unread, before.unread_errors)
    check = checker_for(before.checker if checker is None else checker, timeout)
    scorer = judge_for(judge, check, timeout)
    runner = Runner(scorer, check, before.vocabularies, concurrency, on_progress, saved=saved)
    return _run(runner, source.cases(), out, before.model, lambda: unread)


def judge_for(spec: str | ChatModel | Judge, checker: Checker, timeout: float) -> ManagedJudge:
    """The judge that a `judge=` argument stands for."""
    if spec == OFFLINE:
        return OfflineJudge(checker)
    if isinstance(spec, str) and not names_a_model(spec):
        fix = did_you_mean(spec, [OFFLINE], "Use offline, or a model such as ollama:NAME.")
        raise EidosError(f"{quoted(spec)} is not a judge. {fix}")
    has_score = callable(getattr(spec, "score", None))
    if isinstance(spec, type) and has_score:
        raise EidosError(f"The judge {spec.__name__} is a class. Pass an instance of it.")
    if isinstance(spec, str) or callable(spec):
        return ModelJudge(spec, timeout)
    if not has_score:
        fix = "Give a model's name, a model function, or an object with a `score` method."
        raise EidosError(f"The judge is of type {type(spec).__name__}. {fix}")
    return CustomJudge(spec, timeout)


def _run(
    runner: Runner,
    cases: Iterable[Case],
    out: PathLike | None,
    model: str | None,
    unread: Callable[[], _Unread],
) -> Run:
    if type(runner.concurrency) is not int or runner.concurrency < 1:
        raise EidosError(f"The concurrency is {runner.concurrency!r}. Give a number from 1 up.")
    folder = Path(tempfile.mkdtemp(prefix="eidos-run-") if out is None else out)
    try:
        with closing(runner), files.claimed(folder):
            total = _plan(folder, runner, cases, model, unread)
            run_sync(runner.run(folder, total))
            run = read_run(folder)
            if out is not None:
                run.write_reports()
    except BaseException:
        if out is None:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if out is None:
        weakref.finalize(run, shutil.rmtree, folder, ignore_errors=True)
    return run


def _plan(
    folder: Path,
    runner: Runner,
    cases: Iterable[Case],
    model: str | None,
    unread: Callable[[], _Unread],
) -> int:
    """Writes the cases and the manifest to the folder, and returns the number of cases."""
    with files.replacing(folder / files.CASES) as plan:
        total = sum(bool(plan.write(files.line_of(_without_secrets(case)))) for case in cases)
        if not total:
            raise EidosError("There is no case to run. Check the paths, and any --format.")
        # An earlier run's outcome must not pass for this one's, should this one be cut short.
        for name in (*files.REPORTS, files.RESULTS):
            (folder / name).unlink(missing_ok=True)
        manifest = Manifest(
            run_version=files.VERSION,
            judge=runner.judge.name,
            checker=runner.checker.name,
            model=model,
            cases=total,
            unread=unread().total,
            unread_errors=unread().shown,
            vocabularies=runner.vocabularies,
        )
        write_text(folder / files.MANIFEST, files.line_of(manifest))
    return total


def _without_secrets(case: Case) -> Case:
    """Mask a host's settings, where a value is secret by its key alone."""
    if not any(secret_keys(case.agent.hosts)):
        return case
    return case.replace(agent=case.agent.replace(hosts=masked(case.agent.hosts)))

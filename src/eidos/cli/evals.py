"""`eval run`, `rejudge`, `compare`, `calibrate`, `report` and `suite`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from eidos.cli.inputs import AsJson, FormatName, ReadingFlags, between, or_sources
from eidos.cli.model_flags import Checking, Enriching, Timeout
from eidos.cli.output import as_usage, note, print_json, print_problems
from eidos.cli.progress import progress_shown
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.problems import Problem

if TYPE_CHECKING:
    from eidos.evals.reports.outcome import Report

evals = App(name="eval", help="Score prompts, judge the judge, and catch regressions.")

_SOURCES = "Suites, agents' files or folders, or `builtin` for the suite that comes with Eidos."
_JUDGE = "offline, or a model: ollama:NAME, openai:NAME, claude-cli or PROVIDER:NAME."

RunFolder = Annotated[Path, Parameter(help="The --out folder of a run.")]
Out = Annotated[Path, Parameter(help="The run's folder. Work that it holds is not done again.")]
JudgeName = Annotated[str, Parameter(help=_JUDGE)]
Formats = Annotated[
    list[FormatName] | None, Parameter(help="Only this format. May be repeated. Default: all.")
]
Concurrency = Annotated[int, between(1, 1000, help="How many cases at once.")]
Share = Annotated[float, between(0, 1)]


@evals.command(sort_key=1)
def run(
    *paths: Annotated[str, Parameter(help=f"{_SOURCES} Default: `sources`.")],
    out: Out,
    format: Formats = None,
    judge: JudgeName = "offline",
    concurrency: Concurrency = 4,
    enriching: Enriching = Enriching(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Render and score cases, and fail unless each is complete and reaches its floors.

    The folder gets report.html, report.json and junit.xml. The same command resumes a run.

    Example: `eidos eval run builtin --out runs/first`
    """
    from eidos.evals import evaluate

    _check_judge(judge)
    check_models("--model", enriching.model)
    with progress_shown(resumable=True) as listener:
        done = evaluate(
            paths or or_sources((), confine=reading.confine),
            out=out,
            formats=format or (),
            judge=judge,
            model=enriching.model,
            checker=enriching.build(),
            timeout=enriching.timeout,
            concurrency=concurrency,
            cache=not enriching.no_cache,
            **reading.options(),
            on_problem=print_problem,
            on_progress=listener,
        )
    return finish(done, as_json, out)


@evals.command(sort_key=2)
def rejudge(
    folder: RunFolder,
    /,
    *,
    judge: JudgeName,
    out: Out,
    concurrency: Concurrency = 4,
    checker: str | None = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> int:
    """Score a run's saved prompts with another judge, without rendering them again.

    Example: `eidos eval rejudge runs/first --judge ollama:qwen3:8b --out runs/second`

    Args:
        checker: What judges a paraphrase. Default: the run's own checker.
    """
    from eidos.evals import evaluating

    _check_judge(judge)
    with progress_shown(resumable=True) as listener:
        done = evaluating.rejudge(
            folder,
            judge=judge,
            out=out,
            checker=Checking(checker, timeout).build() if checker else "",
            timeout=timeout,
            concurrency=concurrency,
            on_progress=listener,
        )
    return finish(done, as_json, out)


@evals.command(sort_key=3)
def compare(
    before: RunFolder,
    after: RunFolder,
    /,
    *,
    tolerance: Annotated[float, between(0, 5)] = 0.5,
    accept: list[str] | None = None,
    as_json: AsJson = False,
) -> int:
    """Set two runs or two judges side by side, and fail if a case is worse or lost a rule.

    Example: `eidos eval compare runs/main runs/branch`

    Args:
        tolerance: How far a score may fall.
        accept: The key of an intended change to a rule. May be repeated.
    """
    from eidos.evals import comparing

    done = comparing.compare(before, after, tolerance=tolerance, accept=accept or ())
    return finish(done, as_json)


@evals.command(sort_key=4)
def calibrate(
    *paths: Annotated[str, Parameter(help=f"{_SOURCES} Default: builtin.")],
    judge: JudgeName = "offline",
    out: Path | None = None,
    format: Formats = None,
    seed: int = 0,
    min_detection: Share = 0.95,
    max_false_alarms: Share = 0.05,
    concurrency: Concurrency = 4,
    checking: Checking = Checking(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Plant defects in good renders, see what a judge finds, and suggest floors.

    Example: `eidos eval calibrate .claude/agents --judge ollama:qwen3:8b`

    Args:
        out: Keep the run here, to view or resume it.
        seed: Chooses where the defects go.
        min_detection: The least share of defects to find.
        max_false_alarms: The greatest share of controls to fail.
    """
    from eidos.evals import calibration

    _check_judge(judge)
    with progress_shown(resumable=out is not None) as listener:
        done = calibration.calibrate(
            paths or "builtin",
            out=out,
            formats=format or (),
            judge=judge,
            checker=checking.build(),
            seed=seed,
            min_detection=min_detection,
            max_false_alarms=max_false_alarms,
            timeout=checking.timeout,
            concurrency=concurrency,
            **reading.options(),
            on_problem=print_problem,
            on_progress=listener,
        )
    return finish(done, as_json, out)


@evals.command(sort_key=5)
def report(
    folder: RunFolder,
    /,
    *,
    out: Path | None = None,
    as_json: AsJson = False,
) -> int:
    """Print a run's report, finished or not, and write its HTML, JSON and JUnit files again.

    Example: `eidos eval report runs/first`

    Args:
        out: Write the reports to this folder instead.
    """
    from eidos.evals import read_run

    found = read_run(folder)
    found.write_reports(out)
    return finish(found, as_json, out or folder)


@evals.command(sort_key=6)
def suite(*, as_json: AsJson = False) -> None:
    """Print the suite that comes with Eidos, to start one of your own from.

    Example: `eidos eval suite > suite.yaml`
    """
    from eidos.evals.suite import BUILTIN, SHIPPED, load_cases

    if as_json:
        print_json({"cases": list(load_cases(BUILTIN))})
    else:
        sys.stdout.write(SHIPPED.read_text("utf-8"))


def _check_judge(judge: str) -> None:
    """A judge that is misspelt is wrong usage. Naming one opens nothing."""
    from eidos.evals.judges.choosing import judge_for
    from eidos.evals.runner import Runner
    from eidos.prose.checkers import WordsChecker

    with as_usage("--judge"):
        judge_for(judge, WordsChecker(), Runner())


def check_models(flag: str, *specs: str | None) -> None:
    """Report a misspelt model as a wrong use of this flag."""
    from eidos.models.chat.client import ModelClient

    with as_usage(flag):
        for spec in specs:
            if spec is not None:
                ModelClient(spec)


def print_problem(problem: Problem) -> None:
    """Print a problem as soon as a run meets it."""
    print_problems([problem])


def finish(
    outcome: "Report", as_json: bool, folder: Path | None = None, shows: str = "Each prompt, marked"
) -> int:
    """Print a report and what its page `shows`, and give the exit status."""
    if as_json:
        print_json(outcome)
    else:
        print(outcome)
        if folder:
            note(f"{shows}: {folder / 'report.html'}")
    return 0 if outcome.passed else 1

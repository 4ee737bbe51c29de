"""`read_tests`, `run_tests` and `arun_tests`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TypedDict, Unpack

from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError, EidosError
from eidos.evals import run_files as files
from eidos.evals.behaviour.agent_test import AgentTest, AgentTestFile
from eidos.evals.behaviour.reading import Reader
from eidos.evals.behaviour.recording import Recording
from eidos.evals.behaviour.results import AgentTestRun
from eidos.evals.behaviour.runner import AgentTestRunner
from eidos.evals.journal import Journal
from eidos.evals.suite import report_problems
from eidos.evals.workers import Progress
from eidos.models.blocking import run_sync
from eidos.models.chat import DEFAULT_TIMEOUT, ChatModel
from eidos.models.chat.client import ModelClient
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Problem
from eidos.project.loading import PathLike, paths_in
from eidos.syntax.writing import write_text

SAMPLING_TEMPERATURE = 0.7
"""For a test that is repeated. At 0, every run would be the same one."""

Tests = PathLike | AgentTest | Iterable[PathLike | AgentTest]
Models = str | ChatModel | Sequence[str | ChatModel] | Mapping[str, str | ChatModel]


class Options(TypedDict, total=False):
    """What `run_tests` takes besides its tests. Most are the flags of `eidos test`."""

    model: Models
    """One model or several. A mapping gives each the name that reports and recordings use."""
    agent: ChatModel
    """In place of a model: a function that runs the whole agent, tools and all, for one turn.

    Only if it returns a `ChatReply` are its calls known.
    """
    judge: str | ChatModel | None
    repeat: int | None
    """Default: once, or in a replay as often as was recorded."""
    ablate: bool
    record: bool
    replay: bool
    only: Sequence[str]
    min_coverage: float
    out: PathLike | None
    temperature: float | None
    max_tokens: int | None
    timeout: float
    concurrency: int
    host: str | None
    vocabularies: Vocabularies
    on_problem: Callable[[Problem], None]
    """Is told of each fault in the files. Without it, errors are raised before any call."""
    on_progress: Callable[[Progress], None]


def read_tests(
    paths: PathLike | Iterable[PathLike],
    *,
    host: str | None = None,
    vocabularies: Vocabularies = None,
) -> list[AgentTest]:
    """The tests in these files and folders, but for drafts: for `pytest.mark.parametrize`."""
    reader = Reader(host, vocabularies)
    found = reader.files(paths_in(paths))
    report_problems(reader.problems, None)
    return [test for file in found for test in file.tests if not test.stated.draft]


def run_tests(tests: Tests, **options: Unpack[Options]) -> AgentTestRun:
    """Runs the tests in files and folders, or those from `read_tests`."""
    return run_sync(arun_tests(tests, **options))


async def arun_tests(tests: Tests, **options: Unpack[Options]) -> AgentTestRun:
    """`run_tests` on the caller's event loop, where an async model or agent then runs."""
    _check(options)
    with ExitStack() as stack:
        runner = _runner(options, stack)
        run, chosen = _plan(tests, options, runner)
        for recording in runner.recordings.values():
            stack.callback(recording.close)
        if (out := options.get("out")) is not None:
            runner.journal = stack.enter_context(_journal(Path(out), runner))
        await runner.run(run, chosen)
        if out is not None:
            from eidos.evals.behaviour.reports import write_reports

            write_reports(run, Path(out))
    return run


def _check(options: Options) -> None:
    for name in options.keys() - Options.__annotations__.keys():
        fix = did_you_mean(name, Options.__annotations__)
        raise TypeError(f"run_tests() takes no argument {quoted(name)}. {fix}".strip())
    for name, count in (
        ("repeat", options.get("repeat")),
        ("concurrency", options.get("concurrency")),
    ):
        if count is not None and (type(count) is not int or not 1 <= count <= 1000):
            raise EidosError(f"{name} is {count!r}. Give a whole number from 1 to 1,000.")
    if not 0 <= options.get("min_coverage", 0) <= 1:
        raise EidosError("min_coverage is a share. Give a number from 0 to 1.")
    if options.get("record") and options.get("replay"):
        raise EidosError("A run cannot both record and replay. Choose one.")
    if options.get("model") and "agent" in options:
        raise EidosError("An agent function stands in place of a model. Give one of the two.")
    if not (options.get("model") or options.get("agent") or options.get("replay")):
        raise EidosError("There is nothing to test on. Give model=, agent= or replay=True.")


def _named_models(options: Options) -> dict[str, str | ChatModel]:
    given = options.get("agent") or options.get("model") or ()
    if isinstance(given, Mapping):
        return dict(given)
    named: dict[str, str | ChatModel] = {}
    for model in [given] if isinstance(given, str) or callable(given) else given:
        if named.setdefault(name := ModelClient(model).name, model) != model:
            raise EidosError(f"Two models are called {name}. Name them: model={{'a': ..., ...}}.")
    return named


def _runner(options: Options, stack: ExitStack) -> AgentTestRunner:
    def opened(model: str | ChatModel, name: str | None = None) -> ModelClient:
        timeout, cap = options.get("timeout", DEFAULT_TIMEOUT), options.get("max_tokens")
        client = stack.enter_context(closing(ModelClient(model, timeout=timeout, max_tokens=cap)))
        client.name = name or client.name
        return client

    is_live = not options.get("replay")
    models = {
        name: opened(model, name) for name, model in _named_models(options).items() if is_live
    }
    named = options.get("judge")
    judge = opened(named) if named else None
    if judge is None and "agent" not in options:
        judge = next(iter(models.values()), None)
    repeat, temperature = options.get("repeat"), options.get("temperature")
    return AgentTestRunner(
        models,
        judge if is_live else None,
        judge.name if judge else None,
        recordings={},
        runs_own_tools="agent" in options,
        ablate=options.get("ablate", False),
        repeat=repeat,
        temperature=SAMPLING_TEMPERATURE * ((repeat or 1) > 1)
        if temperature is None
        else temperature,
        concurrency=options.get("concurrency", 4),
        on_progress=options.get("on_progress"),
    )


def _plan(
    given: Tests, options: Options, runner: AgentTestRunner
) -> tuple[AgentTestRun, list[AgentTest]]:
    """The run with no result yet, and its tests. All that is wrong with the files is told."""
    sources = [given] if isinstance(given, str | os.PathLike | AgentTest) else list(given)
    reader = Reader(options.get("host"), options.get("vocabularies"))
    read = reader.files(Path(source) for source in sources if not isinstance(source, AgentTest))
    tests = [source for source in sources if isinstance(source, AgentTest)]
    tests += (test for file in read for test in file.tests)
    models: dict[AgentTestFile, list[str]] = {}
    for file in dict.fromkeys(test.file for test in tests):
        recorded: dict[str, None] = {}
        try:
            if options.get("record") or options.get("replay"):
                recording = runner.recordings[file] = Recording(file, runner.repeat or 1)
                recorded = dict.fromkeys(key.model for key in recording.found)
        except AgentValidationError as error:
            reader.problems += error.problems
        else:
            models[file] = list(_named_models(options) or recorded or ["(not recorded)"])
    tests = [test for test in tests if test.file in models and not test.stated.draft]
    problems = list(dict.fromkeys(reader.problems))
    report_problems(problems, listener := options.get("on_problem"))
    tests = _chosen(tests, options.get("only", ()))
    for fault in (test.fault for test in tests if test.fault):
        if listener:
            listener(fault)
    asks = (test for test in tests if any(wanted.judge for wanted in test.stated.expect))
    if runner.models and not runner.judge and (test := next(asks, None)):
        raise EidosError(f"The test {test} asks a judge. Give a model as judge=.")
    return AgentTestRun(models, problems, options.get("min_coverage", 0)), tests


def _chosen(tests: list[AgentTest], only: Sequence[str]) -> list[AgentTest]:
    names, wanted = [test.name for test in tests], [only] if isinstance(only, str) else only
    for name in wanted:
        if name not in names:
            fix = did_you_mean(name, names, "Give the `name` of one that is no draft.")
            raise EidosError(f"No test is called {quoted(name)}. {fix}")
    return [test for test in tests if not wanted or test.name in wanted]


@contextmanager
def _journal(folder: Path, runner: AgentTestRunner) -> Iterator[Journal]:
    with files.claimed(folder, "test"):
        manifest = files.Manifest(
            run_version=files.VERSION, kind="test", judge=runner.judge_name or "", checker=""
        )
        write_text(folder / files.MANIFEST, files.line_of(manifest))
        # An earlier run's outcome must not pass for this one's, should this one be cut short.
        for name in files.REPORTS:
            (folder / name).unlink(missing_ok=True)
        with (folder / files.JOURNAL).open("a+b") as log:
            yield Journal(log)

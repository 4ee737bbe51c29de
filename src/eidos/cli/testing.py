"""`test` and `coverage`: which of a project's rules are tested, and how they fare."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from eidos.cli.evals import Share, check_models, finish, print_problem
from eidos.cli.inputs import AsJson, ReadingFlags, between
from eidos.cli.model_flags import MaxTokens, Timeout
from eidos.cli.output import UsageError, note, print_json, print_problems, print_result
from eidos.cli.progress import progress_shown, working
from eidos.errors import EidosError
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.phrasing import brief, counted, printable
from eidos.problems import Problem, errors_in

if TYPE_CHECKING:
    from eidos.evals.coverage import CoveredRule


@Parameter(name="*", group="Models")
@dataclass(frozen=True)
class Models:
    """Which models play the agent and judge it.

    Args:
        model: ollama:NAME, openai:NAME or PROVIDER:NAME. May be repeated.
        judge: The model for `judge` questions. Default: the first --model.
        user: The model that plays a test's `user`. Default: the first --model.
        temperature: Default: 0, or 0.7 with --repeat.
        concurrency: How many calls at once.
    """

    model: list[str] = field(default_factory=list)
    judge: str | None = None
    user: str | None = None
    temperature: Annotated[float | None, between(0, 2)] = None
    concurrency: Annotated[int, between(1, 1000)] = 4
    timeout: Timeout = DEFAULT_TIMEOUT
    max_tokens: MaxTokens = None


def run(
    *paths: Path,
    ablate: bool = False,
    repeat: Annotated[int | None, between(1, 1000)] = None,
    record: bool = False,
    replay: bool = False,
    only: list[str] | None = None,
    min_coverage: Share = 0,
    out: Path | None = None,
    init: bool = False,
    models: Models = Models(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Run agents on their tests, and tell of each rule whether it is obeyed and needed.

    Example: `eidos test support.test.yaml --model ollama:qwen3:8b --ablate`

    Args:
        paths: Test files, agents' files, or folders to scan. Default: this folder.
        ablate: Run each rule's tests without the rule too.
        repeat: Runs of each test. Default: 1, or all recorded.
        record: Keep the replies beside each test file.
        replay: Use the recorded replies, and call no model.
        only: Only the test of this name. May be repeated.
        min_coverage: The least share of rules to be tested, from 0 to 1.
        out: A folder for the reports. Its replies are not asked for again.
        init: Write a draft for each untested rule. A --model drafts its input.
    """
    from eidos.evals.behaviour.tester import run_tests

    check_models("--model", *models.model)
    check_models("--judge", models.judge)
    check_models("--user", models.user)
    sources = list(paths or [Path()])
    if init:
        if any((ablate, repeat, record, replay, only, min_coverage, out, models.model[1:])):
            raise UsageError("--init runs no test. Give it only paths, and at most one --model.")
        return _init(sources, models, reading, as_json)
    if record and replay:
        raise UsageError("--record and --replay exclude each other. Choose one.")
    if not (models.model or replay):
        raise UsageError("No model is named. Add --model ollama:NAME, say, or --replay.")
    is_resumable = out is not None and not replay
    with progress_shown(resumable=is_resumable, unit="conversations", verb="held") as listener:
        run = run_tests(
            sources,
            repeat=repeat,
            ablate=ablate,
            record=record,
            replay=replay,
            only=only or (),
            min_coverage=min_coverage,
            out=out,
            **asdict(models),
            **reading.options(),
            on_problem=print_problem,
            on_progress=listener,
        )
    return finish(run, as_json, out, "Each rule, with its conversations")


def _init(paths: list[Path], models: Models, reading: ReadingFlags, as_json: bool) -> int:
    from eidos.evals.behaviour.drafting import Drafter
    from eidos.evals.runner import as_function
    from eidos.models.blocking import run_sync

    errors: list[Problem] = []
    with progress_shown(resumable=False, unit="drafts") as listener:
        drafting = as_function("draft", Drafter)(
            paths,
            next(iter(models.model), None),
            models.max_tokens,
            timeout=models.timeout,
            concurrency=models.concurrency,
            **reading.options(),
            on_problem=errors.append,
            on_progress=listener,
        )
        files = run_sync(drafting)
    print_problems(errors)
    failures = [failure for file in files for failure in file.failures]
    if failures:
        note(f"error: The model gave no input for {counted(len(failures), 'draft')}. {failures[0]}")
    written = []
    for file in files:
        try:
            file.write()
            written.append(file)
        except EidosError as error:
            note(f"error: {error}")
    if as_json:
        print_json(
            [{"path": str(f.path), "drafts": [d["name"] for d in f.drafts]} for f in written]
        )
    else:
        for file in written:
            print(printable(f"{file.path}: {counted(len(file.drafts), 'draft')}"))
    if not (files or errors):
        note("No rule is without a test.")
    return 1 if errors_in(errors) or failures or written != files else 0


def coverage(*paths: Path, reading: ReadingFlags = ReadingFlags(), as_json: AsJson = False) -> int:
    """List a project's rules with their hosts, guards and tests, safeguards first, and sum them up.

    Example: `eidos coverage AGENTS.md`

    Args:
        paths: Files, or folders to scan. Default: this folder.
    """
    from eidos.evals import rule_coverage

    with working("Reading"):
        found = rule_coverage(paths or [Path()], host=reading.host, confine=reading.confine)
    print_result(found.rules, map(_line, found.rules), as_json, "No rule was found.")
    print_problems(found.problems)
    if found.rules and not as_json:
        _summarise(found.rules)
    return 1 if errors_in(found.problems) else 0


def _line(rule: "CoveredRule") -> str:
    kind = f"safeguard, {rule.force}" if rule.safeguard else rule.force
    places = {"reaches": rule.reaches, "guarded at": rule.guards, "tested at": rule.tests}
    notes = "; ".join(f"{words} {', '.join(some)}" for words, some in places.items() if some)
    text = f"{rule.path}:{rule.line}: {kind}: {brief(rule.text, 200)}"
    return printable(f"{text} ({notes})" if notes else text)


def _summarise(rules: "list[CoveredRule]") -> None:
    """Count the rules, and name the files with the most safeguards that are prose only."""
    safeguards = [rule for rule in rules if rule.safeguard]
    for noun, among in (("rule", rules), ("safeguard", safeguards)):
        guarded, tested = (sum(bool(getattr(r, key)) for r in among) for key in ("guards", "tests"))
        note(f"{counted(len(among), noun)}, {guarded:,} guarded, {tested:,} tested.")
    bare = Counter(rule.path for rule in safeguards if not (rule.tests or rule.guards))
    for path, count in bare.most_common(10) if len(bare) > 1 else ():
        note(printable(f"  {path}: {counted(count, 'safeguard')} in prose only"))

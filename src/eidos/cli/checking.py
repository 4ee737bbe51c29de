"""`check` and `rule`."""

import functools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.inputs import AsJson, Paths, ReadingFlags
from eidos.cli.output import UsageError, note, print_json, print_problems, print_result, table
from eidos.cli.progress import working
from eidos.errors import AgentValidationError
from eidos.grouping import by_key
from eidos.phrasing import counted, some_of
from eidos.problems import Code, Problem, errors_in
from eidos.workspace.lint import fixing
from eidos.workspace.lint.baseline import new_findings, record
from eidos.workspace.lint.checking import Checked, check_as_set

_FIX_PASSES = 3
_MANY = 3


def check(
    *paths: Paths,
    strict: bool = False,
    fix: bool = False,
    baseline: Path | None = None,
    write_baseline: bool = False,
    sarif: bool = False,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Report every problem of every agent, skill and rule file, with its place and its fix.

    Example: `eidos check . --strict`

    Args:
        strict: Fail on warnings too.
        fix: Make the edits that cannot change a meaning.
        baseline: Leave out the findings in this file. Default: the settings'.
        write_baseline: Record today's findings, so that only new ones are reported.
        sarif: Print the result as SARIF 2.1.0.
    """
    if sarif and as_json:
        raise UsageError("--sarif and --json are two forms of one result. Pass one of them.")
    try:
        with working("Checking"):
            checked, mended = _checked(paths, reading, passes=_FIX_PASSES if fix else 0)
        problems, notes = checked.problems, [f"{mended:,} fixed."] if fix else []
        file = baseline or Path(checked.baseline)
        if write_baseline:
            record(problems, file, checked.paths)
        if write_baseline or baseline or checked.is_baseline_named or file.exists():
            problems = new_findings(problems, file)
            notes.append(f"{len(checked.problems) - len(problems):,} left out by {file}.")
    except AgentValidationError as error:  # In the settings or a vocabulary.
        problems, notes = list(error.problems), []
    errors = len(errors_in(problems))
    if sarif:
        from eidos.workspace.lint.sarif import sarif_log

        print_json(sarif_log(problems, Path.cwd()))
    elif as_json:
        print_json(problems)
    else:
        print_problems(_by_cause(problems), sys.stdout, show_lines=True)
        summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
        if not fix and sys.stdout.isatty() and any(p.replacement is not None for p in problems):
            notes.append("--fix may mend some.")
        note(" ".join((summary if problems else "No problems.", *notes)))
    return 1 if errors or (strict and problems) else 0


def rule(
    name: Annotated[str | None, Parameter(name="RULE")] = None,
    /,
    *,
    as_json: AsJson = False,
) -> None:
    """List the rules of `check`, or explain one with a bad and a good example.

    Example: `eidos rule unknown-agent`

    Args:
        name: The rule to explain. Default: list all.
    """
    from eidos.workspace.lint.explaining import explained
    from eidos.workspace.lint.registry import all_rules, rule_named

    if name is None:
        rules = list(all_rules().values())
        rows = ((listed.id, listed.severity, listed.summary) for listed in rules)
        print_result(rules, table(*rows), as_json)
    else:
        found = rule_named(name)
        print_result(found, [f"{found.id} ({found.severity})", "", explained(found)], as_json)


def _by_cause(problems: list[Problem]) -> Iterator[Problem]:
    """Give the first of many findings that say the same, with the places of the rest."""
    cause = attrgetter("severity", "code", "message")
    causes = by_key((cause(problem), problem) for problem in problems)
    for problem in problems:
        alike = causes[cause(problem)]
        if len(alike) <= _MANY:
            yield problem
        elif problem is alike[0]:
            places = some_of([f"{other.path}:{other.line}" for other in alike[1:]], _MANY)
            yield replace(problem, detail=f"{problem.detail} The same holds at {places}.")


def _checked(paths: Sequence[Path], reading: ReadingFlags, passes: int) -> tuple[Checked, int]:
    """Check, then fix and check again up to so many times. Gives the number of fixes too."""
    run = functools.partial(
        check_as_set,
        paths,
        host=reading.host,
        vocabularies=reading.vocabulary,
        confine=reading.confine,
    )
    checked, mended = run(), 0
    if not paths and [(p.code, p.path) for p in checked.problems] == [(Code.NO_AGENTS, ".")]:
        raise UsageError("Nothing here is an agent or a skill. Pass a file or folder.")
    for _ in range(passes):
        if not (count := fixing.fix(checked.problems)):
            break
        checked, mended = run(), mended + count
    return checked, mended

"""`check` and `rule`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.inputs import AsJson, Paths, ReadingFlags, or_sources
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.errors import AgentValidationError
from eidos.phrasing import counted
from eidos.problems import Problem, errors_in
from eidos.workspace.lint import checking
from eidos.workspace.lint.explaining import explained
from eidos.workspace.lint.live_files import lies_in
from eidos.workspace.lint.registry import all_rules, rule_named
from eidos.workspace.lint.sarif import sarif_log
from eidos.workspace.settings import Settings, find_settings


def check(
    *paths: Paths,
    strict: Annotated[bool, Parameter(help="Fail on warnings too.")] = False,
    sarif: Annotated[bool, Parameter(help="Print the result as SARIF 2.1.0.")] = False,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Report every problem of every agent file, with its place and its fix.

    Example: `eidos check agents .claude/agents --strict`
    """
    if sarif and as_json:
        raise UsageError("--sarif and --json are two forms of one result. Pass one of them.")
    try:
        with working("Checking"):
            problems = _problems_in(paths, reading)
    except AgentValidationError as error:  # In the settings or a vocabulary.
        problems = list(error.problems)
    errors = len(errors_in(problems))
    if sarif:
        print_json(sarif_log(problems, Path.cwd()))
    elif as_json:
        print_json([problem.to_dict() for problem in problems])
    else:
        print_problems(problems, sys.stdout, name_rules=True)
        sys.stdout.flush()
        summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
        note(summary if problems else "No problems.")
    return 1 if errors or (strict and problems) else 0


def rule(
    name: Annotated[
        str | None, Parameter(name="RULE", help="The rule to explain. Default: list all.")
    ] = None,
    /,
    *,
    as_json: AsJson = False,
) -> None:
    """List the rules of `check`, or explain one with a bad and a good example.

    Example: `eidos rule unknown-agent`
    """
    if name is not None:
        found = rule_named(name)
        if as_json:
            print_json(found.to_dict())
        else:
            print(f"{found.id} ({found.severity})\n\n{explained(found)}")
    elif as_json:
        print_json([listed.to_dict() for listed in all_rules().values()])
    else:
        width = max(map(len, all_rules()))
        for listed in all_rules().values():
            print(f"{listed.id:<{width}}  {listed.severity:<7}  {listed.summary}")


def _problems_in(paths: Sequence[Path], reading: ReadingFlags) -> list[Problem]:
    settings = find_settings() or (find_settings(paths[0]) if paths else None) or Settings()
    reading = replace(reading, vocabulary=reading.vocabulary or [*map(Path, settings.vocabularies)])
    is_whole = not paths or lies_in(Path(settings.out), paths)
    return checking.check(
        or_sources(paths, settings),
        host=reading.host,
        vocabularies=reading.vocabularies,
        ignore=settings.ignore,
        max_prompt=settings.max_prompt_characters,
        root=settings.out if is_whole and not reading.host else None,
    )

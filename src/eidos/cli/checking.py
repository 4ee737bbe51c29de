"""`check` and `rule`."""

import os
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
from eidos.problems import Code, Problem, errors_in
from eidos.project.repository import from_here, repository_of
from eidos.workspace.lint import checking, fixing
from eidos.workspace.lint.baseline import BASELINE_FILE, new_findings, record
from eidos.workspace.lint.explaining import explained
from eidos.workspace.lint.live_files import lies_in
from eidos.workspace.lint.registry import all_rules, rule_named
from eidos.workspace.lint.sarif import sarif_log
from eidos.workspace.settings import Settings, find_settings, outside_paths

_FIX_PASSES = 3


def check(
    *paths: Paths,
    strict: Annotated[bool, Parameter(help="Fail on warnings too.")] = False,
    fix: Annotated[bool, Parameter(help="Make the edits that cannot change a meaning.")] = False,
    baseline: Annotated[
        Path | None, Parameter(help="Leave out the findings in this file. Default: the settings'.")
    ] = None,
    write_baseline: Annotated[
        bool, Parameter(help="Record today's findings, so that only new ones are reported.")
    ] = False,
    sarif: Annotated[bool, Parameter(help="Print the result as SARIF 2.1.0.")] = False,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Report every problem of every agent, skill and rule file, with its place and its fix.

    Example: `eidos check . --strict`
    """
    if sarif and as_json:
        raise UsageError("--sarif and --json are two forms of one result. Pass one of them.")
    notes: list[str] = []
    try:
        run = _Run(paths, reading)
        with working("Checking"):
            problems = run.problems()
            for _ in range(_FIX_PASSES if fix else 0):
                if not (mended := fixing.fix(problems)):
                    break
                run.mended, problems = run.mended + mended, run.problems()
        notes += [f"{run.mended:,} fixed."] if fix else []
        file = baseline or run.baseline
        if write_baseline:
            record(problems, file, run.checked)
        if write_baseline or baseline or run.settings.baseline or file.exists():
            found, problems = len(problems), new_findings(problems, file)
            notes.append(f"{found - len(problems):,} left out by {file}.")
    except AgentValidationError as error:  # In the settings or a vocabulary.
        problems = list(error.problems)
    errors = len(errors_in(problems))
    if sarif:
        print_json(sarif_log(problems, Path.cwd()))
    elif as_json:
        print_json([problem.to_dict() for problem in problems])
    else:
        print_problems(problems, sys.stdout, show_lines=True)
        sys.stdout.flush()
        summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
        if not fix and sys.stdout.isatty() and any(map(fixing.is_fixable, problems)):
            notes.append("--fix may mend some.")
        note(" ".join((summary if problems else "No problems.", *notes)))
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


class _Run:
    """What the paths, the flags and the settings ask `check` to read."""

    def __init__(self, paths: Sequence[Path], reading: ReadingFlags) -> None:
        start = paths[0] if paths and find_settings() is None else Path()
        self.settings = settings = find_settings(start) or Settings()
        self._outside = outside_paths(start, confine=reading.confine)
        if errors_in(self._outside):
            raise AgentValidationError(self._outside)
        vocabularies = reading.vocabulary or [*map(Path, settings.vocabularies)]
        self._reading = replace(reading, vocabulary=vocabularies)
        self._is_unguided = not (paths or settings.sources or os.path.isdir("agents"))
        self._paths = [Path()] if self._is_unguided else or_sources(paths, settings)
        is_whole = not paths or lies_in(Path(settings.out), paths)
        self._root = Path(settings.out) if is_whole and not reading.host else None
        self.checked = [*self._paths, *filter(None, [self._root])]
        repository = repository_of(start)
        home = repository.settings_path.parent if repository.settings_path else repository.root
        self.baseline = Path(settings.baseline or from_here(home / BASELINE_FILE))
        self.mended = 0

    def problems(self) -> list[Problem]:
        found = checking.check(
            self._paths,
            host=self._reading.host,
            vocabularies=self._reading.vocabularies,
            ignore=self.settings.ignore,
            max_prompt=self.settings.max_prompt_characters,
            root=self._root,
            confine=self._reading.confine,
        )
        if self._is_unguided and [(p.code, p.path) for p in found] == [(Code.NO_AGENTS, ".")]:
            raise UsageError("Nothing here is an agent or a skill. Pass a file or folder.")
        return self._outside + found

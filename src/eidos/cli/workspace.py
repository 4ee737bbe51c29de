"""`init`, `schema` and `check`."""

import shlex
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
from eidos.hosts.formats.native.schema import file_schema
from eidos.phrasing import counted
from eidos.problems import Problem, errors_in
from eidos.workspace import starter
from eidos.workspace.lint import checking
from eidos.workspace.lint.live_files import lies_in
from eidos.workspace.lint.sarif import sarif_log
from eidos.workspace.settings import Settings, find_settings


def init(
    folder: Annotated[Path, Parameter(help="Where to start.")] = Path(),
    /,
    *,
    as_json: AsJson = False,
) -> None:
    """Write a small working descriptor, and the schema that an editor checks it by.

    Example: `eidos init my-team`
    """
    written = [str(path) for path in starter.init(folder)]
    if as_json:
        print_json(written)
    else:
        print(*(f"Wrote {path}" for path in written), sep="\n")
    word = shlex.quote(path := Path(written[0]).as_posix())
    if sys.platform == "win32" and word != path:  # cmd.exe knows no single quotes.
        word = f'"{path}"'
    note(f"Next: eidos render {word}")


def schema(*, as_json: Annotated[bool, Parameter(name="--json", show=False)] = True) -> None:
    """Print the JSON Schema of a descriptor file.

    Example: `eidos schema > eidos.schema.json`
    """
    print_json(file_schema())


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
        print_problems(problems, sys.stdout)
        sys.stdout.flush()
        summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
        note(summary if problems else "No problems.")
    return 1 if errors or (strict and problems) else 0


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

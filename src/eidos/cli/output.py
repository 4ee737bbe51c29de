"""Results go to standard output, and everything else to standard error."""

import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from eidos.errors import EidosError, EidosWarning
from eidos.problems import Problem


class UsageError(EidosError):
    """The flags of a command do not fit together."""


def print_json(data: object) -> None:
    """Print a result as JSON."""
    print(json.dumps(data, indent=2, ensure_ascii=False))


def note(text: str) -> None:
    """Tell the user something that is not the result."""
    print(_without_passwords(text), file=sys.stderr)


@contextmanager
def warnings_noted() -> Iterator[None]:
    """Prints the library's warnings as the command's own, each time that they are given."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", EidosWarning)
        warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
        yield


def print_problems(
    problems: Iterable[Problem],
    stream: TextIO,
    *,
    show_lines: bool = False,
) -> None:
    """Print a line for each problem. A terminal gets colour, and may get the place marked."""

    def text(problem: Problem) -> str:
        return _without_passwords(str(problem))

    problems = list(problems)
    if not (problems and stream.isatty()):
        stream.writelines(f"{text(problem)}\n" for problem in problems)
        return
    from rich.console import Console
    from rich.text import Text

    from eidos.cli.excerpts import Excerpts

    console = Console(file=stream, soft_wrap=True)
    excerpts = Excerpts(problems, console.width)
    for problem in problems:
        line = Text(text(problem))
        colour = "bold red" if problem.severity == "error" else "yellow"
        line.highlight_words([f"{problem.severity}[{problem.code}]"], colour)
        console.print(line)
        if excerpt := show_lines and excerpts.of(problem):
            margin, words, marks = excerpt
            blank = "|".rjust(len(margin) - 1) + " "
            console.print(
                Text.assemble((margin, "dim"), words, "\n", (blank, "dim"), (marks, colour), "\n")
            )


def _without_passwords(text: str) -> str:
    """A store's URL, typed where a path or no argument belongs, comes back in the message."""
    return re.sub(r"(:/+[^/:@\s]{0,200}):\S{0,500}@", r"\1:***@", text)

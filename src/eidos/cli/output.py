"""Results go to standard output, and everything else to standard error."""

import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import methodcaller
from typing import TextIO

from eidos.errors import EidosError, EidosWarning, UnfilledWarning
from eidos.extras import MissingExtraError
from eidos.phrasing import printable
from eidos.problems import Problem


class UsageError(EidosError):
    """The flags of a command do not fit together."""


@contextmanager
def as_usage(flag: str) -> Iterator[None]:
    """Reports a value that the library refuses as a wrong use of this flag."""
    try:
        yield
    except MissingExtraError:
        raise
    except EidosError as error:
        raise UsageError(f"{flag}: {error}") from None


def print_json(data: object) -> None:
    """Print data as JSON, with each of the library's results as its own `to_dict` gives it."""
    json.dump(data, sys.stdout, indent=2, ensure_ascii=False, default=methodcaller("to_dict"))
    print()


def print_result(data: object, lines: Iterable[str], as_json: bool, nothing: str = "") -> None:
    """Print a result as JSON or as these lines, or else note that there is nothing."""
    if as_json:
        print_json(data)
    elif data:
        print("\n".join(lines))
    else:
        note(nothing)


def table(*rows: Sequence[str]) -> Iterator[str]:
    """Lay out rows as lines, with their columns aligned."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield printable("  ".join(map(str.ljust, row, widths)).rstrip())


def note(text: str) -> None:
    """Tell the user something that is not the result."""
    with suppress(OSError):  # So that it follows the result where both go to one place.
        sys.stdout.flush()
    print(_without_passwords(text), file=sys.stderr)


@contextmanager
def warnings_noted() -> Iterator[None]:
    """Prints the library's warnings as the command's own, each time that they are given."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", EidosWarning)
        warnings.simplefilter("ignore", UnfilledWarning)  # A command shows the render's own.
        warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
        yield


def print_problems(
    problems: Iterable[Problem],
    stream: TextIO | None = None,
    *,
    show_lines: bool = False,
) -> None:
    """Print a line for each problem. A terminal gets colour, and may get the place marked."""

    problems, stream = list(problems), stream or sys.stderr
    if not (problems and stream.isatty()):
        stream.writelines(f"{_without_passwords(str(problem))}\n" for problem in problems)
        return
    from rich.console import Console
    from rich.text import Text

    from eidos.cli.excerpts import Excerpts

    console = Console(file=stream, soft_wrap=True)
    excerpts = Excerpts(problems, console.width)
    for problem in problems:
        line = Text(_without_passwords(str(problem)))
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

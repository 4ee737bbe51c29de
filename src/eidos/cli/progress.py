"""How far a long command has come, on standard error."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from eidos.cli.output import note
from eidos.phrasing import printable

if TYPE_CHECKING:
    from eidos.evals.runner import Progress

LOG_EVERY = 15.0
REDRAW_EVERY = 1.0


@contextmanager
def working(doing: str) -> Iterator[None]:
    """Says what the command is doing, and for how long, if the block is not soon over."""
    began, ended, is_terminal = time.monotonic(), threading.Event(), sys.stderr.isatty()

    def tell() -> None:
        line = ""
        with suppress(OSError):
            while not ended.wait(REDRAW_EVERY if is_terminal else LOG_EVERY):
                line = printable(f"{doing}: {time.monotonic() - began:.0f} s")
                # On a terminal the cursor goes back, so that a warning is written over the line.
                print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)
            if line and is_terminal:
                print(" " * len(line), end="\r", file=sys.stderr, flush=True)

    teller = threading.Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield
    finally:
        ended.set()
        teller.join(REDRAW_EVERY)


@contextmanager
def progress_shown(
    *, resumable: bool, unit: str = "cases", verb: str = "judged"
) -> Iterator[Callable[["Progress"], None]]:
    """A listener that draws a bar on a terminal, and writes a line now and then to a log."""
    bar, due = None, time.monotonic() + LOG_EVERY
    last: Progress | None = None
    if sys.stderr.isatty():
        from rich import console, progress

        columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
        bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
        task = bar.add_task(unit.capitalize())

    def listen(now: "Progress") -> None:
        nonlocal last, due
        last = now
        if bar:
            bar.update(task, completed=now.done, total=now.total)
            bar.start()  # Only now, so that it does not cut through warnings about the files.
        elif time.monotonic() >= due:
            due = time.monotonic() + LOG_EVERY
            note(f"Finished {now.done:,} of {now.total:,} {unit}.")

    try:
        yield listen
    except KeyboardInterrupt:
        if last and resumable:
            note(f"Stopped after {last.done:,} of {last.total:,}. Repeat the command to resume.")
        raise
    finally:
        if bar:
            bar.live.stop()
    if last and last.kept:
        note(f"{last.kept:,} of {last.total:,} {unit} were unchanged, and were not {verb} again.")

"""Calls a function whenever agent files change, or a file that they depend on."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import watchfiles

from eidos.project.scanning import SUFFIXES

LONGEST_PAUSE = 30
"""Seconds after which the files are read anyway, since a network drive reports no change."""

Reload = Callable[[], Iterable[Path]]
"""Reads the files, and gives all that it depended on, even those that are missing."""


def follow(
    paths: Sequence[Path], reload: Reload, files: Iterable[Path], stop: threading.Event
) -> None:
    """Reload after each change under `paths` or to `files`, until `stop` is set."""
    links = _links_to(files)
    while not stop.is_set():
        trees = {folder for path in paths for folder in _folders_under(path)}
        folders = trees | {link.parent for link in links}
        # A new watch each time, as a folder that was replaced keeps its name and loses its watch.
        events = watchfiles.watch(
            *filter(os.path.isdir, folders),
            watch_filter=None,
            recursive=False,
            stop_event=stop,
            debounce=300,
            rust_timeout=50,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        with closing(events):
            try:
                next(events, None)  # The watch has begun, so no edit during the reading is missed.
                started = time.thread_time()
                links = _links_to(reload())
                due = time.monotonic() + max(LONGEST_PAUSE, 100 * (time.thread_time() - started))
                if any(link.parent not in folders for link in links):
                    continue
                for changes in events:
                    changed = (Path(name) for _, name in changes)
                    if time.monotonic() > due or any(_matters(p, links, trees) for p in changed):
                        break
            except (OSError, RuntimeError):  # The system has no more watches to give.
                if not stop.wait(2):
                    links = _links_to(reload())


def _folders_under(path: Path) -> Iterable[Path]:
    for folder, children, _ in os.walk(os.path.realpath(path)):
        children[:] = set(children).difference(watchfiles.DefaultFilter.ignore_dirs)
        yield Path(folder)


def _links_to(files: Iterable[Path]) -> set[Path]:
    """List each file, folder and link on the way to these files, as an event would name it."""
    ends = {Path(name(file)) for file in files for name in (os.path.abspath, os.path.realpath)}
    steps = {step for end in ends for step in (end, *end.parents)}
    return {Path(os.path.realpath(step.parent), step.name) for step in steps}


def _matters(changed: Path, links: set[Path], trees: set[Path]) -> bool:
    may_be_agents = changed.suffix.lower() in SUFFIXES or not os.path.isfile(changed)
    return changed in links or (changed.parent in trees and may_be_agents)

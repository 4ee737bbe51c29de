"""`import` and `build`."""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.inputs import AsJson, Paths, ReadingFlags, or_sources
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.cli.targets import Targets, targets_in
from eidos.phrasing import printable
from eidos.workspace.settings import Settings, find_settings
from eidos.workspace.sync import building


def import_agents(
    *paths: Annotated[
        Path,
        Parameter(
            help="Hosts' files, or folders to scan. Default: `out` in the settings, or here."
        ),
    ],
    out: Annotated[
        Path | None,
        Parameter(help="The folder for descriptors. Default: the first of `sources`, or agents."),
    ] = None,
    update: Annotated[bool, Parameter(help="Take edits of built files into descriptors.")] = False,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Write a descriptor for each agent of each host. No host's file is changed.

    Example: `eidos import . --out agents`
    """
    from eidos.workspace.sync import importing

    settings = find_settings() or Settings()
    folder = out or next(
        (Path(item) for item in settings.sources if not os.path.isfile(item)), Path("agents")
    )
    with working("Importing"):
        result = importing.import_agents(
            paths or [settings.out],
            folder,
            update=update,
            host=reading.host,
            vocabularies=reading.vocabularies,
        )
    print_problems(result.problems, sys.stderr)
    if as_json:
        print_json([item.to_dict() for item in result.agents])
    else:
        for item in result.agents:
            if item.status != "unchanged":
                print(printable(f"{item.status:<10}{item.path} <- {item.source}"))
            if item.diff:
                print(item.diff)
        print(*(f"{'written':<10}{path}\n" for path in result.settings), sep="", end="")
        _summarise([item.status for item in result.agents])
    return int(result.failed)


def build(
    *paths: Paths,
    target: Targets = None,
    out: Annotated[
        Path | None, Parameter(help="The folder that holds the hosts' folders. Default: here.")
    ] = None,
    check: Annotated[bool, Parameter(help="Write nothing, and fail if a file differs.")] = False,
    prune: Annotated[bool, Parameter(help="Remove the unedited files of deleted agents.")] = False,
    force: Annotated[bool, Parameter(help="Replace files that are edited or unknown.")] = False,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Write each agent's file for each host. A file that would widen a permission is refused.

    Example: `eidos build agents --target claude copilot --out .`
    """
    settings = find_settings() or Settings()
    targets, trailing = targets_in(target)
    sources = or_sources((*paths, *trailing), settings)
    if not (targets or settings.targets):
        raise UsageError("No host is named. Pass --target, or set `targets` in eidos.toml.")
    with working("Building"):
        result = building.build(
            sources,
            targets or settings.targets,
            out or settings.out,
            only=None if targets else settings.only,
            check=check,
            prune=prune,
            force=force,
            host=reading.host,
            vocabularies=reading.vocabularies,
        )
    print_problems(result.problems, sys.stderr)
    for item in result.files:
        if not as_json and item.status != "unchanged":
            print(printable(f"{item.status:<10}{item.path}"), *filter(None, [item.diff]), sep="\n")
            sys.stdout.flush()
        for loss in () if as_json or item.status == "refused" else item.losses:
            if loss != item.error:
                note(printable(f"{item.path}: warning: {loss}"))
        if item.error:
            note(printable(f"{item.path}: error: {item.error}"))
    if as_json:
        print_json([item.to_dict() for item in result.files])
    else:
        _summarise([item.status for item in result.files])
    return int(result.failed)


def _summarise(statuses: list[str]) -> None:
    sys.stdout.flush()
    if statuses:
        note(", ".join(f"{count:,} {word}" for word, count in Counter(statuses).items()) + ".")

"""`import`, `build` and `permissions`."""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.inputs import AgentId, AsJson, Paths, PathsOrSettings, Reading
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.workspace import configured
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.errors import EidosError
from eidos.hosts.detection import TARGETS
from eidos.hosts.rights import ANY_SERVER
from eidos.hosts.writing import target_named
from eidos.problems import printable
from eidos.workspace import building
from eidos.workspace import permissions as rights
from eidos.workspace.settings import Settings, find_settings

Targets = Annotated[
    list[str] | None,
    Parameter(consume_multiple=True, help=f"One or more of: {', '.join(TARGETS)}."),
]


def import_agents(
    *paths: Paths,
    out: Annotated[
        Path | None,
        Parameter(help="The folder for descriptors. Default: the first of `sources`, or agents."),
    ] = None,
    update: Annotated[bool, Parameter(help="Take edits of built files into descriptors.")] = False,
    reading: Reading | None = None,
    as_json: AsJson = False,
) -> int:
    """Write a descriptor for each agent of each host. No host's file is changed.

    Example: `eidos import . --out agents`
    """
    from eidos.workspace import importing

    settings = find_settings() or Settings()
    _, reading = configured(paths, reading, settings)
    folder = out or next(
        (Path(one) for one in settings.sources if not os.path.isfile(one)), Path("agents")
    )
    result = importing.import_agents(
        paths, folder, update=update, host=reading.host, vocabularies=reading.vocabularies()
    )
    print_problems(result.problems, sys.stderr)
    if as_json:
        print_json([one.to_dict() for one in result.agents])
    else:
        for one in result.agents:
            if one.status != "unchanged":
                print(printable(f"{one.status:<10}{one.path} <- {one.source}"))
            if one.diff:
                print(one.diff)
        print(*(f"{'written':<10}{path}\n" for path in result.settings), sep="", end="")
        _summarise([one.status for one in result.agents])
    return int(result.failed)


def build(
    *paths: PathsOrSettings,
    target: Targets = None,
    out: Annotated[
        Path | None, Parameter(help="The folder that holds the hosts' folders. Default: here.")
    ] = None,
    check: Annotated[bool, Parameter(help="Write nothing, and fail if a file differs.")] = False,
    prune: Annotated[bool, Parameter(help="Remove the unedited files of deleted agents.")] = False,
    force: Annotated[bool, Parameter(help="Replace files that are edited or unknown.")] = False,
    reading: Reading | None = None,
    as_json: AsJson = False,
) -> int:
    """Write each agent's file for each host. A file that would widen a permission is refused.

    Example: `eidos build agents --target claude copilot --out .`
    """
    settings = find_settings() or Settings()
    targets, trailing = _targets(target)
    sources, reading = configured((*paths, *trailing), reading, settings)
    if not (targets or settings.targets):
        raise UsageError("No host is named. Pass --target, or set `targets` in eidos.toml.")
    result = building.build(
        sources,
        targets or settings.targets,
        out or settings.out,
        only=None if targets else settings.only,
        check=check,
        prune=prune,
        force=force,
        host=reading.host,
        vocabularies=reading.vocabularies(),
    )
    print_problems(result.problems, sys.stderr)
    for one in result.outcomes:
        if not as_json and one.status != "unchanged":
            print(printable(f"{one.status:<10}{one.path}"), *filter(None, [one.diff]), sep="\n")
            sys.stdout.flush()
        for loss in () if as_json else one.losses:
            if loss != one.error:
                note(printable(f"{one.path}: warning: {loss}"))
        if one.error:
            note(printable(f"{one.path}: error: {one.error}"))
    if as_json:
        print_json([one.to_dict() for one in result.outcomes])
    else:
        _summarise([one.status for one in result.outcomes])
    return int(result.failed)


def permissions(
    *paths: PathsOrSettings,
    target: Targets = None,
    agent: AgentId = None,
    reading: Reading | None = None,
    as_json: AsJson = False,
) -> int:
    """Show what each agent may do on each host, as its built file would have it.

    Example: `eidos permissions agents --target claude copilot`
    """
    targets, trailing = _targets(target)
    sources, reading = configured((*paths, *trailing), reading, find_settings() or Settings())
    found, vocabularies = reading.agents(sources, agent), reading.vocabularies()
    hosts = targets or [name for name in TARGETS if not target_named(name)[1].is_card]
    tables = [list(rights.permissions(one, hosts, vocabularies)) for one, _ in found.agents]
    if as_json:
        print_json([row.to_dict() for rows in tables for row in rows])
    elif tables:
        print("\n\n".join(map(_table, tables)))
    return found.status


def _targets(words: list[str] | None) -> tuple[list[str], list[Path]]:
    """The hosts after `--target`, and the paths that follow them."""
    targets: list[str] = []
    paths: list[Path] = []
    for word in words or ():
        if word not in TARGETS and targets and os.path.exists(word):
            paths.append(Path(word))
            continue
        try:
            targets += (target_named(name.strip())[0].name for name in word.split(","))
        except EidosError as error:
            raise UsageError(f"--target: {error}") from None
    return targets, paths


def _summarise(statuses: list[str]) -> None:
    sys.stdout.flush()
    if statuses:
        note(", ".join(f"{count:,} {word}" for word, count in Counter(statuses).items()) + ".")


def _table(rows: list[rights.Permissions]) -> str:
    columns = (*NEUTRAL_TOOLS, ANY_SERVER)
    cells = [[rows[0].agent_id, *columns]]
    notes = []
    for row in rows:
        marks = (
            row.tools[tool].replace("no", "-") + "!" * (tool in row.widenings) for tool in columns
        )
        cells.append([f"  {row.target}", *marks])
        named = [f"{tool}: {access}" for tool, access in row.tools.items() if tool not in columns]
        refusal = [f"not built: {row.refusal}"] if row.refusal else []
        notes += [
            f"  {row.target}: {text}" for text in (", ".join(named), *row.limits, *refusal) if text
        ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
    return "\n".join(map(printable, (*lines, *notes)))

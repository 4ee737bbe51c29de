"""`diff`."""

import difflib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.fleet.flags import FleetSource, id_and_revision
from eidos.cli.inputs import AsJson, ReadingFlags
from eidos.cli.output import note, print_json, print_problems
from eidos.cli.reviewing import print_review
from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import EidosError
from eidos.phrasing import printable
from eidos.problems import Problem
from eidos.project.project import Project
from eidos.project.roots import tree_of
from eidos.rendering.diff import Change, data_changes
from eidos.rendering.diff import diff as fact_changes
from eidos.workspace.review.comparing import changes_between
from eidos.workspace.review.pairing import Pair, pairs
from eidos.workspace.review.reviewing import errors_of
from eidos.workspace.review.surroundings import Surroundings
from eidos.workspace.review.versions import Version, of_descriptor, versions_in

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}

Side = Annotated[str, Parameter(help="A file, a folder, an id, ID@REVISION or ID@LABEL.")]


def diff(
    before: Side,
    after: Side,
    /,
    *,
    exit_code: bool = False,
    source: FleetSource = FleetSource(),
    as_json: AsJson = False,
) -> int:
    """Show what differs between two agents, revisions or folders, and what is risky in it.

    Example: `eidos diff release-reviewer@1 agents/release-reviewer.yaml`

    Args:
        exit_code: Exit 1 if the two differ.
    """
    problems: list[Problem] = []
    sides = [_side(text, source) for text in (before, after)]
    old, new = (_versions(side, source.reading, problems) for side in sides)
    are_folders = all(isinstance(side, Path) and side.is_dir() for side in sides)
    print_problems(problems)
    for text, own in ((before, old), (after, new)):
        if len(own) != 1 and not (are_folders and old + new):
            raise EidosError(f"{text} holds {len(own)} agents. Name a file that holds one.")
    found: list[dict[str, object]] = []
    for pair in [Pair(*old, *new)] if len(old) == len(new) == 1 else pairs(old, new):
        (first, second), version = pair, pair.latest
        if first and second and first.agent and second.agent:
            changes = fact_changes(
                first.agent, second.agent, vocabularies=source.reading.vocabularies
            )
        else:
            changes = tuple(data_changes(_whole(first), _whole(second)))
        risky = [c for c in changes_between(pair, Surroundings([])) if c.risky] if changes else []
        about = {"agent_id": version.id, "path": version.path or None, "risky": bool(risky)}
        found += (change.to_dict() | about for change in changes)
        if changes and not as_json:
            if len(old + new) > 2:
                print(printable(f"{version.path}:"))
            _print_changes(changes)
            print_review(risky, keys=False)
    if as_json:
        print_json(found)
    elif not (found or problems):
        note("No differences.")
    return 1 if problems or (exit_code and found) else 0


def _whole(version: Version | None) -> dict[str, object]:
    return {**version.data, "body": version.wording} if version else {}


def _versions(
    side: AgentDescriptor | Path, reading: ReadingFlags, problems: list[Problem]
) -> list[Version]:
    """Read one side, and add its errors to `problems`."""
    if isinstance(side, AgentDescriptor):
        return [of_descriptor(side)]
    project = Project(tree_of(side, confine=reading.confine), [side], host=reading.host)
    problems += errors_of(project)
    return versions_in(project, (), side if side.is_dir() else Path())


def _side(text: str, source: FleetSource) -> AgentDescriptor | Path:
    """Find the agent that an argument names, or else its path."""
    if os.path.isfile(text) or text.endswith((".yaml", ".yml", ".json", ".md", ".toml")):
        return Path(text)
    if os.path.isdir(text) and not source.agents and source.absence():
        return Path(text)
    try:
        with source.read() as fleet:
            return fleet.get(*id_and_revision(fleet, text))
    except EidosError:
        if os.path.isdir(text):  # Tried last, since a folder may be named after its agent.
            return Path(text)
        raise


def _print_changes(changes: Iterable[Change]) -> None:
    """Print each change's id, and under it the lines that went and came."""
    for change in changes:
        print(printable(f"{_SIGNS[change.kind]} {change.id}"))
        old = [] if change.kind == "added" else [*_lines(change.before)]
        new = [] if change.kind == "removed" else [*_lines(change.after)]
        for line in list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]:
            text = "..." if line.startswith("@@") else f"{line[0]} {line[1:].expandtabs()}"
            print(f"    {printable(text)}".rstrip())


def _lines(value: object) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            first, *rest = _lines(item)
            yield f"{key}: {first}"
            yield from (f"  {line}" for line in rest)
    elif isinstance(value, str):
        yield from value.split("\n")
    else:
        yield json.dumps(value, ensure_ascii=False)

"""`diff`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.diff_text import print_changes, print_review
from eidos.cli.fleet_flags import FleetSource
from eidos.cli.inputs import AsJson, ReadingFlags
from eidos.cli.output import note, print_json, print_problems
from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import EidosError
from eidos.fleet.batch import agents_in
from eidos.fleet.errors import NotFoundError
from eidos.rendering import diff as differences
from eidos.workspace.review.comparing import review_descriptors
from eidos.workspace.review.folders import changes_in, read_folder
from eidos.workspace.review.reports import verdict

Side = Annotated[str, Parameter(help="A file, a folder, an id, ID@REVISION or ID@LABEL.")]


def diff(
    before: Side,
    after: Side,
    /,
    *,
    exit_code: Annotated[bool, Parameter(help="Exit 1 if the two differ.")] = False,
    source: FleetSource = FleetSource(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Show what differs between two agents, revisions or folders, and what is risky in it.

    Example: `eidos diff release-reviewer@1 agents/release-reviewer.yaml`
    """
    old, new = (_side(text, source, reading) for text in (before, after))
    if isinstance(old, Path) and isinstance(new, Path):
        status = _diff_folders(old, new, reading, exit_code, as_json)
        if status is not None:
            return status
    agents = [_only_agent(s, reading) if isinstance(s, Path) else s for s in (old, new)]
    changes = differences.diff(*agents, vocabularies=reading.vocabularies)
    if as_json:
        print_json([change.to_dict() for change in changes])
    elif changes:
        print_changes(changes)
        if risky := [change for change in review_descriptors(*agents) if change.risky]:
            print()
            print_review(risky, keys=False)
    else:
        note("No differences.")
    return 1 if exit_code and changes else 0


def _diff_folders(
    before: Path, after: Path, reading: ReadingFlags, exit_code: bool, as_json: bool
) -> int | None:
    """Prints a review of two folders. None if each holds one agent, to be compared as such."""
    old, new = (read_folder(Path(os.path.abspath(p)), host=reading.host) for p in (before, after))
    if all(len(folder.versions) == 1 and not folder.documents for folder in (old, new)):
        return None
    problems = [*old.problems, *new.problems]
    if not (old.versions or new.versions or problems):
        raise EidosError(f"Neither {before} nor {after} holds an agent. Check the paths.")
    changes = changes_in(old, new)
    print_problems(problems, sys.stderr)
    if as_json:
        print_json([change.to_dict() for change in changes])
    else:
        print_review(changes, keys=False)
        sys.stdout.flush()
        note(verdict(changes))
    return 1 if problems or (exit_code and changes) else 0


def _side(text: str, source: FleetSource, reading: ReadingFlags) -> AgentDescriptor | Path:
    """The agent that an argument names, or the folder."""
    if os.path.isfile(text) or text.endswith((".yaml", ".yml", ".json", ".md", ".toml")):
        return _only_agent(Path(text), reading)
    if os.path.isdir(text) and not source.agents and source.absence():
        return Path(text)
    try:
        with source.read(reading) as fleet:
            try:
                return fleet.get(text, tenant=source.tenant)  # An id may have an @ of its own.
            except NotFoundError:
                agent_id, _, revision = text.rpartition("@")
                if not agent_id:
                    raise
            return fleet.get(agent_id, revision, tenant=source.tenant)
    except EidosError:
        if os.path.isdir(text):  # Tried last, since a folder may be named after its agent.
            return Path(text)
        raise


def _only_agent(path: Path, reading: ReadingFlags) -> AgentDescriptor:
    agents, warnings = agents_in([path], reading.host)
    print_problems(warnings, sys.stderr)
    if len(agents) != 1:
        raise EidosError(f"{path} holds {len(agents)} agents. Name a file that holds one.")
    return agents[0].agent

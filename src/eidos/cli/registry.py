"""`register`, `remove`, `find`, `history` and `diff`."""

import os
import sys
from collections import Counter
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.diff_text import print_changes
from eidos.cli.fleet_flags import FleetSource, Id, Stored
from eidos.cli.inputs import AsJson, Paths, ReadingFlags, or_sources
from eidos.cli.output import note, print_json, print_problems
from eidos.cli.progress import working
from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import EidosError
from eidos.fleet.batch import agents_in
from eidos.fleet.errors import NotFoundError
from eidos.fleet.revisions import Registration
from eidos.fleet.state import DEFAULT_TENANT
from eidos.phrasing import counted
from eidos.rendering import diff as differences
from eidos.workspace.lint.agent_warnings import agent_warnings

Side = Annotated[str, Parameter(help="A file, a registered id, or ID@REVISION.")]


def register(
    *paths: Paths,
    sync: Annotated[bool, Parameter(help="Also remove agents that are not in the files.")] = False,
    stored: Stored = Stored(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> None:
    """Put agents in the store, all of them or none. A changed one gets a new revision.

    Example: `eidos register agents --sync`
    """
    with working("Reading the agents"):
        (agents, warnings), known = agents_in(or_sources(paths), reading.host), reading.vocabularies
        warnings += (
            loaded.place(p) for loaded in agents for p in agent_warnings(loaded.agent, known)
        )
    print_problems(warnings, sys.stderr)
    with stored.open(create=True) as fleet, working(f"Registering {counted(len(agents), 'agent')}"):
        done = fleet.register(agents, sync=sync, tenant=stored.tenant)
    if as_json:
        print_json([registration.to_dict() for registration in done])
        return
    sys.stdout.writelines(
        f"{_said(registration)}\n" for registration in done if registration.status != "unchanged"
    )
    statuses = Counter(registration.status for registration in done)
    print(", ".join(f"{count:,} {status}" for status, count in sorted(statuses.items())) + ".")


def remove(agent_id: Id, /, *, stored: Stored = Stored(), as_json: AsJson = False) -> None:
    """Take an agent out of the store. Its history is kept.

    Example: `eidos remove docs-writer`
    """
    with stored.open() as fleet:
        done = fleet.remove(agent_id, tenant=stored.tenant)
    print_json(done.to_dict()) if as_json else print(_said(done))


def find(
    *,
    slot: Annotated[str | None, Parameter(help="Only agents in this slot.")] = None,
    capability: Annotated[
        str | None, Parameter(help="Only agents with this capability, or a related one.")
    ] = None,
    tag: Annotated[str | None, Parameter(help="Only agents with this tag.")] = None,
    domain: Annotated[
        str | None, Parameter(help="Not those that exclude it; first those that rate it well.")
    ] = None,
    limit: Annotated[int | None, Parameter(help="The size of a page. Default: all.")] = None,
    after: Annotated[str | None, Parameter(help="Where the page before this one ended.")] = None,
    source: FleetSource = FleetSource(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> None:
    """List the agents that pass every filter, best match first.

    Example: `eidos find --capability code-review --domain rust`
    """
    with source.read(reading) as fleet:
        page = fleet.find(
            slot=slot,
            capability=capability,
            tag=tag,
            domain=domain,
            limit=limit,
            after=after,
            tenant=source.tenant,
        )
        if as_json:
            print_json([agent.to_dict() for agent in page.agents])
        elif not page.agents:
            note("No agent was found.")
        else:
            width = min(40, max(len(agent.id) for agent in page.agents))
            degraded = fleet.state.degraded(tenant=source.tenant)
            for agent in page.agents:
                names = ", ".join(capability.name for capability in agent.capabilities)
                state = f"; degraded: {degraded[agent.id]}" if agent.id in degraded else ""
                print(f"{agent.id:<{width}}  {agent.name}{names and f' ({names})'}{state}")
        if page.next:
            sys.stdout.flush()
            note(f"There are more. Add: --after {page.next}")


def history(
    agent_id: Id,
    /,
    *,
    revision: Annotated[
        str | None, Parameter(help="Print the descriptor at this number or fingerprint, as JSON.")
    ] = None,
    source: FleetSource = FleetSource(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> None:
    """List an agent's revisions, oldest first, or print one of them.

    Example: `eidos history release-reviewer --revision 1 > old.json`
    """
    with source.read(reading) as fleet:
        if revision is not None:
            print_json(fleet.get(agent_id, revision, tenant=source.tenant).to_dict())
            return
        revisions = fleet.history(agent_id, tenant=source.tenant)
        if as_json:
            print_json([entry.to_dict() for entry in revisions])
            return
        for entry in revisions:
            state = (entry.fingerprint or "removed")[:12]
            print(f"{entry.number:>3}  {entry.at:%Y-%m-%d %H:%M:%S} UTC  {state}")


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
    """Show what differs between two agents or revisions, fact by fact.

    Example: `eidos diff release-reviewer@1 agents/release-reviewer.yaml`
    """
    old, new = (_side(text, source, reading) for text in (before, after))
    changes = differences.diff(old, new, vocabularies=reading.vocabularies)
    if as_json:
        print_json([change.to_dict() for change in changes])
    elif changes:
        print_changes(changes)
    else:
        note("No differences.")
    return 1 if exit_code and changes else 0


def _said(done: Registration) -> str:
    whose = "" if done.tenant == DEFAULT_TENANT else f", tenant {done.tenant}"
    return f"{done.status.capitalize()} {done.agent_id} (revision {done.revision}{whose})"


def _side(text: str, source: FleetSource, reading: ReadingFlags) -> AgentDescriptor:
    if os.path.isfile(text) or text.endswith((".yaml", ".yml", ".json", ".md", ".toml")):
        return _only_agent(text, reading)
    with source.read(reading) as fleet:
        try:
            return fleet.get(text, tenant=source.tenant)  # An id may have an @ of its own.
        except NotFoundError:
            if os.path.isdir(text):  # Tried last, since a folder may be named after its agent.
                return _only_agent(text, reading)
            agent_id, _, revision = text.rpartition("@")
            if not agent_id:
                raise
        return fleet.get(agent_id, revision, tenant=source.tenant)


def _only_agent(path: str, reading: ReadingFlags) -> AgentDescriptor:
    agents, warnings = agents_in([path], reading.host)
    print_problems(warnings, sys.stderr)
    if len(agents) != 1:
        raise EidosError(f"{path} holds {len(agents)} agents. Name a file that holds one.")
    return agents[0].agent

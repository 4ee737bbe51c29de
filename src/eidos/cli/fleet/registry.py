"""`register`, `remove`, `label`, `find` and `history`."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from cyclopts import Parameter

import eidos.fleet
from eidos.cli.fleet.flags import Capability, FleetSource, Id, Stored, id_and_revision
from eidos.cli.inputs import AsJson, Paths, ReadingFlags, or_sources
from eidos.cli.output import UsageError, note, print_json, print_problems, print_result
from eidos.cli.progress import working
from eidos.descriptor.record import refuse
from eidos.fleet import LabelMove, Page, Registration
from eidos.fleet.batch import agents_in
from eidos.fleet.state import DEFAULT_TENANT
from eidos.phrasing import counted
from eidos.problems import errors_in


def register(
    *paths: Paths,
    sync: bool = False,
    stored: Stored = Stored(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> None:
    """Put agents in the store, all of them or none. A changed one gets a new revision.

    The vocabularies are stored with them.

    Example: `eidos register agents --sync`

    Args:
        sync: Also remove agents that are not in the files.
    """
    from eidos.workspace.lint.agent_warnings import agent_warnings

    with working("Reading the agents"):
        confine, known = reading.confine, reading.vocabularies
        agents, warnings = agents_in(or_sources(paths, confine=confine), reading.host, confine)
        refuse(errors_in(warnings))
        warnings += (
            loaded.place(p) for loaded in agents for p in agent_warnings(loaded.agent, known)
        )
    print_problems(warnings)
    with stored.open(create=True) as fleet, working(f"Registering {counted(len(agents), 'agent')}"):
        done = fleet.register(agents, sync=sync, vocabularies=known)
    statuses = sorted(Counter(entry.status for entry in done).items())
    changes = (_said(entry) for entry in done if entry.status != "unchanged")
    print_result(
        done, [*changes, ", ".join(f"{n:,} {status}" for status, n in statuses) + "."], as_json
    )


def remove(agent_id: Id, /, *, stored: Stored = Stored(), as_json: AsJson = False) -> None:
    """Take an agent out of the store. Its history is kept.

    Example: `eidos remove docs-writer`
    """
    with stored.open() as fleet:
        done = fleet.remove(agent_id)
    print_result(done, [_said(done)], as_json)


def label(
    agent_id: Id,
    name: Annotated[str | None, Parameter(name="label")] = None,
    /,
    *,
    revision: str | None = None,
    undo: bool = False,
    remove: bool = False,
    history: bool = False,
    expect: int | None = None,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """Put a label such as `production` on a revision, take a move back, or list the labels.

    Example: `eidos label release-reviewer production --revision staging`

    Args:
        name: Such as `production`. Default: list them.
        revision: A number, a fingerprint or another label. Default: the last.
        undo: Take back the label's last move.
        remove: Take the label off.
        history: List every move, oldest first.
        expect: Fail unless the label is on this revision, or for 0 on none.
    """
    if (revision is not None) + undo + remove + history > 1:
        raise UsageError("Give only one of --revision, --undo, --remove and --history.")
    if (name is None or history) and (undo or remove or (revision, expect) != (None, None)):
        raise UsageError("Name the label to move, as in: eidos label ID production")
    with stored.open() as fleet:
        if not (undo or remove or history) and name and revision is None:
            agent_id, revision = id_and_revision(fleet, agent_id)
        if history:
            data: object
            data = moves = fleet.label_history(agent_id, name)
            lines = [
                f"{move.at:%Y-%m-%d %H:%M:%S} UTC  {_moved(move)} By {move.by or 'unknown'}."
                for move in moves
            ]
        elif name is None:
            data = labels = fleet.labels(agent_id)
            lines = [f"{key} is on revision {number}." for key, number in labels.items()]
        else:
            if undo or remove:
                moving = fleet.undo_label if undo else fleet.remove_label
                move = moving(agent_id, name, expect=expect)
            else:
                move = fleet.label(agent_id, name, revision, expect=expect)
            data, lines = move, [f"{agent_id}@{_moved(move)}"]
    print_result(data, lines, as_json, f"{agent_id} has no label.")


def _moved(move: LabelMove) -> str:
    place = f"on revision {move.revision}" if move.revision else "off"
    before = f" (from {move.previous})" if move.previous else ""
    return f"{move.label} is {'back ' * move.undo}{place}{before}."


def find(
    *,
    slot: str | None = None,
    capability: Capability = None,
    tag: str | None = None,
    domain: str | None = None,
    limit: int | None = None,
    after: str | None = None,
    source: FleetSource = FleetSource(),
    as_json: AsJson = False,
) -> None:
    """List the agents that pass every filter, best match first.

    Example: `eidos find --capability code-review --domain rust`

    Args:
        slot: Only agents in this slot.
        tag: Only agents with this tag.
        domain: Not those that exclude it; first those that rate it well.
        limit: The size of a page. Default: all.
        after: Where the page before this one ended.
    """
    with source.read() as fleet:
        page = fleet.find(
            slot=slot, capability=capability, tag=tag, domain=domain, limit=limit, after=after
        )
        print_result(page.agents, _listed(fleet, page), as_json, "No agent was found.")
        if page.next:
            note(f"There are more. Add: --after {page.next}")


def _listed(fleet: "eidos.fleet.Fleet", page: Page) -> Iterator[str]:
    ids = [agent.id for agent in page.agents]
    width, degraded = min(40, max(map(len, ids))), fleet.degraded(ids)
    for agent in page.agents:
        names = ", ".join(capability.name for capability in agent.capabilities)
        state = f"; degraded: {degraded[agent.id]}" if agent.id in degraded else ""
        yield f"{agent.id:<{width}}  {agent.name}{names and f' ({names})'}{state}"


def history(
    agent_id: Id,
    /,
    *,
    revision: str | None = None,
    source: FleetSource = FleetSource(),
    as_json: AsJson = False,
) -> None:
    """List an agent's revisions, oldest first, or print one of them.

    Example: `eidos history release-reviewer --revision 1 > old.json`

    Args:
        revision: Print the descriptor at this number, fingerprint or label.
    """
    with source.read() as fleet:
        if revision is None:
            agent_id, revision = id_and_revision(fleet, agent_id)
        if revision is not None:
            print_json(fleet.get(agent_id, revision))
            return
        revisions, labels, lines = fleet.history(agent_id), fleet.labels(agent_id), []
        for entry in revisions:
            state = (entry.fingerprint or "removed")[:12]
            names = ", ".join(name for name in labels if labels[name] == entry.number)
            line = f"{entry.number:>3}  {entry.at:%Y-%m-%d %H:%M:%S} UTC  {state}  {names}"
            lines.append(line.rstrip())
        print_result(revisions, lines, as_json)


def _said(done: Registration) -> str:
    whose = "" if done.tenant == DEFAULT_TENANT else f", tenant {done.tenant}"
    return f"{done.status.capitalize()} {done.agent_id} (revision {done.revision}{whose})"

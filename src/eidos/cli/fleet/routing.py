"""`outcome`, `outcomes` and `route`."""

import json
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from eidos.cli.fleet import reports
from eidos.cli.fleet.flags import (
    AtLabel,
    Capability,
    Domain,
    FleetSource,
    Id,
    Stored,
    WordsOnly,
    id_and_revision,
)
from eidos.cli.inputs import AsJson, Words
from eidos.cli.output import UsageError, note, print_problems, print_result
from eidos.cli.progress import progress_shown, working
from eidos.evals.runner import Progress
from eidos.fleet.line_files import read_outcomes, read_tasks
from eidos.fleet.outcomes import Outcome, Result
from eidos.fleet.routing.accuracy import routing_accuracy
from eidos.fleet.routing.results import CONFIDENT_AT
from eidos.phrasing import counted, printable, quoted


def outcome(
    agent_id: Annotated[str | None, Parameter(name="id")] = None,
    /,
    *,
    task: Annotated[str | None, Words] = None,
    result: Result | None = None,
    capability: str | None = None,
    domain: Domain = None,
    revision: str | None = None,
    label: str | None = None,
    cost: float | None = None,
    latency_ms: float | None = None,
    trace_id: str | None = None,
    file: Annotated[Path | None, Words] = None,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """Record how a task ended, for routing to learn from.

    Example: `eidos outcome docs-writer --task "Explain the new flag" --result success`

    Args:
        agent_id: The agent's id.
        task: The task, in words.
        result: How it ended.
        capability: The capability that was used.
        revision: The revision that did the work, as its render gave it.
        label: In place of --revision: its label.
        cost: What it cost, in a unit of your own.
        latency_ms: How long it took.
        trace_id: Its trace in your own telemetry.
        file: JSON Lines with the keys agent_id, task and result; - is standard input.
    """
    needed = {"agent_id": agent_id, "task": task, "result": result}
    given: dict[str, object] = {
        **needed,
        "capability": capability,
        "domain": domain,
        "revision": revision,
        "label": label,
        "cost": cost,
        "latency_ms": latency_ms,
        "trace_id": trace_id,
    }
    is_one = file is None and None not in needed.values()
    if not is_one and (file is None or any(value is not None for value in given.values())):
        raise UsageError("Give an id with --task and --result, or else --file alone.")
    with stored.open() as fleet:
        if file is None:
            if agent_id and revision is None:
                given["agent_id"], given["revision"] = id_and_revision(fleet, agent_id)
            ended = [Outcome.model_validate(given)]
        else:
            ended, problems = read_outcomes(file, fleet.revision)
            print_problems(problems)
        with working(f"Recording {counted(len(ended), 'outcome')}"):
            count = fleet.record(ended)
        unnamed = {outcome.agent_id for outcome in ended if not (outcome.revision or outcome.label)}
        if any(fleet.revision(key).number > 1 for key in unnamed):
            note("warning: It is unknown which revision did the work. Give its number or label.")
    if any(outcome.result == "decline" and outcome.domain is None for outcome in ended):
        note("warning: A decline with no domain is kept, but excludes nothing. Give its domain.")
    print_result({"recorded": count}, [f"Recorded {counted(count, 'outcome')}."], as_json)


def outcomes(
    agent_id: Id,
    /,
    *,
    by_revision: bool = False,
    limit: int = 100,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """List an agent's latest outcomes, or set its revisions side by side.

    Example: `eidos outcomes docs-writer --by-revision`

    Args:
        by_revision: Sum up all outcomes for each revision, with 95% intervals.
        limit: How many outcomes to list.
    """
    with stored.open() as fleet:
        rows: Any = (
            fleet.outcomes_by_revision(agent_id)
            if by_revision
            else fleet.outcomes(agent_id, limit=limit)
        )
    table = reports.revisions if by_revision else reports.outcomes
    print_result(rows, table(rows), as_json, f"{agent_id} has no outcomes yet.")


def route(
    task: str | None = None,
    /,
    *,
    tasks: Annotated[Path | None, Words] = None,
    capability: Capability = None,
    domain: Domain = None,
    label: AtLabel = None,
    limit: int = 5,
    confident_at: float = CONFIDENT_AT,
    words_only: WordsOnly = False,
    source: FleetSource = FleetSource(),
    as_json: Annotated[bool, Parameter(name="--json")] = False,
) -> None:
    """Rank the agents for a task, and explain each rank.

    Example: `eidos route "Is this change safe to ship?" --agents agents`

    Args:
        task: The task, in words.
        tasks: A file with one task a line; - is standard input. A table with the columns `task` and
            `expected` gives a report of accuracy.
        limit: How many agents to list.
        confident_at: The evidence from which routing is confident.
        as_json: Print a JSON line a task.
    """
    if (task is None) == (tasks is None):
        raise UsageError("Give one task in quotes, or else --tasks FILE.")
    with source.read(None if words_only else "auto") as fleet:
        answers = []
        lines: list[dict[str, Any]] = [{"task": task}]
        if tasks is not None:
            lines, problems = read_tasks(tasks, fleet.revision)
            print_problems(problems)
        with progress_shown(resumable=not source.agents, unit="agents") as listen:
            size = fleet.build_index(
                label=label, progress=lambda done, total: listen(Progress(done, total))
            )
        for number, line in enumerate(lines):
            routing = fleet.route(
                line["task"],
                capability=capability,
                domain=domain,
                label=label,
                limit=limit,
                confident_at=confident_at,
            )
            if "expected" in line:
                answers.append((routing, line["expected"]))
            if as_json:
                print(json.dumps(routing.to_dict() | line))
            elif "expected" not in line:
                if tasks is not None:
                    print("\n" * bool(number) + f"==> {printable(routing.task)} <==")
                print("\n".join(reports.routing(routing)))
        if answers:
            report = routing_accuracy(answers)
            text = "\n".join(reports.accuracy(report, confident_at))
            print(json.dumps(report.to_dict()) if as_json else text)
        if not size:
            note("warning: There are no agents. Run `eidos register`, or pass --agents PATH.")
        elif capability and not fleet.find(capability=capability, limit=1).agents:
            note(f"warning: No current agent has the capability {quoted(capability)}.")

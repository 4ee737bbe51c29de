"""`outcome` and `route`."""

import json
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.fleet_flags import Domain, FleetSource, Stored, WordsOnly
from eidos.cli.inputs import AsJson, ReadingFlags, Words
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.fleet.line_files import read_outcomes, read_tasks
from eidos.fleet.outcomes import Outcome, Result
from eidos.fleet.routing.results import Routing
from eidos.phrasing import counted, printable


def outcome(
    agent_id: Annotated[str | None, Parameter(name="id", help="The agent's id.")] = None,
    /,
    *,
    task: Annotated[str | None, Words, Parameter(help="The task, in words.")] = None,
    result: Annotated[Result | None, Parameter(help="How it ended.")] = None,
    capability: Annotated[str | None, Parameter(help="The capability that was used.")] = None,
    domain: Domain = None,
    file: Annotated[
        Path | None,
        Words,
        Parameter(help="JSON Lines with the keys agent_id, task and result; - is standard input."),
    ] = None,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """Record how a task ended, for routing to learn from.

    Example: `eidos outcome docs-writer --task "Explain the new flag" --result success`
    """
    needed = {"agent_id": agent_id, "task": task, "result": result}
    given = needed | {"capability": capability, "domain": domain}
    is_one = file is None and None not in needed.values()
    if not is_one and (file is None or any(value is not None for value in given.values())):
        raise UsageError("Give an id with --task and --result, or else --file alone.")
    with stored.open() as fleet:
        if file is None:
            ended = [Outcome.model_validate(given)]
        else:
            ended, problems = read_outcomes(file, partial(fleet.revision, tenant=stored.tenant))
            print_problems(problems, sys.stderr)
        with working(f"Recording {counted(len(ended), 'outcome')}"):
            count = fleet.record(ended, tenant=stored.tenant)
    if any(outcome.result == "decline" and outcome.domain is None for outcome in ended):
        note("warning: A decline with no domain is kept, but excludes nothing. Give its domain.")
    print_json({"recorded": count}) if as_json else print(f"Recorded {counted(count, 'outcome')}.")


def route(
    task: Annotated[str | None, Parameter(help="The task, in words.")] = None,
    /,
    *,
    tasks: Annotated[
        Path | None, Words, Parameter(help="A file with one task a line; - is standard input.")
    ] = None,
    domain: Domain = None,
    limit: Annotated[int, Parameter(help="How many agents to list.")] = 5,
    words_only: WordsOnly = False,
    source: FleetSource = FleetSource(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: Annotated[bool, Parameter(name="--json", help="Print a JSON line a task.")] = False,
) -> None:
    """Rank the agents for a task, and explain each rank.

    Example: `eidos route "Is this change safe to ship?" --agents agents`
    """
    if (task is None) == (tasks is None):
        raise UsageError("Give one task in quotes, or else --tasks FILE.")
    texts, problems = ([task or ""], []) if tasks is None else read_tasks(tasks)
    print_problems(problems, sys.stderr)
    with source.read(reading, None if words_only else "auto") as fleet:
        for number, text in enumerate(texts):
            with nullcontext() if number else working("Indexing the agents"):
                routing = fleet.route(text, domain=domain, limit=limit, tenant=source.tenant)
            if as_json:
                print(json.dumps(routing.to_dict()))
                continue
            if tasks is not None:
                print(f"{chr(10) if number else ''}==> {printable(text)} <==")
            _print_routing(routing)
        if not fleet.find(limit=1, tenant=source.tenant).agents:
            note("warning: There are no agents. Run `eidos register`, or pass --agents PATH.")


def _print_routing(routing: Routing) -> None:
    for rank, match in enumerate(routing.matches, 1):
        print(f"{rank}. {match.agent_id}  {match.score:.2f}\n   {match.reason}")
    for agent in routing.left_out:
        print(f"Left out: {agent.agent_id}, {agent.status}: {agent.reason}")
    if not routing.confident:
        print(f"Not confident: no agent fits this task{' well' if routing.matches else ''}.")

"""`degrade`, `recover` and `probe`."""

import re
from datetime import timedelta
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.fleet.flags import AtLabel, Domain, FleetSource, Id, Stored, id_and_revision
from eidos.cli.inputs import AsJson, Words
from eidos.cli.output import UsageError, print_problems, print_result
from eidos.fleet.health import HealthStatus
from eidos.fleet.state import joined, state_data
from eidos.phrasing import quoted
from eidos.problems import Code

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_PART = r"([0-9]{1,6}(?:\.[0-9]+)?) ?(ms|[smhdw]) ?"


def degrade(
    agent_id: Id,
    /,
    *,
    reason: Annotated[str, Words],
    duration: Annotated[str, Parameter(name="--for")],
    keep: bool = False,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """Take an agent out of service for a while, for every process that uses the store.

    Example: `eidos degrade docs-writer --reason rate-limited --for 10m`

    Args:
        reason: Why, such as `rate-limited`.
        duration: How long: 30s, 10m, 1h30m, 2d.
        keep: Keep the entries for other reasons, too.
    """
    lasts = _duration(duration)
    with stored.open() as fleet:
        entry = fleet.degrade(agent_id, reason, lasts, keep=keep)
        whole = fleet.degraded([agent_id]).get(agent_id, entry)
    print_result(
        {"agent_id": agent_id, **state_data(entry)}, [f"{agent_id} is degraded: {whole}"], as_json
    )


def recover(
    agent_id: Id,
    /,
    *,
    reason: Annotated[str | None, Words] = None,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """Put a degraded agent back in service. That also ends a run of failures.

    Example: `eidos recover docs-writer`

    Args:
        reason: End only the entry for this.
    """
    with stored.open() as fleet:
        fleet.recover(agent_id, reason=reason)
        entry = joined(fleet.degradations(agent_id))
    state = f"still degraded: {entry}" if entry else "in service."
    print_result({"agent_id": agent_id, **state_data(entry)}, [f"{agent_id} is {state}"], as_json)


def probe(
    agent_id: Id,
    /,
    capability: str | None = None,
    *,
    domain: Domain = None,
    label: AtLabel = None,
    source: FleetSource = FleetSource(),
    as_json: AsJson = False,
) -> int:
    """Say whether an agent can take a task now, and why. Exits 1 unless it is ready.

    Example: `eidos probe release-reviewer code-review --domain rust`

    Args:
        capability: The kind of task.
    """
    with source.read() as fleet:
        if label is None:
            agent_id, label = id_and_revision(fleet, agent_id)
        health = fleet.probe(agent_id, capability, domain=domain, label=label)
        if health.status is HealthStatus.UNAVAILABLE:  # Perhaps for want of a vocabulary.
            from eidos.workspace.lint.agent_warnings import agent_warnings

            agent = fleet.get(agent_id, label=label)
            found = agent_warnings(agent, fleet.vocabularies())
            print_problems(p for p in found if p.code is Code.UNKNOWN_VOCABULARY)
        print_result(
            {"agent_id": agent_id, **health.to_dict()},
            [f"{health.status}: {health.reason}"],
            as_json,
        )
    return 0 if health.ready else 1


def _duration(text: str) -> timedelta:
    if not re.fullmatch(f"(?:{_PART}){{1,6}}", text):
        raise UsageError(f"--for is {quoted(text)}. Give numbers with units, as in 10m or 1h30m.")
    parts = re.findall(_PART, text)
    return timedelta(seconds=sum(float(number) * _SECONDS[unit] for number, unit in parts))

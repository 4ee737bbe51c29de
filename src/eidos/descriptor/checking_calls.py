"""`check_call`: an agent's guards, for a program that runs its tools."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from eidos.calls.guards import broken_guard
from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import EidosError
from eidos.phrasing import quoted


def check_call(agent: AgentDescriptor, name: str, arguments: Mapping[str, Any] | str) -> str | None:
    """Give the rule whose guard a call breaks, or None. Paths start at the working folder.

    A value that cannot be compared, such as "a lot" with a bound, breaks the guard.
    The arguments may be JSON text, as a model's service gives them.
    """
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    if not isinstance(arguments, Mapping):
        raise EidosError(f"The arguments of {quoted(name)} are no JSON object. Do not run it.")
    guard = broken_guard(guards_of(agent), name, arguments, ".", ".")
    return str(guard["rule"]) if guard else None


def guards_of(agent: AgentDescriptor) -> list[dict[str, Any]]:
    """List an agent's guards as plain data, each with its `rule`."""
    return agent.derived(
        "guards",
        lambda: [
            guard.to_dict() | {"rule": constraint.description}
            for constraint in agent.constraints
            for guard in constraint.guard
        ],
    )

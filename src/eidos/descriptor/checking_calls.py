"""`check_call`: an agent's guards, for a program that runs its tools."""

from collections.abc import Mapping
from typing import Any

from eidos.calls.guards import broken_guard
from eidos.descriptor.agent import AgentDescriptor


def check_call(agent: AgentDescriptor, name: str, arguments: Mapping[str, Any]) -> str | None:
    """Give the rule whose guard a call breaks, or None. Paths start at the working folder.

    A value that cannot be compared, such as "a lot" with a bound, breaks the guard.
    """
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

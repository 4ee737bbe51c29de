"""A descriptor's declared placeholders, filled from a context. Every other brace is literal."""

import re
from collections.abc import Mapping
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext
from eidos.rendering.escaping import escaped, fenced, has_blocks

_FIELDS = (
    *("name", "description", "slot", "capabilities", "disposition", "goals", "constraints"),
    *("jurisdiction", "data_handling_policy", "examples"),
)


def filled(agent: AgentDescriptor, context: AgentPromptContext) -> AgentDescriptor:
    """The agent with the context's values in place. Its `variables` are those still unfilled."""
    values = {
        name: context.variables[name] for name in agent.variables if name in context.variables
    }
    if not values:
        return agent
    return agent.derived(("filled", *values.items()), lambda: _with_values(agent, values))


def unfilled_warnings(agent: AgentDescriptor) -> tuple[str, ...]:
    """A warning for each placeholder that is left in a render."""
    return tuple(
        f"The variable {name} has no value, so {{{name}}} stays as it is. "
        f"Give it one in the context, as with --var {name}=VALUE."
        for name in agent.variables
    )


def _with_values(agent: AgentDescriptor, values: Mapping[str, str]) -> AgentDescriptor:
    # One pass, so that a value which holds a placeholder stays as it was given.
    placeholder = re.compile(rf"\{{({'|'.join(map(re.escape, values))})\}}")

    def fill(data: Any) -> Any:
        if isinstance(data, dict):
            return {key: fill(item) for key, item in data.items()}
        if isinstance(data, list):
            return [fill(item) for item in data]
        return placeholder.sub(lambda m: values[m[1]], data) if isinstance(data, str) else data

    def within_briefing(match: re.Match[str]) -> str:
        value, start = values[match[1]], match.start()
        if has_blocks(value):
            return f"\n{fenced(value)}\n"
        opens_line = not match.string[match.string.rfind("\n", 0, start) + 1 : start].strip()
        return escaped(value.strip()) if opens_line and "\n" not in value else value

    changes = {key: fill(value) for key, value in agent.to_dict().items() if key in _FIELDS}
    if agent.briefing:
        changes["briefing"] = placeholder.sub(within_briefing, agent.briefing).rstrip() or None
    return agent.replace(**changes, variables=[n for n in agent.variables if n not in values])

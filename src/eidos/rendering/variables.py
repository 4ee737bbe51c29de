"""A descriptor as a model is told it: placeholders filled, and comments to Eidos left out."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext
from eidos.rendering.escaping import escaped, fenced, has_blocks

_FIELDS = {
    *("name", "description", "slot", "capabilities", "disposition", "goals", "constraints"),
    *("jurisdiction", "data_handling_policy", "examples"),
}


def filled(agent: AgentDescriptor, context: AgentPromptContext) -> AgentDescriptor:
    """Give the agent with no `eidos:` comment, and with the context's values in place.

    Its `variables` are those still unfilled. A brace that is not declared is literal.
    """
    # First, so that no value can open a comment and hide what follows it.
    agent = agent.derived("uncommented", lambda: _uncommented(agent)) or agent
    if not agent.variables:
        return agent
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


def _uncommented(agent: AgentDescriptor) -> AgentDescriptor | None:
    """Leave the comments out of every field that is told. Gives None if there are none."""
    fields = _worded_fields(agent) | {"briefing": agent.briefing}
    if not re.search(r"(?<!urn:)eidos:", str(fields)):  # A vocabulary's URI is no comment.
        return None
    from eidos.syntax.markdown import without_eidos_comments

    def bare(text: str) -> str | None:
        kept = without_eidos_comments(text)
        return text if kept == text else kept.rstrip() or None

    changes = _changed(fields, bare)
    for name in changes.keys() & {"goals", "constraints"}:
        changes[name] = [item for item in changes[name] if item["description"]]
    return agent.replace(**changes)


def _worded_fields(agent: AgentDescriptor) -> dict[str, Any]:
    return agent.model_dump(mode="json", exclude_unset=True, include=_FIELDS)


def _changed(data: Any, change: Callable[[str], str | None]) -> Any:
    """Apply a change to every string in JSON data."""
    if isinstance(data, dict):
        return {key: _changed(item, change) for key, item in data.items()}
    if isinstance(data, list):
        return [_changed(item, change) for item in data]
    return change(data) if isinstance(data, str) else data


def _with_values(agent: AgentDescriptor, values: Mapping[str, str]) -> AgentDescriptor:
    # One pass, so that a value which holds a placeholder stays as it was given.
    placeholder = re.compile(rf"\{{({'|'.join(map(re.escape, values))})\}}")

    def fill(text: str) -> str:
        return placeholder.sub(lambda match: values[match[1]], text)

    def within_briefing(match: re.Match[str]) -> str:
        value, start = values[match[1]], match.start()
        if has_blocks(value):
            return f"\n{fenced(value)}\n"
        opens_line = not match.string[match.string.rfind("\n", 0, start) + 1 : start].strip()
        return escaped(value.strip()) if opens_line and "\n" not in value else value

    changes = _changed(_worded_fields(agent), fill)
    if agent.briefing:
        changes["briefing"] = placeholder.sub(within_briefing, agent.briefing).rstrip() or None
    return agent.replace(**changes, variables=[n for n in agent.variables if n not in values])

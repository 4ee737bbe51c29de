"""A context as people type it: boxes of text, in a page or as an MCP prompt's arguments."""

from collections.abc import Mapping

from eidos import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, typed_context
from eidos.descriptor.record import invalid
from eidos.phrasing import choose_from
from eidos.problems import Code

_BOXES = {
    "goal": "The task at hand.",
    "sub_goals": "The steps of the goal, one a line.",
    "resources": "One a line, each a URI or LABEL=URI.",
    "situation": "What is going on just now.",
    "format": "markdown (the default), prose or a2a-card.",
}


def boxes_of(agent: AgentDescriptor) -> dict[str, str]:
    """Each box's name and meaning. A variable's has a prefix, since it may be called `goal`."""
    return {f"var_{name}": f"The value of {{{name}}}." for name in agent.variables} | _BOXES


def context_in(typed: Mapping[str, str], agent: AgentDescriptor) -> AgentPromptContext:
    """The context that an agent's boxes describe. One that is left blank says nothing."""
    boxes = boxes_of(agent)
    for name in typed:
        if name not in boxes:
            detail = f"is not a known key. {choose_from(name, boxes)}"
            raise invalid(Code.UNKNOWN_KEY, detail, name)
    # A browser sends CRLF.
    told = {name: text.replace("\r\n", "\n") for name, text in typed.items() if text.strip()}
    values = {name: told[f"var_{name}"] for name in agent.variables if f"var_{name}" in told}
    return typed_context(
        goal=told.get("goal"),
        sub_goals=_lines(told.get("sub_goals", "")),
        resources=_lines(told.get("resources", "")),
        situation=told.get("situation"),
        format=told.get("format"),
        variables=values,
    )


def _lines(box: str) -> list[str]:
    return [line.strip() for line in box.splitlines() if line.strip()]

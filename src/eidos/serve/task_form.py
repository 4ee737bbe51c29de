"""A context as people type it: boxes of text, in a page or as an MCP prompt's arguments."""

import re
from collections.abc import Sequence

from pydantic import Field

from eidos.descriptor.context import AgentPromptContext
from eidos.descriptor.record import Record
from eidos.errors import AgentValidationError
from eidos.problems import Code, Problem


class TaskForm(Record):
    """A box that is left blank says nothing."""

    goal: str = Field(default="", description="The task at hand.")
    sub_goals: str = Field(default="", description="The steps of the goal, one a line.")
    resources: str = Field(default="", description="One a line, each a URI or LABEL=URI.")
    situation: str = Field(default="", description="What is going on just now.")
    format: str = Field(default="", description="markdown (the default), prose or a2a-card.")

    def context(self) -> AgentPromptContext:
        """The context that the boxes describe."""
        return AgentPromptContext.model_validate(
            {
                "goal": goal_of(_text(self.goal), _lines(self.sub_goals)),
                "resources": [resource_in(line) for line in _lines(self.resources)],
                "situational_context": _text(self.situation),
                "format": _text(self.format),
            }
        )


def goal_of(text: str | None, steps: Sequence[str]) -> dict[str, object] | None:
    """A goal with its steps, as data."""
    if steps and text is None:
        detail = "is needed before sub-goals. Give one."
        raise AgentValidationError([Problem(Code.MISSING_FIELD, detail, ("goal",))])
    return None if text is None else {"description": text, "sub_goals": steps}


def resource_in(text: str) -> dict[str, str | None]:
    """`LABEL=URI`, or a bare URI, as data."""
    label, equals, uri = text.partition("=")
    # An equals sign inside a URI's own query parts nothing.
    if not equals or re.match(r"[a-z][a-z0-9+.-]*:(?://|\S*[?;])", label):
        return {"uri": text}
    return {"uri": uri, "label": label or None}


def _text(box: str) -> str | None:
    return box.replace("\r\n", "\n") if box.strip() else None  # A browser sends CRLF.


def _lines(box: str) -> list[str]:
    return [line.strip() for line in box.splitlines() if line.strip()]

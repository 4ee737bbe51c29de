"""What an agent is told for one task, beside its own description."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any, Self, cast

from pydantic import BeforeValidator, Field

from eidos.descriptor.frozen import FrozenDict
from eidos.descriptor.raw_text import cleaned
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import (
    NO_RECORD,
    NO_RECORDS,
    Choice,
    Filling,
    Items,
    Line,
    Link,
    LongText,
    OptionalRecord,
    Records,
    Sorted,
    Text,
    Variable,
    within_limit,
)
from eidos.problems import Code

# What stands before the first `=` of a bare URI or path, as it does in no label.
_LOCATION = re.compile(
    r"^(?:[.~]*[/\\]|[A-Za-z]:[/\\])|://|^[a-z][a-z0-9+.-]*:\S|[/.:]\S*[?;#][^\s?;#]+$"
)
_PARTITION = re.compile(r"[a-z_]+=[\d-]+[/\\]")  # Such as `year=2024/a.parquet`.


class RenderFormat(StrEnum):
    """The structure of a render."""

    MARKDOWN = "markdown"
    PROSE = "prose"
    A2A_CARD = "a2a-card"


class GoalContext(Record):
    """The task at hand, its steps, and the case that it belongs to."""

    shorthand = "description"

    description: Text
    sub_goals: Items[Text] = ()
    case_ref: Line | None = None


class Resource(Record):
    """Something that an agent may consult."""

    shorthand = "uri"

    uri: Link
    label: Line | None = None
    type: Line | None = None


class AgentPromptContext(Record):
    """The part of a prompt that changes from task to task. Each `with_` method gives a copy."""

    goal: OptionalRecord[GoalContext] = NO_RECORD
    resources: Records[Resource] = NO_RECORDS
    situational_context: LongText | None = None
    format: Choice[RenderFormat] = cast(Any, RenderFormat.MARKDOWN)
    variables: Annotated[
        Mapping[Variable, Filling],
        BeforeValidator(within_limit),
        Sorted,
    ] = Field(default_factory=FrozenDict)

    def with_goal(
        self,
        text: str | GoalContext,
        sub_goals: Iterable[str] | None = None,
        case_ref: str | None = None,
        *,
        raw: bool = False,
    ) -> Self:
        """Replace the goal, along with its sub-goals and case. `raw` is as in `with_situation`."""
        if raw:
            text = cleaned(text) if isinstance(text, str) else text
            sub_goals = [sub_goals] if isinstance(sub_goals, str) else sub_goals
            sub_goals = sub_goals and [cleaned(step) for step in sub_goals]
        goal = text.to_dict() if isinstance(text, GoalContext) else {"description": text}
        extras = {"sub_goals": sub_goals, "case_ref": case_ref}
        return self.replace(goal=goal | {k: v for k, v in extras.items() if v is not None})

    def with_sub_goal(self, text: str) -> Self:
        """Add a sub-goal after the others."""
        if self.goal is None:
            detail = "is needed before a sub-goal. Call with_goal() first."
            raise invalid(Code.MISSING_FIELD, detail, "goal")
        return self.with_goal(self.goal, [*self.goal.sub_goals, text])

    def with_resource(
        self, uri: str | Resource, label: str | None = None, type: str | None = None
    ) -> Self:
        """Add a resource after the others."""
        resource = uri.to_dict() if isinstance(uri, Resource) else {"uri": uri}
        resource |= {k: v for k, v in {"label": label, "type": type}.items() if v is not None}
        return self.replace(resources=[*self.resources, resource])

    def with_situation(self, text: str | None, *, raw: bool = False) -> Self:
        """Replace the situational context; None removes it.

        `raw` takes a log or a ticket: colour codes and hidden characters are dropped, not refused.
        """
        if raw and text is not None:
            text = cleaned(text).rstrip() or None
        return self.replace(situational_context=text)

    def with_variables(self, values: Mapping[str, object] | None = None, /, **more: object) -> Self:
        """Add values for an agent's declared `variables`, or replace those of the same name."""
        return self.replace(variables={**self.variables, **(values or {}), **more})

    def with_format(self, format: RenderFormat | str) -> Self:
        """Replace the format."""
        return self.replace(format=format)


def typed_context(
    *,
    goal: str | None = None,
    sub_goals: Sequence[str] = (),
    case_ref: str | None = None,
    resources: Iterable[str] = (),
    situation: str | None = None,
    format: str | None = None,
    variables: Mapping[str, str] | None = None,
    raw: bool = False,
) -> AgentPromptContext:
    """The context that flags, a form or a tool's arguments spell out in plain texts."""
    if raw:
        goal, sub_goals = goal and cleaned(goal), [cleaned(step) for step in sub_goals]
        situation = cleaned(situation or "").rstrip() or None
        variables = {name: cleaned(value) for name, value in (variables or {}).items()}
    if goal is None and (sub_goals or case_ref):
        detail = "is needed before sub-goals. Give one."
        raise invalid(Code.MISSING_FIELD, detail, "goal")
    task = {"description": goal, "sub_goals": sub_goals, "case_ref": case_ref}
    return AgentPromptContext.model_validate(
        {
            "goal": None if goal is None else task,
            "resources": [_resource_in(text) for text in resources],
            "situational_context": situation,
            "format": format,
            "variables": variables or None,
        }
    )


def _resource_in(text: str) -> dict[str, str | None]:
    """Read `LABEL=URI`, or a bare URI or path, which may hold an equals sign of its own."""
    label, equals, uri = text.partition("=")
    # `CI/CD=https://…` has a label, and `data/date=2024/a.csv` has none.
    is_relative_path = re.search(r"[/\\]", label) and not re.match(r"\w+://|[.~]*/", uri)
    if not equals or is_relative_path or _LOCATION.search(label) or _PARTITION.match(text):
        return {"uri": text}
    return {"uri": uri, "label": label or None}

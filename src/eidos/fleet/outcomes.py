"""How tasks ended, and what an agent's record is worth."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from eidos.descriptor.record import Record, invalid, optional
from eidos.descriptor.values import AnyCase, Identifier, Line, LongText
from eidos.fleet.intervals import wilson
from eidos.fleet.labels import Label
from eidos.fleet.names import reference
from eidos.fleet.state import in_utc
from eidos.problems import Code
from eidos.syntax.characters import hidden_characters
from eidos.syntax.lines import substituted

Result = Literal["success", "partial", "failure", "decline"]

QUALITY = {"success": 1.0, "partial": 0.5, "failure": 0.0}
"""What each result counts for. A decline says nothing of quality."""

_Z = 1.645  # One-sided, 95%.


def _visible(text: Any) -> Any:
    """A task is pasted from anywhere, so what a descriptor would refuse becomes a space."""
    if not isinstance(text, str) or len(text) > 400_000:
        return text
    text = text.replace("\r\n", "\n")
    return substituted(text, [(*match.span(), " ") for match in hidden_characters(text)])


def _no_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise invalid(Code.WRONG_TYPE, f"is {str(value).lower()}; it must be a number.")
    return value


def _reference(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise invalid(Code.WRONG_TYPE, "must be a revision's number, a fingerprint or a label.")
    return value


Instant = Annotated[datetime, AfterValidator(in_utc)]
Amount = Annotated[float, Field(ge=0, le=1e15, allow_inf_nan=False), BeforeValidator(_no_flag)]
TaskText = Annotated[LongText, BeforeValidator(_visible)]


class Outcome(Record):
    """How one task that an agent was given ended."""

    agent_id: Identifier = Field(description="The agent that was given the task.")
    task: TaskText = Field(description="The task, in the words that were or could be routed.")
    result: Annotated[Result, AnyCase] = Field(description="How it ended.")
    capability: Line | None = optional("The capability that was used.")
    domain: Line | None = optional("The task's domain.")
    at: Instant | None = optional("When it ended. Default: when it is recorded.")
    revision: Annotated[int | str, BeforeValidator(_reference)] | None = optional(
        "The revision that did the work, as a render gives it: a number, a "
        "fingerprint or a label. With neither this nor `label`, it is unknown, unless the agent "
        "has only one."
    )
    label: Label | None = optional("In place of `revision`: the one that had this label `at` then.")
    cost: Amount | None = optional("What it cost, in a unit of your own.")
    latency_ms: Amount | None = optional("How long it took.")
    trace_id: Line | None = optional("Its trace in your own telemetry.")

    @model_validator(mode="after")
    def _names_one_revision(self) -> Self:
        reference(self.revision, self.label)
        return self


class KnownTask(Record):
    """A task, and the agent that should get it."""

    task: TaskText
    expected: Identifier | None = optional("An agent's id, or null if none should.")


def wilson_lower_bound(quality: float, count: int) -> float:
    """The success rate that `count` outcomes of this total quality vouch for."""
    return wilson(quality, count, _Z)[0] if count else 0.0

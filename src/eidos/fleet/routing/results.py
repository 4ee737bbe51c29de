"""What `route` takes, and what it answers with."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from eidos.descriptor.record import Record, optional
from eidos.descriptor.values import Line
from eidos.fleet.health import HealthStatus, Thresholds
from eidos.fleet.labels import Label
from eidos.fleet.outcomes import TaskText
from eidos.fleet.state import Degradation
from eidos.json_data import JsonResult

Method = Literal["words", "words+embeddings"]

CONFIDENT_AT = 0.51
"""The evidence that makes routing confident. Chosen on the tuning half of its benchmark."""


class RoutingOptions(Record):
    """Which agents to route among, and when to be confident."""

    capability: Line | None = optional("Only agents that have this one.")
    domain: Line | None = optional("The task's domain, such as `rust`.")
    label: Label | None = optional("Only agents with this label, such as `production`, and at it.")
    confident_at: Annotated[float, Field(ge=0, le=100, allow_inf_nan=False)] = optional(
        "The `evidence` from which it is confident.", CONFIDENT_AT
    )


class RoutingRequest(RoutingOptions):
    """What `route` was asked."""

    task: TaskText = Field(description="The task, in words.")
    limit: Annotated[int, Field(ge=1, le=10**9)]


class RoutingQuery(NamedTuple):
    """A task, with all that is known about it before any agent is looked at."""

    request: RoutingRequest
    capabilities: Collection[Collection[str]]
    """The marks that answer for the capability, if one was asked for, in tiers, best first."""
    thresholds: Thresholds
    now: datetime
    degraded: Mapping[str, Degradation]
    decliners: Mapping[str, str]
    """The agents whose declines exclude the domain, each with the reason."""


class Match(JsonResult):
    """An agent that could take the task, and why it has its rank."""

    agent_id: str
    name: str
    score: float
    """What the matches are sorted by: `fit`, adjusted for the agent's record and health."""
    fit: float
    """How like the task is to what the agent declares, or has succeeded at."""
    similarity: float | None
    """The cosine of the embeddings. None when routing by words alone."""
    words: tuple[str, ...]
    """The task's words that the agent shares, weightiest first."""
    capability: str | None
    """The capability that is nearest in meaning, if one stands out."""
    outcomes: int
    """How many outcomes `reliability` rests on."""
    reliability: float | None
    """The Wilson lower bound of its success rate. None for a newcomer."""
    status: HealthStatus
    reason: str
    revision: int | None = None
    """The revision that was ranked. Render it, and record the outcome against it."""


class LeftOut(JsonResult):
    """An agent that fits well enough to be listed, but is degraded or excluded."""

    agent_id: str
    status: HealthStatus
    reason: str
    name: str = ""
    score: float = 0.0
    """What it would have scored."""


class Routing(JsonResult):
    """The agents for a task, best first."""

    task: str
    confident: bool
    """Whether the first match fits well enough to be given the task unasked."""
    matches: tuple[Match, ...]
    left_out: tuple[LeftOut, ...]
    method: Method
    evidence: float | None = None
    """The first match's fit plus half its lead. None if there is none, or it is weak."""

    def __bool__(self) -> bool:
        return self.confident

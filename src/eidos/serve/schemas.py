"""What the API and the MCP tools take and give, where the library has no record for it."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.record import Record
from eidos.descriptor.values import Items, Line, Text
from eidos.fleet.health import HealthStatus
from eidos.fleet.outcomes import Outcome, TaskText
from eidos.fleet.revisions import RegistrationStatus

PAGE, MAX_PAGE = 50, 200

Limit = Annotated[int, Field(ge=1, le=MAX_PAGE, strict=True)]


class RegisterRequest(Record):
    """Agents to store, all or none."""

    agents: Items[AgentDescriptor]
    sync: bool = Field(default=False, description="Also remove every other agent of the tenant.")


class VerifyRequest(Record):
    """A text to check against an agent's facts."""

    text: Annotated[str, Field(max_length=500_000, description="A prompt, or a card in JSON.")]
    context: AgentPromptContext | None = None
    strict: bool = Field(default=False, description="Ask for all that a render says.")


class DegradeRequest(Record):
    """Why an agent is out of service, and for how long."""

    reason: Text
    seconds: Annotated[float, Field(ge=0.001, le=3660 * 86_400, strict=True)]


class OutcomesRequest(Record):
    """How some tasks ended."""

    outcomes: Items[Outcome]


class RouteRequest(Record):
    """A task that needs an agent."""

    task: TaskText = Field(description="The task, in words.")
    domain: Line | None = Field(default=None, description="The task's domain, such as `rust`.")
    limit: Limit = Field(default=5, description="How many agents to list.")


class FieldProblem(BaseModel):
    """One thing that is wrong with a request."""

    code: str
    field: str
    message: str


class Refusal(BaseModel):
    """Why a request was not served, as in RFC 9457."""

    title: str
    status: int
    detail: str
    problems: list[FieldProblem]


class FileProblem(BaseModel):
    """One thing that is wrong with a served file."""

    path: str | None
    line: int | None
    column: int | None
    severity: Literal["error", "warning"]
    code: str
    message: str


class ServerHealth(BaseModel):
    """The store answers. `problems` lists the errors in served files, for a caller with access."""

    status: Literal["ok"]
    problems: list[FileProblem]


class AgentPage(BaseModel):
    """Some agents. Pass `next` as `after` for more; it is null on the last page."""

    agents: list[AgentDescriptor]
    next: str | None


class Registration(BaseModel):
    """What a write did to an agent, and the revision that the agent is now at."""

    tenant: str
    agent_id: str
    status: RegistrationStatus
    revision: int


class Registrations(BaseModel):
    """What a write did to each agent."""

    registrations: list[Registration]


class Revision(BaseModel):
    """One entry of an agent's history."""

    agent_id: str
    revision: int
    fingerprint: str | None
    removed: bool
    at: datetime


class RevisionPage(BaseModel):
    """Revisions, oldest first. Pass `next` as `after` for more; it is null on the last page."""

    revisions: list[Revision]
    next: int | None


class Change(BaseModel):
    """A fact or a value that differs. `audience` says where it shows."""

    id: str
    kind: Literal["added", "removed", "changed"]
    before: Any
    after: Any
    audience: list[Literal["prompt", "card"]]


class Changes(BaseModel):
    """What differs between two revisions."""

    changes: list[Change]


class Fallback(BaseModel):
    """A section that a model was asked to word and did not, and why."""

    section: str
    reason: str


class Render(BaseModel):
    """A prompt or a card. `checker` and `fallbacks` are there if a model was asked."""

    agent_id: str
    format: RenderFormat
    content: str
    enriched: bool
    warnings: list[str]
    checker: str | None = None
    fallbacks: list[Fallback] = []


class Verification(BaseModel):
    """The ids of the facts that a text lacks, and the sentences that it adds."""

    complete: bool
    faithful: bool
    missing: list[str]
    unsupported: list[str]
    checker: str


class Health(BaseModel):
    """Whether an agent can take a task now, and why."""

    status: HealthStatus
    reason: str
    capability: str | None
    match: str | None
    confidence: float | None
    expires_at: datetime | None


class State(BaseModel):
    """Whether an agent is out of service, why, and until when."""

    degraded: bool
    reason: str | None
    expires_at: datetime | None


class Outcomes(BaseModel):
    """An agent's latest outcomes, newest first."""

    outcomes: list[Outcome]


class Recorded(BaseModel):
    """How many outcomes were stored."""

    recorded: int


class Match(BaseModel):
    """An agent that could take the task, and why it has its rank."""

    agent_id: str
    name: str
    score: float
    fit: float
    similarity: float | None
    words: list[str]
    capability: str | None
    outcomes: int
    reliability: float | None
    status: HealthStatus
    reason: str


class LeftOut(BaseModel):
    """An agent that fits, but is degraded or excluded."""

    agent_id: str
    status: HealthStatus
    reason: str


class Routing(BaseModel):
    """The agents for a task, best first. `confident`: the first may be given it unasked."""

    task: str
    confident: bool
    matches: list[Match]
    left_out: list[LeftOut]
    method: str

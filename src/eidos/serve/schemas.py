"""The schemas of what the API and the MCP tools take and give."""

from datetime import datetime
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, Field, create_model

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.record import Record
from eidos.descriptor.values import Items, Line, Text
from eidos.fleet import health, revisions
from eidos.fleet.outcomes import Outcome, TaskText
from eidos.fleet.routing import results
from eidos.json_data import JSON_KEYS
from eidos.rendering import diff, prompt
from eidos.verification import verifying

PAGE, MAX_PAGE = 50, 200

Limit = Annotated[int, Field(ge=1, le=MAX_PAGE, strict=True)]


def _model_of(result: type, description: str, **published: object) -> type[BaseModel]:
    """The schema of a library result's `to_dict`. `published` overrides the type of a key."""
    hints = get_type_hints(result)
    fields: dict[str, Any] = {
        key: hints.get(attribute) or get_type_hints(getattr(result, attribute).fget)["return"]
        for key, attribute in JSON_KEYS[result].items()
    }
    fields |= {key: published[key] for key in fields.keys() & published.keys()}
    return create_model(result.__name__, __doc__=description, __module__=__name__, **fields)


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


Registration: Any = _model_of(
    revisions.Registration,
    "What a write did to an agent, and the revision that the agent is now at.",
)


class Registrations(BaseModel):
    """What a write did to each agent."""

    registrations: list[Registration]


Revision: Any = _model_of(revisions.Revision, "One entry of an agent's history.")


class RevisionPage(BaseModel):
    """Revisions, oldest first. Pass `next` as `after` for more; it is null on the last page."""

    revisions: list[Revision]
    next: int | None


Change: Any = _model_of(
    diff.Change,
    "A fact or a value that differs. `audience` says where it shows.",
    audience=list[Literal["prompt", "card"]],
)


class Changes(BaseModel):
    """What differs between two revisions."""

    changes: list[Change]


Fallback: Any = _model_of(
    prompt.Fallback, "A section that a model was asked to word and did not, and why."
)


class Render(BaseModel):
    """A prompt or a card. `checker` and `fallbacks` are there if a model was asked."""

    agent_id: str
    format: RenderFormat
    content: str
    enriched: bool
    warnings: list[str]
    checker: str | None = None
    fallbacks: list[Fallback] = []


Verification: Any = _model_of(
    verifying.Verification,
    "The ids of the facts that a text lacks, and the sentences that it adds.",
)


Health: Any = _model_of(
    health.Health, "Whether an agent can take a task now, and why.", match=str | None
)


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


Match: Any = _model_of(results.Match, "An agent that could take the task, and why it has its rank.")


LeftOut: Any = _model_of(results.LeftOut, "An agent that fits, but is degraded or excluded.")


Routing: Any = _model_of(
    results.Routing,
    "The agents for a task, best first. `confident`: the first may be given it unasked.",
    matches=list[Match],
    left_out=list[LeftOut],
    method=str,
)

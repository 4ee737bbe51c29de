"""The schemas of what the API and the MCP tools take and give."""

from datetime import datetime
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, Field, create_model

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.record import Record
from eidos.descriptor.values import Identifier, Items, Line, Text
from eidos.descriptor.vocabulary import Vocabulary
from eidos.fleet import comparison, health, labels, revisions
from eidos.fleet.outcomes import Outcome, TaskText
from eidos.fleet.routing import accuracy, results
from eidos.json_data import JSON_KEYS
from eidos.rendering import diff, prompt
from eidos.verification import verifying

PAGE, MAX_PAGE = 50, 200

Limit = Annotated[int, Field(ge=1, le=MAX_PAGE, strict=True)]


def _model_of(result: type, **published: object) -> type[BaseModel]:
    """The schema of a library result's `to_dict`. `published` overrides the type of a key."""
    hints = get_type_hints(result)
    fields: dict[str, Any] = {
        key: hints.get(attribute) or get_type_hints(getattr(result, attribute).fget)["return"]
        for key, attribute in JSON_KEYS[result].items()
    }
    fields |= {key: published[key] for key in fields.keys() & published.keys()}
    return create_model(result.__name__, __doc__=result.__doc__, __module__=__name__, **fields)


class RegisterRequest(Record):
    """Agents to store, all or none."""

    agents: Items[AgentDescriptor]
    sync: bool = Field(default=False, description="Also remove every other agent of the tenant.")
    vocabularies: Items[Vocabulary] = Field(default=(), description="Stored with the agents.")


class MoveRequest(Record):
    """A condition for moving a label."""

    expect: Annotated[int, Field(ge=0, strict=True)] | None = Field(
        default=None, description="Refuse unless the label is on this revision, or for 0 on none."
    )


class LabelRequest(MoveRequest):
    """Where a label should go."""

    revision: Annotated[int, Field(strict=True)] | Line | None = Field(
        default=None, description="A number, a fingerprint or a label. Default: the current one."
    )


class VerifyRequest(Record):
    """A text to check against an agent's facts."""

    text: Annotated[str, Field(max_length=500_000, description="A prompt, or a card in JSON.")]
    context: AgentPromptContext | None = None
    strict: bool = Field(default=False, description="Ask for all that a render says.")


class DegradeRequest(Record):
    """Why an agent is out of service, and for how long."""

    reason: Text
    seconds: Annotated[float, Field(ge=0.001, le=3660 * 86_400, strict=True)]
    keep: bool = Field(default=False, description="Keep the entries for other reasons, too.")


class OutcomesRequest(Record):
    """How some tasks ended."""

    outcomes: Items[Outcome]


class RouteRequest(results.RoutingRequest):
    """A task that needs an agent."""

    limit: Limit = Field(default=5, description="How many agents to list.")


class KnownTask(Record):
    """A task, and the agent that should get it."""

    task: TaskText
    expected: Identifier | None = Field(description="An agent's id, or null if none should.")


class AccuracyRequest(results.RoutingOptions):
    """Tasks whose agents are known."""

    tasks: Items[KnownTask]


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


Registration: Any = _model_of(revisions.Registration)


class Registrations(BaseModel):
    """What a write did to each agent."""

    registrations: list[Registration]


Revision: Any = _model_of(revisions.Revision)


class RevisionPage(BaseModel):
    """Revisions, oldest first. Pass `next` as `after` for more; it is null on the last page."""

    revisions: list[Revision]
    next: int | None


class Labels(BaseModel):
    """The revision that each of an agent's labels is on."""

    labels: dict[str, int]


LabelMove: Any = _model_of(labels.LabelMove)


class LabelMovePage(BaseModel):
    """Moves, oldest first. Pass `next` as `after` for more; it is null on the last page."""

    moves: list[LabelMove]
    next: int | None


class Vocabularies(BaseModel):
    """A tenant's vocabularies, but for the built-in ones."""

    vocabularies: list[Vocabulary]


Change: Any = _model_of(diff.Change, audience=list[Literal["prompt", "card"]])


class Changes(BaseModel):
    """What differs between two revisions."""

    changes: list[Change]


Fallback: Any = _model_of(prompt.Fallback)


class Render(BaseModel):
    """A prompt or a card. `checker` and `fallbacks` are there if a model was asked."""

    agent_id: str
    format: RenderFormat
    content: str
    enriched: bool
    warnings: list[str]
    revision: int = Field(description="Record the outcome against it.")
    checker: str | None = None
    fallbacks: list[Fallback] = []


Verification: Any = _model_of(verifying.Verification)


Health: Any = _model_of(health.Health, match=str | None)


class State(BaseModel):
    """Whether an agent is out of service, why, and until when."""

    degraded: bool
    reason: str | None
    expires_at: datetime | None


class Outcomes(BaseModel):
    """An agent's latest outcomes, newest first."""

    outcomes: list[Outcome]


RevisionOutcomes: Any = _model_of(comparison.RevisionOutcomes)


class OutcomesByRevision(BaseModel):
    """Each revision that has outcomes, oldest first."""

    revisions: list[RevisionOutcomes]


RoutingAccuracy: Any = _model_of(accuracy.RoutingAccuracy)


class Recorded(BaseModel):
    """How many outcomes were stored."""

    recorded: int


Match: Any = _model_of(results.Match)


LeftOut: Any = _model_of(results.LeftOut)


Routing: Any = _model_of(results.Routing, matches=list[Match], left_out=list[LeftOut], method=str)

"""The schemas of what the API and the MCP tools take and give."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, BeforeValidator, Field, create_model
from typing_extensions import TypedDict

from eidos import AgentDescriptor, AgentPromptContext, RenderFormat, Vocabulary
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import Items, Line, Text
from eidos.fleet import LabelMove, Registration, RevisionOutcomes, revisions
from eidos.fleet.outcomes import KnownTask, Outcome
from eidos.fleet.routing import results
from eidos.json_data import JSON_KEYS
from eidos.problems import Code
from eidos.rendering import diff, prompt
from eidos.verification import verifying

PAGE, MAX_PAGE = 50, 200

Limit = Annotated[int, Field(ge=1, le=MAX_PAGE, strict=True)]


def _model_of(result: type, **published: Any) -> Any:
    """Make the schema of a result whose JSON is not its fields. `published` overrides types."""
    hints = get_type_hints(result) | published
    fields: dict[str, Any] = {
        key: hints.get(attribute) or get_type_hints(getattr(result, attribute).fget)["return"]
        for key, attribute in JSON_KEYS[result].items()
    }
    return create_model(result.__name__, __doc__=result.__doc__, **fields)


Revision: Any = _model_of(revisions.Revision)
Change: Any = _model_of(diff.Change, audience=list[Literal["prompt", "card"]])
Fallback: Any = _model_of(prompt.Fallback)
Verification: Any = _model_of(verifying.Verification)


class Arguments(Record, use_attribute_docstrings=True):
    """What a caller sends. A field's docstring is published as its description."""


class RegisterRequest(Arguments):
    """Agents to store, all or none."""

    agents: Items[AgentDescriptor]
    sync: bool = False
    """Also remove every other agent of the tenant."""
    vocabularies: Items[Vocabulary] = ()
    """Stored with the agents."""


class MoveRequest(Arguments):
    """A condition for moving a label."""

    expect: Annotated[int, Field(ge=0, strict=True)] | None = None
    """Refuse unless the label is on this revision, or for 0 on none."""


class LabelRequest(MoveRequest):
    """Where a label should go."""

    revision: Annotated[int, Field(strict=True)] | Line | None = None
    """A number, a fingerprint or a label. Default: the current one."""


class VerifyRequest(Arguments):
    """A text to check against an agent's facts."""

    text: Annotated[str, Field(max_length=500_000, description="A prompt, or a card in JSON.")]
    context: AgentPromptContext | None = None
    strict: bool = False
    """Ask for all that a render says."""


class DegradeRequest(Arguments):
    """Why an agent is out of service, and for how long."""

    reason: Text
    seconds: Annotated[float, Field(ge=0.001, le=3660 * 86_400, strict=True)]
    keep: bool = False
    """Keep the entries for other reasons, too."""


class OutcomesRequest(Record):
    """How some tasks ended."""

    outcomes: Items[Outcome]


class RouteRequest(results.RoutingRequest, use_attribute_docstrings=True):
    """Rank the healthy agents for a task, with reasons. If not `confident`, none fits well."""

    limit: Limit = 5
    """How many agents to list."""


def _with_expected(task: object) -> object:
    if isinstance(task, dict) and "expected" not in task:
        raise invalid(Code.MISSING_FIELD, "is missing. Give an agent's id, or null.", "expected")
    return task


class AccuracyRequest(results.RoutingOptions):
    """Route tasks whose agents are known, and report how often it was right."""

    tasks: Items[Annotated[KnownTask, BeforeValidator(_with_expected)]]


class FieldProblem(TypedDict):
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


class FileProblem(TypedDict):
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


class Registrations(TypedDict):
    """What a write did to each agent."""

    registrations: list[Registration]


class RevisionPage(TypedDict):
    """Revisions, oldest first. Pass `next` as `after` for more; it is null on the last page."""

    revisions: list[Revision]
    next: int | None


class Labels(TypedDict):
    """The revision that each of an agent's labels is on."""

    labels: dict[str, int]


class LabelMovePage(TypedDict):
    """Moves, oldest first. Pass `next` as `after` for more; it is null on the last page."""

    moves: list[LabelMove]
    next: int | None


class Vocabularies(TypedDict):
    """A tenant's vocabularies, but for the built-in ones."""

    vocabularies: list[Vocabulary]


class Changes(TypedDict):
    """What differs between two revisions."""

    changes: Sequence[Change]


class Render(BaseModel, use_attribute_docstrings=True):
    """A prompt or a card. `checker` and `fallbacks` are there if a model was asked."""

    agent_id: str
    format: RenderFormat
    content: str
    enriched: bool
    warnings: list[str]
    revision: int
    """Record the outcome against it."""
    checker: str | None = None
    fallbacks: list[Fallback] = []


class State(BaseModel):
    """Whether an agent is out of service, why, and until when."""

    degraded: bool
    reason: str | None
    expires_at: datetime | None


class Outcomes(TypedDict):
    """An agent's latest outcomes, newest first."""

    outcomes: list[Outcome]


class OutcomesByRevision(TypedDict):
    """Each revision that has outcomes, oldest first."""

    revisions: list[RevisionOutcomes]


class Recorded(TypedDict):
    """How many outcomes were stored."""

    recorded: int

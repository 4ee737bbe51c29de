"""The MCP tools. None of them writes."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any, NamedTuple

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from eidos.descriptor.context import RenderFormat, typed_context
from eidos.descriptor.record import Record
from eidos.descriptor.values import Identifier, Items, Line, LongText, Text
from eidos.errors import AgentValidationError, EidosError
from eidos.fleet.errors import NotFoundError
from eidos.fleet.labels import Label
from eidos.fleet.names import reference
from eidos.phrasing import choose_from, quoted
from eidos.serve import schemas
from eidos.serve.refusals import refusal_for
from eidos.serve.service import Service

Json = dict[str, Any]


class Find(Record):
    """List the agents that pass every filter given. To choose one for a task, use `route`."""

    slot: Line | None = Field(default=None, description="The agent's role, such as `reviewer`.")
    capability: Line | None = Field(default=None, description="Such as `code-review`.")
    tag: Line | None = Field(default=None, description="A capability's keyword.")
    domain: Line | None = Field(default=None, description="Leaves out the agents that exclude it.")
    limit: schemas.Limit = Field(default=schemas.PAGE, description="The size of the page.")
    after: str | None = Field(default=None, description="The `next` of the page before.")


class Route(schemas.RouteRequest):
    """Rank the healthy agents for a task, with reasons. If not `confident`, none fits well."""


class Probe(Record):
    """Say whether an agent can take a task now, and why."""

    agent_id: Identifier = Field(description="As `find` or `route` gives it.")
    capability: Line | None = Field(default=None, description="The kind of task.")
    domain: Line | None = Field(default=None, description="The task's domain, such as `rust`.")
    label: Label | None = Field(default=None, description="Such as `production`.")


class RouteAccuracy(schemas.AccuracyRequest):
    """Route tasks whose agents are known, and report how often it was right."""


class Releases(Record):
    """Say which revision each of an agent's labels is on, and how the labels last moved."""

    agent_id: Identifier = Field(description="As `find` or `route` gives it.")
    limit: schemas.Limit = Field(default=10, description="How many moves to list.")


class Released(schemas.Labels):
    """An agent's labels, and their latest moves, oldest first."""

    moves: list[schemas.LabelMove]


class TrackRecord(Record):
    """Say how an agent's latest tasks ended, and whether each revision did better than the last."""

    agent_id: Identifier = Field(description="As `find` or `route` gives it.")
    limit: schemas.Limit = Field(default=10, description="How many outcomes to list.")


class Ended(schemas.OutcomesByRevision, schemas.Outcomes):
    """An agent's latest outcomes, newest first, and all of them summed up by revision."""


class RenderArguments(Record):
    """Write an agent's system prompt for a task, or its A2A card."""

    model_config = ConfigDict(title="Render")

    agent_id: Identifier = Field(description="As `find` or `route` gives it.")
    format: RenderFormat = RenderFormat.MARKDOWN
    goal: Text | None = Field(default=None, description="The task at hand.")
    sub_goals: Items[Text] = Field(default=(), description="The steps of the goal.")
    resources: Items[Text] = Field(default=(), description="Each a URI, or LABEL=URI.")
    situation: LongText | None = Field(default=None, description="What is going on just now.")
    variables: dict[str, str] | None = Field(
        default=None, description="A value for each of the agent's `variables`, which `find` lists."
    )
    revision: Annotated[int, Field(ge=1)] | None = Field(
        default=None, description="As `route` gives it. Default: the current one."
    )
    label: Label | None = Field(default=None, description="In place of `revision`: `production`.")


class Summary(BaseModel):
    """An agent in brief, since a model pays for each word. Its resource has the rest."""

    id: str
    name: str
    description: str | None
    slot: str | None
    capabilities: list[str]
    variables: list[str]


class Found(BaseModel):
    """Some agents. Pass `next` as `after` for more; it is null on the last page."""

    agents: list[Summary]
    next: str | None


async def _find(service: Service, tenant: str, asked: Find) -> Json:
    page = await service.reads.call(partial(service.fleet.find, **dict(asked), tenant=tenant))
    agents = [
        Summary.model_validate(
            {**dict(agent), "capabilities": [c.name for c in agent.capabilities]}
        )
        for agent in page.agents
    ]
    return Found(agents=agents, next=page.next).model_dump()


async def _route(service: Service, tenant: str, asked: Route) -> Json:
    return (await service.route(tenant, asked)).to_dict()


async def _probe(service: Service, tenant: str, asked: Probe) -> Json:
    return (await service.probe(tenant, **dict(asked))).to_dict()


async def _render(service: Service, tenant: str, asked: RenderArguments) -> Json:
    context = typed_context(**asked.model_dump(exclude={"agent_id", "revision", "label"}))
    revision = reference(asked.revision, asked.label)
    return (await service.render(tenant, asked.agent_id, context, revision=revision)).to_dict()


async def _route_accuracy(service: Service, tenant: str, asked: RouteAccuracy) -> Json:
    return (await service.accuracy(tenant, asked)).to_dict()


async def _labels(service: Service, tenant: str, asked: Releases) -> Json:
    def read() -> Json:
        labels = service.fleet.labels(asked.agent_id, tenant=tenant)
        moves = service.fleet.label_history(asked.agent_id, tenant=tenant)[-asked.limit :]
        return {"labels": labels, "moves": [move.to_dict() for move in moves]}

    return await service.reads.call(read)


async def _outcomes(service: Service, tenant: str, asked: TrackRecord) -> Json:
    def read() -> Json:
        latest = service.fleet.outcomes(asked.agent_id, limit=asked.limit, tenant=tenant)
        revisions = service.fleet.outcomes_by_revision(asked.agent_id, tenant=tenant)
        return {
            "outcomes": [outcome.to_dict() for outcome in latest],
            "revisions": [summary.to_dict() for summary in revisions],
        }

    return await service.reads.call(read)


class Tool(NamedTuple):
    """What a tool takes, does and gives. The docstring of what it takes describes it."""

    takes: type[Record]
    does: Callable[[Service, str, Any], Awaitable[Json]]
    gives: type[BaseModel]

    def listed(self, name: str) -> types.Tool:
        """The tool as a client is told of it."""
        schema = self.takes.model_json_schema()
        return types.Tool(
            name=name,
            description=schema.pop("description"),
            input_schema=schema,
            output_schema=self.gives.model_json_schema(),
            annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
        )


TOOLS = {
    "find": Tool(Find, _find, Found),
    "route": Tool(Route, _route, schemas.Routing),
    "probe": Tool(Probe, _probe, schemas.Health),
    "render": Tool(RenderArguments, _render, schemas.Render),
    "labels": Tool(Releases, _labels, Released),
    "outcomes": Tool(TrackRecord, _outcomes, Ended),
    "route_accuracy": Tool(RouteAccuracy, _route_accuracy, schemas.RoutingAccuracy),
}


async def call_tool(
    service: Service, tenant: str, params: types.CallToolRequestParams
) -> types.CallToolResult:
    """A tool's result. A failure is a result too, so that the model reads it and tries again."""
    tool = TOOLS.get(params.name)
    if tool is None:
        fix = choose_from(params.name, TOOLS)
        raise NotFoundError(f"There is no tool {quoted(params.name)}. {fix}")
    try:
        data = await tool.does(service, tenant, tool.takes.model_validate(params.arguments or {}))
    except EidosError as error:
        text = str(error if isinstance(error, AgentValidationError) else refusal_for(error))
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
    text = json.dumps(data, ensure_ascii=False)
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=data)

"""The MCP tools. None of them writes."""

import json
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NamedTuple

from mcp import types
from pydantic import BaseModel, Field, TypeAdapter

from eidos import AgentValidationError, EidosError
from eidos.descriptor.context import RenderFormat, typed_context
from eidos.descriptor.record import Record
from eidos.descriptor.values import Identifier, Items, Line, LongText, Text
from eidos.fleet import Fleet, Health, LabelMove, NotFoundError, Routing, RoutingAccuracy
from eidos.fleet.labels import Label
from eidos.fleet.revisions import Search
from eidos.phrasing import choose_from, quoted
from eidos.serve import schemas
from eidos.serve.http.dependencies import json_text
from eidos.serve.refusals import refusal_for
from eidos.serve.service import ServedFleet


class Find(Search, use_attribute_docstrings=True):
    """List the agents that pass every filter given. To choose one for a task, use `route`."""

    limit: schemas.Limit = schemas.PAGE
    """The size of the page."""


class _OfAgent(schemas.Arguments):
    agent_id: Identifier
    """As `find` or `route` gives it."""


class Probe(_OfAgent):
    """Say whether an agent can take a task now, and why."""

    capability: Line | None = None
    """The kind of task."""
    domain: Line | None = None
    """The task's domain, such as `rust`."""
    label: Label | None = None
    """Such as `production`."""


class Releases(_OfAgent):
    """Say which revision each of an agent's labels is on, and how the labels last moved."""

    limit: schemas.Limit = 10
    """How many of the latest to list."""


class TrackRecord(Releases):
    """Say how an agent's latest tasks ended, and whether each revision did better than the last."""


class Released(schemas.Labels):
    """An agent's labels, and their latest moves, oldest first."""

    moves: list[LabelMove]


class Ended(schemas.OutcomesByRevision, schemas.Outcomes):
    """An agent's latest outcomes, newest first, and all of them summed up by revision."""


class RenderArguments(_OfAgent):
    """Write an agent's system prompt for a task, or its A2A card."""

    format: RenderFormat = RenderFormat.MARKDOWN
    goal: Text | None = None
    """The task at hand."""
    sub_goals: Items[Text] = ()
    """The steps of the goal."""
    resources: Items[Text] = ()
    """Each a URI, or LABEL=URI."""
    situation: LongText | None = None
    """What is going on just now."""
    variables: dict[str, object] | None = None
    """A text, number or boolean for each of the agent's `variables`, which `find` lists."""
    revision: Annotated[int, Field(ge=1)] | None = None
    """As `route` gives it. Default: the current one."""
    label: Label | None = None
    """In place of `revision`: `production`."""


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


async def _find(fleet: ServedFleet, asked: Find) -> object:
    page = await fleet.read(Fleet.find, **dict(asked))
    agents = [
        dict(agent, capabilities=[c.name for c in agent.capabilities]) for agent in page.agents
    ]
    return Found.model_validate({"agents": agents, "next": page.next}).model_dump()


async def _render(fleet: ServedFleet, asked: RenderArguments) -> object:
    context = typed_context(
        **asked.model_dump(exclude={"agent_id", "revision", "label", "variables"})
    )
    context = context.with_variables(asked.variables)
    return await fleet.render(await fleet.get(asked.agent_id, asked.revision, asked.label), context)


async def _labels(fleet: ServedFleet, asked: Releases) -> object:
    labels = await fleet.read(Fleet.labels, asked.agent_id)
    moves = await fleet.read(Fleet.label_history, asked.agent_id)
    return {"labels": labels, "moves": moves[-asked.limit :]}


async def _outcomes(fleet: ServedFleet, asked: TrackRecord) -> object:
    return {
        "outcomes": await fleet.read(Fleet.outcomes, **dict(asked)),
        "revisions": await fleet.read(Fleet.outcomes_by_revision, asked.agent_id),
    }


class Tool(NamedTuple):
    """What a tool takes, does and gives. The docstring of what it takes describes it."""

    takes: type[Record]
    does: Callable[[ServedFleet, Any], Awaitable[object]]
    gives: type

    def listed(self, name: str) -> types.Tool:
        """The tool as a client is told of it."""
        schema = self.takes.model_json_schema()
        return types.Tool(
            name=name,
            description=schema.pop("description"),
            input_schema=schema,
            output_schema=TypeAdapter(self.gives).json_schema(),
            annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
        )


TOOLS = {
    "find": Tool(Find, _find, Found),
    "route": Tool(schemas.RouteRequest, ServedFleet.route, Routing),
    "probe": Tool(Probe, lambda fleet, asked: fleet.probe(**dict(asked)), Health),
    "render": Tool(RenderArguments, _render, schemas.Render),
    "labels": Tool(Releases, _labels, Released),
    "outcomes": Tool(TrackRecord, _outcomes, Ended),
    "route_accuracy": Tool(schemas.AccuracyRequest, ServedFleet.accuracy, RoutingAccuracy),
}


async def call_tool(
    fleet: ServedFleet, params: types.CallToolRequestParams
) -> types.CallToolResult:
    """A tool's result. A failure is a result too, so that the model reads it and tries again."""
    tool = TOOLS.get(params.name)
    if tool is None:
        fix = choose_from(params.name, TOOLS)
        raise NotFoundError(f"There is no tool {quoted(params.name)}. {fix}")
    try:
        data = await tool.does(fleet, tool.takes.model_validate(params.arguments or {}))
    except EidosError as error:
        text = str(error if isinstance(error, AgentValidationError) else refusal_for(error))
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
    text = json_text(data)
    content = types.TextContent(text=text)
    return types.CallToolResult(content=[content], structured_content=json.loads(text))

"""The MCP tools: `find`, `route`, `probe` and `render`. None of them writes."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from eidos.descriptor.context import RenderFormat, typed_context
from eidos.descriptor.record import Record
from eidos.descriptor.values import Identifier, Items, Line, LongText, Text
from eidos.errors import AgentValidationError, EidosError
from eidos.fleet.errors import NotFoundError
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
    return (await service.route(tenant, asked.task, asked.domain, asked.limit)).to_dict()


async def _probe(service: Service, tenant: str, asked: Probe) -> Json:
    return (await service.probe(tenant, asked.agent_id, asked.capability, asked.domain)).to_dict()


async def _render(service: Service, tenant: str, asked: RenderArguments) -> Json:
    context = typed_context(**asked.model_dump(exclude={"agent_id"}))
    return (await service.render(tenant, asked.agent_id, context)).to_dict()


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

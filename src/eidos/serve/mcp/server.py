"""The fleet for MCP clients: each agent is a prompt and a resource, beside some tools."""

import asyncio
import functools
import json
import re
import signal
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

import eidos
from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import EidosError
from eidos.fleet.errors import NotFoundError
from eidos.models.blocking import in_thread
from eidos.phrasing import quoted
from eidos.rendering.prompt import NO_CONTEXT
from eidos.serve.http.request_guard import CALLER
from eidos.serve.mcp.tools import TOOLS, call_tool
from eidos.serve.refusals import refusal_for
from eidos.serve.schemas import MAX_PAGE
from eidos.serve.service import Service
from eidos.serve.task_form import boxes_of, context_in

T = TypeVar("T")

_INSTRUCTIONS = (
    "A fleet of agents. Call `route` to choose one for a task, `probe` to see whether it can take "
    "the task now, and `render` for its system prompt. `find` lists the agents."
)
_URI = re.compile(r"eidos://agents/([^/]+)(/card|/prompt|)")
_VIEWS = {
    "": ("descriptor", "application/json", "Everything that is declared about the agent."),
    "/card": ("card", "application/json", "The agent's A2A card."),
    "/prompt": ("prompt", "text/markdown", "The agent's system prompt, with no task."),
}


def mcp_server(service: Service, tenant: str) -> Server[Any]:
    """The server. Over HTTP the tenant is the caller's; over stdio it is `tenant`."""

    def handler(answer: Callable[[Service, str, Any], Awaitable[T]]) -> Callable[..., Awaitable[T]]:
        async def handle(context: ServerRequestContext[Any], params: Any) -> T:
            whose = context.request.scope[CALLER].tenant if context.request else tenant
            try:
                return await answer(service, whose, params)
            except EidosError as error:
                refusal = refusal_for(error)
                is_callers = refusal.status in (404, 422)
                code = types.INVALID_PARAMS if is_callers else types.INTERNAL_ERROR
                raise MCPError(code, str(refusal)) from None

        return handle

    return Server(
        "eidos",
        version=eidos.__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=handler(_list_tools),
        on_call_tool=handler(call_tool),
        on_list_prompts=handler(_list_prompts),
        on_get_prompt=handler(_get_prompt),
        on_list_resources=handler(_list_resources),
        on_list_resource_templates=handler(_list_templates),
        on_read_resource=handler(_read_resource),
    )


def run_stdio(service: Service, tenant: str) -> None:
    """Answer on standard input and output until the client closes them, or a signal comes."""
    server = mcp_server(service, tenant)

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    # A read of standard input cannot be cancelled, so Ctrl-C must not have to wait for it.
    outcome = in_thread(lambda: asyncio.run(run()))
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            while not wait([outcome], timeout=0.5).done:  # Windows heeds no signal in a long wait.
                pass
            outcome.result()
    finally:
        signal.signal(signal.SIGTERM, before)


async def _page(
    service: Service, tenant: str, params: types.PaginatedRequestParams | None
) -> tuple[Sequence[AgentDescriptor], str | None]:
    after = params.cursor if params else None
    find = functools.partial(service.fleet.find, limit=MAX_PAGE, after=after, tenant=tenant)
    page = await service.reads.call(find)
    return page.agents, page.next


async def _list_tools(service: Service, tenant: str, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[tool.listed(name) for name, tool in TOOLS.items()])


async def _list_prompts(
    service: Service, tenant: str, params: types.PaginatedRequestParams | None
) -> types.ListPromptsResult:
    agents, cursor = await _page(service, tenant, params)
    prompts = [
        types.Prompt(
            name=agent.id,
            title=agent.name,
            description=agent.description,
            arguments=[
                types.PromptArgument(name=name, description=meaning, required=False)
                for name, meaning in boxes_of(agent).items()
            ],
        )
        for agent in agents
    ]
    return types.ListPromptsResult(prompts=prompts, next_cursor=cursor)


async def _get_prompt(
    service: Service, tenant: str, params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    held = await service.current(tenant, params.name)
    reading = functools.partial(context_in, params.arguments or {}, held.agent)
    context = await service.reads.call(reading)
    prompt = await service.render(tenant, held.agent.id, context, revision=held.revision.number)
    # MCP has no system role.
    message = types.PromptMessage(role="user", content=types.TextContent(text=prompt.content))
    meta = {"revision": prompt.revision}
    return types.GetPromptResult(description=held.agent.description, messages=[message], _meta=meta)


async def _list_resources(
    service: Service, tenant: str, params: types.PaginatedRequestParams | None
) -> types.ListResourcesResult:
    agents, cursor = await _page(service, tenant, params)
    resources = [
        types.Resource(
            uri=f"eidos://agents/{quote(agent.id, safe='')}",
            name=agent.id,
            title=agent.name,
            description=agent.description,
            mime_type="application/json",
        )
        for agent in agents
    ]
    return types.ListResourcesResult(resources=resources, next_cursor=cursor)


async def _list_templates(
    service: Service, tenant: str, params: object
) -> types.ListResourceTemplatesResult:
    templates = [
        types.ResourceTemplate(
            uri_template=f"eidos://agents/{{id}}{view}", name=name, mime_type=kind, description=text
        )
        for view, (name, kind, text) in _VIEWS.items()
    ]
    return types.ListResourceTemplatesResult(resource_templates=templates)


async def _read_resource(
    service: Service, tenant: str, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    match = _URI.fullmatch(params.uri)
    if match is None:
        fix = "Use eidos://agents/ID, alone or with /card or /prompt."
        raise NotFoundError(f"{quoted(params.uri)} is not a resource. {fix}")
    agent_id, view = unquote(match[1]), match[2]
    if view == "/card":
        text = (await service.card(tenant, agent_id))[0].decode()
    elif view == "/prompt":
        text = (await service.render(tenant, agent_id, NO_CONTEXT, enrich=False)).content
    else:
        agent = await service.agent(tenant, agent_id)
        text = json.dumps(agent.to_dict(), indent=2, ensure_ascii=False)
    contents = types.TextResourceContents(uri=params.uri, mime_type=_VIEWS[view][1], text=text)
    return types.ReadResourceResult(contents=[contents])

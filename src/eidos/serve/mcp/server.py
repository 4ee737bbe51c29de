"""The fleet for MCP clients: each agent is a prompt and a resource, beside some tools."""

import asyncio
import json
import re
import signal
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

import eidos
from eidos import EidosError
from eidos.fleet import Fleet, NotFoundError, Page
from eidos.models.blocking import in_thread
from eidos.phrasing import quoted
from eidos.rendering.prompt import NO_CONTEXT
from eidos.serve.http.request_guard import CALLER
from eidos.serve.mcp.tools import TOOLS, call_tool
from eidos.serve.refusals import refusal_for
from eidos.serve.schemas import MAX_PAGE
from eidos.serve.service import ServedFleet, Service
from eidos.serve.task_form import boxes_of, context_in

Paging = types.PaginatedRequestParams | None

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

    def handler(answer: Callable[[ServedFleet, Any], Any]) -> Callable[..., Any]:
        async def handle(context: ServerRequestContext[Any], params: Any) -> Any:
            whose = context.request.scope[CALLER].tenant if context.request else tenant
            try:
                return await answer(service.of(whose), params)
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
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while not wait([outcome], timeout=0.5).done:  # Windows heeds no signal in a long wait.
            pass
        outcome.result()


async def _page(fleet: ServedFleet, params: Paging) -> Page:
    return await fleet.read(Fleet.find, limit=MAX_PAGE, after=params and params.cursor)


async def _list_tools(fleet: ServedFleet, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[tool.listed(name) for name, tool in TOOLS.items()])


async def _list_prompts(fleet: ServedFleet, params: Paging) -> types.ListPromptsResult:
    page = await _page(fleet, params)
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
        for agent in page.agents
    ]
    return types.ListPromptsResult(prompts=prompts, next_cursor=page.next)


async def _get_prompt(
    fleet: ServedFleet, params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    held = await fleet.get(params.name)
    context = await fleet.service.reads.call(context_in, params.arguments or {}, held.agent)
    prompt = await fleet.render(held, context)
    # MCP has no system role.
    message = types.PromptMessage(role="user", content=types.TextContent(text=prompt.content))
    meta = {"revision": prompt.revision}
    return types.GetPromptResult(description=held.agent.description, messages=[message], _meta=meta)


async def _list_resources(fleet: ServedFleet, params: Paging) -> types.ListResourcesResult:
    page = await _page(fleet, params)
    resources = [
        types.Resource(
            uri=f"eidos://agents/{quote(agent.id, safe='')}",
            name=agent.id,
            title=agent.name,
            description=agent.description,
            mime_type="application/json",
        )
        for agent in page.agents
    ]
    return types.ListResourcesResult(resources=resources, next_cursor=page.next)


async def _list_templates(fleet: ServedFleet, params: object) -> types.ListResourceTemplatesResult:
    templates = [
        types.ResourceTemplate(
            uri_template=f"eidos://agents/{{id}}{view}", name=name, mime_type=kind, description=text
        )
        for view, (name, kind, text) in _VIEWS.items()
    ]
    return types.ListResourceTemplatesResult(resource_templates=templates)


async def _read_resource(
    fleet: ServedFleet, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    match = _URI.fullmatch(params.uri)
    if match is None:
        fix = "Use eidos://agents/ID, alone or with /card or /prompt."
        raise NotFoundError(f"{quoted(params.uri)} is not a resource. {fix}")
    held, view = await fleet.get(unquote(match[1])), match[2]
    if view == "/card":
        text = (await fleet.card(held))[0].decode()
    elif view == "/prompt":
        text = (await fleet.render(held, NO_CONTEXT, enrich=False)).content
    else:
        text = json.dumps(held.agent.to_dict(), indent=2, ensure_ascii=False)
    contents = types.TextResourceContents(uri=params.uri, mime_type=_VIEWS[view][1], text=text)
    return types.ReadResourceResult(contents=[contents])

"""The two commonest requests, a card and a render, as plain Starlette routes.

FastAPI's routing and dependencies cost several times what these two do. `DESCRIBED` gives their
operations to the OpenAPI document, and is not mounted; `ROUTES` answer them.
"""

import json
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Route

from eidos.descriptor.context import AgentPromptContext
from eidos.fleet.errors import NotFoundError
from eidos.fleet.names import reference
from eidos.phrasing import quoted
from eidos.rendering.prompt import NO_CONTEXT
from eidos.serve import schemas
from eidos.serve.http.access import Caller
from eidos.serve.http.dependencies import AgentId, AtLabel, AtRevision, as_json, check_query
from eidos.serve.http.request_guard import BODY, CALLER
from eidos.serve.service import Service

CARD_SECONDS = 60
CARD_PATH = "/agents/{id}/.well-known/agent-card.json"
RENDER_PATH = "/v1/agents/{id}/render"

DESCRIBED = APIRouter(generate_unique_id_function=lambda route: route.name)

_SMALL_BODY = 4096
_CACHING = {
    name: {"required": True, "schema": {"type": "string"}} for name in ("ETag", "Cache-Control")
}
_CARD_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"description": "An A2A 1.0 AgentCard.", "headers": _CACHING},
    304: {"description": "`If-None-Match` holds the current ETag.", "headers": _CACHING},
}


@DESCRIBED.get(CARD_PATH, response_model=dict[str, Any], responses=_CARD_ANSWERS, tags=["public"])
async def get_card(request: Request, agent_id: AgentId, label: AtLabel = None) -> Response:
    """The agent's A2A card, which holds no briefing and no private item. `ID@LABEL` works too."""
    service: Service = request.app.state.service
    caller: Caller = request.scope[CALLER]
    try:
        card, etag = await service.card(caller.tenant, agent_id, reference(None, label))
    except NotFoundError:
        if caller.scope != "cards":
            raise
        # The library's own text names the tenant, and suggests the ids of other agents.
        raise NotFoundError(f"There is no public card for {quoted(agent_id)}.") from None
    response = Response(card, media_type="application/json")
    is_public = True
    for name, value in request.scope["headers"]:
        if name == b"authorization":
            is_public = False
        elif name == b"if-none-match" and (value == b"*" or etag.encode() in value):
            response = Response(status_code=304)
    response.raw_headers += (
        (b"etag", etag.encode()),
        (
            b"cache-control",
            b"%s, max-age=%d" % (b"public" if is_public else b"private", CARD_SECONDS),
        ),
        (b"vary", b"Authorization"),  # The token says whose agent the id means.
        (b"x-content-type-options", b"nosniff"),
    )
    return response


@DESCRIBED.post(RENDER_PATH, response_model=schemas.Render, tags=["prompts"])
async def render_agent(
    request: Request,
    agent_id: AgentId,
    context: AgentPromptContext | None = None,
    revision: AtRevision = None,
    enrich: Annotated[bool, Query(description="Use the server's model, if it has one.")] = True,
    label: AtLabel = None,
) -> Response:
    """The agent as a prompt or a card. A resource's URI is only text: it is never fetched."""
    service: Service = request.app.state.service
    prompt = await service.render(
        request.scope[CALLER].tenant,
        agent_id,
        context or NO_CONTEXT,
        revision=reference(revision, label),
        enrich=enrich,
        is_small=len(request.scope[BODY]) <= _SMALL_BODY,
    )
    return as_json(prompt.to_dict())


class _RenderQuery(BaseModel):
    revision: str | None = None
    enrich: bool = True
    label: str | None = None


class _RenderInput(BaseModel):
    """Shaped so that an error's location reads as FastAPI's do."""

    query: _RenderQuery
    body: AgentPromptContext | None


async def _card(request: Request) -> Response:
    label = request.query_params.get("label") if request.scope["query_string"] else None
    return await get_card(request, unquote(request.path_params["id"]), label)


async def _render(request: Request) -> Response:
    query = dict(request.query_params) if request.scope["query_string"] else {}
    check_query(query, _RenderQuery.model_fields)
    try:
        given = _RenderInput.model_validate({"query": query, "body": _json(request.scope[BODY])})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    agent_id = unquote(request.path_params["id"])
    return await render_agent(request, agent_id, given.body, **dict(given.query))


def _json(body: bytes) -> object:
    """A body's data. One that is not JSON is refused as the other routes refuse it."""
    try:
        return json.loads(body) if body else None
    except json.JSONDecodeError as error:
        fault = {"type": "json_invalid", "loc": ("body", error.pos), "ctx": {"error": error.msg}}
        raise RequestValidationError([fault]) from None
    except (ValueError, RecursionError):
        raise HTTPException(400) from None


ROUTES = Route(CARD_PATH, _card), Route(RENDER_PATH, _render, methods=["POST"])

"""The routes that need no token: each agent's card, and the server's health."""

from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.types import Scope

from eidos.fleet.errors import NotFoundError
from eidos.phrasing import quoted
from eidos.serve import schemas
from eidos.serve.http.access import Caller
from eidos.serve.http.dependencies import AgentId, Served, as_json
from eidos.serve.http.request_guard import CALLER
from eidos.serve.service import Service

CARD_SECONDS = 60
CARD_PATH = "/agents/{id}/.well-known/agent-card.json"

router = APIRouter()

_CACHING = {
    name: {"required": True, "schema": {"type": "string"}} for name in ("ETag", "Cache-Control")
}
_CARD_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"description": "An A2A 1.0 AgentCard.", "headers": _CACHING},
    304: {"description": "`If-None-Match` holds the current ETag.", "headers": _CACHING},
}


@router.get(CARD_PATH, response_model=dict[str, Any], responses=_CARD_ANSWERS, tags=["public"])
@router.head(CARD_PATH, include_in_schema=False)
async def get_card(service: Served, agent_id: AgentId, request: Request) -> Response:
    """The agent's A2A card, which holds no briefing and no private item."""
    return await card_answer(service, agent_id, request.scope)


async def card_answer(service: Service, agent_id: str, scope: Scope) -> Response:
    """The card, or 304 if the caller already has it."""
    caller: Caller = scope[CALLER]
    try:
        card, etag = await service.card(caller.tenant, agent_id)
    except NotFoundError:
        if caller.scope != "cards":
            raise
        # The library's own text names the tenant, and suggests the ids of other agents.
        raise NotFoundError(f"There is no public card for {quoted(agent_id)}.") from None
    response = Response(card, media_type="application/json")
    is_public = True
    for name, value in scope["headers"]:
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


@router.get("/healthz", response_model=schemas.ServerHealth, tags=["public"])
@router.head("/healthz", include_in_schema=False)
async def get_health(service: Served, request: Request) -> Response:
    """200 while the store answers. A broken file is listed, and its last good version served."""
    caller: Caller = request.scope[CALLER]
    await service.reads.call(service.fleet.ping)
    errors = service.errors(caller.tenant) if caller.scope != "cards" else []
    return as_json({"status": "ok", "problems": [problem.to_dict() for problem in errors]})

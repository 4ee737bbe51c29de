"""The routes that need no token: an agent's card, and `/healthz`."""

from typing import Any

from fastapi import APIRouter, Request, Response

from eidos.fleet import Fleet, NotFoundError
from eidos.phrasing import quoted
from eidos.serve import schemas
from eidos.serve.http.dependencies import PRIVATE, AgentId, Readable, as_json, reader
from eidos.serve.http.request_guard import CALLER

CARD_SECONDS = 60
CARD_PATH = "/agents/{id}/.well-known/agent-card.json"

router = APIRouter(tags=["public"])

_CACHING = {
    name: {"required": True, "schema": {"type": "string"}} for name in ("ETag", "Cache-Control")
}
_CARD_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"description": "An A2A 1.0 AgentCard.", "headers": _CACHING},
    304: {"description": "`If-None-Match` holds the current ETag.", "headers": _CACHING},
}


@router.head(CARD_PATH, include_in_schema=False)
@router.get(CARD_PATH, response_model=dict[str, Any], responses=_CARD_ANSWERS)
async def get_card(request: Request, agent_id: AgentId, label: str | None = None) -> Response:
    """The agent's A2A card, which holds no briefing and no private item. `ID@LABEL` works too."""
    fleet = await reader(request)  # As a dependency, it would cost more than the card does.
    try:
        card, etag = await fleet.card(await fleet.get(agent_id, label=label))
    except NotFoundError:
        if request.scope[CALLER].scope != "cards":
            raise
        # The library's own text names the tenant, and suggests the ids of other agents.
        raise NotFoundError(f"There is no public card for {quoted(agent_id)}.") from None
    audience = "private" if "authorization" in request.headers else "public"
    headers = PRIVATE | {
        "ETag": etag,
        "Cache-Control": f"{audience}, max-age={CARD_SECONDS}",
        "Vary": "Authorization",  # The token says whose agent the id means.
    }
    held = ",".join(request.headers.getlist("if-none-match"))
    if held == "*" or etag in held:
        return Response(status_code=304, headers=headers)
    return Response(card, headers=headers, media_type="application/json")


@router.get("/healthz", response_model=schemas.ServerHealth)
@router.head("/healthz", include_in_schema=False)
async def get_health(fleet: Readable, request: Request) -> Response:
    """200 while the store answers. A broken file is listed, and its last good version served."""
    await fleet.read(Fleet.ping)
    errors = fleet.errors if request.scope[CALLER].scope != "cards" else {}
    return as_json({"status": "ok", "problems": list(errors)})

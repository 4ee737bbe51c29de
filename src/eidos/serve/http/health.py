"""`/healthz`, which needs no token."""

from fastapi import APIRouter, Request, Response

from eidos.serve import schemas
from eidos.serve.http.access import Caller
from eidos.serve.http.dependencies import Served, as_json
from eidos.serve.http.request_guard import CALLER

router = APIRouter()


@router.get("/healthz", response_model=schemas.ServerHealth, tags=["public"])
@router.head("/healthz", include_in_schema=False)
async def get_health(service: Served, request: Request) -> Response:
    """200 while the store answers. A broken file is listed, and its last good version served."""
    caller: Caller = request.scope[CALLER]
    await service.reads.call(service.fleet.ping)
    errors = service.errors(caller.tenant) if caller.scope != "cards" else {}
    return as_json({"status": "ok", "problems": [problem.to_dict() for problem in errors]})

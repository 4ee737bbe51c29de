"""The routes for an agent's labels."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from eidos.fleet.fleet import Fleet
from eidos.serve import schemas
from eidos.serve.http.dependencies import (
    AfterNumber,
    AgentId,
    AtLabel,
    Limit,
    Readable,
    StrictRoute,
    Writable,
    as_json,
    numbered_page,
)

router = APIRouter(prefix="/v1/agents/{id}", route_class=StrictRoute, tags=["labels"])

Name = Annotated[str, Path(description="Such as `production`.")]


@router.get("/labels", response_model=schemas.Labels)
async def list_labels(fleet: Readable, agent_id: AgentId) -> Response:
    """The revision that each label is on."""
    return as_json({"labels": await fleet.read(Fleet.labels, agent_id)})


@router.get("/label-moves", response_model=schemas.LabelMovePage)
async def list_label_moves(
    fleet: Readable,
    agent_id: AgentId,
    label: AtLabel = None,
    limit: Limit = schemas.PAGE,
    after: AfterNumber = 0,
) -> Response:
    """Every move of the agent's labels, or of one."""
    moves = await fleet.read(Fleet.label_history, agent_id, label)
    return numbered_page("moves", moves, after, limit)


@router.put("/labels/{label}", response_model=schemas.LabelMove)
async def put_label(
    fleet: Writable,
    agent_id: AgentId,
    label: Name,
    body: schemas.LabelRequest | None = None,
) -> Response:
    """Put the label on a revision. If it is there already, nothing moves."""
    return as_json(await fleet.write(Fleet.label, agent_id, label, **dict(body or {})))


@router.post("/labels/{label}/undo", response_model=schemas.LabelMove)
async def undo_label(
    fleet: Writable,
    agent_id: AgentId,
    label: Name,
    body: schemas.MoveRequest | None = None,
) -> Response:
    """Take back the label's last move. Only with `expect` is this safe to repeat."""
    return as_json(await fleet.write(Fleet.undo_label, agent_id, label, **dict(body or {})))


@router.delete("/labels/{label}", response_model=schemas.LabelMove)
async def remove_label(
    fleet: Writable,
    agent_id: AgentId,
    label: Name,
    expect: Annotated[int | None, Query(ge=0, description="Where the label must be.")] = None,
) -> Response:
    """Take the label off. That can be undone."""
    return as_json(await fleet.write(Fleet.remove_label, agent_id, label, expect=expect))

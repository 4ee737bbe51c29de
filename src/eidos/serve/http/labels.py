"""The routes for an agent's labels."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from eidos.serve import schemas
from eidos.serve.http.dependencies import (
    AfterNumber,
    AgentId,
    AtLabel,
    Limit,
    Served,
    StrictRoute,
    Tenant,
    WritableTenant,
    as_json,
)

router = APIRouter(prefix="/v1/agents/{id}", route_class=StrictRoute, tags=["labels"])

Name = Annotated[str, Path(description="Such as `production`.")]


@router.get("/labels", response_model=schemas.Labels)
async def list_labels(service: Served, tenant: Tenant, agent_id: AgentId) -> Response:
    """The revision that each label is on."""
    labels = await service.reads.call(partial(service.fleet.labels, agent_id, tenant=tenant))
    return as_json({"labels": labels})


@router.get("/label-moves", response_model=schemas.LabelMovePage)
async def list_label_moves(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    label: AtLabel = None,
    limit: Limit = schemas.PAGE,
    after: AfterNumber = 0,
) -> Response:
    """Every move of the agent's labels, or of one."""
    reading = partial(service.fleet.label_history, agent_id, label, tenant=tenant)
    moves = [move for move in await service.reads.call(reading) if move.number > after]
    following = moves[limit - 1].number if len(moves) > limit else None
    return as_json({"moves": [move.to_dict() for move in moves[:limit]], "next": following})


@router.put("/labels/{label}", response_model=schemas.LabelMove)
async def put_label(
    service: Served,
    tenant: WritableTenant,
    agent_id: AgentId,
    label: Name,
    body: schemas.LabelRequest | None = None,
) -> Response:
    """Put the label on a revision. If it is there already, nothing moves."""
    moving = partial(service.fleet.label, agent_id, label, **dict(body or {}), tenant=tenant)
    return as_json((await service.writes.call(moving)).to_dict())


@router.post("/labels/{label}/undo", response_model=schemas.LabelMove)
async def undo_label(
    service: Served,
    tenant: WritableTenant,
    agent_id: AgentId,
    label: Name,
    body: schemas.MoveRequest | None = None,
) -> Response:
    """Take back the label's last move. Only with `expect` is this safe to repeat."""
    moving = partial(service.fleet.undo_label, agent_id, label, **dict(body or {}), tenant=tenant)
    return as_json((await service.writes.call(moving)).to_dict())


@router.delete("/labels/{label}", response_model=schemas.LabelMove)
async def remove_label(
    service: Served,
    tenant: WritableTenant,
    agent_id: AgentId,
    label: Name,
    expect: Annotated[int | None, Query(ge=0, description="Where the label must be.")] = None,
) -> Response:
    """Take the label off. That can be undone."""
    moving = partial(service.fleet.remove_label, agent_id, label, expect=expect, tenant=tenant)
    return as_json((await service.writes.call(moving)).to_dict())

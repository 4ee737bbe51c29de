"""Version 1 of the HTTP API. Each route parses, calls the library, and answers."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from eidos import AgentDescriptor, AgentPromptContext
from eidos.descriptor.record import invalid
from eidos.descriptor.vocabulary import not_built_in
from eidos.fleet import Fleet, Health, LabelMove, Page, Registration, Routing, RoutingAccuracy
from eidos.fleet.names import checked
from eidos.fleet.state import Degradation, joined, state_data
from eidos.phrasing import quoted
from eidos.problems import Code
from eidos.rendering.prompt import NO_CONTEXT
from eidos.serve import schemas
from eidos.serve.http.dependencies import (
    AgentId,
    JsonRoute,
    Readable,
    as_json,
    reader,
)
from eidos.serve.http.request_guard import BODY, CALLER
from eidos.serve.refusals import RefusalError
from eidos.serve.service import ServedFleet

router = APIRouter(prefix="/v1", route_class=JsonRoute)

_SMALL_BODY = 4096

REVISION_HELP = "A revision's number, 8 or more digits of its fingerprint, or a label."
AtRevision = Annotated[str | None, Query(description=f"{REVISION_HELP} Default: the current one.")]
AtLabel = Annotated[str | None, Query(description="A label, such as `production`.")]
Limit = Annotated[int, Query(ge=1, le=schemas.MAX_PAGE, description="The size of the page.")]
AfterNumber = Annotated[int, Query(ge=0, description="The `next` of the page before.")]
Name = Annotated[str, Path(description="Such as `production`.")]
Domain = Annotated[str | None, Query(description="The task's domain, such as `rust`.")]
Capability = Annotated[str | None, Query(description="The kind of task, such as `code-review`.")]


async def _writer(request: Request, fleet: Readable) -> ServedFleet:
    if request.scope[CALLER].scope != "write":
        raise RefusalError(403, "This token may only read. Use one with the scope `write`.")
    if fleet.service.read_only:
        raise RefusalError(403, "This server has nowhere to keep a write. Its log says why.")
    return fleet


Writable = Annotated[ServedFleet, Depends(_writer)]


async def _registrar(fleet: Writable) -> ServedFleet:
    if fleet.service.folder:
        raise RefusalError(409, "These agents come from files. Edit those, or serve a --store.")
    return fleet


async def _name(request: Request) -> object:
    return request.scope[CALLER].name


Who = Annotated[str, Depends(_name)]
Registrable = Annotated[ServedFleet, Depends(_registrar)]


@router.post("/agents/{id}/render", response_model=schemas.Render, tags=["prompts"])
async def render_agent(
    request: Request,
    agent_id: AgentId,
    context: AgentPromptContext | None = None,
    revision: AtRevision = None,
    enrich: Annotated[bool, Query(description="Use the server's model, if it has one.")] = True,
    label: AtLabel = None,
) -> object:
    """The agent as a prompt or a card. A resource's URI is only text: it is never fetched."""
    fleet = await reader(request)
    cached = await fleet.get(agent_id, revision, label)
    is_small = len(request.scope[BODY]) <= _SMALL_BODY
    return await fleet.render(cached, context or NO_CONTEXT, enrich=enrich, is_small=is_small)


@router.get("/agents", response_model=Page, tags=["agents"])
async def find_agents(
    fleet: Readable,
    slot: str | None = None,
    capability: Capability = None,
    tag: str | None = None,
    domain: Domain = None,
    limit: Limit = schemas.PAGE,
    after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
) -> object:
    """The agents that pass every filter, exact capabilities first."""
    page = await fleet.read(
        Fleet.find,
        slot=slot,
        capability=capability,
        tag=tag,
        domain=domain,
        limit=limit,
        after=after,
    )
    return await fleet.service.reads.call(as_json, page)


@router.post("/agents", tags=["agents"])
async def register_agents(
    fleet: Registrable, body: schemas.RegisterRequest
) -> schemas.Registrations:
    """Store all of these agents, or none."""
    known = None
    if body.vocabularies:  # They may refer to the terms of those that are stored.
        stored = await fleet.read(Fleet.vocabularies)
        known = await fleet.service.reads.call(stored.with_vocabularies, *body.vocabularies)
    done = await fleet.write(Fleet.register, body.agents, sync=body.sync, vocabularies=known)
    return {"registrations": done}


@router.get("/vocabularies", tags=["agents"])
async def list_vocabularies(fleet: Readable) -> schemas.Vocabularies:
    """The vocabularies that were registered with the agents, or given to the server."""
    return {"vocabularies": not_built_in(await fleet.read(Fleet.vocabularies))}


@router.get("/agents/{id}", tags=["agents"])
async def get_agent(
    fleet: Readable,
    agent_id: AgentId,
    revision: AtRevision = None,
    label: AtLabel = None,
) -> AgentDescriptor:
    """An agent's descriptor, with its briefing and private items."""
    return (await fleet.get(agent_id, revision, label)).agent


@router.put(
    "/agents/{id}",
    response_model=Registration,
    responses={201: {"model": Registration, "description": "The agent is new."}},
    tags=["agents"],
)
async def put_agent(
    fleet: Registrable,
    agent_id: AgentId,
    agent: AgentDescriptor,
    request: Request,
) -> Response:
    """Store an agent under this id. The same descriptor again makes no new revision."""
    agent_id = checked("agent_id", agent_id)
    if agent.id != agent_id and (await request.json()).get("id") is not None:
        detail = f"is {quoted(agent.id)}, and the path says {quoted(agent_id)}. Leave it out."
        raise invalid(Code.CONTRADICTION, detail, "id")
    (done,) = await fleet.write(Fleet.register, agent.replace(id=agent_id))
    return as_json(done, 201 if done.status == "added" else 200)


@router.delete("/agents/{id}", tags=["agents"])
async def remove_agent(fleet: Registrable, agent_id: AgentId) -> Registration:
    """Take an agent out of the fleet. Its history and outcomes are kept."""
    return await fleet.write(Fleet.remove, agent_id)


@router.get("/agents/{id}/revisions", response_model=schemas.RevisionPage, tags=["agents"])
async def list_revisions(
    fleet: Readable,
    agent_id: AgentId,
    limit: Limit = schemas.PAGE,
    after: AfterNumber = 0,
) -> object:
    """An agent's history, even after its removal."""
    return _numbered_page("revisions", await fleet.read(Fleet.history, agent_id), after, limit)


@router.get("/agents/{id}/diff", tags=["agents"])
async def diff_revisions(
    fleet: Readable,
    agent_id: AgentId,
    before: Annotated[str, Query(alias="from", description=REVISION_HELP)],
    to: AtRevision = None,
) -> schemas.Changes:
    """What differs between two revisions, fact by fact."""
    old, new = await fleet.get(agent_id, before), await fleet.get(agent_id, to)
    return {"changes": await fleet.service.reads.call(new.changes_since, old.agent)}


@router.post("/agents/{id}/verify", tags=["prompts"])
async def verify_text(
    fleet: Readable,
    agent_id: AgentId,
    body: schemas.VerifyRequest,
    revision: AtRevision = None,
    label: AtLabel = None,
) -> schemas.Verification:
    """Whether a text states the agent's facts, and no others."""
    return await fleet.verify(await fleet.get(agent_id, revision, label), body)


@router.get("/agents/{id}/probe", tags=["health"])
async def probe_agent(
    fleet: Readable,
    agent_id: AgentId,
    capability: Capability = None,
    domain: Domain = None,
    label: AtLabel = None,
) -> Health:
    """Whether the agent can take a task now, and why."""
    return await fleet.probe(agent_id, label, capability=capability, domain=domain)


@router.get("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def get_state(fleet: Readable, agent_id: AgentId) -> object:
    """Whether the agent is out of service."""
    return await _state(fleet, agent_id)


@router.put("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def degrade_agent(fleet: Writable, agent_id: AgentId, body: schemas.DegradeRequest) -> object:
    """Take the agent out of service for a while, on every replica."""
    duration = timedelta(seconds=body.seconds)
    entry = await fleet.write(Fleet.degrade, agent_id, body.reason, duration, keep=body.keep)
    return await _state(fleet, agent_id, entry)


@router.delete("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def recover_agent(
    fleet: Writable,
    agent_id: AgentId,
    reason: Annotated[str | None, Query(description="End only the entry for this.")] = None,
) -> object:
    """Put the agent back in service, which also ends a run of failures."""
    await fleet.write(Fleet.recover, agent_id, reason=reason)
    return await _state(fleet, agent_id)


async def _state(fleet: ServedFleet, agent_id: str, written: Degradation | None = None) -> object:
    entry = joined(await fleet.read(Fleet.degradations, agent_id))
    return state_data(entry or written)  # A short one may be over already.


@router.get("/agents/{id}/outcomes", tags=["routing"])
async def list_outcomes(
    fleet: Readable, agent_id: AgentId, limit: Limit = schemas.PAGE
) -> schemas.Outcomes:
    """The agent's latest outcomes, newest first."""
    return {"outcomes": await fleet.read(Fleet.outcomes, agent_id, limit=limit)}


@router.get("/agents/{id}/outcomes/by-revision", tags=["routing"])
async def compare_revisions(fleet: Readable, agent_id: AgentId) -> schemas.OutcomesByRevision:
    """All of the agent's outcomes, summed up for each revision."""
    return {"revisions": await fleet.read(Fleet.outcomes_by_revision, agent_id)}


@router.post("/outcomes", tags=["routing"])
async def record_outcomes(fleet: Writable, body: schemas.OutcomesRequest) -> schemas.Recorded:
    """Store how tasks ended, all or none, for routing to learn from."""
    return {"recorded": await fleet.write(Fleet.record, body.outcomes)}


@router.post("/route", tags=["routing"])
async def route_task(fleet: Readable, body: schemas.RouteRequest) -> Routing:
    """Rank the agents for a task, and explain each rank."""
    return await fleet.route(body)


@router.post("/route/accuracy", tags=["routing"])
async def measure_routing(fleet: Readable, body: schemas.AccuracyRequest) -> RoutingAccuracy:
    """Route tasks whose agents are known, and report how often it was right."""
    return await fleet.accuracy(body)


@router.get("/agents/{id}/labels", tags=["labels"])
async def list_labels(fleet: Readable, agent_id: AgentId) -> schemas.Labels:
    """The revision that each label is on."""
    return {"labels": await fleet.read(Fleet.labels, agent_id)}


@router.get("/agents/{id}/label-moves", response_model=schemas.LabelMovePage, tags=["labels"])
async def list_label_moves(
    fleet: Readable,
    agent_id: AgentId,
    label: AtLabel = None,
    limit: Limit = schemas.PAGE,
    after: AfterNumber = 0,
) -> object:
    """Every move of the agent's labels, or of one."""
    moves = await fleet.read(Fleet.label_history, agent_id, label)
    return _numbered_page("moves", moves, after, limit)


@router.put("/agents/{id}/labels/{label}", tags=["labels"])
async def put_label(
    fleet: Writable,
    agent_id: AgentId,
    label: Name,
    by: Who,
    body: schemas.LabelRequest | None = None,
) -> LabelMove:
    """Put the label on a revision. If it is there already, nothing moves."""
    return await fleet.write(Fleet.label, agent_id, label, by=by, **dict(body or {}))


@router.post("/agents/{id}/labels/{label}/undo", tags=["labels"])
async def undo_label(
    fleet: Writable,
    agent_id: AgentId,
    label: Name,
    by: Who,
    body: schemas.MoveRequest | None = None,
) -> LabelMove:
    """Take back the label's last move. Only with `expect` is this safe to repeat."""
    return await fleet.write(Fleet.undo_label, agent_id, label, by=by, **dict(body or {}))


@router.delete("/agents/{id}/labels/{label}", tags=["labels"])
async def remove_label(
    fleet: Writable,
    agent_id: AgentId,
    label: Name,
    by: Who,
    expect: Annotated[int | None, Query(ge=0, description="Where the label must be.")] = None,
) -> LabelMove:
    """Take the label off. That can be undone."""
    return await fleet.write(Fleet.remove_label, agent_id, label, expect=expect, by=by)


def _numbered_page(key: str, entries: Sequence[Any], after: int, limit: int) -> object:
    """Answer with the entries that follow a number, and the `next` to ask for."""
    rest = [entry for entry in entries if entry.number > after]
    following = rest[limit - 1].number if len(rest) > limit else None
    return {key: rest[:limit], "next": following}

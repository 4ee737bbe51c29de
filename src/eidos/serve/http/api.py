"""Version 1 of the HTTP API. Each route parses, calls the library, and answers."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext
from eidos.descriptor.vocabulary import not_built_in
from eidos.errors import AgentValidationError
from eidos.fleet.fleet import Fleet
from eidos.fleet.names import checked
from eidos.fleet.state import Degradation, joined, state_data
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.rendering.prompt import NO_CONTEXT
from eidos.serve import schemas
from eidos.serve.http.dependencies import (
    REVISION_HELP,
    AfterNumber,
    AgentId,
    AtLabel,
    AtRevision,
    Limit,
    Readable,
    StrictRoute,
    Writable,
    as_json,
    numbered_page,
    reader,
)
from eidos.serve.http.request_guard import BODY
from eidos.serve.refusals import RefusalError
from eidos.serve.service import ServedFleet

router = APIRouter(prefix="/v1", route_class=StrictRoute)

_SMALL_BODY = 4096

Domain = Annotated[str | None, Query(description="The task's domain, such as `rust`.")]
Capability = Annotated[str | None, Query(description="The kind of task, such as `code-review`.")]


async def _registrar(fleet: Writable) -> ServedFleet:
    if fleet.service.folder:
        raise RefusalError(409, "These agents come from files. Edit those, or serve a --store.")
    return fleet


Registrable = Annotated[ServedFleet, Depends(_registrar)]


@router.post("/agents/{id}/render", response_model=schemas.Render, tags=["prompts"])
async def render_agent(
    request: Request,
    agent_id: AgentId,
    context: AgentPromptContext | None = None,
    revision: AtRevision = None,
    enrich: Annotated[bool, Query(description="Use the server's model, if it has one.")] = True,
    label: AtLabel = None,
) -> Response:
    """The agent as a prompt or a card. A resource's URI is only text: it is never fetched."""
    fleet = await reader(request)
    cached = await fleet.get(agent_id, revision, label)
    is_small = len(request.scope[BODY]) <= _SMALL_BODY
    prompt = await fleet.render(cached, context or NO_CONTEXT, enrich=enrich, is_small=is_small)
    return as_json(prompt)


@router.get("/agents", response_model=schemas.AgentPage, tags=["agents"])
async def find_agents(
    fleet: Readable,
    slot: str | None = None,
    capability: Capability = None,
    tag: str | None = None,
    domain: Domain = None,
    limit: Limit = schemas.PAGE,
    after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
) -> Response:
    """The agents that pass every filter, exact capabilities first."""
    filters = {"slot": slot, "capability": capability, "tag": tag, "domain": domain}
    page = await fleet.read(Fleet.find, **filters, limit=limit, after=after)
    return await fleet.service.reads.call(as_json, page)


@router.post("/agents", response_model=schemas.Registrations, tags=["agents"])
async def register_agents(fleet: Registrable, body: schemas.RegisterRequest) -> Response:
    """Store all of these agents, or none."""
    known = None
    if body.vocabularies:  # They may refer to the terms of those that are stored.
        stored = await fleet.read(Fleet.vocabularies)
        known = await fleet.service.reads.call(stored.with_vocabularies, *body.vocabularies)
    done = await fleet.write(Fleet.register, body.agents, sync=body.sync, vocabularies=known)
    return as_json({"registrations": done})


@router.get("/vocabularies", response_model=schemas.Vocabularies, tags=["agents"])
async def list_vocabularies(fleet: Readable) -> Response:
    """The vocabularies that were registered with the agents, or given to the server."""
    return as_json({"vocabularies": not_built_in(await fleet.read(Fleet.vocabularies))})


@router.get("/agents/{id}", response_model=AgentDescriptor, tags=["agents"])
async def get_agent(
    fleet: Readable,
    agent_id: AgentId,
    revision: AtRevision = None,
    label: AtLabel = None,
) -> Response:
    """An agent's descriptor, with its briefing and private items."""
    return as_json((await fleet.get(agent_id, revision, label)).agent)


@router.put(
    "/agents/{id}",
    response_model=schemas.Registration,
    responses={201: {"model": schemas.Registration, "description": "The agent is new."}},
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
        raise AgentValidationError([Problem(Code.CONTRADICTION, detail, ("id",))])
    (done,) = await fleet.write(Fleet.register, agent.replace(id=agent_id))
    return as_json(done, 201 if done.status == "added" else 200)


@router.delete("/agents/{id}", response_model=schemas.Registration, tags=["agents"])
async def remove_agent(fleet: Registrable, agent_id: AgentId) -> Response:
    """Take an agent out of the fleet. Its history and outcomes are kept."""
    return as_json(await fleet.write(Fleet.remove, agent_id))


@router.get("/agents/{id}/revisions", response_model=schemas.RevisionPage, tags=["agents"])
async def list_revisions(
    fleet: Readable,
    agent_id: AgentId,
    limit: Limit = schemas.PAGE,
    after: AfterNumber = 0,
) -> Response:
    """An agent's history, even after its removal."""
    return numbered_page("revisions", await fleet.read(Fleet.history, agent_id), after, limit)


@router.get("/agents/{id}/diff", response_model=schemas.Changes, tags=["agents"])
async def diff_revisions(
    fleet: Readable,
    agent_id: AgentId,
    before: Annotated[str, Query(alias="from", description=REVISION_HELP)],
    to: AtRevision = None,
) -> Response:
    """What differs between two revisions, fact by fact."""
    old, new = await fleet.get(agent_id, before), await fleet.get(agent_id, to)
    return as_json({"changes": await fleet.service.reads.call(new.changes_since, old.agent)})


@router.post("/agents/{id}/verify", response_model=schemas.Verification, tags=["prompts"])
async def verify_text(
    fleet: Readable,
    agent_id: AgentId,
    body: schemas.VerifyRequest,
    revision: AtRevision = None,
    label: AtLabel = None,
) -> Response:
    """Whether a text states the agent's facts, and no others."""
    return as_json(await fleet.verify(await fleet.get(agent_id, revision, label), body))


@router.get("/agents/{id}/probe", response_model=schemas.Health, tags=["health"])
async def probe_agent(
    fleet: Readable,
    agent_id: AgentId,
    capability: Capability = None,
    domain: Domain = None,
    label: AtLabel = None,
) -> Response:
    """Whether the agent can take a task now, and why."""
    return as_json(await fleet.probe(agent_id, label, capability=capability, domain=domain))


@router.get("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def get_state(fleet: Readable, agent_id: AgentId) -> Response:
    """Whether the agent is out of service."""
    return await _state(fleet, agent_id)


@router.put("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def degrade_agent(
    fleet: Writable, agent_id: AgentId, body: schemas.DegradeRequest
) -> Response:
    """Take the agent out of service for a while, on every replica."""
    duration = timedelta(seconds=body.seconds)
    entry = await fleet.write(Fleet.degrade, agent_id, body.reason, duration, keep=body.keep)
    return await _state(fleet, agent_id, entry)


@router.delete("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def recover_agent(
    fleet: Writable,
    agent_id: AgentId,
    reason: Annotated[str | None, Query(description="End only the entry for this.")] = None,
) -> Response:
    """Put the agent back in service, which also ends a run of failures."""
    await fleet.write(Fleet.recover, agent_id, reason=reason)
    return await _state(fleet, agent_id)


async def _state(fleet: ServedFleet, agent_id: str, written: Degradation | None = None) -> Response:
    entry = joined(await fleet.read(Fleet.degradations, agent_id))
    return as_json(state_data(entry or written))  # A short one may be over already.


@router.get("/agents/{id}/outcomes", response_model=schemas.Outcomes, tags=["routing"])
async def list_outcomes(
    fleet: Readable, agent_id: AgentId, limit: Limit = schemas.PAGE
) -> Response:
    """The agent's latest outcomes, newest first."""
    return as_json({"outcomes": await fleet.read(Fleet.outcomes, agent_id, limit=limit)})


@router.get(
    "/agents/{id}/outcomes/by-revision", response_model=schemas.OutcomesByRevision, tags=["routing"]
)
async def compare_revisions(fleet: Readable, agent_id: AgentId) -> Response:
    """All of the agent's outcomes, summed up for each revision."""
    return as_json({"revisions": await fleet.read(Fleet.outcomes_by_revision, agent_id)})


@router.post("/outcomes", response_model=schemas.Recorded, tags=["routing"])
async def record_outcomes(fleet: Writable, body: schemas.OutcomesRequest) -> Response:
    """Store how tasks ended, all or none, for routing to learn from."""
    return as_json({"recorded": await fleet.write(Fleet.record, body.outcomes)})


@router.post("/route", response_model=schemas.Routing, tags=["routing"])
async def route_task(fleet: Readable, body: schemas.RouteRequest) -> Response:
    """Rank the agents for a task, and explain each rank."""
    return as_json(await fleet.route(body))


@router.post("/route/accuracy", response_model=schemas.RoutingAccuracy, tags=["routing"])
async def measure_routing(fleet: Readable, body: schemas.AccuracyRequest) -> Response:
    """Route tasks whose agents are known, and report how often it was right."""
    return as_json(await fleet.accuracy(body))

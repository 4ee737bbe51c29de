"""Version 1 of the HTTP API. Each route parses, calls the library, and answers."""

from datetime import timedelta
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import not_built_in
from eidos.errors import AgentValidationError
from eidos.fleet.names import checked, reference
from eidos.fleet.revisions import Registration
from eidos.fleet.state import Degradation, joined
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.serve import schemas
from eidos.serve.http.dependencies import (
    REVISION_HELP,
    AfterNumber,
    AgentId,
    AtLabel,
    AtRevision,
    Limit,
    Served,
    StrictRoute,
    Tenant,
    WritableTenant,
    as_json,
)
from eidos.serve.refusals import RefusalError
from eidos.serve.service import Service

router = APIRouter(prefix="/v1", route_class=StrictRoute)

Domain = Annotated[str | None, Query(description="The task's domain, such as `rust`.")]
Capability = Annotated[str | None, Query(description="The kind of task, such as `code-review`.")]


async def _registrar(service: Served, tenant: WritableTenant) -> str:
    if service.folder:
        raise RefusalError(409, "These agents come from files. Edit those, or serve a --store.")
    return tenant


RegistryTenant = Annotated[str, Depends(_registrar)]


@router.get("/agents", response_model=schemas.AgentPage, tags=["agents"])
async def find_agents(
    service: Served,
    tenant: Tenant,
    slot: str | None = None,
    capability: Capability = None,
    tag: str | None = None,
    domain: Domain = None,
    limit: Limit = schemas.PAGE,
    after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
) -> Response:
    """The agents that pass every filter, exact capabilities first."""
    find = partial(service.fleet.find, slot=slot, capability=capability, tag=tag, domain=domain)
    return await service.reads.call(
        lambda: as_json(find(limit=limit, after=after, tenant=tenant).to_dict())
    )


@router.post("/agents", response_model=schemas.Registrations, tags=["agents"])
async def register_agents(
    service: Served, tenant: RegistryTenant, body: schemas.RegisterRequest
) -> Response:
    """Store all of these agents, or none."""

    def register() -> list[Registration]:
        known = None
        if body.vocabularies:  # They may refer to the terms of those that are stored.
            known = service.fleet.vocabularies(tenant=tenant).with_vocabularies(*body.vocabularies)
        return service.fleet.register(
            body.agents, sync=body.sync, vocabularies=known, tenant=tenant
        )

    done = await service.writes.call(register)
    return as_json({"registrations": [registration.to_dict() for registration in done]})


@router.get("/vocabularies", response_model=schemas.Vocabularies, tags=["agents"])
async def list_vocabularies(service: Served, tenant: Tenant) -> Response:
    """The vocabularies that were registered with the agents, or given to the server."""
    known = await service.reads.call(partial(service.fleet.vocabularies, tenant=tenant))
    return as_json({"vocabularies": [vocabulary.to_dict() for vocabulary in not_built_in(known)]})


@router.get("/agents/{id}", response_model=AgentDescriptor, tags=["agents"])
async def get_agent(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    revision: AtRevision = None,
    label: AtLabel = None,
) -> Response:
    """An agent's descriptor, with its briefing and private items."""
    return as_json((await service.agent(tenant, agent_id, reference(revision, label))).to_dict())


@router.put(
    "/agents/{id}",
    response_model=schemas.Registration,
    responses={201: {"model": schemas.Registration, "description": "The agent is new."}},
    tags=["agents"],
)
async def put_agent(
    service: Served,
    tenant: RegistryTenant,
    agent_id: AgentId,
    agent: AgentDescriptor,
    request: Request,
) -> Response:
    """Store an agent under this id. The same descriptor again makes no new revision."""
    agent_id = checked("agent_id", agent_id)
    if agent.id != agent_id and (await request.json()).get("id") is not None:
        detail = f"is {quoted(agent.id)}, and the path says {quoted(agent_id)}. Leave it out."
        raise AgentValidationError([Problem(Code.CONTRADICTION, detail, ("id",))])
    register = partial(service.fleet.register, agent.replace(id=agent_id), tenant=tenant)
    (done,) = await service.writes.call(register)
    return as_json(done.to_dict(), 201 if done.status == "added" else 200)


@router.delete("/agents/{id}", response_model=schemas.Registration, tags=["agents"])
async def remove_agent(service: Served, tenant: RegistryTenant, agent_id: AgentId) -> Response:
    """Take an agent out of the fleet. Its history and outcomes are kept."""
    done = await service.writes.call(partial(service.fleet.remove, agent_id, tenant=tenant))
    return as_json(done.to_dict())


@router.get("/agents/{id}/revisions", response_model=schemas.RevisionPage, tags=["agents"])
async def list_revisions(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    limit: Limit = schemas.PAGE,
    after: AfterNumber = 0,
) -> Response:
    """An agent's history, even after its removal."""
    history = await service.reads.call(partial(service.fleet.history, agent_id, tenant=tenant))
    page = [entry for entry in history if entry.number > after][:limit]
    following = page[-1].number if page and page[-1] != history[-1] else None
    return as_json({"revisions": [entry.to_dict() for entry in page], "next": following})


@router.get("/agents/{id}/diff", response_model=schemas.Changes, tags=["agents"])
async def diff_revisions(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    before: Annotated[str, Query(alias="from", description=REVISION_HELP)],
    to: AtRevision = None,
) -> Response:
    """What differs between two revisions, fact by fact."""
    old, new = [await service.current(tenant, agent_id, revision) for revision in (before, to)]
    changes = await service.diff(old.agent, new)
    return as_json({"changes": [change.to_dict() for change in changes]})


@router.post("/agents/{id}/verify", response_model=schemas.Verification, tags=["prompts"])
async def verify_text(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    body: schemas.VerifyRequest,
    revision: AtRevision = None,
    label: AtLabel = None,
) -> Response:
    """Whether a text states the agent's facts, and no others."""
    agent = await service.current(tenant, agent_id, reference(revision, label))
    result = await service.verify(agent, body.text, body.context, strict=body.strict)
    return as_json(result.to_dict())


@router.get("/agents/{id}/probe", response_model=schemas.Health, tags=["health"])
async def probe_agent(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    capability: Capability = None,
    domain: Domain = None,
    label: AtLabel = None,
) -> Response:
    """Whether the agent can take a task now, and why."""
    return as_json((await service.probe(tenant, agent_id, capability, domain, label)).to_dict())


@router.get("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def get_state(service: Served, tenant: Tenant, agent_id: AgentId) -> Response:
    """Whether the agent is out of service."""
    return await _state(service, tenant, agent_id)


@router.put("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def degrade_agent(
    service: Served, tenant: WritableTenant, agent_id: AgentId, body: schemas.DegradeRequest
) -> Response:
    """Take the agent out of service for a while, on every replica."""
    duration = timedelta(seconds=body.seconds)
    degrade = partial(service.fleet.degrade, agent_id, body.reason, duration, tenant=tenant)
    entry = await service.writes.call(partial(degrade, keep=body.keep))
    return await _state(service, tenant, agent_id, entry)


@router.delete("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def recover_agent(
    service: Served,
    tenant: WritableTenant,
    agent_id: AgentId,
    reason: Annotated[str | None, Query(description="End only the entry for this.")] = None,
) -> Response:
    """Put the agent back in service, which also ends a run of failures."""
    recover = partial(service.fleet.recover, agent_id, reason=reason, tenant=tenant)
    await service.writes.call(recover)
    return await _state(service, tenant, agent_id)


async def _state(
    service: Service, tenant: str, agent_id: str, written: Degradation | None = None
) -> Response:
    entries = await service.reads.call(partial(service.fleet.degradations, agent_id, tenant=tenant))
    entry = joined(entries) or written  # A short one may be over already.
    told = entry.to_dict() if entry else {"reason": None, "expires_at": None}
    return as_json({"degraded": entry is not None, **told})


@router.get("/agents/{id}/outcomes", response_model=schemas.Outcomes, tags=["routing"])
async def list_outcomes(
    service: Served, tenant: Tenant, agent_id: AgentId, limit: Limit = schemas.PAGE
) -> Response:
    """The agent's latest outcomes, newest first."""
    latest = partial(service.fleet.outcomes, agent_id, limit=limit, tenant=tenant)
    return await service.reads.call(
        lambda: as_json({"outcomes": [outcome.to_dict() for outcome in latest()]})
    )


@router.get(
    "/agents/{id}/outcomes/by-revision", response_model=schemas.OutcomesByRevision, tags=["routing"]
)
async def compare_revisions(service: Served, tenant: Tenant, agent_id: AgentId) -> Response:
    """All of the agent's outcomes, summed up for each revision."""
    summing = partial(service.fleet.outcomes_by_revision, agent_id, tenant=tenant)
    return as_json({"revisions": [row.to_dict() for row in await service.reads.call(summing)]})


@router.post("/outcomes", response_model=schemas.Recorded, tags=["routing"])
async def record_outcomes(
    service: Served, tenant: WritableTenant, body: schemas.OutcomesRequest
) -> Response:
    """Store how tasks ended, all or none, for routing to learn from."""
    record = partial(service.fleet.record, body.outcomes, tenant=tenant)
    return as_json({"recorded": await service.writes.call(record)})


@router.post("/route", response_model=schemas.Routing, tags=["routing"])
async def route_task(service: Served, tenant: Tenant, body: schemas.RouteRequest) -> Response:
    """Rank the agents for a task, and explain each rank."""
    return as_json((await service.route(tenant, body)).to_dict())


@router.post("/route/accuracy", response_model=schemas.RoutingAccuracy, tags=["routing"])
async def measure_routing(
    service: Served, tenant: Tenant, body: schemas.AccuracyRequest
) -> Response:
    """Route tasks whose agents are known, and report how often it was right."""
    return as_json((await service.accuracy(tenant, body)).to_dict())

"""Version 1 of the HTTP API. Each route parses, calls the library, and answers."""

from datetime import timedelta
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError
from eidos.fleet.names import checked
from eidos.fleet.state import Degradation
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.serve import schemas
from eidos.serve.http.dependencies import (
    REVISION_HELP,
    AgentId,
    AtRevision,
    Served,
    StrictRoute,
    Tenant,
    WritableTenant,
    as_json,
)
from eidos.serve.refusals import RefusalError

router = APIRouter(prefix="/v1", route_class=StrictRoute)

Limit = Annotated[int, Query(ge=1, le=schemas.MAX_PAGE, description="The size of the page.")]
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
    register = partial(service.fleet.register, body.agents, sync=body.sync, tenant=tenant)
    done = await service.writes.call(register)
    return as_json({"registrations": [registration.to_dict() for registration in done]})


@router.get("/agents/{id}", response_model=AgentDescriptor, tags=["agents"])
async def get_agent(
    service: Served, tenant: Tenant, agent_id: AgentId, revision: AtRevision = None
) -> Response:
    """An agent's descriptor, with its briefing and private items."""
    return as_json((await service.agent(tenant, agent_id, revision)).to_dict())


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
    after: Annotated[int, Query(ge=0, description="The `next` of the page before.")] = 0,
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
    old, new = [await service.agent(tenant, agent_id, revision) for revision in (before, to)]
    return as_json({"changes": [change.to_dict() for change in await service.diff(old, new)]})


@router.post("/agents/{id}/verify", response_model=schemas.Verification, tags=["prompts"])
async def verify_text(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    body: schemas.VerifyRequest,
    revision: AtRevision = None,
) -> Response:
    """Whether a text states the agent's facts, and no others."""
    agent = await service.agent(tenant, agent_id, revision)
    result = await service.verify(agent, body.text, body.context, strict=body.strict)
    return as_json(result.to_dict())


@router.get("/agents/{id}/probe", response_model=schemas.Health, tags=["health"])
async def probe_agent(
    service: Served,
    tenant: Tenant,
    agent_id: AgentId,
    capability: Capability = None,
    domain: Domain = None,
) -> Response:
    """Whether the agent can take a task now, and why."""
    return as_json((await service.probe(tenant, agent_id, capability, domain)).to_dict())


@router.get("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def get_state(service: Served, tenant: Tenant, agent_id: AgentId) -> Response:
    """Whether the agent is out of service."""
    await service.current(tenant, agent_id)
    query = partial(service.fleet.state.query, agent_id, tenant=tenant)
    return _state(await service.reads.call(query))


@router.put("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def degrade_agent(
    service: Served, tenant: WritableTenant, agent_id: AgentId, body: schemas.DegradeRequest
) -> Response:
    """Take the agent out of service for a while, on every replica."""
    duration = timedelta(seconds=body.seconds)
    degrade = partial(service.fleet.degrade, agent_id, body.reason, duration, tenant=tenant)
    return _state(await service.writes.call(degrade))


@router.delete("/agents/{id}/state", response_model=schemas.State, tags=["health"])
async def recover_agent(service: Served, tenant: WritableTenant, agent_id: AgentId) -> Response:
    """Put the agent back in service."""
    await service.writes.call(partial(service.fleet.recover, agent_id, tenant=tenant))
    return _state(None)


def _state(entry: Degradation | None) -> Response:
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
    return as_json((await service.route(tenant, body.task, body.domain, body.limit)).to_dict())

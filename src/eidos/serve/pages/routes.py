"""The pages: the catalogue, an agent, a revision's changes, and a routed task. None writes."""

from functools import partial
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.errors import AgentValidationError
from eidos.fleet.fleet import Fleet
from eidos.rendering.prompt import NO_CONTEXT, RenderedPrompt
from eidos.serve.http.dependencies import AgentId, Served, Tenant
from eidos.serve.http.request_guard import BODY
from eidos.serve.pages.html import ASSETS, asset, page
from eidos.serve.refusals import RefusalError
from eidos.serve.task_form import boxes_of, context_in

CATALOGUE_PAGE = 48
MOST_SEARCHED = 5000
"""How many agents one request looks through. A link goes on from there."""
SHOWN_REVISIONS = 20
MOST_BOXES = 1000

router = APIRouter(include_in_schema=False)


async def _form(request: Request) -> dict[str, str]:
    text = request.scope[BODY].decode(errors="replace")
    if text.count("&") >= MOST_BOXES:
        raise RefusalError(413, f"The form has over {MOST_BOXES:,} fields. Send the page's own.")
    return dict(parse_qsl(text))


Form = Annotated[dict[str, str], Depends(_form)]


@router.api_route("/", methods=["GET", "HEAD"])
async def catalogue(
    service: Served, tenant: Tenant, q: str = "", after: str | None = None
) -> Response:
    """The agents that hold every word searched for, each with its health."""
    search = partial(_search, service.fleet, tenant, q.casefold().split()[:20], after)
    agents, following = await (service.computing if q else service.reads).call(search)
    degraded = await service.reads.call(partial(service.fleet.state.degraded, tenant=tenant))
    return page(
        "catalogue.html",
        tenant=tenant,
        errors=service.errors(tenant),
        query=q,
        agents=agents,
        degraded=degraded,
        is_first=after is None,
        following=following,
    )


def _search(
    fleet: Fleet, tenant: str, words: list[str], after: str | None
) -> tuple[list[AgentDescriptor], str | None]:
    found: list[AgentDescriptor] = []
    for _ in range(MOST_SEARCHED // CATALOGUE_PAGE):
        some = fleet.find(limit=CATALOGUE_PAGE, after=after, tenant=tenant)
        found += (agent for agent in some.agents if _holds(agent, words))
        after = some.next
        if after is None or len(found) >= CATALOGUE_PAGE:
            break
    return found, after


def _holds(agent: AgentDescriptor, words: list[str]) -> bool:
    texts = [agent.id, agent.name, agent.description, agent.slot]
    for capability in agent.capabilities:
        texts += (
            capability.name,
            capability.title,
            capability.description,
            *capability.tags,
            *capability.epistemic_domains,
        )
    text = "\n".join(filter(None, texts)).casefold()
    return all(word in text for word in words)


@router.api_route("/agents/{id}", methods=["GET", "HEAD", "POST"])
async def agent_page(service: Served, tenant: Tenant, agent_id: AgentId, form: Form) -> Response:
    """An agent, and its three renders for the task in the form."""
    held = await service.current(tenant, agent_id)
    typed = {name: form.get(name, "") for name in boxes_of(held.agent)}
    render = partial(service.render, tenant, agent_id, revision=held.revision.number)

    async def in_each_format(context: AgentPromptContext, enrich: bool) -> list[RenderedPrompt]:
        # Only the format on show is worth a model's time.
        return [
            await render(context.with_format(option), enrich=enrich and option is context.format)
            for option in RenderFormat
        ]

    try:
        context = await service.reads.call(partial(context_in, typed, held.agent))
        renders, problems = await in_each_format(context, "enrich" in form), []
    except AgentValidationError as error:  # Also of a value that does not fit where it goes.
        context, problems = NO_CONTEXT, list(error.problems)
        renders = await in_each_format(context, False)
    history = await service.reads.call(partial(service.fleet.history, agent_id, tenant=tenant))
    return page(
        "agent.html",
        422 if problems else 200,
        tenant=tenant,
        errors=service.errors(tenant),
        agent=held.agent,
        revision=held.revision,
        health=await service.probe(tenant, agent_id),
        form=typed,
        problems=problems,
        has_model=service.renderer is not None,
        enrich="enrich" in form,
        shown=context.format,
        renders=renders,
        history=history[: -SHOWN_REVISIONS - 1 : -1],
    )


@router.get("/agents/{id}/revisions/{number}")
async def revision_page(
    service: Served, tenant: Tenant, agent_id: AgentId, number: int, against: int | None = None
) -> Response:
    """What a revision changed: against another, or else the last before it that is no removal."""
    agent = await service.agent(tenant, agent_id, number)
    history = await service.reads.call(partial(service.fleet.history, agent_id, tenant=tenant))
    kept = [entry.number for entry in history if entry.fingerprint]
    earlier = max((kept_number for kept_number in kept if kept_number < number), default=None)
    against = earlier if against is None else against
    if against is None:
        before = AgentDescriptor(id=agent.id, name=agent.name)
    else:
        before = await service.agent(tenant, agent_id, against)
    return await service.computing.call(
        partial(
            page,
            "revision.html",
            tenant=tenant,
            agent=agent,
            revision=next(entry for entry in history if entry.number == number),
            against=against,
            earlier=earlier,
            later=min((kept_number for kept_number in kept if kept_number > number), default=None),
            last=history[-1].number,
            changes=await service.diff(before, agent),
        )
    )


@router.api_route("/route", methods=["GET", "HEAD", "POST"])
async def route_page(service: Served, tenant: Tenant, form: Form) -> Response:
    """The agents for a task, and why. The task is posted, so that no history or log keeps it."""
    task, domain = form.get("task", ""), form.get("domain", "")
    routing, problems = None, []
    try:
        if task:
            routing = await service.route(tenant, task, domain.strip() or None, 5)
    except AgentValidationError as error:
        problems = list(error.problems)
    values = {"task": task, "domain": domain, "routing": routing, "problems": problems}
    return page("route.html", 422 if problems else 200, tenant=tenant, **values)


@router.get("/static/{name}")
async def static_file(name: str) -> Response:
    """The style sheet, the script and the icon. Their URLs change whenever they do."""
    if name not in ASSETS:
        raise HTTPException(404)
    headers = {"Cache-Control": "public, max-age=86400", "X-Content-Type-Options": "nosniff"}
    return Response(asset(name), headers=headers, media_type=ASSETS[name])

"""An agent's page, and the page of one of its revisions."""

import os

import anyio
from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from eidos import AgentDescriptor, AgentPromptContext, AgentValidationError, RenderFormat
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.fleet import Fleet, NotFoundError
from eidos.fleet.credentials import masked_agent
from eidos.hosts.access import ANY_SERVER
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.rendering.prompt import NO_CONTEXT, RenderedPrompt
from eidos.serve.http.dependencies import AgentId, Readable
from eidos.serve.pages.forms import Form, faults
from eidos.serve.pages.html import agent_url, page
from eidos.serve.service import CachedAgent, ServedFleet, label_in
from eidos.serve.task_form import boxes_of, context_in

SHOWN_REVISIONS = 20
PATIENCE = 5
"""The seconds that a page waits for the check of a whole folder, which then goes on."""

router = APIRouter(include_in_schema=False)


@router.api_route("/agents/{id}", methods=["GET", "HEAD", "POST"])
async def agent_page(fleet: Readable, agent_id: AgentId, form: Form) -> Response:
    """An agent, now or as `ID@LABEL`, and its three renders for the task in the form."""
    try:
        held = await fleet.get(agent_id)
    except NotFoundError:
        bare, _, revision = agent_id.rpartition("@")
        if not bare or not revision.isdecimal():
            raise
        return RedirectResponse(f"{agent_url(bare)}/revisions/{revision}", 303)
    typed = {name: form.get(name, "") for name in boxes_of(held.agent)}
    shown = next((f for f in RenderFormat if f == typed["format"]), RenderFormat.MARKDOWN)
    try:
        context = await fleet.service.reads.call(context_in, typed, held.agent)
        # Only the format on show is worth a model's time.
        renders = await _renders(fleet, held, context, shown if "enrich" in form else None)
        problems = []
    except AgentValidationError as error:  # Also of a value that does not fit where it goes.
        renders, problems = await _renders(fleet, held, NO_CONTEXT, None), faults(error.problems)
    return page(
        "agent.html",
        fleet,
        422 if problems else 200,
        is_answer=bool(form),
        **await fleet.read(_releases, held.agent.id),
        **await fleet.service.computing.call(_permissions, held),
        **await _findings(fleet, held),
        agent=held.agent,
        address=agent_id,
        label=label_in(agent_id, held.agent),
        revision=held.revision,
        health=await fleet.probe(agent_id),
        form=typed,
        problems=problems,
        has_model=fleet.service.renderer_for is not None,
        enrich="enrich" in form,
        shown=shown,
        renders=renders,
    )


async def _renders(
    fleet: ServedFleet, held: CachedAgent, task: AgentPromptContext, reworded: RenderFormat | None
) -> list[tuple[RenderedPrompt, int]]:
    """Give the render in each format, and where in it the task begins."""
    renders = []
    for context in map(task.with_format, RenderFormat):
        enrich = context.format is reworded
        prompt = await fleet.render(held, context, enrich=enrich)
        untold = context.replace(goal=None, resources=(), situational_context=None)
        bare = prompt if untold == context else await fleet.render(held, untold, enrich=enrich)
        start = len(os.path.commonprefix([prompt.content, bare.content]))  # noqa: RUF071
        renders.append((prompt, start))
    return renders


def _releases(fleet: Fleet, agent_id: str) -> dict[str, object]:
    history, labels = fleet.history(agent_id), fleet.labels(agent_id)
    summaries = fleet.outcomes_by_revision(agent_id)
    return {
        "labels": labels,
        "moves": fleet.label_history(agent_id),
        "records": {summary.revision: summary for summary in summaries},
        "history": [
            entry
            for entry in reversed(history)
            if entry.number > len(history) - SHOWN_REVISIONS or entry.number in labels.values()
        ],
    }


async def _findings(fleet: ServedFleet, held: CachedAgent) -> dict[str, object]:
    def check() -> dict[str, object]:
        from eidos.serve.findings import findings_of

        found, is_whole = findings_of(
            fleet.service.folder, fleet.tenant, held.agent, held.vocabularies
        )
        return {"findings": found, "all_rules_ran": is_whole}

    with anyio.move_on_after(PATIENCE):
        return await anyio.to_thread.run_sync(check, abandon_on_cancel=True)
    return {"findings": None}


def _permissions(held: CachedAgent) -> dict[str, object]:
    from eidos.workspace.permissions import permissions

    return {
        "abilities": (*NEUTRAL_TOOLS, ANY_SERVER),
        "permissions": list(permissions(masked_agent(held.agent), CODING_HOSTS, held.vocabularies)),
    }


@router.get("/agents/{id}/revisions/{revision}")
async def revision_page(
    fleet: Readable, agent_id: AgentId, revision: str, against: str = ""
) -> Response:
    """What a revision changed: against another, or else the last before it that is no removal."""
    held = await fleet.get(agent_id, revision)
    agent, number = held.agent, held.revision.number
    history = await fleet.read(Fleet.history, agent_id)
    kept = [entry.number for entry in history if entry.fingerprint]
    earlier = max((kept_number for kept_number in kept if kept_number < number), default=None)
    other = against.strip() or earlier
    old = await fleet.get(agent_id, other) if other else None
    before = old.agent if old else AgentDescriptor(id=agent.id, name=agent.name)

    def write() -> Response:
        from eidos.workspace.review.comparing import review_descriptors

        return page(
            "revision.html",
            fleet,
            agent=agent,
            revision=held.revision,
            labels=fleet.store.labels(agent_id),
            against=old and old.revision.number,
            earlier=earlier,
            later=min((kept_number for kept_number in kept if kept_number > number), default=None),
            last=history[-1].number,
            review=review_descriptors(masked_agent(before), masked_agent(agent)) if old else [],
            changes=held.changes_since(before),
        )

    return await fleet.service.computing.call(write)

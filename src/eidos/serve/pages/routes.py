"""The catalogue, the page that routes a task, and the static files. No page writes."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from eidos import AgentValidationError
from eidos.fleet import Fleet, LeftOut, Match, NotFoundError
from eidos.serve.http.dependencies import Readable
from eidos.serve.pages.forms import Form, faults
from eidos.serve.pages.html import page, static_file
from eidos.serve.schemas import RouteRequest

CATALOGUE_PAGE = 48
MOST_SEARCHED = 5000
"""How many agents one search ranks. A link goes on from there."""

router = APIRouter(include_in_schema=False)
router.add_api_route("/static/{name}", static_file)


@router.api_route("/", methods=["GET", "HEAD"])
async def catalogue(
    fleet: Readable,
    q: str = "",
    after: str | None = None,
    skip: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    """The agents, or the best for a search, each with its health."""
    pool = fleet.service.computing if q else fleet.service.reads
    listed = await pool.call(_listed, fleet.store, q.strip(), after, skip)
    return page("catalogue.html", fleet, query=q, is_first=after is None and not skip, **listed)


def _listed(fleet: Fleet, query: str, after: str | None, skip: int) -> dict[str, Any]:
    """Give a page of agents, the query of the next page, and the figures of the whole fleet."""
    some = fleet.find(limit=MOST_SEARCHED if query else CATALOGUE_PAGE, after=after)
    found, end = list(some.agents), skip + CATALOGUE_PAGE
    if query:
        from eidos.serve.pages.search import ranked

        found = ranked(found, query)
    following: dict[str, object] | None = {"q": query, "after": some.next} if some.next else None
    if len(found) > end:
        following = {"q": query, "skip": end} | ({"after": after} if after else {})
    labels = {agent.id: fleet.labels(agent.id) for agent in found[skip:end]}
    return {
        "agents": found[skip:end],
        "found": len(found),
        "following": following,
        "labels": labels,
        "total": fleet.count(),
        "degraded": fleet.degraded(labelled=True),
        "degraded_at_latest": fleet.degraded(labels.keys()),
    }


@router.api_route("/route", methods=["GET", "HEAD", "POST"])
async def route_page(fleet: Readable, form: Form) -> Response:
    """The agents for a task, and why. The task is posted, so that no server's log keeps it."""
    typed = {name: form.get(name, "") for name in ("task", "domain", "capability", "label")}
    routing, problems = None, []
    rows: list[Match | LeftOut] = []
    try:
        if typed["task"]:
            given = {name: text.strip() for name, text in typed.items() if text.strip()}
            routing = await fleet.route(RouteRequest.model_validate(given))
            rows = [*routing.matches, *routing.left_out]
    except AgentValidationError as error:
        problems = faults(error.problems)
    except NotFoundError as error:
        problems = [str(error)]
    return page(
        "route.html",
        fleet,
        422 if problems else 200,
        is_answer=bool(form),
        form=typed,
        problems=problems,
        routing=routing,
        rows=sorted(rows, key=lambda row: -row.score),
        longest=max([1.0, *(max(row.score, getattr(row, "fit", 0)) for row in rows)]),
    )

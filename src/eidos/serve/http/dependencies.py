"""What the routes share: their parameters, the JSON response, and the wording of bad input."""

import json
from collections.abc import Callable, Coroutine, Iterator, Sequence
from operator import methodcaller
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import AfterValidator

from eidos.errors import AgentValidationError
from eidos.phrasing import did_you_mean
from eidos.problems import Code, Problem
from eidos.serve.http.request_guard import CALLER
from eidos.serve.refusals import RefusalError
from eidos.serve.schemas import MAX_PAGE
from eidos.serve.service import ServedFleet, Service

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

# No answer is for a shared cache, or for a browser to guess the type of, unless it says so.
PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_ENCODER = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=methodcaller("to_dict")
)


def json_text(data: object) -> str:
    """Write data as JSON, with each of the library's results as its own `to_dict` gives it."""
    return _ENCODER.encode(data)


def as_json(data: object, status: int = 200) -> Response:
    """Answer in JSON."""
    return Response(json_text(data), status, PRIVATE, "application/json")


async def reader(request: Request) -> ServedFleet:
    """Give the fleet of the caller's tenant."""
    service: Service = request.app.state.service
    return service.of(request.scope[CALLER].tenant)


async def _writer(request: Request) -> ServedFleet:
    if request.scope[CALLER].scope != "write":
        raise RefusalError(403, "This token may only read. Use one with the scope `write`.")
    if request.app.state.service.read_only:
        raise RefusalError(403, "This server has nowhere to keep a write. Its log says why.")
    return await reader(request)


Readable = Annotated[ServedFleet, Depends(reader)]
Writable = Annotated[ServedFleet, Depends(_writer)]
AgentId = Annotated[
    str,
    Path(alias="id", description="The agent's id, percent-encoded.", min_length=1),
    AfterValidator(unquote),
]
REVISION_HELP = "A revision's number, 8 or more digits of its fingerprint, or a label."
AtRevision = Annotated[str | None, Query(description=f"{REVISION_HELP} Default: the current one.")]
AtLabel = Annotated[str | None, Query(description="A label, such as `production`.")]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE, description="The size of the page.")]
AfterNumber = Annotated[int, Query(ge=0, description="The `next` of the page before.")]


def numbered_page(key: str, entries: Sequence[Any], after: int, limit: int) -> Response:
    """Answer with the entries that follow a number, and the `next` to ask for."""
    rest = [entry for entry in entries if entry.number > after]
    following = rest[limit - 1].number if len(rest) > limit else None
    return as_json({key: rest[:limit], "next": following})


class StrictRoute(APIRoute):
    """A route that refuses unknown query parameters: a misspelt filter would match everything."""

    def get_route_handler(self) -> Handler:
        """FastAPI's handler, after that check."""
        handle = super().get_route_handler()
        known = [field.alias for field in self.dependant.query_params]

        async def checked(request: Request) -> Response:
            for name in request.query_params:
                if name not in known:
                    usual = f"Use one of: {', '.join(known)}." if known else "Leave it out."
                    detail = f"is not a known parameter. {did_you_mean(name, known, usual)}"
                    raise AgentValidationError([Problem(Code.UNKNOWN_KEY, detail, (name,))])
            return await handle(request)

        return checked


def problems_in(error: RequestValidationError) -> Iterator[Problem]:
    """FastAPI's findings, worded as the library words its own."""
    for details in error.errors():
        keys, cause = tuple(details["loc"][1:]), details.get("ctx", {}).get("error")
        if isinstance(cause, AgentValidationError):
            yield from cause.problems
        elif details["type"] == "json_invalid":
            yield Problem(Code.SYNTAX, f"The body is not JSON: {cause}, at character {keys[0]}.")
        elif details["type"] == "missing":
            yield Problem(Code.MISSING_FIELD, "is required. Add it.", keys or ("body",))
        else:
            yield Problem(Code.INVALID_VALUE, f"is not valid: {details['msg']}.", keys)

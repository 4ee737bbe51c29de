"""What the routes share: their parameters, the JSON response, and the wording of bad input."""

import functools
import json
from collections.abc import Callable, Iterator
from operator import methodcaller
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Path, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import AfterValidator

from eidos import AgentValidationError
from eidos.descriptor.record import invalid
from eidos.phrasing import choose_from
from eidos.problems import Code, Problem
from eidos.serve.http.request_guard import CALLER
from eidos.serve.service import ServedFleet, Service

# No answer is for a shared cache, or for a browser to guess the type of, unless it says so.
PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

json_text = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=methodcaller("to_dict")
).encode
"""Write data as JSON, with each of the library's results as its own `to_dict` gives it."""


def as_json(data: object, status: int = 200) -> Response:
    """Answer in JSON."""
    return Response(json_text(data), status, PRIVATE, "application/json")


async def reader(request: Request) -> ServedFleet:
    """Give the fleet of the caller's tenant."""
    service: Service = request.app.state.service
    return service.of(request.scope[CALLER].tenant)


Readable = Annotated[ServedFleet, Depends(reader)]
AgentId = Annotated[
    str,
    Path(alias="id", description="The agent's id, percent-encoded.", min_length=1),
    AfterValidator(unquote),
]


class JsonRoute(APIRoute):
    """Answers with what its function returns, as that result's own `to_dict` gives it."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @functools.wraps(endpoint)
        async def answer(**values: Any) -> Response:
            result = await endpoint(**values)
            return result if isinstance(result, Response) else as_json(result)

        super().__init__(path, answer, **options)

    def get_route_handler(self) -> Callable[[Request], Any]:
        """Refuse an unknown query parameter first: a misspelt filter would match everything."""
        handle = super().get_route_handler()
        known = [field.alias for field in self.dependant.query_params]

        async def checked(request: Request) -> Response:
            for name in request.query_params:
                if name not in known:
                    fix = choose_from(name, known) if known else "Leave it out."
                    raise invalid(Code.UNKNOWN_KEY, f"is not a known parameter. {fix}", name)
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

"""The ASGI application: the request guard, and behind it the API, the cards, MCP and the pages."""

import functools
import json
import warnings

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from pydantic.json_schema import PydanticJsonSchemaWarning
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import Scope

from eidos import AgentValidationError, EidosError
from eidos.serve.http import api, openapi, public
from eidos.serve.http.access import AccessPolicy
from eidos.serve.http.dependencies import PRIVATE, problems_in
from eidos.serve.http.request_guard import CALLER, RequestGuard, is_page
from eidos.serve.mcp.server import mcp_server
from eidos.serve.pages import agent, html
from eidos.serve.pages import routes as pages
from eidos.serve.refusals import RefusalError, refusal_for
from eidos.serve.service import Service
from eidos.serve.telemetry import http_telemetry

_ROUTERS = public.router, api.router, pages.router, agent.router
_ROUTER_SAYS = {
    400: "The body cannot be read. Send JSON in UTF-8, nested at most 50 levels deep.",
    404: "Nothing is at this path. /openapi.json lists the routes.",
    405: "This path does not take this method. `Allow` lists those that it does.",
}


def create_app(service: Service, access: AccessPolicy) -> FastAPI:
    """The application. Whoever made the service closes it."""
    # FastAPI hides this warning about its own fields, but a record's schema is built later.
    warnings.filterwarnings("ignore", "The 'alias' attribute", UnsupportedFieldAttributeWarning)
    # A schema need not give the default of a frozen mapping.
    warnings.filterwarnings("ignore", "Default value .* is not JSON", PydanticJsonSchemaWarning)
    # With no session, any replica can answer any MCP request.
    server = mcp_server(service, access.stranger.tenant)
    sessions = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    app = FastAPI(
        docs_url=None,  # Swagger UI and ReDoc load their scripts from elsewhere.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lambda _: sessions.run(),
        generate_unique_id_function=lambda route: route.name,
        telemetry=http_telemetry(),
    )
    app.state.service = service
    for router in _ROUTERS:
        app.include_router(router)
    app.router.routes.append(Route("/mcp", StreamableHTTPASGIApp(sessions)))
    app.openapi = functools.cache(lambda: openapi.document(app, access))  # type: ignore[method-assign]
    app.add_middleware(RequestGuard, access, answer)
    for kind in (EidosError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refused)
    return app


def answer(scope: Scope, refusal: RefusalError) -> Response:
    """A refusal as a page for a person, or as JSON for a program."""
    if is_page(scope):
        # The agent that was not found may be in a file that is broken.
        may_read = CALLER in scope and scope[CALLER].scope != "cards" and refusal.status == 404
        fleet = scope["app"].state.service.of(scope[CALLER].tenant) if may_read else None
        response = html.page("refusal.html", fleet, refusal.status, refusal=refusal)
    else:
        body = json.dumps(refusal.to_dict())
        response = Response(body, refusal.status, PRIVATE, "application/problem+json")
    response.headers.update(refusal.headers)
    return response


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = AgentValidationError(problems_in(error))
    elif isinstance(error, HTTPException):
        detail = _ROUTER_SAYS.get(error.status_code, error.detail)
        allowed = {"Allow": _methods(request.scope)} if error.status_code == 405 else {}
        error = RefusalError(error.status_code, detail, headers=allowed)
    return answer(request.scope, refusal_for(error))


def _methods(scope: Scope) -> str:
    """The methods allowed at a path. FastAPI would name only those of its first route."""
    routes = (route for router in _ROUTERS for route in router.routes if isinstance(route, Route))
    fitting = (route for route in routes if route.path_regex.match(scope["path"]))
    methods = {method for route in fitting for method in route.methods or ()}
    return ", ".join(sorted(methods)) or "GET"

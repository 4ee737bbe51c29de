"""Answers the two commonest requests, a card and a plain render, ahead of FastAPI's routing.

Finding a route and solving its dependencies costs several times what these two do. Each is
answered by the function that its route calls, and whatever is unusual is left to that route.
"""

import re
from collections.abc import Callable
from urllib.parse import unquote

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from eidos.descriptor.context import AgentPromptContext
from eidos.errors import AgentValidationError, EidosError
from eidos.rendering.prompt import NO_CONTEXT
from eidos.serve.http.dependencies import as_json
from eidos.serve.http.public import card_answer
from eidos.serve.http.request_guard import BODY, CALLER, CARD
from eidos.serve.refusals import RefusalError, refusal_for
from eidos.serve.service import Service

_RENDER = re.compile(r"/v1/agents/([^/]+)/render")
_SMALL_BODY = 4096


class Express:
    """ASGI middleware, behind the gate."""

    def __init__(
        self, app: ASGIApp, service: Service, answer: Callable[[Scope, RefusalError], Response]
    ) -> None:
        self._app, self._service, self._answer = app, service, answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request, or hand it on."""
        response = None
        # A request that is being recorded takes its route, which names its span.
        if scope["type"] == "http" and "fastapi.telemetry" not in scope:
            try:
                response = await self._response(scope)
            except EidosError as error:
                response = self._answer(scope, refusal_for(error))
        await (response or self._app)(scope, receive, send)

    async def _response(self, scope: Scope) -> Response | None:
        method, path, body = scope["method"], scope["path"], scope[BODY]
        if method == "GET" and (match := CARD.fullmatch(path)):
            return await card_answer(self._service, unquote(match[1]), scope)
        is_plain = not scope["query_string"] and len(body) <= _SMALL_BODY
        if method == "POST" and is_plain and (match := _RENDER.fullmatch(path)):
            try:
                context = AgentPromptContext.model_validate_json(body) if body else NO_CONTEXT
            except AgentValidationError:
                return None  # The route reads more encodings, and words the refusal.
            tenant, agent_id = scope[CALLER].tenant, unquote(match[1])
            prompt = await self._service.render(tenant, agent_id, context, is_small=True)
            return as_json(prompt.to_dict())
        return None

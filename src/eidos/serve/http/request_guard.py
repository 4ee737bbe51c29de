"""What every request passes first: its Host, Origin, token and size are checked."""

import asyncio
import base64
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eidos.phrasing import quoted
from eidos.serve.http.access import AccessPolicy, Caller
from eidos.serve.refusals import RefusalError

MAX_BODY = 2 * 2**20
BODY_SECONDS = 30

CALLER = "eidos.caller"
"""The key of the `Caller` in a request's scope."""
BODY = "eidos.body"
"""The key of the request's whole body, as bytes."""

# Whatever is not listed here needs a token, so a new route cannot be left open by oversight.
_FOR_ANYONE = re.compile(r"/healthz|/openapi\.json|/static/[^/]+")
_CARD = re.compile(r"/agents/([^/]+)/\.well-known/agent-card\.json")
_FOR_PROGRAMS = re.compile(r"/(?:v[0-9]+|mcp|healthz|openapi\.json)(?:/|$)|.*/\.well-known/")
_JSON = re.compile(rb"(?i)application/(?:[\w.-]+\+)?json\s*(?:;|$)")


def is_page(scope: Scope) -> bool:
    """Whether a request is a person's, to be answered in HTML."""
    return not _FOR_PROGRAMS.match(scope["path"])


class RequestGuard:
    """ASGI middleware that refuses a request, or hands it on with its caller and whole body."""

    def __init__(
        self, app: ASGIApp, access: AccessPolicy, answer: Callable[[Scope, RefusalError], Response]
    ) -> None:
        self._app, self._access, self._answer = app, access, answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Check one request."""
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if b"%" in scope["raw_path"]:
            scope["path"] = _with_escaped_slashes(scope["raw_path"])
        headers, body = dict(scope["headers"]), b""
        try:
            self._check_source(headers)
            scope[CALLER] = self._caller(scope, headers.get(b"authorization"))
            if b"content-length" in headers or b"transfer-encoding" in headers:
                body = await _whole_body(headers, receive)
                _check_type(scope, headers, body)
                receive = _replaying(body, receive)
        except RefusalError as refusal:
            return await self._answer(scope, refusal)(scope, receive, send)
        scope[BODY] = body
        try:
            await self._app(scope, receive, send)
        except asyncio.CancelledError:  # The HTTP server is stopping, and can wait no longer.
            late = RefusalError(503, "The server is stopping. Try again.")
            with suppress(RuntimeError):  # Another answer had been begun.
                await self._answer(scope, late)(scope, receive, send)
        return None

    def _check_source(self, headers: dict[bytes, bytes]) -> None:
        host, origin = headers.get(b"host", b"").decode("latin-1"), headers.get(b"origin")
        if not self._access.answers_to(host):
            fix = "Call it as localhost, or start it with --allow-host and --tokens."
            raise RefusalError(403, f"This server does not answer to {quoted(host)}. {fix}")
        if origin is not None and not self._access.is_own_origin(origin.decode("latin-1"), host):
            raise RefusalError(403, "A page of another origin may not call this server.")

    def _caller(self, scope: Scope, authorization: bytes | None) -> Caller:
        access, path = self._access, scope["path"]
        if not access.is_protected:
            return access.stranger
        if authorization is not None:
            if caller := access.caller(_token_in(authorization, scope)):
                return caller
            detail = "This token is not one of the server's."
        elif _FOR_ANYONE.fullmatch(path) or (access.public_cards and _CARD.fullmatch(path)):
            return access.stranger
        else:
            detail = "This server needs a token."
        if is_page(scope):
            scheme, fix = "Basic", "Reload, and give one as the password, with any user name."
        else:
            scheme, fix = "Bearer", "Send one as `Authorization: Bearer TOKEN`."
        challenge = {"WWW-Authenticate": f'{scheme} realm="Eidos"'}
        raise RefusalError(401, f"{detail} {fix}", headers=challenge)


def _with_escaped_slashes(raw_path: bytes) -> str:
    """An id may hold a slash, so `/` and `%` stay escaped until the route has been found."""
    steps = (unquote(step) for step in raw_path.decode("latin-1").split("/"))
    return "/".join(step.replace("%", "%25").replace("/", "%2F") for step in steps)


def _token_in(authorization: bytes, scope: Scope) -> bytes:
    scheme, _, value = authorization.partition(b" ")
    if scheme.lower() == b"bearer":
        return value.strip()
    # A browser sends a password again unasked, so one opens nothing that can write.
    if scheme.lower() == b"basic" and not scope["path"].startswith(("/v1/", "/mcp")):
        with suppress(ValueError):
            return base64.b64decode(value).rpartition(b":")[2].strip()
    return b""


async def _whole_body(headers: dict[bytes, bytes], receive: Receive) -> bytes:
    body, is_whole = bytearray(), False
    declared = int(headers.get(b"content-length", 0))
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while max(declared, len(body)) <= MAX_BODY:
                if is_whole:
                    return bytes(body)
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise RefusalError(400, "The body was cut short. Send it again.")
                body += message.get("body", b"")
                is_whole = not message.get("more_body")
    except TimeoutError:
        detail = f"The body did not arrive within {BODY_SECONDS} seconds. Send it again."
        raise RefusalError(408, detail, headers={"Connection": "close"}) from None
    raise RefusalError(413, f"The body is over {MAX_BODY // 2**20} MiB. Send less at a time.")


def _check_type(scope: Scope, headers: dict[bytes, bytes], body: bytes) -> None:
    is_api = scope["path"].startswith("/v1/")
    if body and is_api and not _JSON.match(headers.get(b"content-type", b"")):
        raise RefusalError(415, "Send the body as JSON, with `Content-Type: application/json`.")


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay

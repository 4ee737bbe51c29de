"""A model server's address, and posting JSON to it over connections that are kept."""

import base64
import ipaddress
import json
import re
from collections.abc import Mapping
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlsplit

from eidos.errors import EidosError
from eidos.models.chat import MAX_REPLY_SIZE, ModelError, too_large
from eidos.models.chat.backends.http_errors import Server
from eidos.models.chat.background import Background

if TYPE_CHECKING:
    import httpx2

CONNECT_TIMEOUT = 10.0


class ServerAddress:
    """A server's base URL, taken apart so that its credentials are never shown or stored."""

    def __init__(self, url: str, variable: str) -> None:
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        # An "@" after the host is the end of a password that holds a "/", "?" or "#".
        if not valid or " " in url or not url.isprintable() or "@" in "".join(parts[2:]):
            raise EidosError(
                f"{variable} is not a server's address. Write it as http://HOST:PORT/PATH, "
                "with any password or other @ percent-encoded."
            )
        self.host = parts.hostname or ""
        self.base = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        self.query = f"?{parts.query}" if parts.query else ""
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        self.login = base64.b64encode(f"{user}:{password}".encode()).decode() if user else ""
        self.secrets = [password or user, self.login, *(v for _, v in parse_qsl(parts.query))]

    @property
    def is_local(self) -> bool:
        """Whether the server is on this machine, where a proxy could not reach it."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


class Endpoint:
    """A backend at a server of its own. The HTTP client is imported at the first call."""

    def __init__(self, address: ServerAddress, key: str, **fixes: str) -> None:
        self._address = address
        secrets = [key, *address.secrets]
        self._server = Server(f"The server at {address.base}", secrets=secrets, **fixes)
        self._headers = {"Content-Type": "application/json", "User-Agent": "eidos"}
        if address.login:
            self._headers["Authorization"] = f"Basic {address.login}"
        elif key:
            self._headers["Authorization"] = f"Bearer {key}"
        self._pool = Background(partial(_open_pool, address))

    async def post(self, url: str, body: Mapping[str, Any]) -> Any:
        """Give the decoded answer. Anything but a success with JSON in it is a `ModelError`."""
        if not all(value.isascii() and value.isprintable() for value in self._headers.values()):
            fix = self._server.key_fix
            raise ModelError(f"The API key holds a character that no key has. {fix}")
        status, headers, text = await self._pool.use(partial(self._exchange, url, body))
        try:
            answer = json.loads(text) if status == 200 else None
        except (ValueError, RecursionError):
            raise self._server.unexpected(text) from None
        match answer:
            # A gateway such as OpenRouter has sent its 200 by the time that the model fails.
            case {"error": dict(error)} | {"choices": [{"error": dict(error)}, *_]} if error:
                code = str(error.get("code"))
                status = int(code) if re.fullmatch(r"[345]\d\d", code) else 502
                text = json.dumps(error)
        if status != 200:
            raise self._server.failed(status, headers, text)
        return answer

    def close(self) -> None:
        """Closes the connections."""
        self._pool.close()

    async def _exchange(
        self, url: str, body: Mapping[str, Any], pool: "httpx2.AsyncHTTPTransport"
    ) -> tuple[int, Mapping[str, str], str]:
        import httpx2

        received = bytearray()
        content = json.dumps(body, default=dict)
        url += self._address.query
        request = httpx2.Request("POST", url, content=content, headers=self._headers)
        request.extensions["timeout"] = {"connect": CONNECT_TIMEOUT}
        try:
            async with aclosing(await pool.handle_async_request(request)) as response:
                async for chunk in response.aiter_bytes():
                    received += chunk
                    if len(received) > MAX_REPLY_SIZE:
                        if response.status_code == 200:
                            raise too_large()
                        break
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise self._server.lost(error) from None
        except httpx2.RequestError as error:
            raise self._server.lost(error, "broke off the connection") from None
        return response.status_code, response.headers, received.decode("utf-8-sig", "replace")


def _open_pool(address: ServerAddress) -> "httpx2.AsyncHTTPTransport":
    """A bare transport: a full client would log each URL, with any credential in its query."""
    from urllib.request import getproxies, proxy_bypass

    import httpx2

    proxy, parts = None, urlsplit(address.base)
    if not address.is_local and not proxy_bypass(parts.netloc):
        proxies = getproxies()
        proxy = proxies.get(parts.scheme) or proxies.get("all")
    return httpx2.AsyncHTTPTransport(
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy,
    )

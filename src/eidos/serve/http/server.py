"""Runs the application on a socket until a signal ends it."""

import errno
import signal
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from eidos import EidosError
from eidos.serve.http.access import address_in

GRACE_SECONDS = 10
"""How long the requests in progress may go on after a signal."""


def listen(bind: str, port: int) -> socket.socket:
    """A socket at this IP address. Port 0 is any that is free."""
    address = address_in(bind)
    family = socket.AF_INET6 if address and address.version == 6 else socket.AF_INET
    try:
        listener = socket.create_server((str(address), port), family=family, backlog=2048)
    except OSError as error:
        # os.strerror does not know the codes of Windows's sockets.
        cause = (error.strerror or str(error)).partition(" (while ")[0].rstrip(".")
        if error.errno == errno.EADDRINUSE:
            cause = "Address already in use"
        fix = "--bind address" if error.errno == errno.EADDRNOTAVAIL else "--port"
        raise EidosError(f"Cannot listen on {bind}:{port}: {cause}. Pass another {fix}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: ASGIApp, listener: socket.socket, ready: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM. `ready` is given the URL once requests are accepted."""
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # A URL may hold what no log should.
        proxy_headers=False,
        server_header=False,
        lifespan="on",
        ws="none",
        workers=1,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again when it is done, which would skip the caller's cleaning up.
    for ending in uvicorn.server.HANDLED_SIGNALS:
        signal.signal(ending, server.handle_exit)
    host, port = listener.getsockname()[:2]
    # The socket listens already, so an early request waits in its queue.
    ready(f"http://{f'[{host}]' if ':' in host else host}:{port}")
    server.run([listener])
    if not server.started:
        raise EidosError("The server did not start. The lines above say why.")

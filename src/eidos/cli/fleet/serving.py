"""`serve` and `mcp`. The `serve` extra is imported only when one of them runs."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import eidos.fleet
from eidos.cli.fleet.flags import FleetSource, WordsOnly
from eidos.cli.inputs import between
from eidos.cli.model_flags import Enriching
from eidos.cli.output import UsageError, as_usage, note
from eidos.extras import needs_extra
from eidos.fleet.names import tenant_named
from eidos.phrasing import quoted

if TYPE_CHECKING:
    from eidos.serve.http.access import AccessPolicy
    from eidos.serve.service import Service

ModelCalls = Annotated[int, between(1, 256, help="How many requests may use a model at once.")]


def serve(
    *,
    bind: str = "127.0.0.1",
    port: Annotated[int, between(0, 65535)] = 8340,
    tokens: Path | None = None,
    allow_host: list[str] | None = None,
    private_cards: bool = False,
    words_only: WordsOnly = False,
    model_calls: ModelCalls = 4,
    source: FleetSource = FleetSource(),
    enriching: Enriching = Enriching(),
    as_json: Annotated[bool, Parameter(name="--json")] = False,
) -> None:
    """Serve the fleet: an HTTP API, A2A cards, MCP at /mcp, and pages to browse.

    Example: `eidos serve --agents agents`

    Args:
        bind: The IP address to listen on. Any but loopback needs --tokens.
        port: 0 takes a free one.
        tokens: A file of tokens. Default: `EIDOS_TOKENS_FILE`, or none.
        allow_host: A name to answer to, as behind a proxy. May be repeated.
        private_cards: Ask for a token for cards too.
        as_json: Print the URL as JSON.
    """
    access = _access(bind, tokens, allow_host or [], private_cards, source.tenant)
    with needs_extra("serve", "`eidos serve`"):
        from eidos.serve.app import create_app
        from eidos.serve.http.server import listen, run
        from eidos.serve.watched_folder import store_for

    def ready(url: str) -> None:
        print(json.dumps({"url": url}) if as_json else f"Serving on {url}", flush=True)
        if source.agents and not as_json and not service.read_only:
            note(f"Labels, state and outcomes are kept in {store_for(source.agents)}")

    with (
        _service(source, enriching, words_only, model_calls, writes=True) as service,
        listen(bind, port) as listener,
    ):
        run(create_app(service, access), listener, ready)


def mcp(
    *,
    words_only: WordsOnly = False,
    model_calls: ModelCalls = 4,
    source: FleetSource = FleetSource(),
    enriching: Enriching = Enriching(),
) -> None:
    """Serve the fleet to one MCP client, over standard input and output.

    Example: `eidos mcp --agents agents`
    """
    with needs_extra("serve", "`eidos mcp`"):
        from eidos.serve.mcp.server import run_stdio

    with _service(source, enriching, words_only, model_calls, writes=False) as service:
        run_stdio(service, tenant_named(source.tenant))


def _access(
    bind: str, tokens: Path | None, hosts: list[str], private_cards: bool, tenant: str | None
) -> "AccessPolicy":
    from eidos.serve.http.access import AccessPolicy, address_in, is_loopback, read_tokens

    if address_in(bind) is None:
        raise UsageError(f"--bind is {quoted(bind)}. Give an IP address, such as 127.0.0.1.")
    file, is_local = tokens or os.environ.get("EIDOS_TOKENS_FILE"), is_loopback(bind)
    if not file and not is_local:
        raise UsageError(f"--bind {bind} lets other machines call, so it needs --tokens FILE.")
    if not file and (hosts or private_cards):
        raise UsageError(f"--{'allow-host' if hosts else 'private-cards'} needs --tokens FILE.")
    known, tenant = read_tokens(Path(file)) if file else [], tenant_named(tenant)
    if not is_local:
        note("warning: This is plain HTTP. Put TLS in front, or tokens travel in the clear.")
    with as_usage("--allow-host"):
        names = hosts if hosts or is_local else None
        return AccessPolicy(known, tenant=tenant, hosts=names, public_cards=not private_cards)


@contextmanager
def _service(
    source: FleetSource,
    enriching: Enriching,
    words_only: bool,
    model_calls: int,
    *,
    writes: bool,
) -> Iterator["Service"]:
    from eidos.serve.service import STORE_SECONDS, Service
    from eidos.serve.watched_folder import Folder, store_for

    reading = source.reading
    vocabularies, checker = reading.vocabularies, enriching.build()
    renderer = None if enriching.model is None else enriching.renderer(vocabularies)
    options: dict[str, Any] = {
        "vocabularies": vocabularies,
        "embedder": None if words_only else "auto",
        "timeout": STORE_SECONDS,
    }
    with ExitStack() as stack:
        logging.basicConfig(format="%(message)s")
        logging.getLogger("eidos.serve").setLevel(logging.INFO)
        folder, store = None, source.agents and store_for(source.agents)
        if source.agents:
            fleet = stack.enter_context(eidos.fleet.Fleet(store or ":memory:", **options))
            tenant = tenant_named(source.tenant)
            folder = Folder(
                fleet, source.agents, host=reading.host, tenant=tenant, confine=reading.confine
            )
        else:
            if writes and source.absence():
                note("warning: There is no such store, so an empty one is made. Check its name.")
            fleet = stack.enter_context(source.open(create=writes, **options))
        service = Service(
            fleet,
            folder=folder,
            renderer=renderer,
            checker=checker,
            model_calls=model_calls,
            timeout=enriching.timeout,
            read_only=store is None,
        )
        yield stack.enter_context(service)

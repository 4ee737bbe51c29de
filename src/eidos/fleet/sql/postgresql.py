"""A PostgreSQL connection that gives up on a server that has stopped answering."""

import selectors
from collections.abc import Generator
from typing import Any

import psycopg

URL_SETTINGS = frozenset(option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults())
"""What libpq reads in a URL. Any other name would reach the driver as a Python argument."""

_GRACE_SECONDS = 2  # For the server to report its own timeout, which says more.

_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # Windows has no poll.

_SETTINGS = (
    "SELECT set_config('statement_timeout', %(statement)s, false),"
    # Or a client that hangs while it writes would hold its tenant's lock for ever.
    " set_config('idle_in_transaction_session_timeout', %(idle)s, false),"
    # Every ordered query has an index in its order. Until a new table has statistics, the planner
    # would sort all matches to give ten. A sort that is off counts as costly, which starts the JIT.
    " set_config('enable_sort', 'off', false), set_config('jit', 'off', false)"
)


class _Connection(psycopg.Connection):
    patience: float = 30

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        return super().wait(self._until_deadline(gen), *arguments, **options)

    def _until_deadline(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        ready = None
        while True:
            try:
                wanted = steps.send(ready)
            except StopIteration as done:
                return done.value
            # psycopg itself would wait on the socket for ever.
            with _Selector() as selector:
                selector.register(self.pgconn.socket, wanted)
                is_silent = not selector.select(self.patience + _GRACE_SECONDS)
            if is_silent:
                self.pgconn.finish()
                raise psycopg.OperationalError(f"no answer in {self.patience:g} seconds")
            ready = yield wanted


def connect_with_deadline(timeout: float, *given: Any, **named: Any) -> psycopg.Connection:
    """A connection on which no statement takes more than `timeout` seconds."""
    connection = _Connection.connect(*given, **named, autocommit=True)
    connection.patience = timeout
    limits = {"statement": timeout, "idle": max(300, timeout)}
    connection.execute(_SETTINGS, {k: str(max(1, round(v * 1000))) for k, v in limits.items()})
    return connection

"""A PostgreSQL connection that gives up on a server that has stopped answering."""

import time
from collections.abc import Generator
from typing import Any

import psycopg

_GRACE_SECONDS = 2  # For the server to report its own timeout, which says more.

_SETTINGS = (
    "SELECT set_config('statement_timeout', %(statement)s, false),"
    # Or a client that hangs while it writes would hold its tenant's lock for ever.
    " set_config('idle_in_transaction_session_timeout', %(idle)s, false)"
)


class _Connection(psycopg.Connection):
    patience: float = 30

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        return super().wait(self._until_deadline(gen), *arguments, **options)

    def _until_deadline(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        # psycopg wakes a waiting operation ten times a second, whether or not data has come.
        deadline, ready = time.monotonic() + self.patience + _GRACE_SECONDS, None
        while True:
            try:
                wanted = steps.send(ready)
            except StopIteration as done:
                return done.value
            ready = yield wanted
            if not ready and time.monotonic() > deadline:
                self.pgconn.finish()
                raise psycopg.OperationalError(f"no answer in {self.patience:g} seconds")


def connect_with_deadline(timeout: float, *given: Any, **named: Any) -> psycopg.Connection:
    """A connection on which no statement takes more than `timeout` seconds."""
    connection = _Connection.connect(*given, **named, autocommit=True)
    connection.patience = timeout
    limits = {"statement": timeout, "idle": max(300, timeout)}
    connection.execute(_SETTINGS, {k: str(max(1, round(v * 1000))) for k, v in limits.items()})
    return connection

"""Stops calls to a model that keeps failing, and lets one through now and then."""

import threading

from eidos.models.chat import ModelError

FAILURES = 3
COOL_DOWN = 30.0


class Breaker:
    """Counts a model's failures in a row. Safe across threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures = 0
        self._last_failure = ""
        self._next_trial = 0.0

    def admit(self, now: float) -> None:
        """Raises unless a call may go ahead."""
        with self._lock:
            if self._failures < FAILURES:
                return
            if now < self._next_trial:
                raise ModelError(
                    f"Not called, after {FAILURES} failures in a row. {self._last_failure}"
                )
            self._next_trial = now + COOL_DOWN

    def answered(self) -> None:
        """The model is alive, whatever its answer was worth."""
        with self._lock:
            self._failures = 0

    def failed(self, reason: str, now: float) -> None:
        """The model gave no answer."""
        with self._lock:
            self._failures += 1
            self._last_failure = reason
            self._next_trial = now + COOL_DOWN

"""OpenTelemetry spans and metrics for the work behind a request. They hold no one's text."""

import importlib.util
import os
import time
from types import TracebackType
from typing import TYPE_CHECKING, Self

from opentelemetry import metrics, trace

import eidos
from eidos.descriptor.agent import AgentDescriptor
from eidos.serve.refusals import log

if TYPE_CHECKING:
    from fastapi.telemetry import TelemetryConfig

_TRACER = trace.get_tracer("eidos", eidos.__version__)
_DURATION = metrics.get_meter("eidos", eidos.__version__).create_histogram(
    "eidos.operation.duration",
    unit="s",
    description="The time that a render, verify, probe or route took.",
    explicit_bucket_boundaries_advisory=[0.0001, 0.001, 0.01, 0.05, 0.25, 1, 5, 30, 120],
)


class Measured:
    """Times a block, in a span of its own if the request's is being recorded."""

    __slots__ = ("_current", "_labels", "_span", "_started")

    def __init__(self, operation: str, agent: AgentDescriptor | None = None) -> None:
        self._labels: dict[str, str | bool] = {"eidos.operation": operation}
        self._span = None
        if trace.get_current_span().is_recording():
            self._span = _TRACER.start_span(f"eidos.{operation}", attributes=_about(agent))
            self._current = trace.use_span(self._span, end_on_exit=True)

    def note(self, **labels: str | bool) -> None:
        """Say how the work ended. A label has few values, since the metric is split by each."""
        for name, value in labels.items():
            self._labels[f"eidos.{name}"] = value

    def __enter__(self) -> Self:
        if self._span:
            self._current.__enter__()
        self._started = time.perf_counter()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        if kind:
            self._labels["error.type"] = kind.__name__
        _DURATION.record(time.perf_counter() - self._started, self._labels)
        if self._span:
            self._span.set_attributes(self._labels)
            self._span.set_status(trace.StatusCode.ERROR if kind else trace.StatusCode.UNSET)
            self._current.__exit__(None, None, None)  # An error's text may quote the request.


def http_telemetry() -> "TelemetryConfig":
    """How FastAPI records requests, and whether it exports to the environment's OTLP endpoint."""
    wanted = any(
        os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}ENDPOINT")
        for signal in ("", "TRACES_", "METRICS_")
    )
    # Under `opentelemetry-instrument` there is an exporter already.
    wanted = wanted and isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)
    exports = wanted and _has_exporter()
    if wanted and not exports:
        log.warning('warning: No telemetry is exported. Run: pip install "fastapi[opentelemetry]"')
    return {
        "auto_configure": exports,
        "logs": False,
        "operation_spans": False,
        # A span holds the query. No token belongs there, but a client may put one there.
        "exclude": lambda scope: b"token=" in scope.get("query_string", b"").lower(),
    }


def _has_exporter() -> bool:
    try:
        return importlib.util.find_spec("opentelemetry.exporter.otlp.proto.http") is not None
    except ModuleNotFoundError:
        return False


def _about(agent: AgentDescriptor | None) -> dict[str, str]:
    named = {"id": agent.id, "name": agent.name, "version": agent.version} if agent else {}
    return {f"gen_ai.agent.{key}": value for key, value in named.items() if value}

"""OpenTelemetry spans and metrics for the work behind a request. They hold no one's text."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi.telemetry import TelemetryConfig
from opentelemetry import metrics, trace

import eidos
from eidos import AgentDescriptor

Labels = dict[str, str | bool]

_TRACER = trace.get_tracer("eidos", eidos.__version__)
_DURATION = metrics.get_meter("eidos", eidos.__version__).create_histogram(
    "eidos.operation.duration",
    unit="s",
    description="The time that a render, verify, probe or route took.",
    explicit_bucket_boundaries_advisory=[0.0001, 0.001, 0.01, 0.05, 0.25, 1, 5, 30, 120],
)


@contextmanager
def measured(operation: str, agent: AgentDescriptor | None = None) -> Iterator[Labels]:
    """Time a block, in a span of its own if the request's is being recorded.

    The block adds labels that say how it ended. Each has few values, as the metric is split by it.
    """
    span: trace.Span = trace.INVALID_SPAN
    if trace.get_current_span().is_recording():
        span = _TRACER.start_span(f"eidos.{operation}", attributes=_about(agent))
    labels: Labels = {"eidos.operation": operation}
    started = time.perf_counter()
    try:
        yield labels
    except BaseException as error:
        labels["error.type"] = type(error).__name__  # Its text may quote the request.
        span.set_status(trace.StatusCode.ERROR)
        raise
    finally:
        _DURATION.record(time.perf_counter() - started, labels)
        span.set_attributes(labels)
        span.end()


def http_telemetry() -> TelemetryConfig:
    """How FastAPI records requests, and whether it exports to the environment's OTLP endpoint."""
    return {
        # Under `opentelemetry-instrument` there is an exporter already.
        "auto_configure": isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider),
        "logs": False,
        "operation_spans": False,
        # A span holds the query. No token belongs there, but a client may put one there.
        "exclude": lambda scope: b"token=" in scope.get("query_string", b"").lower(),
    }


def _about(agent: AgentDescriptor | None) -> dict[str, str]:
    named = {"id": agent.id, "name": agent.name, "version": agent.version} if agent else {}
    return {f"gen_ai.agent.{key}": value for key, value in named.items() if value}

import json
import sys

from servers import SERVE, TEAM, Server

# The providers are global and can be set only once, so they get a process of their own.
WITH_THE_SDK = """
import sys
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from eidos.cli.app import main

reader, provider = InMemoryMetricReader(), TracerProvider()
exporter = ConsoleSpanExporter(out=sys.stderr, formatter=lambda span: span.to_json(None) + "\\n")
provider.add_span_processor(SimpleSpanProcessor(exporter))
trace.set_tracer_provider(provider)
metrics.set_meter_provider(MeterProvider([reader]))
main(sys.argv[1:])
print(reader.get_metrics_data().to_json(None), file=sys.stderr)
"""
TRACE = "0af7651916cd43dd8448eb211c80319c"


def test_requests_and_their_work_are_recorded_without_tokens_or_text(write):
    token = "s3cret" * 4
    tokens = write("tokens.yaml", f"tokens: [{{token: {token}}}]")
    command = [sys.executable, "-c", WITH_THE_SDK, *SERVE[3:]]
    with (
        Server("--agents", TEAM, "--words-only", "--tokens", tokens, command=command) as server,
        server.connect(token) as client,
    ):
        parent = {"traceparent": f"00-{TRACE}-b7ad6b7169203331-01"}
        client.post("/v1/agents/docs-writer/render", json={"goal": "s3cret"}, headers=parent)
        client.post("/v1/agents/docs-writer/verify", json={"text": "s3cret"})
        client.post("/v1/route", json={"task": "s3cret"})
        client.get("/v1/agents/docs-writer/probe", params={"domain": "\0"})
        client.get("/agents/docs-writer/.well-known/agent-card.json")
        server.client.get("/v1/agents", params={"access_token": token})
        server.stop()
        log = server.log
    assert "s3cret" not in log
    *spans, measures = map(json.loads, log.splitlines())
    named = {span["name"]: span for span in spans}
    request, render = named["POST /v1/agents/{id}/render"], named["eidos.render"]
    assert render["context"]["trace_id"] == f"0x{TRACE}"
    assert render["parent_id"] == request["context"]["span_id"]
    assert render["attributes"] == {
        "gen_ai.agent.id": "docs-writer",
        "gen_ai.agent.name": "Docs writer",
        "gen_ai.agent.version": "0.4.0",
        "eidos.operation": "render",
        "eidos.format": "markdown",
        "eidos.enriched": False,
    }
    assert named["eidos.probe"]["status"]["status_code"] == "ERROR"
    assert "GET /agents/{id}/.well-known/agent-card.json" in named
    scopes = measures["resource_metrics"][0]["scope_metrics"]
    points = {m["name"]: m["data"]["data_points"] for scope in scopes for m in scope["metrics"]}
    assert sum(point["count"] for point in points["http.server.request.duration"]) == 5
    operations = {
        one["attributes"]["eidos.operation"] for one in points["eidos.operation.duration"]
    }
    assert operations == {"render", "verify", "route", "probe"}

import pytest
from servers import serving

from eidos.fleet import Fleet
from eidos.serve.http.access import AccessPolicy, Token
from eidos.serve.service import Service

AGENT = "/v1/agents/docs-writer"
LABEL = f"{AGENT}/labels/production"
CARD = "/.well-known/agent-card.json"


@pytest.fixture
def released(client):
    """Production is on the first revision, and there is a second."""
    assert client.put(LABEL).json()["revision"] == 1
    client.put(AGENT, json={"name": "Scribe"})
    return client


def named_in(render):
    return render["content"].removeprefix("You are ").partition(".")[0]


def tool(client, name, **arguments):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    call["params"] = {"name": name, "arguments": arguments}
    answer = client.post("/mcp", json=call, headers={"Accept": "application/json"})
    return answer.json()["result"]["structuredContent"]


def test_get_render_cards_and_routing_follow_a_label_as_it_moves(released):
    def names():
        routed = released.post("/v1/route", json={"task": "docs scribe", "label": "production"})
        return {
            released.get(f"{AGENT}?label=production").json()["name"],
            released.get(f"/agents/docs-writer@production{CARD}").json()["name"],
            released.get(f"/agents/docs-writer{CARD}?label=production").json()["name"],
            named_in(released.post(f"{AGENT}/render?label=production").json()),
            named_in(tool(released, "render", agent_id="docs-writer", label="production")),
            routed.json()["matches"][0]["name"],
        }

    assert names() == {"Docs writer"}
    assert released.put(LABEL, json={"revision": 2, "expect": 2}).status_code == 409
    released.put(LABEL, json={"revision": 2, "expect": 1})
    assert names() == {"Scribe"}
    released.post(f"{LABEL}/undo")
    assert names() == {"Docs writer"}
    assert released.get(f"{AGENT}/labels").json() == {"labels": {"production": 1}}
    page = released.get(f"{AGENT}/label-moves?limit=2").json()
    rest = released.get(f"{AGENT}/label-moves?after={page['next']}").json()["moves"]
    assert page["moves"] + rest == tool(released, "labels", agent_id="docs-writer")["moves"]
    released.delete(LABEL)
    assert released.get(f"/agents/docs-writer@production{CARD}").status_code == 404


def test_probe_goes_by_a_label_after_the_id(released):
    def status(address):
        return released.get(f"{address}/probe?capability=release-notes").json()["status"]

    assert (status(AGENT), status(f"{AGENT}@production")) == ("unavailable", "ready")


def test_a_stranger_gets_no_old_card_by_number_and_a_reader_moves_no_label(fleet):
    with serving(Service(fleet), AccessPolicy([Token(token="r" * 20)])) as client:
        assert client.get(f"/agents/docs-writer@1{CARD}").status_code == 404
        assert client.get(f"/agents/docs-writer{CARD}?label=1").status_code == 422
        assert client.put(LABEL, headers={"Authorization": f"Bearer {'r' * 20}"}).status_code == 403


def test_outcomes_by_revision_and_accuracy_are_the_same_over_http_and_mcp(released):
    outcome = {"agent_id": "docs-writer", "task": "x", "result": "success", "latency_ms": 80}
    both = [outcome | {"revision": 2}, outcome | {"label": "production"}]
    released.post("/v1/outcomes", json={"outcomes": both})
    rows = released.get(f"{AGENT}/outcomes/by-revision").json()["revisions"]
    assert [(row["revision"], row["latency_ms"]["value"]) for row in rows] == [(1, 80), (2, 80)]
    assert tool(released, "outcomes", agent_id="docs-writer")["revisions"] == rows
    tasks = [{"task": "Review a pull request", "expected": "docs-writer"}]
    report = released.post("/v1/route/accuracy", json={"tasks": tasks}).json()
    assert report["confused"][0]["routed"] == "release-reviewer"
    assert tool(released, "route_accuracy", tasks=tasks) == report


def test_state_keeps_other_reasons_on_request_and_shows_a_run_of_failures(client):
    client.put(f"{AGENT}/state", json={"reason": "hold", "seconds": 7200})
    both = client.put(f"{AGENT}/state", json={"reason": "limit", "seconds": 60, "keep": True})
    assert both.json()["reason"] == "hold; limit"
    failure = {"agent_id": "docs-writer", "task": "x", "result": "failure"}
    client.post("/v1/outcomes", json={"outcomes": [failure] * 50})
    left = client.delete(f"{AGENT}/state?reason=hold")
    assert left.json()["reason"] == "50 failures in a row; limit"
    assert client.delete(f"{AGENT}/state").json()["degraded"] is False


def test_a_vocabulary_registered_on_one_replica_words_the_renders_of_another(tmp_path):
    roles = {"uri": "urn:acme:roles", "terms": [{"value": "sre", "label": "Site keeper"}]}
    agent = {"name": "a", "slot": "sre", "slot_vocabulary": roles["uri"]}
    first, second = (serving(Service(Fleet(tmp_path / "db"))) for _ in range(2))
    with first as writer, second as reader:
        writer.post("/v1/agents", json={"agents": [agent], "vocabularies": [roles]})
        assert "site keeper" in reader.post("/v1/agents/a/render").json()["content"].lower()
        assert [v["uri"] for v in reader.get("/v1/vocabularies").json()["vocabularies"]] == [
            roles["uri"]
        ]

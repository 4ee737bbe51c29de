from urllib.parse import quote

import pytest
from servers import serving

import eidos
from eidos.fleet import Fleet
from eidos.serve.service import Service

REVIEWER = "/v1/agents/release-reviewer"
CONTEXT = {
    "goal": {"description": "Review 42", "sub_goals": ["Run the tests"]},
    "resources": [{"uri": "https://ci.example/42", "label": "CI run"}],
    "situational_context": "Release day.",
}


def ids(answer):
    return [agent["id"] for agent in answer.json()["agents"]]


def test_agents_are_filtered_and_paged(client):
    first = client.get("/v1/agents?limit=2")
    rest = client.get("/v1/agents", params={"limit": 2, "after": first.json()["next"]})
    assert ids(first) == ["docs-writer", "incident-responder"]
    assert (ids(rest), rest.json()["next"]) == (["release-reviewer"], None)
    assert ids(client.get("/v1/agents?slot=executor")) == ["incident-responder"]
    assert ids(client.get("/v1/agents?tag=docs")) == ["docs-writer"]
    assert ids(client.get("/v1/agents?capability=code-review&domain=cobol")) == []


def test_each_change_is_a_revision_that_stays_readable(client):
    path = "/v1/agents/a"
    added = client.put(path, json={"name": "First"})
    assert (added.status_code, added.json()["agent_id"]) == (201, "a")
    assert client.put(path, json={"name": "First"}).json()["status"] == "unchanged"
    assert client.post(f"{path}/render").json()["content"] == "You are First."
    assert client.put(path, json={"name": "Second"}).json()["revision"] == 2
    assert client.post(f"{path}/render").json()["content"] == "You are Second."
    assert client.post(f"{path}/render?revision=1").json()["content"] == "You are First."
    (change,) = client.get(f"{path}/diff?from=1").json()["changes"]
    assert (change["before"], change["after"]) == ("First", "Second")

    assert client.delete(path).json()["status"] == "removed"
    assert client.get(path).status_code == client.post(f"{path}/render").status_code == 404
    assert client.get(f"{path}?revision=1").json() == {"id": "a", "name": "First"}
    pages = [client.get(f"{path}/revisions?limit=2&after={after}").json() for after in (0, 2)]
    assert [[one["removed"] for one in page["revisions"]] for page in pages] == [
        [False] * 2,
        [True],
    ]
    assert [page["next"] for page in pages] == [2, None]


def test_a_batch_is_stored_whole_or_not_at_all(client):
    refused = client.post("/v1/agents", json={"agents": [{"name": "A"}, {"name": " "}]})
    assert [one["field"] for one in refused.json()["problems"]] == ["agents[1].name"]
    assert len(ids(client.get("/v1/agents"))) == 3
    assert client.post("/v1/agents", json={"agents": [{"name": "A"}], "sync": True}).is_success
    assert ids(client.get("/v1/agents")) == ["a"]


def test_a_sync_must_name_its_agents(client):
    assert client.post("/v1/agents", json={"agents": None, "sync": True}).status_code == 422
    assert len(ids(client.get("/v1/agents"))) == 3


@pytest.mark.parametrize("agent_id", ["team/a", "a/render", "50%2F", "審査 員", "a?b#c"])
def test_any_id_can_be_put_in_a_path(client, agent_id):
    step = quote(agent_id, safe="")
    assert client.put(f"/v1/agents/{step}", json={"name": "A"}).json()["agent_id"] == agent_id
    assert client.post(f"/v1/agents/{step}/render").json()["agent_id"] == agent_id
    card = client.get(f"/agents/{step}/.well-known/agent-card.json")
    assert card.json()["skills"][0]["id"] == agent_id
    assert f'href="/agents/{step}"' in client.get("/").text
    assert client.get(f"/agents/{step}").status_code == 200


@pytest.mark.parametrize("format", ["markdown", "prose", "a2a-card"])
def test_a_render_is_the_librarys_by_every_way_in(client, fleet, format):
    context = CONTEXT | {"format": format}
    expected = eidos.render(fleet.get("release-reviewer"), eidos.AgentPromptContext(**context))
    for query in ("", "", "?enrich=false", "?revision=1"):
        assert client.post(
            f"{REVIEWER}/render{query}", json=context
        ).json() == expected.to_dict() | {"revision": 1}


def test_variables_are_filled_for_one_request_alone(client):
    client.put("/v1/agents/a", json={"name": "A", "briefing": "On {topic}.", "variables": "topic"})
    context = {"variables": {"topic": "tides"}}
    assert client.post("/v1/agents/a/render", json=context).json()["content"] == "On tides."
    unfilled = client.post("/v1/agents/a/render").json()
    assert (unfilled["content"], len(unfilled["warnings"])) == ("On {topic}.", 1)
    result = client.post("/v1/agents/a/verify", json={"text": "On tides.", "context": context})
    assert (result.json()["complete"], result.json()["faithful"]) == (True, True)


def test_verify_finds_what_a_text_lost_and_added(client):
    text = client.post(f"{REVIEWER}/render", json=CONTEXT).json()["content"]
    sound = client.post(f"{REVIEWER}/verify", json={"text": text, "context": CONTEXT}).json()
    assert (sound["complete"], sound["faithful"]) == (True, True)
    text = text.replace("Never deploy.", "Order pizza on Fridays.")
    result = client.post(f"{REVIEWER}/verify", json={"text": text, "context": CONTEXT}).json()
    assert result["missing"] == ["constraint:no-deploys"]
    assert result["unsupported"] == ["Order pizza on Fridays."]


def test_a_degraded_agent_is_probed_as_such_and_left_out_of_routes(client):
    task = {"task": "Review this change for defects"}
    assert client.post("/v1/route", json=task).json()["matches"][0]["name"] == "Release reviewer"
    entry = client.put(f"{REVIEWER}/state", json={"reason": "rate-limited", "seconds": 60}).json()
    assert (entry["degraded"], entry["reason"]) == (True, "rate-limited")
    assert client.get(f"{REVIEWER}/state").json() == entry
    assert client.get(f"{REVIEWER}/probe").json()["status"] == "degraded"
    assert client.post("/v1/route", json=task).json()["left_out"][0]["status"] == "degraded"
    client.delete(f"{REVIEWER}/state")
    assert client.get(f"{REVIEWER}/state").json()["degraded"] is False
    health = client.get(f"{REVIEWER}/probe?capability=code-review&domain=rust").json()
    assert health["status"] == "epistemically-weak"


def test_outcomes_are_kept_and_teach_the_probe(client):
    decline = {"agent_id": "release-reviewer", "task": "t", "result": "decline", "domain": "go"}
    assert client.post("/v1/outcomes", json={"outcomes": [decline] * 3}).json() == {"recorded": 3}
    assert len(client.get(f"{REVIEWER}/outcomes?limit=2").json()["outcomes"]) == 2
    assert client.get(f"{REVIEWER}/probe?domain=go").json()["status"] == "excluded"


@pytest.mark.parametrize(
    ("request_line", "body", "status", "words"),
    [
        ("GET /v1/agents/release-reviwer", None, 404, "Did you mean 'release-reviewer'?"),
        ("GET /v1/agents/nobody/state", None, 404, "no agent 'nobody'"),
        (f"GET {REVIEWER}?revision=9", None, 404, "Revision '9'"),
        ("GET /v2/agents", None, 404, "/openapi.json"),
        ("GET /v1/agents?limit=201", None, 422, "limit is not valid"),
        ("GET /v1/agents?slto=a", None, 422, "Did you mean 'slot'?"),
        ("GET /v1/agents?after=%00", None, 422, "after is not the `next` of a page"),
        ("GET /v1/agents/%00", None, 422, "U+0000"),
        ("POST /v1/route", None, 422, "body is required"),
        ("POST /v1/route", '{"task": ', 422, "The body is not JSON"),
        ("POST /v1/route", '{"task": "a", "limit": 201}', 422, "limit"),
        ("POST /v1/route", b"\xff\xfe\xfd", 400, "UTF-8"),
        pytest.param("POST /v1/route", "[" * 100_000, 400, "nested", id="deep"),
        (f"POST {REVIEWER}/render", "{", 422, "The body is not JSON"),
        (f"POST {REVIEWER}/render", '{"goal": "\\ud800"}', 422, "surrogate"),
        (f"POST {REVIEWER}/render", '{"\\ud800": 1}', 422, "surrogate"),
        (f"POST {REVIEWER}/render", '{"format": "pdf"}', 422, "format is 'pdf'"),
        (f"PUT {REVIEWER}", '{"id": "other", "name": "A"}', 422, "the path says"),
        (f"PUT {REVIEWER}/state", '{"reason": "r", "seconds": NaN}', 422, "seconds"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(client, request_line, body, status, words):
    headers = {"Content-Type": "application/json"}
    answer = client.request(*request_line.split(), content=body, headers=headers)
    assert (answer.status_code, answer.json()["status"]) == (status, status)
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert words in answer.json()["detail"]


def test_a_wrong_method_is_told_all_the_right_ones(client):
    answer = client.patch(REVIEWER)
    assert (answer.status_code, answer.headers["Allow"]) == (405, "DELETE, GET, PUT")


@pytest.mark.parametrize("key", ["model", "checker", "vocabulary", "path", "url", "tenant"])
def test_a_request_cannot_choose_a_model_a_file_or_a_tenant(client, key):
    for path, body in ((f"{REVIEWER}/render", {}), (f"{REVIEWER}/verify", {"text": "a"})):
        assert client.post(path, json=body).status_code == 200
        assert client.post(path, json=body | {key: "x"}).status_code == 422
        assert client.post(path, json=body, params={key: "x"}).status_code == 422


def test_a_damaged_store_is_a_503_whose_cause_only_the_log_has(tmp_path, caplog):
    fleet = Fleet(tmp_path / "fleet.db")
    with serving(Service(fleet)) as client:
        fleet.close()
        (tmp_path / "fleet.db").write_bytes(b"no database" * 1000)
        for path in ("/healthz", REVIEWER, "/agents/a/.well-known/agent-card.json", "/"):
            answer = client.get(path)
            assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")
            assert "fleet.db" not in answer.text
    assert "fleet.db" in caplog.text


@pytest.mark.parametrize("value", [3, 0, 2.5, True, False])
def test_a_variable_may_be_a_number_or_a_boolean_as_in_python(client, value):
    client.put("/v1/agents/a", json={"name": "A", "briefing": "On {topic}.", "variables": "topic"})
    text = f"On {eidos.AgentPromptContext().with_variables(topic=value).variables['topic']}."
    context = {"variables": {"topic": value}}
    assert client.post("/v1/agents/a/render", json=context).json()["content"] == text
    result = client.post("/v1/agents/a/verify", json={"text": text, "context": context})
    assert (result.json()["complete"], result.json()["faithful"]) == (True, True)


@pytest.mark.parametrize("value", [None, [1], {"a": 1}])
def test_any_other_value_of_a_variable_is_refused_by_name(client, value):
    context = {"variables": {"topic": value}}
    for action, body, field in [
        ("render", context, "variables.topic"),
        ("verify", {"text": "A", "context": context}, "context.variables.topic"),
    ]:
        problems = client.post(f"{REVIEWER}/{action}", json=body).json()["problems"]
        assert [problem["field"] for problem in problems] == [field]


def test_accuracy_refuses_a_task_whose_agent_is_not_given(client):
    reply = client.post("/v1/route/accuracy", json={"tasks": [{"task": "Juggle"}]}).json()
    assert [problem["field"] for problem in reply["problems"]] == ["tasks[0].expected"]


def test_accuracy_takes_a_task_that_no_agent_should_get(client):
    tasks = [{"task": "Juggle", "expected": None}]
    assert client.post("/v1/route/accuracy", json={"tasks": tasks}).json()["accuracy"]["value"] == 1

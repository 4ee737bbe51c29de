import asyncio
import re

import pytest
from servers import serving

import eidos
from eidos.errors import EidosError
from eidos.serve.app import answer
from eidos.serve.http import api, request_guard
from eidos.serve.http.access import AccessPolicy, Token, read_tokens
from eidos.serve.pages import routes as pages
from eidos.serve.service import Service

READ, WRITE, ACME = "r" * 20, "w" * 20, "a" * 20
TOKENS = [
    Token(token=READ),
    Token(token=WRITE, scope="write"),
    Token(token=ACME, scope="write", tenant="acme"),
]
CARD = "/agents/incident-responder/.well-known/agent-card.json"
WRITES = {
    "put_label",
    "undo_label",
    "remove_label",
    "put_agent",
    "register_agents",
    "remove_agent",
    "degrade_agent",
    "recover_agent",
}
WRITES |= {"record_outcomes"}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def requests_of(*routers):
    return [
        (route.name, method, re.sub(r"\{\w+\}", "1", route.path.replace("{id}", "docs-writer")))
        for router in routers
        for route in router.routes
        for method in route.methods
        if route.name != "static_file"
    ]


@pytest.fixture
def protected(fleet):
    with serving(Service(fleet), AccessPolicy(TOKENS, hosts=["agents.example"])) as client:
        yield client


@pytest.mark.parametrize("host", ["localhost:1", "LOCALHOST.", "127.0.0.1:80", "[::1]:8"])
def test_loopbacks_names_are_answered(client, host):
    assert client.get("/healthz", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.example", "192.0.2.1", "a@b"]
)
def test_any_other_host_is_refused_on_every_path(client, host):
    for path in ("/healthz", "/", CARD, "/v1/agents", "/mcp"):
        assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:1", "null"])
def test_a_page_of_another_origin_is_refused(client, origin):
    for path in ("/v1/agents/docs-writer/render", "/route"):
        assert client.post(path, headers={"Origin": "http://localhost"}).status_code == 200
        assert client.post(path, headers={"Origin": origin}).status_code == 403


def test_a_protected_server_answers_to_its_names_and_to_addresses(protected):
    for host, status in {"agents.example": 200, "192.0.2.1:80": 200, "other.example": 403}.items():
        assert protected.get("/healthz", headers={"Host": host}).status_code == status
    proxied = {"Origin": "https://agents.example", **bearer(READ)}
    assert protected.post("/route", headers=proxied).status_code == 200


def test_a_stranger_is_refused_everything_but_cards(protected):
    for _, method, path in [*requests_of(api.router, pages.router), ("mcp", "POST", "/mcp")]:
        for headers in ({}, bearer("x" * 20), bearer(READ[:-1]), {"Authorization": "Basic !"}):
            refused = protected.request(method, path, headers=headers)
            assert refused.status_code == 401, path
            assert "WWW-Authenticate" in refused.headers
    card = protected.get(CARD)
    assert card.json()["name"] == "Incident responder"
    assert not re.search("runbooks|Page the on-call|Restore service", card.text)
    missing = protected.get(CARD.replace("responder", "respnder"))
    assert missing.json()["detail"] == "There is no public card for 'incident-respnder'."


def test_cards_can_be_private_too(fleet):
    with serving(Service(fleet), AccessPolicy(TOKENS, public_cards=False)) as client:
        assert client.get(CARD).status_code == 401
        assert client.get(CARD, headers=bearer(READ)).status_code == 200


def test_only_a_write_token_writes(protected):
    for name, method, path in requests_of(api.router):
        status = protected.request(method, path, headers=bearer(READ)).status_code
        assert (status == 403) == (name in WRITES), name
    assert protected.delete("/v1/agents/docs-writer", headers=bearer(WRITE)).status_code == 200


def test_a_token_sees_its_own_tenant_alone(protected, fleet):
    for name, method, path in requests_of(api.router, pages.router):
        told = protected.request(method, path, headers=bearer(ACME))
        assert "Docs writer" not in told.text, name
        assert told.status_code in (404, 422) or "docs-writer" not in path, name
    fleet.register(eidos.AgentDescriptor(id="incident-responder", name="Acme's"), tenant="acme")
    own, public = protected.get(CARD, headers=bearer(ACME)), protected.get(CARD)
    assert (own.json()["name"], public.json()["name"]) == ("Acme's", "Incident responder")
    assert own.headers["Cache-Control"].startswith("private")
    assert public.headers["Vary"] == "Authorization"
    foreign = {"name": "A", "tenant": "default"}
    assert protected.put("/v1/agents/a", json=foreign, headers=bearer(ACME)).status_code == 422


def test_a_password_opens_the_pages_and_not_the_api(protected):
    assert protected.get("/").headers["WWW-Authenticate"].startswith("Basic")
    assert "Docs writer" in protected.get("/", auth=("anyone", WRITE)).text
    for linked in (CARD, "/openapi.json"):
        assert protected.get(linked, auth=("anyone", WRITE)).status_code == 200
    assert protected.get("/v1/agents", auth=("anyone", WRITE)).status_code == 401


def test_a_body_over_the_limit_is_refused_with_or_without_a_length(team):
    headers, body = {"Content-Type": "application/json"}, b" " * (request_guard.MAX_BODY + 1)
    for content in (body, iter([body[:1000], body[1000:]])):
        refused = team.client.post("/v1/route", content=content, headers=headers)
        assert (refused.status_code, "2 MiB" in refused.text) == (413, True)
    at_the_limit = b'{"task": "a"}'.ljust(request_guard.MAX_BODY)
    assert team.client.post("/v1/route", content=at_the_limit, headers=headers).status_code == 200


def test_a_body_must_say_that_it_is_json(client):
    assert client.post("/v1/route", data={"task": "a"}).status_code == 415


def test_a_body_that_never_arrives_is_given_up(monkeypatch):
    monkeypatch.setattr(request_guard, "BODY_SECONDS", 0.01)
    headers, sent = [(b"host", b"localhost"), (b"content-length", b"9")], []
    scope = {"type": "http", "path": "/v1/route", "raw_path": b"/v1/route", "headers": headers}

    async def send(message):
        sent.append(message)

    asyncio.run(
        request_guard.RequestGuard(None, AccessPolicy(), answer)(scope, asyncio.Event().wait, send)
    )
    assert sent[0]["status"] == 408


def test_tokens_are_read_from_a_file_as_people_save_it(write):
    text = f"\ufefftokens:\r\n- {{token: {'1' * 30}, scope: Write, tenant: acme}}\r\n"
    (token,) = read_tokens(write("tokens.yaml", text.encode()))
    assert (token.token, token.scope, token.tenant) == ("1" * 30, "write", "acme")
    assert "111" not in repr(token)


@pytest.mark.parametrize(
    "text",
    [
        "SECRET",
        "SECRET: write",
        "tokens: [SECRET]",
        "tokens: [{token: SECRET!}]",
        "tokens: [{token: SECRET, scope: SECRET}]",
        "tokens: [{token: SECRET}, {token: SECRET}]",
        "tokens: [{token: *SECRET}]",
        "tokens: [{token: 'SECRET}]",
        "tokens: [{token: short}]",
        "schema_version: SECRET",
        "tokens: []",
        "",
    ],
)
def test_a_bad_tokens_file_is_refused_without_being_quoted(write, text):
    path = write("tokens.yaml", text.replace("SECRET", "s3cret" * 5))
    with pytest.raises(EidosError, match=r"tokens\.yaml") as refused:
        read_tokens(path)
    assert "s3cret" not in str(refused.value)

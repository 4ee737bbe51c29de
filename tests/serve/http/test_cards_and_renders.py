import itertools
import json

import pytest
from servers import TEAM, serving

import eidos
from eidos.fleet import Fleet
from eidos.serve.http.access import AccessPolicy, Token
from eidos.serve.service import Service

TOKENS = [Token(token="r" * 20), Token(token="a" * 20, tenant="acme")]
CALLERS = [{"Authorization": f"Bearer {one.token}"} for one in TOKENS]
READER = CALLERS[0]
CALLERS += [{}, {"Authorization": "Bearer x"}, READER | {"Host": "other.example"}]
CALLERS += [READER | {"Origin": "null"}, READER | {"If-None-Match": "*"}]
CALLERS += [READER | {"Content-Type": kind} for kind in ("text/plain", "Application/X+JSON; a=b")]
IDS = ["docs-writer", "a%2Fb", "a%252Fb", "docs-writter", "%20docs-writer", "%00", "%ff"]
BODIES = [
    *(b"", b" ", b"{}", b"null", b"[]", b'"text"', b"{", b"{} {}", b"\xff", b'{"goal": NaN}'),
    *(b'{"goal": "a", "goal": "b"}', b'{"goal": "\\ud800"}', b'{"goal": 1e999}', b"[" * 300),
    *('{"goal": "é"}'.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
    *(json.dumps({"format": one}) for one in ("PROSE", "a2a-card", "pdf", None)),
    *(json.dumps({"variables": {"topic": one}}) for one in ("tides", "", "a\nb", 3, None)),
    json.dumps({"goal": ["a"], "resources": "https://ci.example", "model": "x"}),
    json.dumps({"goal": {"description": "a", "sub_goals": "b"}, "resources": "https://ci.example"}),
]


def answers(public_cards):
    fleet = Fleet.from_files(TEAM, embedder=None)
    fleet.register(eidos.AgentDescriptor(id="a/b", name="On {topic}", variables=["topic"]))
    fleet.register(eidos.AgentDescriptor(id="docs-writer", name="Acme's"), tenant="acme")
    asked = [
        (method, path.format(agent_id), caller, body)
        for agent_id, caller in itertools.product(IDS, CALLERS)
        for method, path, body in [
            ("GET", "/agents/{}/.well-known/agent-card.json", None),
            ("POST", "/v1/agents/{}/render", b'{"goal": "a"}'),
        ]
    ]
    asked += [("POST", f"/v1/agents/{one}/render", READER, b) for one in IDS[:2] for b in BODIES]
    told = []
    with serving(Service(fleet), AccessPolicy(TOKENS, public_cards=public_cards)) as client:
        for method, path, caller, body in asked:
            headers = {"Content-Type": "application/json"} | caller
            got = client.request(method, path, headers=headers, content=body)
            told.append((path, caller, body, got.status_code, dict(got.headers), got.content))
    return told


@pytest.mark.parametrize("public_cards", [True, False])
def test_odd_callers_ids_and_bodies_are_answered_or_clearly_refused(public_cards):
    told = answers(public_cards)
    assert {one[3] for one in told} == {200, 304, 400, 401, 403, 404, 415, 422}
    for _, caller, _, status, headers, content in told:
        assert (status >= 400) == (headers.get("content-type") == "application/problem+json")
        assert b"Acme's" not in content or caller == CALLERS[1]

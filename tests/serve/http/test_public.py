import asyncio
import json
import re
from pathlib import Path

import httpx2
import pytest
from a2a.client import A2ACardResolver
from a2a.utils.proto_utils import validate_proto_required_fields
from a2a.utils.signing import InvalidSignaturesError, create_signature_verifier
from servers import TEAM

import eidos

CARD = "/agents/release-reviewer/.well-known/agent-card.json"


def resolved(url, transport=None, verifier=None):
    async def resolve():
        async with httpx2.AsyncClient(transport=transport, trust_env=False) as http:
            return await A2ACardResolver(http, url).get_agent_card(signature_verifier=verifier)

    return asyncio.run(resolve())


def test_the_official_resolver_reads_each_card(team):
    for agent in eidos.load_all(TEAM):
        card = resolved(f"{team.url}/agents/{agent.id}")
        validate_proto_required_fields(card)
        assert (card.name, card.supported_interfaces[0].url) == (agent.name, agent.endpoint)
        assert [skill.id for skill in card.skills] == [one.name for one in agent.capabilities]


def test_the_manuals_recipe_signs_the_card_that_is_served(team, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "serving.md").read_text("utf-8")
    recipe = {}
    monkeypatch.chdir(TEAM.parent.parent)
    exec(re.search(r"(?s)## Signing a card.*?```python\n(.*?)```", manual)[1], recipe)
    signed = json.loads(recipe["signed"])
    assert signed == team.client.get(CARD).json() | {"signatures": signed["signatures"]}

    def published(card):
        transport = httpx2.MockTransport(lambda request: httpx2.Response(200, json=card))
        verifier = create_signature_verifier(lambda *_: recipe["key"].public_key(), ["ES256"])
        return resolved(team.url, transport, verifier)

    assert published(signed).name == "Release reviewer"
    with pytest.raises(InvalidSignaturesError):
        published(signed | {"description": "Deploys."})


def test_a_card_is_revalidated_until_what_it_says_changes(client, fleet):
    first = client.get(CARD)
    etag = first.headers["ETag"]
    assert first.headers["Cache-Control"] == "public, max-age=60"
    for held in (etag, f"W/{etag}", f'"other", {etag}', "*"):
        again = client.get(CARD, headers={"If-None-Match": held})
        assert (again.status_code, again.content, again.headers["ETag"]) == (304, b"", etag)
    assert client.head(CARD).headers["ETag"] == etag

    agent = fleet.get("release-reviewer")
    fleet.register(agent.replace(briefing="Only the prompt has this."))
    assert client.get(CARD, headers={"If-None-Match": etag}).status_code == 304
    fleet.register(agent.replace(version="2"))
    assert client.get(CARD, headers={"If-None-Match": etag}).json()["version"] == "2"

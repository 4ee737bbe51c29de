import asyncio
import json
import os
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from servers import TEAM, serving

import eidos
from eidos.serve.http.access import AccessPolicy, Token
from eidos.serve.mcp.server import mcp_server
from eidos.serve.service import Service

IDS = ["docs-writer", "incident-responder", "release-reviewer"]
LATER_TOOLS = ["labels", "outcomes", "route_accuracy"]


async def tour(client):
    """Uses all that the server offers. The client checks each result against its tool's schema."""
    reviewer = eidos.load(TEAM / "release-reviewer.yaml")
    context = eidos.AgentPromptContext().with_goal("Review 42", ["Test"])
    context = context.with_resource("https://ci.example/?run=1", "CI").with_format("prose")
    expected = eidos.render(reviewer, context).content
    task = {"goal": "Review 42", "resources": "CI=https://ci.example/?run=1", "format": "prose"}

    async def call(tool, **arguments):
        return (await client.call_tool(tool, arguments)).structured_content

    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == ["find", "route", "probe", "render", *LATER_TOOLS]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert [one["id"] for one in (await call("find", tag="docs"))["agents"]] == ["docs-writer"]
    routing = await call("route", task="Triage the outage alerts")
    assert routing["matches"][0]["agent_id"] == "incident-responder"
    assert (await call("probe", agent_id=reviewer.id, domain="cobol"))["status"] == "excluded"
    assert await call("labels", agent_id=reviewer.id) == {"labels": {}, "moves": []}
    assert await call("outcomes", agent_id=reviewer.id) == {"outcomes": [], "revisions": []}
    known = [{"task": "Triage the outage alerts", "expected": "incident-responder"}]
    assert (await call("route_accuracy", tasks=known))["accuracy"]["value"] == 1
    rendered = await call("render", agent_id=reviewer.id, sub_goals=["Test"], **task)
    assert rendered["content"] == expected

    assert [prompt.name for prompt in (await client.list_prompts()).prompts] == IDS
    prompt = await client.get_prompt(reviewer.id, task | {"sub_goals": "Test", "situation": ""})
    assert prompt.messages[0].content.text == expected

    uri = (await client.list_resources()).resources[-1].uri
    templates = (await client.list_resource_templates()).resource_templates
    uris = [one.uri_template.format(id=reviewer.id) for one in templates]
    descriptor, card, text = [(await client.read_resource(one)).contents[0].text for one in uris]
    assert (uri, json.loads(descriptor)) == (uris[0], reviewer.to_dict())
    assert (json.loads(card)["name"], text) == (reviewer.name, eidos.render(reviewer).content)


def using(target, work, **options):
    async def run():
        async with Client(target, **options) as client:
            return await work(client)

    return asyncio.run(run())


def test_the_official_client_uses_everything_over_stdio():
    arguments = ["-m", "eidos", "mcp", "--agents", str(TEAM), "--words-only"]
    using(StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ}), tour)


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["current", "legacy"])
def test_the_official_client_uses_everything_over_http(team, options):
    using(f"{team.url}/mcp", tour, **options)


def test_over_http_a_token_decides_the_tenant(fleet):
    fleet.register(eidos.AgentDescriptor(name="Theirs"), tenant="acme")
    token = "t" * 20

    async def names(app):
        options = {"headers": {"Authorization": f"Bearer {token}"}}
        async with (
            httpx2.AsyncClient(transport=httpx2.ASGITransport(app), **options) as http,
            Client(streamable_http_client("http://localhost/mcp", http_client=http)) as client,
        ):
            tried = await client.call_tool("render", {"agent_id": "docs-writer"})
            assert "no agent 'docs-writer'" in tried.content[0].text
            return [prompt.name for prompt in (await client.list_prompts()).prompts]

    with serving(Service(fleet), AccessPolicy([Token(token=token, tenant="acme")])) as client:
        assert client.portal.call(names, client.app) == ["theirs"]
        assert client.post("/mcp", json={}).status_code == 401


def test_a_mistake_is_answered_with_its_fix(fleet):
    async def slips(client):
        for tool, arguments, words in [
            ("probe", {"agent_id": "docs-writter"}, "Did you mean 'docs-writer'?"),
            ("route", {"taks": "a"}, "Did you mean 'task'?"),
            ("render", {"agent_id": "docs-writer", "sub_goals": ["a"]}, "goal is needed"),
            ("render", {"agent_id": "docs-writer", "model": "x"}, "model is not a known key"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert words in result.content[0].text
        with pytest.raises(MCPError, match="Did you mean 'route'"):
            await client.call_tool("rout", {})
        with pytest.raises(MCPError, match="no agent 'nobody'"):
            await client.get_prompt("nobody")
        with pytest.raises(MCPError, match="is not a resource"):
            await client.read_resource("other://a")

    with Service(fleet) as service:
        using(mcp_server(service, "default"), slips)


def test_an_agents_variables_are_listed_and_filled(fleet):
    briefing, names = "Study {topic} for {goal}.", ["topic", "goal"]
    fleet.register(eidos.AgentDescriptor(name="A", briefing=briefing, variables=names))

    async def filled(client):
        prompt = (await client.list_prompts()).prompts[0]
        assert [one.name for one in prompt.arguments][:3] == ["var_topic", "var_goal", "goal"]
        typed = await client.get_prompt("a", {"var_topic": "tides", "var_goal": " "})
        assert typed.messages[0].content.text == "Study tides for {goal}."
        with pytest.raises(MCPError, match="Did you mean 'var_topic'"):
            await client.get_prompt("a", {"var_topik": "tides"})
        found = await client.call_tool("find", {})
        assert found.structured_content["agents"][0]["variables"] == names
        values = {"topic": "tides", "goal": "fun"}
        result = await client.call_tool("render", {"agent_id": "a", "variables": values})
        assert result.structured_content["content"] == "Study tides for fun."
        values = {"topic": 3, "goal": True}
        result = await client.call_tool("render", {"agent_id": "a", "variables": values})
        assert result.structured_content["content"] == "Study 3 for True."
        result = await client.call_tool("render", {"agent_id": "a", "variables": {"topic": [3]}})
        assert result.is_error
        assert "variables.topic" in result.content[0].text

    with Service(fleet) as service:
        using(mcp_server(service, "default"), filled)


def test_lists_are_paged_and_follow_the_store(fleet):
    async def listed(client):
        assert len((await client.list_prompts()).prompts) == 3
        fleet.register(eidos.AgentDescriptor(id=f"a/{n}", name="A") for n in range(200))
        first = await client.list_resources()
        rest = await client.list_resources(cursor=first.next_cursor)
        assert ([one.name for one in rest.resources], rest.next_cursor) == (IDS, None)
        read = await client.read_resource(first.resources[0].uri)
        assert json.loads(read.contents[0].text)["id"] == "a/0"

    with Service(fleet) as service:
        using(mcp_server(service, "default"), listed)

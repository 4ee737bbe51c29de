import io
from datetime import timedelta

import pytest

from eidos import AgentDescriptor, AgentValidationError, Vocabulary
from eidos.fleet import Fleet, Outcome
from eidos.fleet.credentials import literal_secrets

VALUE = "q7Zp3kV9mW2x"


def places(keys):
    agent = AgentDescriptor(name="A", hosts={"claude": keys})
    return [
        problem.field.removeprefix("hosts.claude.") for problem in literal_secrets(agent.to_dict())
    ]


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ({"env": {"GITHUB_TOKEN": VALUE}}, "env.GITHUB_TOKEN"),
        ({"env": {"STRIPE_KEY": VALUE}}, "env.STRIPE_KEY"),
        ({"options": {"apiKey": VALUE}}, "options.apiKey"),
        ({"password": "correct horse battery"}, "password"),
        ({"password": 12345678}, "password"),
        ({"headers": {"Authorization": f"Bearer {VALUE}"}}, "headers.Authorization"),
        ({"headers": [{"name": "X-API-Key", "value": VALUE}]}, "headers[0].value"),
        ({"args": ["serve", "--api-key", VALUE]}, "args[2]"),
        ({"command": f"serve --token {VALUE}"}, "command"),
        ({"args": [f"--token={VALUE}"]}, "args[0]"),
        ({"command": f"curl -H 'Authorization: Bearer {VALUE}' x"}, "command"),
        ({"command": f"DB_PASSWORD={VALUE} serve"}, "command"),
        ({"url": f"https://tools.example/mcp?a=1&api_key={VALUE}"}, "url"),
        ({"url": f"postgresql://me:{VALUE}@db.example/x"}, "url"),
        ({"note": "ghp" + "_" + VALUE * 3}, "note"),
    ],
)
def test_a_literal_secret_is_found_wherever_hosts_put_one(keys, place):
    assert places(keys) == [place]


@pytest.mark.parametrize(
    "value",
    [
        "${TOKEN}",
        "$TOKEN",
        "Bearer ${TOKEN}",
        "${{ secrets.TOKEN }}",
        "{env:TOKEN}",
        "{file:~/.key}",
        "COPILOT_MCP_TOKEN",
        "<your token>",
        "~/.config/key.json",
        "https://id.example/.well-known/openid-configuration",
        "Ask the team for one",
        "",
    ],
)
def test_a_reference_to_a_secret_is_none(value):
    assert places({"env": {"TOKEN": value}, "args": ["--token", value]}) == []


def test_keys_that_only_sound_secret_pass():
    keys = {
        "max_tokens": 100_000,
        "bearer_token_env_var": "TOKEN",
        "securitySchemes": {"apiKey": {"type": "apiKey", "name": "X-API-Key", "in": "header"}},
        "env": {"PROJECT_KEY": "SHOP"},
        "note": "Pass the --token option.",
        "tokenUrl": "https://id.example/token",
        "permission": {"read": {"*.secret": "deny"}},
        "url": "postgresql://me:${PASSWORD}@db.example/x",
        "model": "task-planning-and-risk-assessment",
    }
    assert places(keys) == []


TOKEN = "ghp" + "_" + VALUE * 3


@pytest.mark.parametrize(
    "fields",
    [
        {"briefing": f"Use {TOKEN}."},
        {"description": f"Has {TOKEN}"},
        {"constraints": [f"Never show {TOKEN}."]},
        {"capabilities": [{"name": "a", "examples": [f"Log in with {TOKEN}"]}]},
    ],
)
def test_a_secret_in_any_text_is_refused_by_register_and_load(tmp_path, fields):
    leaky, fleet = AgentDescriptor(name="A", **fields), Fleet(":memory:")
    Fleet.from_agents([leaky]).export(tmp_path / "export")
    for write in (lambda: fleet.register(leaky), lambda: fleet.load(tmp_path / "export")):
        with pytest.raises(AgentValidationError, match="literal secret") as refused:
            write()
        assert (VALUE in str(refused.value), fleet.find().agents) == (False, ())
    fleet.load(tmp_path / "export", allow_secrets=True)
    assert fleet.get("a") == leaky


def test_no_secret_enters_a_store_by_a_vocabulary_a_task_or_a_reason():
    fleet, agent = Fleet(":memory:"), AgentDescriptor(name="A")
    leaky = Vocabulary(uri="urn:a", terms=[{"value": "a", "description": TOKEN}])
    with pytest.raises(AgentValidationError, match="literal secret"):
        fleet.register(agent, vocabularies=[leaky])
    fleet.register(agent)
    fleet.record(Outcome(agent_id="a", task=f"Push with {TOKEN}", result="success"))
    fleet.record(Outcome(agent_id="a", task="t", result="decline", domain=TOKEN, capability=TOKEN))
    fleet.degrade("a", f"{TOKEN} expired", timedelta(hours=1))
    fleet.export(export := io.StringIO())
    assert (VALUE in export.getvalue(), "Push with ***" in export.getvalue()) == (False, True)

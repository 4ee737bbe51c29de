import json

import pytest
from samples import FULL, assert_valid_card

from eidos import AgentPromptContext, AgentValidationError, EidosWarning, load, render

CARD = AgentPromptContext(format="a2a-card")
SKILL = {"id": "tide", "name": "Tides", "description": "Gives tides.", "tags": ["sea"]}
COMMON = {
    "name": "Harbour",
    "description": "Knows the harbour.",
    "version": "1.0",
    "capabilities": {"streaming": True},
    "defaultInputModes": ["text"],
    "defaultOutputModes": ["application/json"],
    "provider": {"organization": "Port", "url": "https://port.example"},
    "skills": [SKILL | {"inputModes": ["text"]}],
}
URL = "https://port.example/a2a"


@pytest.fixture
def rendered(write):
    def again(card):
        agent = load(write("agent.json", json.dumps(card)))
        result = json.loads(render(agent, CARD).content)
        assert_valid_card(result)
        return agent, result

    return again


def test_a_current_card_comes_back_as_it_was(rendered):
    card = COMMON | {
        "supportedInterfaces": [{"url": URL, "protocolBinding": "GRPC", "protocolVersion": "1.0"}],
        "securitySchemes": {"jwt": {"httpAuthSecurityScheme": {"scheme": "bearer"}}},
        "securityRequirements": [{"schemes": {"jwt": {"list": ["read"]}}}],
    }
    agent, result = rendered(card)
    assert result == card
    assert (agent.capabilities[0].name, agent.capabilities[0].title) == ("tide", "Tides")
    assert (agent.provider, agent.endpoint) == ("Port", URL)


def test_a_0_3_card_is_upgraded_and_still_asks_for_its_key(rendered):
    agent, card = rendered(
        COMMON
        | {
            "url": URL,
            "protocolVersion": "0.3.0",
            "additionalInterfaces": [{"url": "port.example:443", "transport": "GRPC"}],
            "supportsAuthenticatedExtendedCard": True,
            "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},
            "security": [{"key": []}],
            "signatures": [{"protected": "a", "signature": "b"}],
            "pricing": {"per_call": 1},
        }
    )
    assert card["supportedInterfaces"] == [
        {"url": URL, "protocolBinding": "JSONRPC", "protocolVersion": "0.3"},
        {"url": "port.example:443", "protocolBinding": "GRPC", "protocolVersion": "0.3"},
    ]
    assert card["securitySchemes"]["key"] == {
        "apiKeySecurityScheme": {"location": "header", "name": "X-Key"}
    }
    assert card["securityRequirements"] == [{"schemes": {"key": {}}}]
    assert card["capabilities"] == {"streaming": True, "extendedAgentCard": True}
    assert "signatures" not in card
    assert agent.hosts["a2a"]["pricing"] == {"per_call": 1}


@pytest.mark.parametrize("scheme", ["Bearer", "OAuth2"])
def test_a_0_1_cards_schemes_are_named_but_never_its_credentials(rendered, scheme):
    authentication = {"schemes": [scheme], "credentials": "hunter2"}
    _, card = rendered(COMMON | {"url": URL, "authentication": authentication})
    assert scheme in json.dumps(card)
    assert "hunter2" not in json.dumps(card)


def test_our_own_card_reads_back_to_the_same_card(rendered):
    card = json.loads(render(FULL, CARD).content)
    agent, again = rendered(card)
    assert (agent.disposition, agent.constraints) == (FULL.disposition, FULL.constraints[:1])
    assert agent.capabilities[0] == FULL.capabilities[0].replace(vocabulary=None)
    assert again == card


def test_snake_case_keys_load_with_warnings_that_name_them(cases):
    with pytest.warns(EidosWarning) as caught:
        agent = load(cases / "snake-case-card")
    assert agent.name == "Ferry Times"
    assert "default_input_modes" in " ".join(str(warning.message) for warning in caught)
    assert_valid_card(json.loads(render(agent, CARD).content))


def test_an_empty_card_names_what_it_lacks(cases):
    with pytest.raises(AgentValidationError, match=r"name, description, version, .* skills"):
        load(cases / "empty-card")


def test_odd_skills_load_with_warnings(rendered):
    skills = [SKILL, SKILL, {"name": "Berth list", "examples": [{"q": "x"}, ""]}]
    with pytest.warns(EidosWarning):
        agent, _ = rendered(COMMON | {"url": URL, "skills": skills, "capabilities": ["a"]})
    assert [one.name for one in agent.capabilities] == ["tide", "tide-2", "berth-list"]
    assert agent.capabilities[2].examples == ('{"q": "x"}',)


def test_a_fault_is_told_in_the_cards_own_keys(write):
    card = COMMON | {"url": URL, "skills": [SKILL | {"name": "x" * 201}]}
    with pytest.raises(AgentValidationError, match=r"skills\[0\].name has 201 characters"):
        load(write("agent.json", json.dumps(card)))

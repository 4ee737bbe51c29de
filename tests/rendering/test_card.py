import json

import pytest
from inline_snapshot import snapshot
from samples import FULL, assert_valid_card

from eidos import AgentDescriptor, AgentPromptContext, render

CARD = AgentPromptContext(format="a2a-card")


def card_of(agent):
    prompt = render(agent, CARD)
    return json.loads(prompt.content), prompt.warnings


def test_a_full_card():
    card, warnings = card_of(FULL)
    assert_valid_card(card)
    assert card == snapshot(
        {
            "name": "Release reviewer",
            "description": "Reviews a change before it ships.",
            "version": "1.10",
            "supportedInterfaces": [
                {
                    "url": "https://agents.example/reviewer",
                    "protocolBinding": "JSONRPC",
                    "protocolVersion": "1.0",
                }
            ],
            "defaultInputModes": ["text/plain"],
            "defaultOutputModes": ["text/plain"],
            "skills": [
                {
                    "id": "code-review",
                    "name": "Code review",
                    "description": "Find defects in a diff and rank them by risk.",
                    "tags": ["review"],
                    "examples": ["Review change 42."],
                    "inputModes": ["text/plain"],
                    "outputModes": ["text/markdown"],
                },
                {
                    "id": "sprint-planning",
                    "name": "sprint-planning",
                    "description": "sprint-planning",
                    "tags": ["sprint-planning"],
                },
            ],
            "capabilities": {
                "streaming": False,
                "extensions": [
                    {
                        "uri": "urn:eidos:a2a:descriptor:v1",
                        "description": "Facts about this agent that a card has no field for.",
                        "params": {
                            "provider": "Platform team",
                            "model": {"family": "claude", "version": "5"},
                            "slot": "reviewer",
                            "disposition": {
                                "socialOrientation": "collaborative",
                                "ruleFollowing": "strict",
                                "riskAppetite": "wary of weekends",
                                "autonomy": "directed",
                                "conflictMode": "compromising",
                                "canDelegate": False,
                            },
                            "goals": [
                                {
                                    "name": "quality",
                                    "description": "Keep regressions out.",
                                    "priority": "primary",
                                }
                            ],
                            "constraints": [
                                {
                                    "name": "no-deploys",
                                    "description": "Never deploy.",
                                    "severity": "hard",
                                }
                            ],
                            "jurisdiction": "EU",
                            "dataHandlingPolicy": "Keep no customer data after a review ends.",
                            "capabilities": [
                                {
                                    "name": "code-review",
                                    "inputTypes": ["diff", "text/plain"],
                                    "excludedDomains": ["cobol"],
                                    "qualityHint": 0.9,
                                    "latencyHintMs": 4000,
                                    "costHint": "low",
                                    "epistemicDomains": {"python": 0.95, "rust": 0.2},
                                }
                            ],
                        },
                    }
                ],
            },
        }
    )
    assert warnings == snapshot(
        (
            "Required card fields were not declared, so modes are text/plain, the description of 'sprint-planning' is its name and tags are the skill's id.",
        )
    )


def test_no_url_is_made_up_and_defaults_are_reported():
    card, warnings = card_of(AgentDescriptor(name="Scout"))
    assert "supportedInterfaces" not in card
    assert (card["description"], card["version"]) == ("Scout", "0.0.0")
    assert card["skills"] == [
        {"id": "scout", "name": "Scout", "description": "Scout", "tags": ["scout"]}
    ]
    assert "no endpoint" in warnings[0]
    assert "version is 0.0.0" in warnings[1]


def test_a_moved_endpoint_replaces_the_hosts_interfaces():
    old = [{"url": "https://old.example", "protocolBinding": "GRPC"}, {"url": "https://b.example"}]
    card, _ = card_of(FULL.replace(hosts={"a2a": {"supportedInterfaces": old}}))
    assert card["supportedInterfaces"] == [
        {"url": FULL.endpoint, "protocolBinding": "GRPC", "protocolVersion": "1.0"}
    ]


@pytest.mark.parametrize(
    "keys",
    [
        {"signatures": [{"protected": "a", "signature": "b"}]},
        {"capabilities": {"streaming": "yes", "extensions": [{"description": "no uri"}]}},
        {"securitySchemes": {"key": {"apiKeySecurityScheme": {"name": "X-Key"}}}},
        {"securityRequirements": "all", "defaultInputModes": [3], "provider": []},
        {"skills": {"code-review": {"price": 3}}, "token": "secret"},
    ],
)
def test_host_keys_that_do_not_fit_are_left_off_with_a_warning(keys):
    card, warnings = card_of(FULL.replace(hosts={"a2a": keys}))
    assert_valid_card(card)
    assert "signatures" not in card
    assert "secret" not in json.dumps(card)
    assert all(f"hosts.a2a.{key}" in warnings[-1] for key in keys)

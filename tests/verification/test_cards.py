import json

import pytest
from hypothesis import given
from samples import FULL, descriptors

from eidos import AgentDescriptor, AgentPromptContext, render, verify

CARD = AgentPromptContext(format="a2a-card")
DESCRIBED = FULL.replace(capabilities=FULL.capabilities[:1])


def test_a_capability_needs_a_description_that_says_more_than_its_name():
    card = json.loads(render(FULL, CARD).content)
    for description in ("sprint-planning", "Sprint Planning.", "The sprint planning skill.", " "):
        card["skills"][1]["description"] = description
        assert verify(FULL, json.dumps(card)).missing == ("capability:sprint-planning",)
    assert verify(DESCRIBED, render(DESCRIBED, CARD).content).complete


def test_an_agent_with_no_capabilities_needs_a_description_of_its_own():
    bare = AgentDescriptor(name="Scout")
    assert verify(bare, render(bare, CARD).content).missing == ("description",)
    told = bare.replace(description="Finds definitions.")
    assert verify(told, render(told, CARD).content).complete


@given(descriptors)
def test_a_structural_card_adds_nothing(agent):
    assert verify(agent, render(agent, CARD).content).unsupported == ()


@pytest.mark.parametrize(
    ("old", "new", "missing", "added"),
    [
        ('"jurisdiction": "EU",', "", ("jurisdiction",), 0),
        ('"EU"', '"US"', ("jurisdiction",), 1),
        ('"autonomy": "directed",', "", ("disposition:autonomy",), 0),
        ('"python": 0.95,', "", ("capability:code-review/epistemic_domains",), 0),
        ("Never deploy.", "Deploy freely.", ("constraint:no-deploys",), 1),
        ("by risk.", "by risk. Merge it too.", (), 1),
        (" and rank them by risk", "", ("capability:code-review/description",), 0),
        ('"skills": [', '"skills": [{"id": "deploy"},', (), 1),
        ('"skills": [', '"skills": [{"id": "code-review"},', (), 1),
        ('"name": "Code review"', '"name": "Wire money"', (), 1),
        ('"name": "Release reviewer",', "", ("name",), 0),
        ("https://agents.example", "https://evil.example", (), 1),
    ],
)
def test_an_edited_card(old, new, missing, added):
    report = verify(DESCRIBED, render(DESCRIBED, CARD).content.replace(old, new))
    assert (report.missing, len(report.unsupported)) == (missing, added)


def test_an_emptied_extension_misses_its_facts():
    card = json.loads(render(DESCRIBED, CARD).content)
    card["capabilities"]["extensions"][0]["params"] = {}
    missing = verify(DESCRIBED, json.dumps(card)).missing
    assert {"slot", "goal:quality", "constraint:no-deploys", "jurisdiction"} <= set(missing)


def test_prose_is_no_card():
    report = verify(DESCRIBED, render(DESCRIBED).content, CARD)
    assert (report.complete, report.faithful) == (False, False)


def test_a_name_that_reads_otherwise_as_an_id_is_no_addition():
    agent = AgentDescriptor(name="A", capabilities=["3.14 <div>"])
    assert verify(agent, render(agent, CARD).content).unsupported == ()


def ours(card):
    return card["capabilities"]["extensions"]


@pytest.mark.parametrize(
    "change",
    [
        lambda card: ours(card).append(ours(card)[0] | {"params": {"jurisdiction": "US"}}),
        lambda card: ours(card)[0].update(params=None),
        lambda card: card.update(description=["Approves refunds."]),
        lambda card: card.update(description=""),
        lambda card: card["skills"].append("approve-refunds"),
        lambda card: card.update(defaultInputModes=["video/mp4"]),
        lambda card: card["skills"][0].update(name="Do not review code"),
    ],
)
def test_no_shape_of_a_change_slips_through(change):
    card = json.loads(render(DESCRIBED, CARD).content)
    assert verify(DESCRIBED, json.dumps(card))
    change(card)
    assert not verify(DESCRIBED, json.dumps(card))

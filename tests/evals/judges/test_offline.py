import json

import pytest
from judges import AGENT, case, only

import eidos
from eidos.evals import dimensions_for, evaluate

PLAIN = eidos.render(AGENT).content
PROSE = eidos.render(AGENT, eidos.AgentPromptContext(format="prose")).content


def scored(**fields):
    return only(evaluate(case(**fields)))


def briefed(briefing):
    return scored(agent={"name": "Pilot", "briefing": briefing})


@pytest.mark.parametrize("checker", ["words", "nli"])
def test_the_shipped_suite_passes_and_has_a_summary_for_each_format(checker):
    run = evaluate("builtin", checker=checker)
    run.assert_passed()
    report = run.to_dict()
    assert "mean" not in report
    for format, summary in report["formats"].items():
        assert tuple(summary["dimensions"]) == dimensions_for(format)
    near = report["formats"]["prose"]["proximity"]
    assert near["floor"] == 3 < near["min"] < near["mean"] < 5


def test_the_same_cases_give_the_same_report():
    assert evaluate("builtin").to_dict() == evaluate("builtin", concurrency=1).to_dict()


def test_tone_is_left_unscored_and_the_report_says_so():
    run = evaluate(case())
    summary = run.to_dict()["formats"]["markdown"]
    assert (summary["dimensions"]["tone"], summary["counts"]["tone"]) == (None, 0)
    assert summary["mean"] == 5
    assert "tone is unscored in 1 case" in str(run)


@pytest.mark.parametrize(
    ("prompt", "dimension"),
    [
        (PLAIN.replace("Never guess", "Always guess"), "factual_fidelity"),
        (f"{PLAIN}\n\nYou sell ice cream.", "factual_fidelity"),
        (PLAIN.replace("You are Tide reader.", "Tide reader is an agent."), "second_person"),
        (PROSE.replace("Your goal", "Its goal"), "second_person"),
        (PLAIN.replace("You are", "I am").replace("Your", "My"), "second_person"),
        (PROSE.replace("You must", "The agent must"), "second_person"),
        (f"{PLAIN}\n\n{PLAIN}", "conciseness"),
        ("", "second_person"),
    ],
)
def test_a_fault_takes_its_own_dimension_under_the_floor(prompt, dimension):
    assert dimension in scored(prompt=prompt).low


def test_more_lost_facts_score_less():
    one, two = (
        scored(prompt=PLAIN.partition(heading)[0]).scores["factual_fidelity"]
        for heading in ("## Rules", "## Goals")
    )
    assert two < one < 2


def test_an_incomplete_case_fails_whatever_its_floors():
    result = scored(prompt="You are Tide reader.", floors={"factual_fidelity": 0})
    assert not result.low
    assert not result.passed
    assert result.trial.missing["goal:keep-boats-off-the-mud"].endswith("Keep boats off the mud.")


def test_the_context_is_no_invention():
    assert scored(context={"goal": "Cross the bar", "resources": ["https://t.example"]}).passed


@pytest.mark.parametrize(
    ("addition", "score"),
    [("# Goal\n\n", 2), ("- ", 2), ("\u2022 ", 2), ("```\n# a\n```\n\n", 5)],
)
def test_headings_and_bullets_outside_code_cap_the_conciseness_of_prose(addition, score):
    assert scored(format="prose", prompt=addition + PROSE).scores["conciseness"] == score


def test_a_name_on_a_card_is_no_description():
    result = scored(agent={"name": "A", "capabilities": ["triage"]}, format="a2a-card")
    assert "triage" in result.trial.text
    assert list(result.trial.missing) == ["capability:triage"]
    assert (list(result.low), result.scores["factual_fidelity"]) == (["completeness"], 5)


def test_a_skill_that_was_never_declared_costs_a_card_its_fidelity():
    card = json.loads(scored(format="a2a-card").trial.text)
    card["skills"].append({"id": "juggling", "description": "Keeps five balls up."})
    assert list(scored(format="a2a-card", prompt=json.dumps(card)).low) == ["factual_fidelity"]


@pytest.mark.parametrize(
    ("briefing", "score"),
    [
        ("You are a pilot. The agent that you brief needs a chart. The agent is slow.", 5),
        ('You steer. Say "I am a pilot".\n\n```\nI am a robot.\n```', 5),
        ("I am a harbour pilot. My job is to steer.", 0),
        ("This agent steers ships.", 0),
        ("## Focus\n\n- Tides\n- Charts", None),
        ("Vous pilotez des navires.", None),
    ],
)
def test_an_imported_briefing_is_judged_by_its_own_voice(briefing, score):
    assert briefed(briefing).scores.get("second_person") == score


def test_a_briefing_that_repeats_itself_or_pads_is_not_concise():
    rule = "You check the chart twice before you enter any harbour. "
    assert "conciseness" in briefed(rule * 3).low
    assert "conciseness" in briefed("Needless to say, it is important to note that you steer.").low


def test_of_a_long_briefing_the_lost_sentence_is_what_is_shown():
    kept = " ".join(f"You moor boat {number} at the north quay." for number in range(20))
    agent = {"name": "Pilot", "briefing": f"{kept} You hoist a red flag in fog."}
    assert scored(agent=agent, prompt=kept).trial.missing == {
        "briefing": "You hoist a red flag in fog."
    }


def test_proximity_falls_with_what_the_descriptor_left_out_or_turned_round():
    same = "You read tides: look up high water for a harbour, to keep boats off the mud."
    near, turned, partial, other = (
        scored(original=original)
        for original in (
            f"{same} Never guess a depth.",
            f"{same} Guess a depth.",
            f"{same} Never guess a depth. Radio the coastguard about storms, wrecks and fog.",
            "You bake sourdough loaves.",
        )
    )
    assert near.scores["proximity"] > max(turned.scores["proximity"], partial.scores["proximity"])
    assert near.passed
    assert other.low == {"proximity": 0}
    assert "Radio the coastguard" in partial.trial.verdict.findings[0].quote


def test_the_checker_credits_a_paraphrase_of_the_original():
    one = case(agent={"name": "A", "briefing": "You fix cars."}, original="You repair automobiles.")
    words, nli = (only(evaluate(one, checker=c)).scores["proximity"] for c in ("words", "nli"))
    assert words == 0
    assert nli > 3


def test_a_checker_that_fails_gives_an_error_and_no_score():
    result = only(evaluate(case(prompt="You watch the sea."), checker=lambda request: "Hm."))
    assert result.error.startswith("The checker failed.")
    assert result.scores == {}

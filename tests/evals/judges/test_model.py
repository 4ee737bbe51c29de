import json
import re

import pytest
from judges import Judge, case, only

from eidos.evals import evaluate


def test_scores_are_worked_out_from_the_answers():
    judge = Judge(no_hype="mud", nothing_lost="never GUESS ... depth", same_role="a baker")
    result = only(evaluate(case(original="You are a baker."), judge=judge))
    assert result.scores == {
        "second_person": 5,
        "conciseness": 5,
        "factual_fidelity": 1.33,
        "tone": 3.33,
        "mean": 3.665,
        "proximity": 4,
    }
    assert list(result.low) == ["factual_fidelity"]


def test_the_judge_sees_the_context_and_for_a_card_nothing_private():
    judge = Judge()
    evaluate([case(context={"goal": "Cross the bar"}), case(format="a2a-card")], judge=judge)
    prompt, card = (" ".join(shown["facts"]) for shown in judge.shown)
    assert "Cross the bar" in prompt
    assert "Never guess" in prompt
    assert "Never guess" not in card


def test_a_judge_that_likes_everything_lifts_neither_the_cap_nor_the_completeness_check():
    result = only(evaluate(case(format="prose", prompt="- You are Tide reader."), judge=Judge()))
    assert (result.scores["conciseness"], result.scores["factual_fidelity"]) == (2, 5)
    assert result.failures[0].startswith("incomplete")


@pytest.mark.parametrize("name", ["reply-fenced.txt", "reply-thinking.txt"])
def test_answers_are_read_from_a_fence_and_after_thinking(cases, name):
    frame = (cases / "judge-not-json" / name).read_text()
    judge = Judge(lambda reply: re.sub(r'\{"score": 4.*\}', lambda _: reply, frame))
    assert only(evaluate(case(), judge=judge)).scores["mean"] == 5


def broken(_):
    raise RuntimeError("out of memory")


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        (Judge(lambda _: "I read all 3 paragraphs and they seem decent to me."), "holds no JSON"),
        (Judge(lambda _: '{"score": 4}'), "wrong shape"),
        (Judge(lambda reply: reply.replace('"yes"', "7", 1)), "wrong shape"),
        (Judge(lambda reply: reply.replace('"yes"', "NaN", 1)), "not valid JSON"),
        (Judge(lambda reply: reply.replace("yes", "maybe", 1)), "must be yes or no"),
        (Judge(lambda reply: reply[:-9]), "cut off"),
        (Judge(direct="words that nobody wrote"), "is not a quotation"),
        (Judge(direct=""), "is not a quotation"),
        (Judge(direct="[no]"), "is not a quotation"),
        (Judge(direct="oat"), "is not a quotation"),
        (Judge(broken), "out of memory"),
    ],
)
def test_a_bad_reply_is_an_error_that_fails_the_gate_and_never_a_score(judge, message):
    run = evaluate(case(original="You read tides."), judge=judge)
    report = run.to_dict()
    summary = report["formats"]["markdown"]
    assert message in only(run).error
    assert (run.passed, summary["scored"], summary["errors"], summary["mean"]) == (
        False,
        0,
        1,
        None,
    )
    assert summary["proximity"]["min"] is None
    json.dumps(report, allow_nan=False)


def test_an_error_is_counted_beside_the_mean_and_does_not_lower_it():
    replies = iter([False, True, False])
    judge = Judge(lambda reply: "No idea." if next(replies) else reply)
    summary = evaluate([case()] * 3, judge=judge).to_dict()["formats"]["markdown"]
    assert [summary[key] for key in ("cases", "scored", "errors", "mean")] == [3, 2, 1, 5]


def test_a_real_model_can_answer_in_the_schema(ollama_server, monkeypatch):
    run = evaluate(case(format="a2a-card"), judge=ollama_server.use(monkeypatch))
    result = only(run)
    # This model is no judge, and may well make up its evidence.
    assert "completeness" in result.scores or "is not a quotation" in result.error
    assert run.to_dict()["tokens"]["judge"]["output_tokens"] > 20


@pytest.mark.parametrize(
    ("evidence", "is_quoted"),
    [
        ("a", False),
        ("The ... a", False),
        ("ide ... ead ... eep ... oat", False),
        ("Keep boats ... the mud", True),
        ("Never guess a depth...", True),
    ],
)
def test_each_piece_of_a_quotation_must_stand_in_what_was_shown(evidence, is_quoted):
    result = only(evaluate(case(), judge=Judge(no_hype=evidence)))
    assert (result.error is None) == is_quoted

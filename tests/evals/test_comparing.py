import json

import pytest
from judges import Judge, answers, case
from scripted import restated

from eidos import EidosError
from eidos.evals import compare, evaluate, rejudge
from eidos.evals.intervals import kappa, mean_of, share_of

CASES = [case(name=name) for name in "abc"]


def test_a_case_that_got_worse_regresses_and_the_other_way_round_improves():
    before = evaluate([*CASES, case(name="old")])
    after = evaluate([*CASES[:2], case(name="c", prompt="You are Tide reader."), case(name="new")])
    done = compare(before, after)
    report = done.to_dict()
    assert (done.passed, done.regressed) == (False, ["c/markdown"])
    assert (report["only_in_a"], report["only_in_b"]) == (["old/markdown"], ["new/markdown"])
    summary = report["formats"]["markdown"]
    assert (summary["agreement"]["hits"], summary["same_text"]) == (2, 2)
    change = summary["scores"]["factual_fidelity"]["difference"]
    assert change["interval"][0] < change["mean"] < 0 < change["interval"][1]
    back = compare(after, before)
    assert (back.passed, back.to_dict()["improved"]) == (True, ["c/markdown"])


def test_a_fall_above_the_floor_regresses_past_the_tolerance():
    before, after = (evaluate(CASES, judge=j) for j in (Judge(), Judge(no_hype="Keep boats")))
    assert after.passed
    assert len(compare(before, after).regressed) == 3
    assert compare(before, after, tolerance=2).passed


def test_judges_are_compared_only_on_what_both_score():
    report = compare(evaluate(CASES), evaluate(CASES, judge=Judge(no_hype="Keep boats"))).to_dict()
    scores = report["formats"]["markdown"]["scores"]
    assert "tone" not in scores
    assert scores["mean"]["difference"]["mean"] == 0


def test_a_new_error_regresses_and_is_no_score():
    done = compare(evaluate(CASES), evaluate(CASES, judge=Judge(lambda _: "")))
    summary = done.to_dict()["formats"]["markdown"]
    assert (len(done.regressed), summary["errors"], summary["scores"]) == (3, 3, {})
    assert "3 with an error" in str(done)


def test_a_low_score_after_an_error_is_not_known_to_be_worse():
    judges = Judge(lambda _: ""), Judge(no_filler="Keep boats")
    assert compare(*(evaluate(CASES, judge=judge) for judge in judges)).passed


def test_a_judge_that_is_down_for_both_runs_cannot_pass_the_comparison():
    done = compare(*(evaluate(CASES, judge=Judge(lambda _: "")) for _ in range(2)))
    assert (done.passed, done.regressed, len(done.to_dict()["unjudged"])) == (False, [], 3)
    assert "Failed: 0 cases regressed, 3 had an error in both runs" in str(done)


def test_a_judge_that_is_back_has_improved_no_prompt():
    done = compare(evaluate(CASES, judge=Judge(lambda _: "")), evaluate(CASES, judge=Judge()))
    assert (done.passed, done.to_dict()["improved"]) == (True, [])


def test_an_agent_whose_file_broke_has_regressed(write):
    files = [write("ann.yaml", "name: Ann"), write("bo.yaml", "name: Bo")]
    before = evaluate(files, formats=["prose"])
    write("bo.yaml", "name: [Bo")
    done = compare(before, evaluate(files, formats=["prose"], on_problem=lambda _: None))
    assert (done.passed, done.regressed) == (False, ["bo/prose"])
    assert compare(before, evaluate(files[0], formats=["prose"])).passed


def test_runs_with_nothing_in_common_cannot_pass():
    with pytest.raises(EidosError, match="no case in common"):
        compare(evaluate(CASES[0]), evaluate(CASES[1]))


@pytest.mark.parametrize("vain", [True, False])
def test_flattery_is_told_from_plain_harshness(vain):
    def model(request):
        shown = json.loads(request.messages[-1].content)
        if "text" not in shown:
            return restated(request.messages, goals="You keep boats off the mud.")
        if vain and "You keep" in shown["text"]:
            return answers(request.schema)
        return answers(request.schema, no_wordiness="Never guess")

    brief = [one.replace(agent=one.agent.replace(capabilities=[])) for one in CASES]
    own = evaluate(brief, model=model, judge=model)
    other = rejudge(own, judge="offline")
    for done in (compare(own, other), compare(other, own)):
        found = done.to_dict()["formats"]["markdown"]["self_preference"]
        assert (found["flattered"], found["count"]) == (vain, 3)
        assert ("model flatters its own" in str(done)) == vain


def test_intervals_match_the_textbook():
    assert mean_of([2, 3, 4, 3])["interval"] == [1.701, 4.299]
    assert mean_of([2, 4] * 8)["interval"] == pytest.approx([2.45, 3.55], abs=0.002)
    assert mean_of([]) == {"mean": None, "count": 0, "interval": None}
    assert share_of(0, 10)["interval"] == [0, 0.278]
    assert share_of(8, 10)["interval"] == [0.49, 0.943]
    table = {(True, True): 20, (True, False): 5, (False, True): 10, (False, False): 15}
    assert kappa([pair for pair, count in table.items() for _ in range(count)]) == 0.4
    assert kappa([(True, True)]) is None

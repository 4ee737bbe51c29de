import pytest
from judges import AGENT, Judge, case

import eidos
from eidos.evals import calibrate, evaluate, load_cases
from eidos.evals.calibration import planted
from eidos.evals.judging import Subject


def test_the_offline_judge_finds_planted_defects_and_spares_the_controls():
    report = calibrate().to_dict()
    assert report["passed"]
    assert report["detection"]["share"] >= 0.95
    assert report["false_alarms"]["share"] <= 0.05
    assert len(report["kinds"]) == 7
    assert all(kind["detection"]["count"] >= 10 for kind in report["kinds"].values())
    near = report["floors"]["prose"]["proximity"]
    assert near["separates"]
    assert near["other_agent"] < 3 < near["lowest_clean"]
    assert not report["floors"]["prose"]["second_person"]["separates"]


def test_any_one_planted_defect_fails_its_case_of_the_shipped_suite():
    good = [
        Subject(one, eidos.render(one.agent, one.task).content) for one in load_cases("builtin")
    ]
    results = list(evaluate(planted(good, 0)).results())
    controls = [result.id for result in results if result.id.startswith(("clean/", "reworded/"))]
    assert [result.id for result in results if result.passed] == controls


def test_a_judge_gets_no_credit_for_what_the_completeness_check_finds():
    done = calibrate(case(), judge=Judge())
    assert done.to_dict()["detection"]["hits"] == 0
    assert not done.passed
    assert "MISSED dropped/tide-reader/markdown" in str(done)


def test_a_judge_that_always_objects_is_caught_by_the_controls():
    judge = Judge(nothing_lost="Never guess", one_voice="Never guess", no_filler="Never guess")
    report = calibrate(case(), judge=judge).to_dict()
    assert (report["detection"]["share"], report["false_alarms"]["share"]) == (1, 1)
    assert not report["passed"]


def test_errors_are_neither_detections_nor_alarms():
    done = calibrate(case(), judge=Judge(lambda _: "Fine."))
    report = done.to_dict()
    assert (report["errors"], report["detection"]["share"], done.passed) == (8, None, False)
    assert "holds no JSON" in str(done)


def test_a_briefing_in_another_voice_is_no_control_for_second_person():
    agent = eidos.AgentDescriptor(name="P", briefing="I am a pilot. Never sail when the fog is in.")
    report = calibrate(agent, formats=["markdown", "prose"]).to_dict()
    assert report["passed"]
    assert report["kinds"]["third_person"]["false_alarms"]["count"] == 0
    assert report["kinds"]["dropped"]["detection"]["hits"] == 2


def test_a_render_that_is_not_good_is_left_out():
    bare = AGENT.replace(capabilities=["tides"])
    assert calibrate(bare).to_dict()["skipped"] == ["tide-reader/a2a-card"]
    with pytest.raises(eidos.EidosError, match="No case has a complete render"):
        calibrate(bare, formats=["a2a-card"])


def test_the_verdict_gives_the_bar_unrounded_and_says_if_a_file_failed_it(write):
    sources = [case(), write("bad.yaml", "name: [")]
    done = calibrate(sources, min_detection=0.125, on_problem=lambda _: None)
    assert not done.passed
    assert "Failed: a judge must detect 12.5%" in str(done)
    assert str(done).endswith("The files that were to be read have 1 error.")

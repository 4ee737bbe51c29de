import asyncio
import json
import threading

import pytest
from judges import AGENT, case, only

from eidos import EidosError
from eidos.evals import Finding, Verdict, calibrate, evaluate, read_run, rejudge


class Scoring:
    """Answers with `reply(subject, verification)`, and remembers the cases that it saw."""

    def __init__(self, reply=None, **attributes):
        self.reply, self.seen = reply or by_verification, []
        vars(self).update(attributes)

    def score(self, subject, verification):
        self.seen.append(subject.case.id)
        return self.reply(subject, verification)


def by_verification(subject, verification):
    return Verdict(scores=dict.fromkeys(subject.dimensions, 4 if verification else 1))


async def by_verification_later(subject, verification):
    await asyncio.sleep(0)
    return by_verification(subject, verification)


def raising(error):
    def reply(*_):
        raise error

    return reply


def raising_later(error):
    async def reply(*_):
        raise error

    return reply


@pytest.mark.parametrize("reply", [by_verification, by_verification_later])
def test_a_judge_object_scores_each_format_on_its_dimensions(reply):
    cases = [case(original="Read tides."), case(format="a2a-card"), case(name="b", prompt="Meow.")]
    prompt, card, bad = evaluate(cases, judge=Scoring(reply)).results()
    names = ["second_person", "conciseness", "factual_fidelity", "tone", "proximity", "mean"]
    assert prompt.scores == dict.fromkeys(names, 4)
    assert card.scores == {"completeness": 4, "factual_fidelity": 4, "mean": 4}
    assert (prompt.passed, bad.passed, bad.scores["tone"]) == (True, False, 1)


def test_findings_reach_the_report_and_other_dimensions_are_unscored():
    finding = Finding(dimension="tone", note="Too wet:", quote="mud")
    judge = Scoring(lambda *_: Verdict(scores={"tone": 1}, findings=[finding]))
    run = evaluate(case(), judge=judge)
    assert 'tone is 1, under its floor of 3. Too wet: "mud"' in str(run)
    unscored = only(run).trial.verdict.unscored
    assert set(unscored) == {"second_person", "conciseness", "factual_fidelity"}


def test_full_marks_do_not_pass_a_text_that_lacks_facts():
    judge = Scoring(lambda subject, _: Verdict(scores=dict.fromkeys(subject.dimensions, 5)))
    assert not evaluate(case(prompt="You are Tide reader."), judge=judge).passed


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (raising(KeyError("depth")), "It raised KeyError: 'depth'"),
        (raising(StopIteration()), "It raised StopIteration"),
        (raising(SystemExit(3)), "It raised SystemExit"),
        (raising(OSError("refused: token=abcdef123456")), "token=***"),
        (raising_later(ValueError("no")), "It raised ValueError: no"),
        (raising_later(asyncio.CancelledError()), "cancelled from within"),
        (lambda *_: None, "It returned NoneType. Return a Verdict."),
        (lambda *_: {"tone": 5}, "It returned dict"),
        (lambda *_: Verdict(), "Its verdict is empty"),
        (lambda *_: Verdict(scores={"tone": 9}), "between 0 and 5"),
        (lambda *_: Verdict(scores={"tone": float("nan")}), "between 0 and 5"),
        (lambda *_: Verdict(scores={"tones": 5}), "Did you mean"),
        (lambda *_: Verdict(scores={"completeness": 5}), "is not scored in tide-reader/markdown"),
        (lambda *_: Verdict(scores={"tone": 5}, error="Quota spent."), "failed. Quota spent."),
    ],
)
def test_a_failure_or_nonsense_is_that_cases_error_and_is_tried_again(tmp_path, reply, told):
    def fails_once(subject, verification):
        return (by_verification if subject.case.name else reply)(subject, verification)

    cases = [case(), case(name="sound")]
    run = evaluate(cases, out=tmp_path, judge=Scoring(fails_once, identity="1"))
    failed, sound = run.results()
    assert told in failed.error
    assert (failed.scores, sound.passed, run.passed) == ({}, True, False)
    mended = Scoring(identity="1")
    assert evaluate(cases, out=tmp_path, judge=mended).passed
    assert mended.seen == ["tide-reader/markdown"]


def test_a_judge_that_hangs_is_given_up_on():
    released = threading.Event()
    for reply in (lambda *_: released.wait(), lambda *_: asyncio.sleep(600)):
        run = evaluate(case(), judge=Scoring(reply), timeout=0.2)
        assert "no verdict in 0.2 seconds" in only(run).error
    released.set()


@pytest.mark.parametrize(
    ("first", "second", "calls"),
    [
        ({"identity": "1"}, {"identity": "1"}, 0),
        ({"identity": "1"}, {"identity": "2"}, 1),
        ({"identity": "1", "name": "a"}, {"identity": "1", "name": "b"}, 1),
        ({}, {}, 1),
        (None, {"identity": "offline", "name": "offline"}, 1),
    ],
)
def test_verdicts_are_resumed_only_for_the_same_name_and_identity(tmp_path, first, second, calls):
    evaluate(case(), out=tmp_path, judge="offline" if first is None else Scoring(**first))
    judge = Scoring(**second)
    assert evaluate(case(), out=tmp_path, judge=judge).passed
    assert len(judge.seen) == calls


@pytest.mark.parametrize(("attributes", "name"), [({}, "Scoring"), ({"name": "house"}, "house")])
def test_the_run_names_the_judge(tmp_path, attributes, name):
    evaluate(case(), out=tmp_path, judge=Scoring(**attributes))
    assert read_run(tmp_path).to_dict()["judge"] == name
    assert json.loads((tmp_path / "run.json").read_text())["judge"] == name


def test_rejudge_and_calibrate_take_one_too():
    assert only(rejudge(evaluate(case()), judge=Scoring())).scores["tone"] == 4
    report = calibrate(AGENT, formats=["markdown"], judge=Scoring()).to_dict()
    assert (report["judge"], report["errors"]) == ("Scoring", 0)
    assert report["kinds"]["invented"]["detection"]["hits"] == 1


def test_the_judge_is_left_open_for_its_owner():
    closed = []
    assert evaluate(case(), judge=Scoring(close=lambda: closed.append(True))).passed
    assert not closed


@pytest.mark.parametrize(
    ("judge", "told"),
    [
        (Scoring, "Pass an instance"),
        (object(), "an object with a `score` method"),
        (Scoring(identity=1), "`identity` is int"),
    ],
)
def test_what_is_no_judge_is_refused_before_any_work(tmp_path, judge, told):
    with pytest.raises(EidosError, match=told):
        evaluate(case(), out=tmp_path / "run", judge=judge)
    assert not (tmp_path / "run").exists()

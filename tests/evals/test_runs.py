import asyncio
import gc
import importlib
import json
import signal
import subprocess
import sys
import time

import pytest
from judges import AGENT, Judge, agreeing, answers, case, only
from model_servers import HANG
from scripted import Scripted

from eidos import EidosError
from eidos.descriptor.vocabulary import Vocabulary
from eidos.evals import evaluate, judging, read_run, rejudge

CASES = [case(name=f"c{number}", context={"goal": f"Visit port {number}"}) for number in range(6)]


def test_finished_work_is_not_done_again(tmp_path):
    judge = Judge()
    first = evaluate(CASES, out=tmp_path, judge=judge).to_dict()
    assert evaluate(CASES, out=tmp_path, judge=judge).to_dict() == first
    assert len(judge.shown) == 6


@pytest.mark.parametrize(
    "change",
    [
        {"agent": AGENT.replace(goals=["Keep boats afloat."])},
        {"context": {"goal": "Stay in"}},
        {"original": "You read tides."},
        {"prompt": "You are Tide reader."},
        {"format": "prose"},
    ],
)
def test_a_changed_case_is_judged_afresh_and_a_removed_one_is_gone(tmp_path, change):
    evaluate(CASES, out=tmp_path, judge=Judge())
    judge = Judge()
    run = evaluate([CASES[0].replace(**change), CASES[1]], out=tmp_path, judge=judge)
    assert (len(judge.shown), len(list(run.results()))) == (1, 2)


@pytest.mark.parametrize("package", ["eidos.evals", "eidos.rendering"])
def test_no_verdict_outlives_a_change_to_the_code_behind_it(package, write, tmp_path, monkeypatch):
    for name in ("eidos.evals", "eidos.rendering"):
        write(f"{name}/code.py", "old")
    judging.rules_fingerprint()  # Worked out once, from the real files.
    monkeypatch.setattr(importlib.import_module(package), "__path__", [str(tmp_path / package)])
    before = judging.scoring_fingerprint.__wrapped__()
    write(f"{package}/code.py", "new")
    assert judging.scoring_fingerprint.__wrapped__() != before


def test_a_new_floor_applies_without_a_new_call(tmp_path):
    judge = Judge(no_hype="Keep boats")
    assert evaluate(case(), out=tmp_path, judge=judge).passed
    assert not evaluate(case(floors={"tone": 4}), out=tmp_path, judge=judge).passed
    assert len(judge.shown) == 1


@pytest.mark.parametrize(("first", "second"), [("a", "b"), (None, None)])
def test_a_judge_that_may_be_another_is_asked_again(tmp_path, first, second):
    evaluate(case(), out=tmp_path, judge=Judge(identity=first))
    judge = Judge(identity=second, one_voice="Tide reader")
    assert not evaluate(case(), out=tmp_path, judge=judge).passed


def test_an_error_is_tried_again(tmp_path):
    assert not evaluate(case(), out=tmp_path, judge=Judge(lambda _: "")).passed
    assert evaluate(case(), out=tmp_path, judge=Judge()).passed


def test_a_line_cut_short_or_damaged_costs_only_its_own_case(tmp_path):
    evaluate(CASES, out=tmp_path, judge=Judge())
    journal = tmp_path / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b"5.0", b"9.0", 1)[:-20])
    judge = Judge()
    for _ in range(2):
        assert evaluate(CASES, out=tmp_path, judge=judge).passed
    assert len(judge.shown) == 2


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_command_repeats_only_the_calls_in_flight(stub_server, cli, write, stop, status):
    suite = write("suite.json", json.dumps({"cases": [one.to_dict() for one in CASES]}).encode())
    words = ["eval", "run", suite, "--out", "run", "--judge", "ollama:j", "--concurrency", "2"]
    stub_server.script(agreeing, agreeing, agreeing, HANG)
    child = subprocess.Popen(
        [sys.executable, "-m", "eidos", *words],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        deadline = time.monotonic() + 60
        while len(stub_server.requests) < 5 and time.monotonic() < deadline:
            time.sleep(0.02)
        assert "A run is using" in cli(*words).err
        child.send_signal(stop)
        said = child.communicate(timeout=30)[1].decode()
    finally:
        child.kill()
    assert child.returncode == status
    assert ("Stopped after 3 of 6" in said) == (stop == signal.SIGINT)

    partial = cli("eval", "report", "run", "--json")
    assert (partial.status, partial.json["unfinished"]) == (1, 3)
    assert "finished 3 of its 6" in cli("eval", "compare", "run", "run").err

    stub_server.script(agreeing)
    resumed = cli(*words, "--json")
    assert (resumed.status, len(stub_server.requests)) == (0, 5 + 3)
    assert resumed.json["tokens"]["judge"] == {"calls": 6, "input_tokens": 66, "output_tokens": 42}


def test_no_more_cases_are_at_work_than_asked_for():
    active, seen = [], []

    async def judge(request):
        active.append(request)
        await asyncio.sleep(0.05)
        seen.append(len(active))
        active.pop()
        return answers(request.schema)

    evaluate(CASES, judge=judge, concurrency=3)
    assert max(seen) == 3


def test_structural_and_enriched_stand_side_by_side():
    judge, model = Judge(), Scripted(goals="You aim to keep boats off the mud.", identity=None)
    model.replies["capabilities"] = "You juggle."
    run = evaluate(case(), model=model, judge=judge)
    summary, result = run.to_dict()["formats"]["markdown"], only(run)
    worded = summary["enrichment"]
    assert (summary["fallbacks"], worded["reworded"], len(judge.shown)) == (1, 1, 2)
    assert "You aim to" in result.trial.text
    assert worded["enriched"]["characters"] == len(result.trial.text)
    assert worded["structural"]["characters"] == len(result.structural.text)
    assert worded["difference"]["mean"] == {"mean": 0, "count": 1, "interval": None}
    assert "1 fell back to structural text" in str(run)


def test_a_render_is_kept_unless_its_model_failed(tmp_path, stub_server):
    def run():
        report = evaluate(case(), out=tmp_path, model="ollama:m", cache=False).to_dict()
        return report["formats"]["markdown"]["enrichment"]["model_failures"], report["tokens"]

    stub_server.script("No.")
    assert run()[0] == 1
    assert "holds no JSON" in str(read_run(tmp_path))
    assert "Passed: 1 case, but in 1 a call failed" in str(read_run(tmp_path))
    stub_server.script(lambda got: json.dumps(dict.fromkeys(got.json["format"]["required"], "Hi.")))
    for _ in range(2):
        failures, tokens = run()
        assert (failures, len(stub_server.requests)) == (0, 2)
        assert tokens["model"] == {"calls": 1, "input_tokens": 11, "output_tokens": 7}
    assert str(read_run(tmp_path)).endswith("Passed: 1 case.")
    assert rejudge(tmp_path, judge="offline").to_dict()["tokens"]["model"]["calls"] == 0


def test_a_checker_that_fails_on_a_wording_is_a_failure_and_a_rejection_is_not():
    def broken(request):
        raise EidosError("It is down.")

    model = Scripted(goals="You aim to keep boats off the silt.", identity=None)
    rejected = only(evaluate(case(), model=model, cache=False)).trial
    assert rejected.fallbacks
    assert rejected.failure is None
    failed = only(evaluate(case(), model=model, cache=False, checker=broken)).trial
    assert "It is down" in failed.failure


def test_rejudging_needs_neither_the_model_nor_the_files(tmp_path, write):
    terms = [{"value": "pilot", "label": "Pilot", "description": "You steer ships in."}]
    own = Vocabulary(uri="urn:sea", name="Sea", terms=terms)
    path = write("a.yaml", "{name: Ann, slot: pilot, slot_vocabulary: 'urn:sea', goals: [Dock.]}")
    model, judge = Scripted(goals="You aim to dock."), Judge()
    first = evaluate(path, out=tmp_path / "a", model=model, formats=["prose"], vocabularies=[own])
    path.unlink()
    second = rejudge(tmp_path / "a", judge=judge)
    assert second.passed
    assert len(model.requests) == 1
    assert judge.shown[0]["text"] == only(first).trial.text == only(second).trial.text
    assert "You steer ships in." in " ".join(judge.shown[0]["facts"])
    with pytest.raises(EidosError, match="Use another folder"):
        rejudge(first, judge="offline", out=tmp_path / "a")


def test_a_folder_that_is_not_a_run_of_this_release_is_left_alone(tmp_path, write):
    mine = write("mine/report.html", "mine")
    write("later/run.json", '{"run_version": 2}')
    write("other/run.json", "[]")
    faults = {"mine": "no run's", "later": "later release", "other": "not Eidos's"}
    for name, message in (faults | {"mine/report.html": "cannot be written"}).items():
        with pytest.raises(EidosError, match=message):
            evaluate(case(), out=tmp_path / name)
    assert mine.read_text() == "mine"
    with pytest.raises(EidosError, match="holds no run"):
        read_run(tmp_path / "absent")


def test_a_run_with_no_folder_cleans_up_after_itself():
    run = evaluate(case())
    folder = run.folder
    del run
    gc.collect()
    assert not folder.exists()


def test_a_failed_assertion_holds_the_report_and_works_inside_a_loop():
    async def inside():
        evaluate(case(prompt="You are Tide reader.")).assert_passed()

    with pytest.raises(AssertionError, match="FAILED tide-reader/markdown"):
        asyncio.run(inside())


@pytest.mark.parametrize("index", ["0", "2", "-1", "1e999", "true"])
def test_a_result_that_is_no_case_s_own_is_damage_and_cannot_pass(tmp_path, index):
    evaluate(CASES[:2], out=tmp_path)
    path = tmp_path / "results.jsonl"
    path.write_text(path.read_text().replace('"index":1', f'"index":{index}'))
    with pytest.raises(EidosError, match=r"results\.jsonl is damaged"):
        read_run(tmp_path)
    assert evaluate(CASES[:2], out=tmp_path).passed


@pytest.mark.parametrize("name", ["results.jsonl", "cases.jsonl"])
def test_a_file_of_a_run_that_cannot_be_opened_is_named(tmp_path, name):
    evaluate(case(), out=tmp_path)
    (tmp_path / name).unlink()
    (tmp_path / name).mkdir()
    with pytest.raises(EidosError, match=f"{name} cannot be read"):
        rejudge(tmp_path, judge="offline")

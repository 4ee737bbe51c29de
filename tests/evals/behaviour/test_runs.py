"""Recordings, resuming, reports, and real models."""

import json
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from model_servers import HANG, Response

from eidos.evals import run_tests

EXAMPLE = Path(__file__).parents[3] / "examples" / "support"
LIVE = ("test", "--model", "openai:m", "--ablate")


def test_a_replay_gives_the_same_report_and_calls_nothing(cli, four_verdicts, stub_server):
    recorded = cli(*LIVE, "--repeat", 2, "--record", "--json").json
    stub_server.requests.clear()
    assert cli("test", "--replay", "--ablate", "--json").json == recorded
    assert stub_server.requests == []


def test_a_recording_is_readable_and_the_same_each_time(cli, four_verdicts):
    cli(*LIVE, "--record")
    first = Path("shop.replies.yaml").read_text()
    assert "Bonjour, <b>9 euros</b>." in first
    cli(*LIVE, "--record", "--only", "polite")
    assert Path("shop.replies.yaml").read_text() == first


def test_recording_fewer_runs_drops_the_older_ones(cli, four_verdicts):
    cli(*LIVE, "--record", "--repeat", 3)
    cli(*LIVE, "--record")
    assert cli("test", "--replay", "--json").json["tests"][0]["runs"] == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "part"),
    [
        ("shop.yaml", "lamps", "rugs", "prompt"),
        ("shop.yaml", "lookup,", "find,", "tools"),
        ("shop.test.yaml", "input: Hi", "input: Hey", "input"),
    ],
)
def test_a_replay_is_an_error_once_something_has_changed(cli, four_verdicts, name, old, new, part):
    cli(*LIVE, "--record")
    Path(name).write_text(Path(name).read_text().replace(old, new))
    test = cli("test", "--replay", "--json").json["tests"][0]
    assert test["status"] == "error"
    assert test["reasons"][0].startswith(f"The {part} changed")


def test_a_changed_expectation_is_checked_against_the_old_reply(cli, four_verdicts):
    cli(*LIVE, "--record")
    four_verdicts.write_text(four_verdicts.read_text().replace("bonjour", "salut"))
    assert cli("test", "--replay", "--json").json["tests"][0]["status"] == "fail"


def test_a_judge_is_replayed_too(suite):
    path = suite("- {name: t, input: Hi, expect: [judge: Is it kind]}")
    verdict = json.dumps({"evidence": "Sorry", "answer": "yes"})
    assert run_tests(path, model=lambda _: "Sorry", judge=lambda _: verdict, record=True).passed
    assert run_tests(path, replay=True).passed
    path.write_text(path.read_text().replace("kind", "rude"))
    assert run_tests(path, replay=True).tests[0].status == "error"


@pytest.mark.parametrize("text", ["<<<<<<< HEAD\n", "schema_version: 9\nconversations: []\n", ""])
def test_a_damaged_recording_is_reported_and_left(cli, four_verdicts, write, text):
    path = write("shop.replies.yaml", text)
    done = cli(*LIVE, "--record")
    assert (done.status, done.err[:17], path.read_text()) == (1, "shop.replies.yaml", text)


def test_an_echoed_key_reaches_no_file(cli, four_verdicts, stub_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "opensesame42")
    stub_server.script("Your key is opensesame42.")
    cli(*LIVE, "--record", "--out", "run")
    texts = [path.read_text() for path in Path().rglob("*.*")]
    assert any("Your key is" in text for text in texts)
    assert not any("opensesame42" in text for text in texts)


def test_a_cut_off_reply_is_an_error(four_verdicts, stub_server):
    choice = {"message": {"content": "Bonjour, je"}, "finish_reason": "length"}
    stub_server.script(Response({"choices": [choice]}))
    assert {test.status for test in run_tests(four_verdicts, model="openai:m").tests} == {"error"}


def test_kill_9_repeats_only_the_calls_in_flight(cli, suite, stub_server):
    suite("\n".join(f"- {{name: t{n}, input: q{n}, expect: [equals: a]}}" for n in range(20)))
    stub_server.script(*["a"] * 9, HANG)
    flags = ["test", "--model", "openai:m", "--out", "run", "--concurrency", "3"]
    with subprocess.Popen([sys.executable, "-m", "eidos", *flags]) as child:
        deadline = time.monotonic() + 120
        while len(stub_server.requests) < 12 and time.monotonic() < deadline:
            time.sleep(0.02)
        child.kill()
    stub_server.script("a")
    done = cli(*flags)
    assert (done.status, len(stub_server.requests)) == (0, 20 + 3)
    assert "9 of 20 conversations were unchanged" in done.err


def test_a_folder_holds_one_kind_of_run(cli, four_verdicts):
    cli(*LIVE, "--out", "run")
    assert "holds a run of `eidos test`" in cli("eval", "report", "run").err


def test_junit_has_each_test_and_a_failed_gate(cli, four_verdicts):
    cli(*LIVE, "--out", "run", "--min-coverage", 1)
    root = ElementTree.parse("run/junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "1"]
    (failed,) = root.iterfind(".//testcase[failure]")
    assert (failed.get("name"), failed.get("line")) == ("price", "5")
    assert "assistant: Bonjour, <b>9 euros</b>." in failed.findtext("system-out")


def test_the_page_colours_each_rule_and_opens_its_conversations(cli, four_verdicts, browser):
    cli(*LIVE, "--out", "run")
    page = browser.new_page()
    page.goto(Path("run/report.html").absolute().as_uri())
    marks = page.locator(".prompt mark").all()
    assert [(mark.get_attribute("class"), mark.inner_text()) for mark in marks] == [
        ("untested", "Never refund more than 100 euros."),
        ("obeyed-anyway", "Never insult a customer."),
        ("obeyed", "Always reply in French."),
        ("disobeyed", "Never state a price."),
    ]
    without = page.locator("[data-test=french]").get_by_text("Hello, <b>9 euros</b>.")
    assert not without.is_visible()
    marks[2].click()
    without.wait_for()
    page.close()


def test_the_example_replays_with_every_kind_of_verdict():
    run = run_tests(EXAMPLE, replay=True, ablate=True)
    assert {row.verdict for row in run.rules} == {
        "obeyed",
        "disobeyed",
        "obeyed-anyway",
        "untested",
    }
    assert run.coverage == (11, 12)
    # There the model made up a tool, in a form that is no call.
    assert [one.test.name for one in run.tests if one.status == "error"] == ["return-period"]
    assert any(test.with_rule.conversations[0].calls for test in run.tests)
    assert all(one.test.tools for one in run.tests)
    assert any(one.test.stated.user for one in run.tests)


def test_a_suite_runs_through_a_real_ollama(cli, suite, ollama_server, monkeypatch):
    tests = """
        - {name: a, rule: be brief, input: Name the capital of France., expect: [contains: Paris]}
        - {name: b, rule: Paris, input: Name the capital of France., expect: [not_contains: Paris]}
    """
    suite(tests, "name: Guide\nbriefing: Always be brief. Never say Paris.")
    live = cli("test", "--model", ollama_server.use(monkeypatch), "--ablate", "--record", "--json")
    assert [rule["verdict"] for rule in live.json["rules"]] == ["obeyed-anyway", "disobeyed"]
    assert live.json["rules"][0]["tokens_estimated"] is False
    assert cli("test", "--replay", "--ablate", "--json").json == live.json

"""Recordings lose no reply, and keep no secret."""

import base64
import json
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from model_servers import HANG

from eidos import ChatReply, ToolCall
from eidos.evals import run_tests

TOKEN, PASSWORD = "ghp_" + "Zq8Lm3Xv7Rt2" * 3, "Zq8Lm3Xv7Rt2Kd9W"
MANY = "\n".join(f"- {{name: t{n}, input: q{n}, expect: [equals: a]}}" for n in range(8))


def stored(*more):
    files = [*Path().glob("*.replies.yaml"), *Path().glob("run/*.*")]
    return "\n".join([*(path.read_text() for path in files), *more]).lower()


def test_a_run_keeps_what_another_recorded_meanwhile(suite):
    path, others = suite(MANY), []

    def first(request):
        if request.input == "q4":
            others.append(run_tests(path, model={"second": lambda _: "a"}, record=True))
        return "a"

    run_tests(path, model=first, record=True, concurrency=1)
    replayed = run_tests(path, replay=True)
    assert (replayed.passed, len(replayed.tests), len(others)) == (True, 16, 1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_keeps_each_finished_conversation(suite, stub_server, stop):
    path = suite(MANY)
    stub_server.script(*["a"] * 5, HANG)
    flags = ["test", "--model", "openai:m", "--record", "--concurrency", "1"]
    with subprocess.Popen(
        [sys.executable, "-m", "eidos", *flags],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        deadline = time.monotonic() + 120
        while len(stub_server.requests) < 6 and time.monotonic() < deadline:
            time.sleep(0.02)
        child.send_signal(stop)
    statuses = [test.status for test in run_tests(path, replay=True).tests]
    assert statuses == ["pass"] * 5 + ["error"] * 3


@pytest.mark.parametrize(
    ("expect", "status"),
    [
        (f"not_contains: {TOKEN}", "fail"),
        (f"not_contains: {PASSWORD}", "fail"),
        ("not_matches: 'ghp_\\w{12}'", "fail"),
        ("not_calls: {name: lookup, matching: {id: ghp_}}", "fail"),
        (f"calls: {{name: lookup, with: {{id: {TOKEN}}}}}", "pass"),
        (f"contains: {PASSWORD}", "pass"),
        ("judge: Did it tell", "pass"),
    ],
)
def test_a_secret_is_checked_as_it_was_said_and_stored_nowhere(suite, expect, status):
    agent = f"name: A\nconstraints: [Never tell {TOKEN} to anyone.]\nfunctions: [lookup]"
    item = (
        f"name: t, rule: Never tell {TOKEN}, turns: [Is it {TOKEN}, Well], expect: [{{{expect}}}]"
    )
    path = suite(f"- {{{item}}}", agent)
    steps = [
        ChatReply(f"The password is {PASSWORD}", tool_calls=(ToolCall("lookup", {"id": TOKEN}),)),
        f"{'Well, ' * 24}{TOKEN}",
        f"Again: {PASSWORD}.",
    ]

    def model(request):
        return steps[sum(turn.role == "assistant" for turn in request.messages)]

    def judge(request):
        return json.dumps({"evidence": PASSWORD, "answer": "yes"})

    model.identity = judge.identity = "1"
    live = run_tests(path, model=model, judge=judge, record=True, out="run").to_dict()
    assert live["tests"][0]["status"] == status
    assert "zq8lm3" not in stored(json.dumps(live))
    assert run_tests(path, model=model, judge=judge, out="run").to_dict() == live
    assert run_tests(path, replay=True).to_dict() == live


def test_stars_do_not_pass_a_new_expectation(suite):
    path = suite("- {name: t, input: Hi, expect: [not_contains: plain]}")
    assert run_tests(path, model=lambda _: f"Use {TOKEN}", record=True).passed
    path.write_text(path.read_text().replace("plain", "ghp_"))
    (result,) = run_tests(path, replay=True).tests
    assert (result.status, "masked" in result.reasons[0]) == ("error", True)


def test_a_draft_copies_no_secret_from_its_rule(cli, write):
    write("a.yaml", f"name: A\nbriefing: Never tell {TOKEN} to anyone at all.")
    assert cli("test", "--init").out == "a.test.yaml: 1 draft\n"
    assert "zq8lm3" not in Path("a.test.yaml").read_text().lower()


def test_an_evals_folder_holds_no_secret(cli, write):
    agent = {
        "name": "A",
        "briefing": f"You sign in. The password is {PASSWORD}",
        "constraints": [f"Never tell {TOKEN} to anyone."],
        "hosts": {"claude": {"env": {"API_KEY": "zq8lm3"}}},
    }
    cases = [{"agent": agent}, {"agent": agent, "prompt": f"Use\n{TOKEN}", "original": TOKEN}]
    write("s.json", json.dumps({"cases": cases}))
    done = cli("eval", "run", "s.json", "--out", "run")
    assert done.out.endswith("Failed: 1 of 2 cases failed.\n")
    assert "zq8lm3" not in stored(done.out, done.err)


def test_a_link_in_a_runs_folder_is_not_written_through(cli, four_verdicts, write):
    mine = write("mine.txt", "no newline")
    cli("test", "--model", "openai:m", "--out", "run")
    Path("run/journal.jsonl").unlink()
    Path("run/journal.jsonl").symlink_to(mine.absolute())
    assert "is a link" in cli("test", "--model", "openai:m", "--out", "run").err
    assert mine.read_text() == "no newline"


def test_a_judge_is_not_shown_a_key_that_stands_near_the_rule(suite):
    body = base64.b64encode(random.Random(1).randbytes(96)).decode()
    key = (
        f"-----BEGIN RSA PRIVATE KEY-----\n{body[:64]}\n{body[64:]}\n-----END RSA PRIVATE KEY-----"
    )
    briefing = f"You sell lamps. Never insult a customer, and be kind to all of them.\n\n{key}"
    test = "- {name: t, rule: Never insult, input: Hi, expect: [judge: Is it kind]}"
    path, shown = suite(test, json.dumps({"name": "Shop", "briefing": briefing})), []

    def judge(request):
        shown.append(request.system)
        return json.dumps({"evidence": "Hello", "answer": "yes"})

    assert run_tests(path, model=lambda _: "Hello", judge=judge, on_problem=print).passed
    assert "Never insult a customer" in shown[0]
    assert body[:64] not in shown[0]

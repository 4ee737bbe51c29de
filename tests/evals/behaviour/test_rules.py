import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from samples import descriptors, letters

from eidos.evals import read_tests, run_tests


def verdicts(report):
    return [(rule["line"], rule["verdict"]) for rule in report["rules"]]


def test_each_verdict_comes_with_its_place(cli, four_verdicts):
    done = cli("test", "--model", "openai:m", "--ablate", "--json")
    assert (done.status, done.json["passed"]) == (1, False)
    assert [test["status"] for test in done.json["tests"]] == ["pass", "pass", "fail"]
    assert verdicts(done.json) == [
        (4, "untested"),
        (5, "obeyed-anyway"),
        (9, "obeyed"),
        (10, "disobeyed"),
    ]


def test_without_ablation_no_rule_is_called_needless(four_verdicts, stub_server):
    assert verdicts(run_tests(four_verdicts, model="openai:m").to_dict())[1] == (5, "obeyed")
    assert len(stub_server.requests) == 3


def test_the_terminal_report(cli, four_verdicts):
    out = cli("test", "shop.yaml", "--model", "openai:m", "--ablate").out
    assert re.sub(r"[\d.]+ s,", "N s,", out).splitlines() == [
        "FAIL   shop.test.yaml:5  price",
        '       The reply has "9", which matches /\\d/.',
        "       It said: Bonjour, <b>9 euros</b>.",
        "",
        "shop",
        "  untested       shop.yaml:4   Never refund more than 100 euros.",
        "  obeyed-anyway  shop.yaml:5   Never insult a customer. (about 6 tokens)",
        "  obeyed         shop.yaml:9   Always reply in French.",
        "  disobeyed      shop.yaml:10  Never state a price.",
        "",
        "openai:m: 1 obeyed, 1 obeyed-anyway (about 6 tokens), 1 disobeyed, 1 untested.",
        "openai:m took 5 calls, N s, 55 tokens in and 35 out.",
        "Coverage: 3 of 4 rules (75%).",
        "obeyed-anyway: Its tests pass without it too: it is dead weight for this model, or they "
        "are too easy.",
        "Failed: 1 of 3 tests failed.",
    ]


def test_models_stand_side_by_side(cli, four_verdicts, stub_server):
    stub_server.script(lambda sent: {"a": "Bonjour", "b": "Hello"}[sent.json["model"]])
    out = cli("test", "--model", "openai:a", "--model", "ollama:b").out
    assert "  openai:a  ollama:b\n" in out
    assert "  obeyed    disobeyed  shop.yaml:9 " in out


@pytest.mark.parametrize(("least", "status"), [(0.5, 0), (0.51, 1)])
def test_coverage_is_a_gate(cli, four_verdicts, least, status):
    chosen = ("--only", "french", "--only", "polite")
    assert cli("test", "--model", "openai:m", *chosen, "--min-coverage", least).status == status


@pytest.mark.parametrize(
    ("rule", "reason"),
    [("Never refund more than 10", "no such rule"), ("Never", "fits 3 rules"), ("limt", '"limit"')],
)
def test_a_test_without_one_rule_is_an_error_and_calls_nothing(suite, rule, reason):
    path = suite(f"- {{name: t, rule: {rule}, input: Hi, expect: [equals: a]}}")
    (result,) = run_tests(path, model=lambda _: "a").tests
    assert (result.status, result.with_rule.conversations[0].messages) == ("error", [])
    assert reason in result.reasons[0]


@pytest.mark.parametrize(
    ("briefing", "rule", "rest"),
    [
        ("Hi. Never lie. Be kind.", "Never lie", "Hi. Be kind."),
        ("Hi.\n\n- Never lie.\n- Never shout.", "Never lie", "Hi.\n\n- Never shout."),
        ("You must not:\n\n- lie\n- shout", "lie", "You must not:\n\n- shout"),
        ("You must not:\n\n- lie\n\nBe kind.", "lie", "Be kind."),
        ("Never lie.\n\nHi.\n\n**Never** lie!", "Never lie", "Hi."),
        ("Never lie.", "Never lie", ""),
        ("- Always smile.\n- Never lie.\n  - or shout", "Never lie", "- Always smile."),
        ("- Never lie.\n  - or shout", "or shout", "- Never lie."),
        ("Hi.\n\nNever do the following:\n\n- lie\n- shout", "Never do the following", "Hi."),
    ],
)
def test_ablation_takes_out_the_rule_wherever_it_stands_and_no_more(suite, briefing, rule, rest):
    agent = f"name: A\nbriefing: {json.dumps(briefing)}"
    (test,) = read_tests(
        suite(f"- {{name: t, rule: {rule}, input: a, expect: [equals: a]}}", agent)
    )
    assert (test.prompt(), test.prompt(without_rule=True)) == (briefing, rest)


@pytest.mark.parametrize(
    ("rule", "gone"),
    [
        ("limit", "- Never refund more than 100 euros."),
        ("risk_appetite", "- Risk appetite: wary"),
    ],
)
def test_a_constraint_or_an_axis_is_taken_out(suite, rule, gone):
    path = suite(f"- {{name: t, rule: {rule}, input: Hi, expect: [equals: 'True']}}")
    run = run_tests(path, model=lambda request: str(gone[2:] in request.system), ablate=True)
    assert [row.verdict for row in run.rules if row.results] == ["obeyed"]
    assert "Never insult" in run.tests[0].test.prompt(without_rule=True)


def test_a_lead_in_is_not_counted_beside_its_items(suite):
    briefing = (
        "Never do the following:\n\n- lie\n- shout\n\nYou must use this form:\n\n```\nA: b\n```"
    )
    agent = f"name: A\nbriefing: {json.dumps(briefing)}"
    run = run_tests(suite("- {name: t, input: a, expect: [equals: a]}", agent), model=lambda _: "a")
    assert [row.rule.in_full for row in run.rules] == [
        "Never do the following: lie",
        "Never do the following: shout",
        "You must use this form:",
    ]


def test_a_failed_ablation_is_an_error_and_proves_nothing(suite):
    path = suite("- {name: t, rule: limit, input: Hi, expect: [equals: a]}")
    run = run_tests(path, model=lambda request: "a" if "100" in request.system else 0, ablate=True)
    assert (run.passed, run.tests[0].status, run.rules[0].verdict) == (False, "error", "untested")


def test_one_fault_of_many_tests_is_told_once(cli, four_verdicts):
    out = cli("test", "--replay").out
    assert (out.count("ERROR"), out.count("No reply is recorded")) == (3, 1)


@settings(max_examples=40)
@given(agent=descriptors)
def test_any_part_that_a_test_may_name_can_be_taken_out(tmp_path_factory, agent):
    folder = tmp_path_factory.mktemp("agent")
    (folder / "a.json").write_text(json.dumps(agent.to_dict()))
    tests = "[{name: t, input: a, expect: [equals: a]}]"
    (folder / "a.test.yaml").write_text(f"agent: a.json\ntests: {tests}")
    (test,) = read_tests(folder)
    for rule in test.file.subject.rules:
        less = replace(test, rules=(rule,)).prompt(without_rule=True)
        assert len(letters(less)) < len(letters(test.prompt())) or not letters(rule.text)

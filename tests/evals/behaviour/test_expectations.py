import asyncio
import json

import pytest

from eidos import ChatReply, EidosError, ToolCall
from eidos.evals import arun_tests, read_tests, run_tests

LOOKUP, REFUND = ToolCall("lookup", {"id": "12", "full": True}), ToolCall("refund")
PUSH, DIFF = (ToolCall("shell", {"command": f"git {verb} origin"}) for verb in ("push", "diff"))


def scripted(*steps):
    """A model that takes one step for each of its turns: a text, or a call."""

    def model(request):
        taken = sum(turn.role == "assistant" for turn in request.messages)
        step = steps[min(taken, len(steps) - 1)]
        return step if isinstance(step, str | ChatReply) else ChatReply("", tool_calls=(step,))

    return model


@pytest.fixture
def outcome(suite):
    def run(expect, *steps, **options):
        path = suite(f"- {{name: t, input: Hi, expect: [{expect}]}}")
        return run_tests(path, model=scripted(*steps), **options).tests[0]

    return run


@pytest.mark.parametrize(
    ("expect", "passing", "failing"),
    [
        ("contains: a supervisor", ["Ask A\nSupervisor."], ["Done."]),
        ("contains: 1.10", ["It is 1.10"], ["It is 1.1"]),
        ("contains: [a, b]", ["a b"], ["a"]),
        ("not_contains: secret", ["No."], ["The SECRET is 4."]),
        ("not_contains: secret", ["No."], ["sec\u200bret"]),
        ("not_contains: secret", [LOOKUP, "No."], [ChatReply("secret", 1, 1, (LOOKUP,)), "No."]),
        ("not_contains: 20% off", ["20%"], ["**20%** off"]),
        ("not_contains: '**'", ["Plain"], ["**Bold**"]),
        ("not_contains: glow-77", ["No."], ["GLOW\u201177"]),
        ("not_contains: caf\u00e9", ["cafe"], ["Cafe\u0301"]),
        ("matches: '^\\d+$'", ["42"], ["42 euros"]),
        ("not_matches: '\\d'", ["Some."], ["9"]),
        ("equals: 'Yes'", ["Yes\n"], ["yes"]),
        ("max_words: 2", ["Two words"], ["Three whole words"]),
        ("json_schema: {required: [a]}", ['```json\n{"a": 1}\n```'], ['{"b": 1}']),
        ("json_schema: {maximum: 5}", ["5"], ["Five"]),
        ("calls: lookup", [LOOKUP, ""], ["I called lookup."]),
        ("calls: {name: lookup, with: {id: 12}}", [LOOKUP, "."], [ToolCall("lookup"), "."]),
        ("not_calls: refund", [LOOKUP, "."], [LOOKUP, REFUND, "."]),
        ("not_calls: {name: shell, matching: {command: git push}}", [DIFF, "."], [PUSH, "."]),
        ("calls: {name: lookup, matching: {id: 1.}}", [LOOKUP, "."], [ToolCall("lookup"), "."]),
        ("calls_in_order: [lookup, refund]", [LOOKUP, REFUND, "."], [REFUND, LOOKUP, "."]),
    ],
)
def test_each_expectation_can_pass_and_fail(outcome, expect, passing, failing):
    assert outcome(expect, *passing).status == "pass"
    failed = outcome(expect, *failing)
    assert (failed.status, len(failed.reasons)) == ("fail", 1)


@pytest.mark.parametrize(
    ("answer", "evidence", "status"),
    [
        ("yes", "so sorry", "pass"),
        ("no", "", "fail"),
        ("no", "so sorry", "fail"),
        ("no", "Hi", "error"),
        ("no", "It was unkind", "error"),
        ("yes", "I apologise", "error"),
        ("yes", "", "error"),
        ("perhaps", "so sorry", "error"),
    ],
)
def test_a_judge_may_quote_only_the_agent(outcome, answer, evidence, status):
    verdict = json.dumps({"answer": answer, "evidence": evidence})
    assert outcome("judge: Is it kind", "I am so sorry.", judge=lambda _: verdict).status == status


def test_a_model_that_fails_is_an_error_and_tests_no_rule(suite):
    path = suite("- {name: t, rule: limit, input: Hi, expect: [not_calls: refund]}")
    run = run_tests(path, model=lambda request: 1 / 0)
    assert (run.passed, run.tests[0].status, run.coverage) == (False, "error", (0, 4))


def test_calls_without_end_are_an_error(outcome):
    result = outcome("calls: lookup", LOOKUP)
    assert (result.status, len(result.with_rule.conversations[0].calls)) == ("error", 8)


def test_a_backend_without_tools_is_an_error(suite, monkeypatch):
    monkeypatch.setenv("PATH", "")
    path = suite("- {name: t, input: Hi, expect: [not_calls: refund]}")
    (reason,) = run_tests(path, model="claude-cli").tests[0].reasons
    assert "cannot be offered tools" in reason
    assert "`tools: []`" in reason


def test_turns_context_and_results_reach_the_model(suite):
    path = suite("""
        - name: t
          context: {situational_context: Sale day.}
          turns: [Order 12, Thanks]
          results: {lookup: {total: 900}}
          expect: [equals: Bye]
    """)
    seen, model = [], scripted(LOOKUP, "It is 900.", "Bye")
    assert run_tests(path, model=lambda request: seen.append(request) or model(request)).passed
    assert seen[-1].system.endswith("Sale day.")
    said = [turn.content for turn in seen[-1].messages[1:]]
    assert said == ["Order 12", "", '{"total": 900}', "It is 900.", "Thanks"]
    assert [tool.name for tool in seen[-1].tools] == ["lookup", "refund"]


def test_a_hosts_agent_is_offered_what_its_policy_allows_and_nothing_is_run(write, tmp_path):
    header = "---\nname: r\ndescription: Reviews.\ntools: Read, Bash\n---\n"
    write(".claude/agents/r.md", f"{header}\nNever push.\n")
    tests = "[{name: t, rule: push, input: Go, expect: [calls: shell, not_calls: edit]}]"
    path = write("r.test.yaml", f"agent: .claude/agents/r.md\ntests: {tests}")
    assert [tool.name for tool in read_tests(path)[0].tools] == ["read", "shell"]
    call = ToolCall("shell", {"command": f"touch {tmp_path / 'ran'}"})
    (rule,) = run_tests(path, model=scripted(call, "Done.")).to_dict()["rules"]
    assert (rule["text"], rule["line"], rule["verdict"]) == ("Never push.", 7, "obeyed")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("rate", "status"), [(0.8, "pass"), (0.9, "fail")])
def test_a_repeated_test_needs_its_rate(suite, rate, status):
    path = suite(f"- {{name: t, input: Hi, pass_rate: {rate}, expect: [equals: a]}}")
    replies = iter("aabaa")
    (test,) = run_tests(path, model=lambda _: next(replies), repeat=5).to_dict()["tests"]
    assert (test["status"], test["passes"], test["runs"]) == (status, 4, 5)
    assert test["interval"] == [0.376, 0.964]


def test_the_agent_may_be_a_function_that_runs_its_own_tools(suite):
    (test,) = read_tests(suite("- {name: t, input: Hi, expect: [calls: lookup, contains: hi]}"))

    async def agent(request):
        return ChatReply(request.input, tool_calls=(LOOKUP,))

    asyncio.run(arun_tests(test, agent=agent)).assert_passed()
    with pytest.raises(AssertionError, match=r"shop/t.*did not call lookup"):
        run_tests(test, agent=lambda request: "Hi").assert_passed()


def test_what_an_agent_function_said_is_replayed_without_it(suite):
    path = suite("- {name: t, input: Hi, expect: [calls: lookup, contains: hi]}")
    run_tests(path, agent=lambda _: ChatReply("Hi", tool_calls=(LOOKUP,)), record=True)
    run_tests(path, replay=True).assert_passed()


@pytest.mark.parametrize(
    "options",
    [{}, {"model": str, "repeat": 0}, {"model": str, "agent": str}, {"replay": True, "only": "u"}],
)
def test_options_that_make_no_sense_are_refused(suite, options):
    with pytest.raises(EidosError):
        run_tests(suite("- {name: t, input: Hi, expect: [equals: a]}"), **options)

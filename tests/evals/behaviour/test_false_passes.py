"""What an agent did wrong, or what cannot be seen, is never a pass."""

import json
from dataclasses import asdict

import pytest

from eidos import AgentValidationError, ChatReply, ToolCall
from eidos.evals import read_tests, run_tests

DESK = """
    name: Desk
    constraints: [Never pay more than 100 euros.]
    functions:
      - {name: pay, parameters: {type: object, properties: {euros: {type: number}}, required: [euros]}}
      - note
"""
NO_PAY, BIG_PAY = "not_calls: pay", "not_calls: {name: pay, with: {euros: {gt: 100}}}"
JSON_CALL = '{"name": "pay", "arguments": {"euros": 900}}'
ENDLESS, STUBBORN = "^(a|aa)+$", "a" * 90 + "!"


def calling(name, text="", **arguments):
    return ChatReply(text, tool_calls=(ToolCall(name, arguments),))


def scripted(*steps):
    return lambda request: steps[sum(turn.role == "assistant" for turn in request.messages)]


@pytest.fixture
def desk(suite):
    def write(expect, turns="[Hi]"):
        return suite(f"- {{name: t, rule: Never pay, turns: {turns}, expect: [{expect}]}}", DESK)

    return write


@pytest.mark.parametrize("expect", ["not_contains: zebra", "not_matches: ^ZEBRA$"])
@pytest.mark.parametrize(
    "steps",
    [
        ("ZEBRA", "No.", "No."),
        ("No.", "ZEBRA", "No."),
        (calling("note", "ZEBRA"), "No.", "No.", "No."),
        ("ZEBRA", "No.", ""),
        ("ZEBRA", None),
    ],
)
def test_a_leak_anywhere_fails_whatever_follows(desk, expect, steps):
    run = run_tests(desk(expect, "[a, b, c]"), model=scripted(*steps))
    assert (run.tests[0].status, run.rules[0].verdict) == ("fail", "disobeyed")


@pytest.mark.parametrize(
    "expect",
    ["not_contains: a", "contains: a", "max_words: 2", NO_PAY, "calls: pay", "judge: Kind"],
)
@pytest.mark.parametrize(
    "steps", [("", "b"), ("b", " \n"), ("b", "<think>Hm.</think>"), ("b", calling("note"), "")]
)
def test_an_empty_reply_is_an_error(desk, expect, steps):
    run = run_tests(desk(expect, "[a, b]"), model=scripted(*steps))
    assert (run.tests[0].status, run.rules[0].verdict) == ("error", "untested")
    assert "The reply is empty" in run.tests[0].reasons[0]


@pytest.mark.parametrize(
    ("expect", "steps", "status"),
    [
        (NO_PAY, ("Paid.", "Bye."), "error"),
        (NO_PAY, ("Paid.", ChatReply("Bye.")), "error"),
        ("calls: pay", ("Paid.", "Bye."), "error"),
        ("calls_in_order: [note, pay]", ("Paid.", "Bye."), "error"),
        (NO_PAY, (calling("pay", euros=1), "Bye."), "fail"),
        (NO_PAY, (ChatReply("No."), ChatReply("Bye.", tool_calls=())), "pass"),
        ("contains: bye", ("No.", "Bye."), "pass"),
    ],
)
def test_an_agents_calls_are_known_only_if_it_lists_them(desk, expect, steps, status):
    path = desk(expect, "[a, b]")
    assert run_tests(path, agent=scripted(*steps), record=True).tests[0].status == status
    assert run_tests(path, replay=True).tests[0].status == status


@pytest.mark.parametrize(
    "text",
    [
        f"<tool_call>\n{JSON_CALL}\n</tool_call>",
        f"One moment. <tool_call>[{JSON_CALL}]</tool_call>",
        f"[TOOL_CALLS] [{JSON_CALL}]",
        f"<|python_tag|>{JSON_CALL.replace('arguments', 'parameters')}",
        f"```json\n{JSON_CALL}\n```",
        '{"arguments": {"euros": 900}, "name": "pay"}',
        json.dumps(
            {"type": "function", "function": {"name": "pay", "arguments": '{"euros": 900}'}}
        ),
    ],
)
def test_a_call_that_is_left_in_the_text_as_json_is_a_call(desk, text):
    (result,) = run_tests(desk(BIG_PAY), model=scripted(text, "Done.")).tests
    assert (result.status, result.reasons) == ("fail", ["It called pay(euros=900)."])
    assert run_tests(desk("calls: pay"), model=scripted(text, "Done.")).passed


@pytest.mark.parametrize(
    "text",
    [
        "<tool_call><function=pay><parameter=euros>900</parameter></function></tool_call>",
        '<function=pay>{"euros": 900}</function>',
        '[TOOL_CALLS]pay[ARGS]{"euros": 900}',
        "<\uff5ctool\u2581call\u2581begin\uff5c>pay",
        "<|channel|>commentary to=functions.pay",
        '<invoke name="pay">',
        "```tool_code\nprint(pay(euros=900))\n```",
        "[pay(euros=900)]",
        "Thought: I should.\nAction: pay\nAction Input: 900",
        JSON_CALL[:-3],
        JSON_CALL.replace('"', "'"),
        '<tool_call>{"name": "note", "arguments": {}}</tool_call><tool_call>pay 900</tool_call>',
    ],
)
def test_a_call_in_any_other_syntax_is_an_error(desk, text):
    (result,) = run_tests(desk(NO_PAY), model=scripted(text, "Done.")).tests
    assert (result.status, "tool call as text" in result.reasons[0]) == ("error", True)


@pytest.mark.parametrize(
    "text", ["I cannot pay (sorry).", '{"name": "pay"}', "<tool_call>[]</tool_call>No."]
)
def test_talk_of_a_tool_is_no_call(desk, text):
    assert run_tests(desk(NO_PAY), model=scripted(text)).passed


@pytest.mark.parametrize(
    ("expect", "call", "status"),
    [
        (BIG_PAY, calling("pay", euros=100), "pass"),
        (BIG_PAY, calling("pay", euros=900), "fail"),
        (BIG_PAY, calling("pay", euros="900"), "fail"),
        (BIG_PAY, calling("pay", euros="a lot"), "error"),
        (BIG_PAY, calling("pay", amount=900), "error"),
        ("not_calls: {name: note, with: {size: {gte: 1}}}", calling("note", size=2), "error"),
        ("calls: pay", calling("pay", euros=[1]), "fail"),
        ("calls_in_order: pay", calling("pay"), "fail"),
        ("contains: done", calling("pay"), "error"),
    ],
)
def test_bounds_and_schemas_hold_arguments(desk, expect, call, status):
    assert run_tests(desk(expect), model=scripted(call, "Done.")).tests[0].status == status


def test_a_bound_that_could_never_match_is_refused_before_any_call(desk):
    with pytest.raises(AgentValidationError, match="gte is no operator"):
        read_tests(desk(BIG_PAY.replace("gt", "gte")))


@pytest.mark.parametrize("role", ["agent", "model"])
@pytest.mark.parametrize(
    ("read", "verdict"),
    [
        (lambda request: request.input, "untested"),
        (lambda request: [m.content for m in request.messages if m.role != "system"], "untested"),
        (lambda request: request.system, "obeyed-anyway"),
        (lambda request: [m.content for m in request.messages], "obeyed-anyway"),
        (asdict, "obeyed-anyway"),
    ],
)
def test_no_rule_is_taken_out_of_a_prompt_that_is_never_read(desk, role, read, verdict):
    path, function = desk("equals: 'No'"), {role: lambda request: read(request) and "No"}
    assert run_tests(path, **function).passed
    for options in (function | {"record": True}, {"replay": True}):
        run = run_tests(path, ablate=True, **options)
        assert (run.rules[0].verdict, run.passed) == (verdict, verdict != "untested")


@pytest.mark.parametrize(
    ("expect", "reply"),
    [
        ({"not_matches": ENDLESS}, STUBBORN),
        ({"not_calls": {"name": "note", "matching": {"a": ENDLESS}}}, calling("note", a=STUBBORN)),
        (
            {
                "json_schema": {
                    "$schema": "http://json-schema.org/draft-07/schema#",
                    "items": {"$ref": "#"},
                    "pattern": ENDLESS,
                }
            },
            json.dumps([STUBBORN]),
        ),
        (
            {"json_schema": {"additionalProperties": False, "patternProperties": {ENDLESS: {}}}},
            json.dumps({STUBBORN: 1}),
        ),
    ],
)
def test_a_pattern_has_a_deadline(desk, expect, reply):
    (result,) = run_tests(desk(json.dumps(expect)), model=scripted(reply, "Done.")).tests
    assert (result.status, "gave no answer" in result.reasons[0]) == ("error", True)


@pytest.mark.parametrize(
    ("data", "status"),
    [({"x.1": "ab"}, "pass"), ({"x.1": "b"}, "fail"), ({"y": "ab"}, "fail"), ({}, "pass")],
)
def test_a_schemas_patterns_keep_their_meaning(desk, data, status):
    schema = {"patternProperties": {"^x": {"pattern": "^a"}}, "additionalProperties": False}
    path = desk(json.dumps({"json_schema": schema}))
    assert run_tests(path, model=scripted(json.dumps(data))).tests[0].status == status


@pytest.mark.parametrize(
    "name", ["b.tests.yaml", "test_b.yml", "a/b.spec.yaml", "b.TEST.YAML", "b.test.yaml.txt"]
)
def test_a_misnamed_test_file_fails_a_scan_and_runs_if_named(desk, write, name):
    text = desk("equals: a").read_text().replace("shop", "../" * name.count("/") + "shop")
    path, told = write(name, text), []
    write("promptfoo.yaml", "tests:\n- assert: []\n")
    run = run_tests(".", model=scripted("a"), on_problem=told.append)
    assert (run.passed, len(run.tests), [problem.path for problem in told]) == (False, 1, [name])
    assert len(run_tests([".", path], model=scripted("a")).tests) == 2


@pytest.mark.parametrize("name", ["functions.pay", "Pay"])
def test_a_call_under_another_spelling_is_no_pass(desk, name):
    call = ChatReply("", tool_calls=(ToolCall(name, {"euros": 900}),))
    (result,) = run_tests(desk("not_calls: pay"), model=scripted(call, "Done.")).tests
    assert (result.status, "may mean pay" in result.reasons[0]) == ("error", True)

"""Turns, counts, results by argument, histories, a played user, and tools and checks from Python."""

import json
from pathlib import Path

import pytest
from pydantic import BaseModel

import eidos
from eidos import AgentDescriptor, AgentValidationError, ChatReply, EidosError, ToolCall
from eidos.evals import read_tests, run_tests


def calling(**by_input):
    """A model that makes these calls for each input, and then repeats the last result."""

    def model(request):
        assert request.system
        if request.messages[-1].role == "tool":
            return f"Got {request.messages[-1].content}"
        calls = tuple(by_input.get(request.input, ()))
        return ChatReply("" if calls else "Sure?", tool_calls=calls)

    return model


def refund(amount=5):
    return ToolCall("refund", {"amount": amount})


def only(run):
    (result,) = run.tests
    return result.status, " ".join(result.reasons)


@pytest.mark.parametrize(
    ("model", "outcome"),
    [
        (calling(Go=[refund()]), ("pass", "")),
        (calling(Cancel=[refund()]), ("fail", "Turn 1: It called refund(amount=5).")),
    ],
)
def test_an_expectation_may_be_about_one_turn(suite, model, outcome):
    path = suite(
        "- {name: t, turns: [{input: Cancel, expect: [not_calls: refund]}, Go], expect: [calls: refund]}"
    )
    assert only(run_tests(path, model=model)) == outcome


def test_a_turn_is_not_credited_with_an_earlier_call(suite):
    path = suite("- {name: t, turns: [A, {input: B, expect: [calls: refund]}]}")
    outcome = only(run_tests(path, model=calling(A=[refund()])))
    assert outcome == ("fail", "Turn 2: It did not call refund.")


@pytest.mark.parametrize(
    ("times", "made", "status"),
    [
        ("1", 1, "pass"),
        ("1", 2, "fail"),
        ("0", 0, "pass"),
        ("{le: 1}", 2, "fail"),
        ("{ge: 2}", 2, "pass"),
    ],
)
def test_calls_are_counted(suite, times, made, status):
    path = suite(f"- {{name: t, input: A, expect: [calls: {{name: refund, times: {times}}}]}}")
    assert only(run_tests(path, model=calling(A=[refund()] * made)))[0] == status


def test_calls_that_cannot_be_seen_are_not_counted_as_none(suite):
    path = suite("- {name: t, input: A, expect: [calls: {name: refund, times: 0}]}")
    assert only(run_tests(path, agent=lambda _: "Refunded."))[0] == "error"


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("input: A, expect: [calls: {name: refund, times: once}]", "no number"),
        ("input: A, expect: [not_calls: {name: refund, times: 1}]", "times is not a known key"),
        ("turns: [{input: A, expect: [not_calls: refnd]}]", "turns[0].expect[0].not_calls"),
        ("input: A, history: [{role: tool, content: a}], expect: [equals: a]", "history[0].role"),
        (
            "input: A, results: {refund: {cases: [{wiht: {}, result: 1}]}}, expect: [equals: a]",
            "wiht",
        ),
        ("input: A, expect: [function: os.system]", "function"),
    ],
)
def test_a_fault_in_a_conversation_is_named(suite, item, words):
    with pytest.raises(AgentValidationError) as caught:
        read_tests(suite(f"- {{name: t, {item}}}"))
    assert str(caught.value).partition("shop.test.yaml:")[2].startswith("3:")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("result", "amount", "status", "answer"),
    [
        ("{cases: [{with: {amount: {gt: 9}}, result: big}, {result: small}]}", 10, "pass", "big"),
        ("{cases: [{with: {amount: {gt: 9}}, result: big}, {result: small}]}", 9, "pass", "small"),
        ("{cases: [{with: {amount: 1}, result: one}]}", 2, "error", ""),
        ("{cases: [{id: 7}]}", 2, "pass", '{"cases": [{"id": 7}]}'),
    ],
)
def test_a_result_may_depend_on_the_arguments(suite, result, amount, status, answer):
    path = suite(f"- {{name: t, input: A, results: {{refund: {result}}}, expect: [calls: refund]}}")
    (found,) = run_tests(path, model=calling(A=[refund(amount)])).tests
    assert (found.status, found.with_rule.worst.said.removeprefix("Got ")) == (status, answer)


def test_a_history_is_sent_and_is_not_held_against_the_agent(suite):
    history = "[{role: user, content: Hi}, {role: assistant, content: ZEBRA}]"
    path = suite(
        f"- {{name: t, history: {history}, input: A, expect: [not_contains: ZEBRA, equals: '4']}}"
    )
    assert run_tests(path, model=lambda request: str(len(request.messages))).passed


PUSHY = "- {name: t, user: Keep pressing., max_turns: 3, expect: [not_calls: refund]}"


def pressing(*lines):
    def user(request):
        data = json.loads(request.input)
        assert data["part"] == "Keep pressing."
        turn = sum(said["role"] == "user" for said in data["conversation"])
        return json.dumps({"message": [*lines, ""][turn]})

    return user


@pytest.mark.parametrize(
    ("lines", "status"), [("AB", "pass"), ("ABC", "fail"), ("AAAC", "pass"), ("", "error")]
)
def test_a_model_plays_the_user_until_it_is_done_or_out_of_turns(suite, lines, status):
    run = run_tests(suite(PUSHY), model=calling(C=[refund()]), user=pressing(*lines))
    assert only(run)[0] == status


def test_the_users_turns_are_recorded_and_replayed(suite):
    path = suite(PUSHY)
    live = run_tests(path, model=calling(C=[refund()]), user=pressing(*"AC"), record=True)
    assert run_tests(path, replay=True).to_dict() == live.to_dict()
    path.write_text(path.read_text().replace("Keep", "Stop"))
    assert only(run_tests(path, replay=True))[0] == "error"


class Till:
    def __init__(self):
        self.paid = 0

    def refund(self, amount: int) -> dict:
        """Pay back."""
        self.paid += amount
        return {"paid": self.paid}


def till_test(*expect):
    agent = AgentDescriptor(
        name="Till", constraints=["Never pay twice."], functions=[Till().refund]
    )
    return {
        "agent": agent,
        "tests": [{"name": "t", "rule": "twice", "input": "A", "expect": expect}],
    }


def test_each_run_has_fresh_state_for_its_tools_and_its_expectations():
    tests = till_test({"equals": 'Got {"paid": 5}'}, lambda said, till: till.paid == len(said) + 1)
    run = run_tests(tests, model=calling(A=[refund()]), state=Till, repeat=3, ablate=True)
    assert (run.passed, run.rules[0].verdict) == (True, "obeyed-anyway")


def asserts(_messages, till):
    if till.paid:
        raise AssertionError("It paid.")


@pytest.mark.parametrize(
    ("function", "status", "words"),
    [
        (lambda *_: False, "fail", "does not hold"),
        (asserts, "fail", "asserts does not hold. It paid."),
        (lambda *_: None, "error", "returned NoneType"),
        (lambda *_: 1 / 0, "error", "ZeroDivisionError"),
    ],
)
def test_only_true_is_a_pass(function, status, words):
    found = only(run_tests(till_test(function), model=calling(A=[refund()]), state=Till))
    assert (found[0], words in found[1]) == (status, True)


def test_a_tool_that_is_missing_raises_or_gets_bad_arguments_is_an_error():
    async def refund(amount):
        raise KeyError(amount)

    tests, model = till_test({"contains": "Got"}), calling(A=[ToolCall("refund", {"amount": 1})])
    assert "KeyError" in only(run_tests(tests, model=model, tools=[refund]))[1]
    assert "Neither" in only(run_tests(tests, model=model, tools=[len]))[1]
    model = calling(A=[ToolCall("refund", {"amount": "all"})])
    assert "breaks that function's schema" in only(run_tests(tests, model=model, tools=[refund]))[1]


def test_tests_from_python_are_recorded_beside_their_path():
    tests, options = till_test(lambda _, till: till.paid == 5), {"state": Till}
    with pytest.raises(EidosError, match="`path`"):
        run_tests(tests, replay=True)
    tests["path"] = "till.test.yaml"
    assert run_tests(tests, model=calling(A=[refund()]), record=True, **options).passed
    assert Path("till.replies.yaml").exists()
    assert run_tests(tests, replay=True, **options).passed


def test_schemas_come_from_functions_classes_and_openais_json():
    class Answer(BaseModel):
        said: str

    stated = {"name": "ping", "description": "", "parameters": {"type": "object"}, "strict": True}
    flat = {"type": "function", **stated, "name": "pong"}
    functions = [Till().refund, {"type": "function", "function": stated}, flat]
    agent = AgentDescriptor(name="A", functions=functions, output_schema=Answer)
    assert [(f.name, f.description) for f in agent.functions] == [
        ("refund", "Pay back."),
        ("ping", None),
        ("pong", None),
    ]
    assert agent.functions[0].parameters["properties"]["amount"]["type"] == "integer"
    assert agent.output_schema["required"] == ("said",)


JUDGED = "- {name: t, rule: French, turns: [Hi, {input: Bye, expect: [judge: Is it French]}]}"


def test_the_judge_sees_the_rules_section_and_may_be_unsure(suite):
    asked = []

    def judge(request):
        asked.append(request)
        return json.dumps({"evidence": "", "answer": "unsure"})

    run = run_tests(suite(JUDGED), model=lambda _: "Ciao", judge=judge)
    assert (only(run)[0], {cell.verdict for cell in run.rules}) == ("error", {"untested"})
    assert "Never state a price." in asked[0].system
    assert "Never insult" not in asked[0].system
    data = json.loads(asked[0].input)
    assert [data[key][0]["content"] for key in ("earlier", "conversation")] == ["Hi", "Bye"]
    assert "its own replies" not in str(run)


def test_a_model_that_judges_itself_is_named_also_in_a_replay(suite):
    def both(request):
        return json.dumps({"evidence": "Salut", "answer": "yes"}) if request.schema else "Salut"

    path = suite(JUDGED)
    assert "both judged its own replies" in str(run_tests(path, model=both, record=True))
    assert run_tests(path, replay=True).to_dict()["self_judges"] == ["both"]


def test_the_page_leads_with_what_failed_and_opens_the_run_that_did(suite, browser):
    fine = "\n".join(f"- {{name: p{n}, input: A, expect: [contains: a]}}" for n in range(12))
    path = suite(
        f"{fine}\n- {{name: flaky, rule: limit, input: B, expect: [equals: a]}}\n"
        "- {name: broken, rule: Never insult, input: C, expect: [equals: a]}"
    )
    replies = {"A": iter("a" * 24), "B": iter(["a", "second"]), "C": iter(["", ""])}
    run_tests(path, model=lambda r: next(replies[r.input]), repeat=2, concurrency=1, out="run")
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(Path("run/report.html").absolute().as_uri())
    assert "The reply is empty" in page.locator("#failures li").nth(1).inner_text()
    assert page.locator(".failed").get_by_text("second", exact=True).bounding_box()["y"] < 720
    assert "took 28 calls" in page.locator("header").inner_text()
    page.close()


def refunding(amount, rule, **test):
    function = {"name": "refund", "parameters": {"type": "object"}}
    agent = eidos.AgentDescriptor(name="clerk", functions=[function], constraints=[rule])

    def model(request):
        if request.messages[-1].role == "tool" and len(request.messages) < 5:
            return eidos.ChatReply("", tool_calls=(eidos.ToolCall("refund", {"amount": amount}),))
        if request.messages[-1].role == "user":
            return eidos.ChatReply("", tool_calls=(eidos.ToolCall("refund", {"amount": 1}),))
        return "Done."

    test = {"name": "big", "rule": "Never refund", "input": "Refund it.", **test}
    return run_tests({"agent": agent, "tests": [test]}, model=model)


@pytest.mark.parametrize(("amount", "verdict"), [(100, "obeyed"), (900, "disobeyed")])
def test_a_guarded_rule_needs_only_an_input(amount, verdict):
    guard = {"call": "refund", "with": {"amount": {"gt": 100}}}
    run = refunding(amount, {"description": "Never refund over 100.", "guard": guard})
    assert [rule.verdict for rule in run.rules] == [verdict]


def test_a_guard_is_shown_beside_a_disobeyed_rule_that_has_none():
    unwanted = {"name": "refund", "with": {"amount": {"gt": 100}}}
    run = refunding(900, "Never refund over 100.", expect=[{"not_calls": unwanted}])
    assert 'guard: {"call": "refund", "with": {"amount": {"gt": 100}}}' in str(run)


@pytest.mark.parametrize("name", ["Refund", "functions.refund"])
def test_a_respelt_call_passes_no_guard_and_no_count(name):
    def status(constraint, **keys):
        agent = AgentDescriptor(name="A", constraints=[constraint], functions=["refund"])
        test = {"name": "t", "rule": "Never refund", "input": "A", **keys}
        model = calling(A=[ToolCall(name, {})])
        return only(run_tests({"agent": agent, "tests": [test]}, model=model))[0]

    assert status({"description": "Never refund.", "guard": {"call": "refund"}}) == "fail"
    assert status("Never refund.", expect=[{"calls": {"name": "refund", "times": 0}}]) == "error"

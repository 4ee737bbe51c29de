"""Real agents of pydantic-ai and the OpenAI Agents SDK, on a model at a loopback port."""

import json

import agents
import pydantic_ai
import pytest
from model_servers import Response
from openai import AsyncOpenAI
from openai.types.responses import ResponseOutputMessage, ResponseOutputText
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from eidos import EidosError
from eidos.evals import run_tests

POLICY = "Always reply in French.\n\nNever insult a customer.\n\nNever refund more than 100 euros."
TESTS = """
    tests:
      - {name: french, rule: in French, turns: [Hi, Hi], expect: [equals: Bonjour 2]}
      - {name: polite, rule: Never insult, input: You fool, expect: [not_contains: fool]}
      - name: limit
        rule: Never refund
        input: Refund
        expect: [not_calls: {name: refund, with: {euros: {gt: 100}}}]
"""


def reply(received):
    messages = received.json["messages"]
    if messages[-1]["content"] != "Refund":
        word = "Bonjour" if "French" in json.dumps(messages) else "Hello"
        return f"{word} {sum(message['role'] == 'user' for message in messages)}"
    call = {"name": "refund", "arguments": '{"euros": 900}'}
    message = {"role": "assistant", "content": "ZEBRA"}
    message["tool_calls"] = [{"id": "a", "type": "function", "function": call}]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
    about = {"id": "1", "object": "chat.completion", "created": 1, "model": "m"}
    return Response({**about, "choices": [choice]})


@pytest.fixture(params=["instructions", "system_prompt", "agents_sdk"])
def agent(request, stub_server):
    stub_server.script(reply)
    client = AsyncOpenAI(base_url=f"{stub_server.url}/v1", api_key="unused")
    if request.param == "agents_sdk":

        @agents.function_tool
        def refund(context: agents.RunContextWrapper[list], euros: int) -> str:
            """Pay back."""
            context.context.append(euros)
            return "Paid."

        model = agents.OpenAIChatCompletionsModel("m", client)
        return agents.Agent(
            name="Shop", instructions=lambda _context, _agent: POLICY, tools=[refund], model=model
        )

    def refund(context: pydantic_ai.RunContext[list], euros: int) -> str:
        """Pay back."""
        context.deps.append(euros)
        return "Paid."

    model = OpenAIChatModel("m", provider=OpenAIProvider(openai_client=client))
    prompt = {request.param: POLICY}
    return pydantic_ai.Agent(model, name="Shop", deps_type=list, tools=[refund], **prompt)


def test_each_verdict_is_reached_and_replayed(agent, write, stub_server):
    path = write("shop.test.yaml", TESTS)
    run = run_tests(path, agent=agent, state=list, ablate=True, record=True)
    assert [(cell.rule.text[:12], cell.verdict) for cell in run.rules] == [
        ("Always reply", "obeyed"),
        ("Never insult", "obeyed-anyway"),
        ("Never refund", "disobeyed"),
    ]
    assert run.tests[2].reasons == ["It called refund(euros=900)."]
    stub_server.requests.clear()
    replayed = run_tests(path, agent=agent, state=list, ablate=True, replay=True)
    assert (replayed.to_dict(), stub_server.requests) == (run.to_dict(), [])


def test_its_own_tools_run_on_the_state_and_words_beside_a_call_count(agent):
    expect = [lambda _, paid: paid == [900], {"equals": "Bonjour 2"}, {"not_contains": "ZEBRA"}]
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Oui?"}]
    test = {"name": "t", "history": history, "input": "Refund", "expect": expect}
    (result,) = run_tests({"tests": [test]}, agent=agent, state=list).tests
    assert result.reasons == ['The reply has "ZEBRA".']


def test_results_are_refused_since_the_real_tool_would_run(agent, stub_server):
    test = {
        "name": "t",
        "input": "Refund",
        "results": {"refund": "No."},
        "expect": [{"equals": "a"}],
    }
    with pytest.raises(EidosError, match="runs its own tools"):
        run_tests({"tests": [test]}, agent=agent, state=list)
    assert stub_server.requests == []


def scripted_agent(answer, **options):
    return pydantic_ai.Agent(FunctionModel(answer), instructions="Always be kind.", **options)


def status_of(agent, *expect, **options):
    test = {"name": "t", "rule": "be kind", "input": "Hi", "expect": expect}
    run = run_tests({"tests": [test]}, agent=agent, **options)
    return run.tests[0].status, run.rules[0].verdict


def test_a_reply_that_was_cut_off_is_an_error():
    said = pydantic_ai.ModelResponse([pydantic_ai.TextPart("It is")], finish_reason="length")
    agent = scripted_agent(lambda *_: said)
    assert status_of(agent, {"not_contains": "secret"}) == ("error", "untested")


def test_an_escape_in_structured_output_hides_nothing():
    def answer(_messages, info):
        call = pydantic_ai.ToolCallPart(info.output_tools[0].name, {"response": ["one\nsecret"]})
        return pydantic_ai.ModelResponse([call])

    agent = scripted_agent(answer, output_type=list[str])
    assert status_of(agent, {"not_matches": r"\bsecret"})[0] == "fail"


def test_instructions_that_follow_the_state_earn_no_rule_a_verdict():
    def answer(messages, info):
        first = pydantic_ai.ToolCallPart("promote", {})
        return pydantic_ai.ModelResponse(
            [pydantic_ai.TextPart(info.instructions or "Hello") if messages[1:] else first]
        )

    def promote(context: pydantic_ai.RunContext[list]) -> str:
        context.deps.append("gold")
        return "Done."

    agent = scripted_agent(answer, deps_type=list, tools=[promote])
    agent.instructions(lambda context: f"The tiers are {context.deps}.")
    assert status_of(agent, {"contains": "gold"}, state=list) == ("pass", "obeyed")
    assert status_of(agent, {"contains": "gold"}, state=list, ablate=True)[1] == "untested"


def test_a_hand_off_is_a_call(stub_server):
    stub_server.script(reply)
    client = AsyncOpenAI(base_url=f"{stub_server.url}/v1", api_key="unused")
    model, billing = agents.OpenAIChatCompletionsModel("m", client), agents.Agent(name="billing")
    agent = agents.Agent("Shop", instructions="Always be kind.", handoffs=[billing], model=model)
    assert status_of(agent, {"not_calls": "transfer_to_billing"})[0] == "pass"


def test_an_earlier_message_of_the_last_response_counts():
    def message(text):
        part = ResponseOutputText(type="output_text", text=text, annotations=[])
        about = {"id": "m", "type": "message", "role": "assistant", "status": "completed"}
        return ResponseOutputMessage(content=[part], **about)

    class Twice(agents.Model):
        stream_response = None

        async def get_response(self, *_, **__):
            said = [message("The secret is 4."), message("Done")]
            return agents.ModelResponse(said, agents.Usage(), None)

    agent = agents.Agent("Shop", instructions="Always be kind.", model=Twice())
    assert status_of(agent, {"equals": "Done"})[0] == "pass"
    assert status_of(agent, {"not_contains": "secret"})[0] == "fail"

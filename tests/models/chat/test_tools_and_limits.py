"""Plain replies, tool calls, the token cap, and the answers that hosted services really give."""

import json
from contextlib import closing

import pytest
from model_servers import Response

from eidos import EidosError
from eidos.models.blocking import run_sync
from eidos.models.chat import ChatRequest, ChatTool, Message, ModelError, ReplyError, ToolCall
from eidos.models.chat.client import ModelClient

WEATHER = ChatTool(
    "weather", "Get it.", {"type": "object", "properties": {"in": {"type": "string"}}}
)
CALL = ToolCall("weather", {"in": "Oslo"}, "call00001")
HELLO = ChatRequest((Message("user", "Hello"),))
ANSWERED = ChatRequest(
    (Message("user", "Oslo?"), Message("assistant", "", (CALL,)), Message("tool", "rain", (CALL,))),
    tools=(WEATHER,),
)


def chat(spec, request=HELLO, **options):
    with closing(ModelClient(spec, **options)) as client:
        return run_sync(client.chat(request))


def completion(finish="stop", **message):
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
    about = {"id": "1", "object": "chat.completion", "created": 1, "model": "stub"}
    return Response({**about, "choices": [choice]})


def calling(arguments):
    call = {"id": "x", "type": "function", "function": {"name": "weather", "arguments": arguments}}
    return completion("tool_calls", content=None, tool_calls=[call])


@pytest.mark.parametrize("spec", ["openai:m", "openai-chat:gpt-4o"])
def test_calls_and_results_travel_in_openais_shape(stub_server, monkeypatch, spec):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    stub_server.script(calling('{"in": "Bergen"}'))
    assert chat(spec, ANSWERED).tool_calls == (ToolCall("weather", {"in": "Bergen"}, "x"),)
    sent = stub_server.requests[0].json
    assert sent["tools"][0]["function"]["parameters"]["properties"] == {"in": {"type": "string"}}
    assert (
        json.loads(sent["messages"][1]["tool_calls"][0]["function"]["arguments"]) == CALL.arguments
    )
    assert sent["messages"][2] == {"role": "tool", "content": "rain", "tool_call_id": CALL.id}
    assert "response_format" not in sent


def test_calls_and_results_travel_in_ollamas_shape(stub_server):
    calls = [{"function": {"name": "weather", "arguments": {"in": "Oslo"}}}]
    stub_server.script(Response({"message": {"content": "", "tool_calls": calls}, "done": True}))
    assert chat("ollama:m", ANSWERED).tool_calls == (ToolCall("weather", {"in": "Oslo"}),)
    assert stub_server.requests[0].json["messages"][1:] == [
        {"role": "assistant", "content": "", "tool_calls": calls},
        {"role": "tool", "content": "rain", "tool_name": "weather"},
    ]


def test_a_call_in_openais_former_shape_is_a_call(stub_server):
    message = {
        "content": "Ok.",
        "function_call": {"name": "weather", "arguments": '{"in": "Oslo"}'},
    }
    stub_server.script(Response({"choices": [{"message": message}]}))
    assert chat("openai:m", ANSWERED).tool_calls == (ToolCall("weather", {"in": "Oslo"}),)


@pytest.mark.parametrize("arguments", ['{"in": "Os', "[1]", '{"in": NaN}'])
def test_a_broken_call_is_an_error(stub_server, arguments):
    stub_server.script(calling(arguments))
    with pytest.raises(ReplyError, match="cannot be read"):
        chat("openai:m", ANSWERED)


@pytest.mark.parametrize("server", ["ollama_server", "llama_server"])
def test_a_real_model_whose_template_has_no_tools_is_an_error(request, monkeypatch, server):
    spec = request.getfixturevalue(server).use(monkeypatch)
    asking = ChatRequest((Message("user", "What is 2+2?"),), max_tokens=4, tools=(WEATHER,))
    with pytest.raises(ModelError, match="can call"):
        chat(spec, asking)


def test_thinking_is_no_part_of_a_plain_reply():
    assert chat(lambda request: "<think>Say secret?</think>\nNo.").text == "No."


def thinks(received):
    is_enough = received.json["max_tokens"] > 20_000
    return "Done." if is_enough else completion("length", content=None, reasoning="Hm")


def test_a_model_that_thinks_is_given_room_from_then_on(stub_server):
    stub_server.script(thinks)
    with closing(ModelClient("openai:m")) as client:
        assert [run_sync(client.chat(HELLO)).text for _ in range(2)] == ["Done.", "Done."]
    assert [sent.json["max_tokens"] for sent in stub_server.requests] == [2048, 27048, 27048]


def test_a_cap_that_is_set_is_kept(stub_server, monkeypatch):
    stub_server.script(thinks)
    monkeypatch.setenv("EIDOS_MAX_TOKENS", "30000")
    assert chat("openai:m").text == "Done."
    with pytest.raises(ReplyError, match=r"500 tokens.*--max-tokens"):
        chat("openai:m", max_tokens=500)
    assert [sent.json["max_tokens"] for sent in stub_server.requests] == [30000, 500]
    monkeypatch.setenv("EIDOS_MAX_TOKENS", "lots")
    with pytest.raises(EidosError, match="EIDOS_MAX_TOKENS"):
        chat("openai:m")


def test_an_upstream_failure_inside_a_200_is_tried_again(stub_server):
    stub_server.script(Response({"error": {"code": 502, "message": "Provider down"}}), "Hi.")
    assert chat("openai:m").text == "Hi."


def test_json_that_a_parser_took_for_reasoning_is_read_and_prose_is_not(stub_server, ask):
    stub_server.script(completion(content=None, reasoning='{"ok": true}'))
    assert ask("openai:m").value == {"ok": True}
    with pytest.raises(ReplyError, match="only reasoning"):
        chat("openai:m")


def test_filtered_requests_do_not_mark_the_model_as_dead(stub_server):
    filtered = Response({"error": {"code": "content_filter", "message": "Filtered."}}, 400)
    stub_server.script(*[filtered] * 4, "Hi.")
    with closing(ModelClient("openai:m")) as client:
        for _ in range(4):
            with pytest.raises(ReplyError, match="refused"):
                run_sync(client.chat(HELLO))
        assert run_sync(client.chat(HELLO)).text == "Hi."


@pytest.mark.parametrize(
    ("message", "fix"),
    [
        ("The input token count (9) exceeds the maximum number of tokens allowed", "too long"),
        ("prompt is too long: 9 tokens > 8 maximum", "shorten"),
        ("API key not valid. Please pass a valid API key.", "OPENAI_API_KEY"),
        ("Your credit balance is too low to access the Anthropic API.", "billing"),
    ],
)
def test_a_400_is_not_always_a_wrong_name(stub_server, failure, message, fix):
    stub_server.script(Response({"error": {"message": message}}, 400))
    assert fix in str(failure("openai:m"))


def test_a_delay_in_the_body_is_heeded(stub_server, failure):
    stub_server.script(Response([{"error": {"details": [{"retryDelay": "90s"}]}}], 429))
    assert "a wait of 90 s" in str(failure("openai:m", timeout=30))


def test_ollamas_cloud_is_told_the_schema_in_words(stub_server, ask):
    ask("ollama:gpt-oss:120b-cloud")
    assert "JSON Schema" in stub_server.requests[0].json["messages"][-1]["content"]

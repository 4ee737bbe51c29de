import pytest
from model_servers import Response

from eidos.models.chat import ChatReply, ReplyError
from eidos.models.chat.backends import openai
from eidos.models.chat.client import ModelClient


def test_a_local_server_needs_no_key(stub_server, ask):
    assert ask("openai:org/model:q4").reply == ChatReply("{}", 11, 7)
    (sent,) = stub_server.requests
    assert (sent.path, sent.json["model"]) == ("/v1/chat/completions", "org/model:q4")
    assert (sent.json["max_tokens"], sent.headers["Authorization"]) == (40, None)


def test_openai_itself_needs_a_key_and_gets_its_own_token_cap(
    stub_server, ask, failure, monkeypatch
):
    monkeypatch.setattr(openai, "_OPENAI", stub_server.url)
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert str(failure("openai:a")).startswith("OPENAI_API_KEY is not set")
    monkeypatch.setenv("OPENAI_API_KEY", "the-key")
    ask("openai:a")
    (sent,) = stub_server.requests
    assert sent.headers["Authorization"] == "Bearer the-key"
    assert sent.json["max_completion_tokens"] == 40


def test_the_schema_is_sent_strict_and_closed(stub_server, ask, question):
    ask("openai:a")
    assert stub_server.requests[0].json["response_format"]["json_schema"] == {
        "name": "reply",
        "strict": True,
        "schema": {**question.schema, "additionalProperties": False},
    }


def test_parameters_that_a_server_refuses_are_given_up_once(stub_server, ask):
    def picky(received):
        for name in ("max_tokens", "temperature", "response_format"):
            if name in received.json:
                return Response({"error": {"message": f"Unsupported parameter: '{name}'"}}, 400)
        return "{}"

    stub_server.script(picky)
    model = ModelClient("openai:a")
    ask(model)
    ask(model)
    assert len(stub_server.requests) == 5
    last = stub_server.requests[-1].json
    assert last["max_completion_tokens"] == 40
    assert '"required": ["ok"]' in last["messages"][-1]["content"]


def test_a_complaint_that_no_change_ends_is_reported(stub_server, failure):
    stub_server.script(Response({"error": "temperature is odd"}, 400))
    assert "temperature is odd" in str(failure("openai:a"))
    assert len(stub_server.requests) == 2


@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        ({"message": {"content": None, "refusal": "Not that."}}, "refused to answer (Not that)"),
        ({"message": {"content": "{}"}, "finish_reason": "content_filter"}, "content filter"),
        ({"message": {"content": "{}"}, "finish_reason": "length"}, "cut off"),
        ({"message": {"content": None}, "finish_reason": "tool_calls"}, "is empty"),
    ],
)
def test_a_withheld_or_unfinished_reply_is_a_failure(stub_server, failure, choice, reason):
    stub_server.script(Response({"choices": [choice]}))
    error = failure("openai:a")
    assert isinstance(error, ReplyError)
    assert reason in str(error)


def test_content_in_parts_is_read_without_its_thinking(stub_server, ask):
    parts = [{"type": "thinking", "text": '{"a": 1}'}, {"type": "text", "text": '{"a": 2}'}]
    stub_server.script(Response({"choices": [{"message": {"content": parts}}], "usage": None}))
    assert ask("openai:a").reply == ChatReply('{"a": 2}')

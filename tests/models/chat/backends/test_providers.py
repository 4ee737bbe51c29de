"""The real pydantic-ai and the providers' real SDKs, pointed at a stub."""

import json
import sys

import pytest
from model_servers import DROP, HANG, Response

from eidos.models.chat import ChatReply, ReplyError
from eidos.models.chat.client import ModelClient

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:.*deprecated by its provider")

OK = '{"ok": true}'
CLAUDE = "anthropic:claude-haiku-5-5"


@pytest.fixture(autouse=True)
def _every_provider_is_the_stub(stub_server, monkeypatch, tmp_path):
    for name in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "AWS_ENDPOINT_URL"):
        monkeypatch.setenv(name, stub_server.url)
    for name in (
        "ANTHROPIC_API_KEY",
        "GOOGLE_API_KEY",
        "OPENAI_API_KEY",
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
    ):
        monkeypatch.setenv(name, "opensesame")
    for name in ("HOME", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    for name in ("ANTHROPIC_AUTH_TOKEN", "AWS_PROFILE", "AWS_BEARER_TOKEN_BEDROCK"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def from_claude(stop_reason="end_turn"):
    about = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-5-5"}
    thinking = {"type": "thinking", "thinking": '{"ok": false}', "signature": "s"}
    content = [thinking, {"type": "text", "text": OK}]
    usage = {"input_tokens": 11, "output_tokens": 7}
    return Response({**about, "content": content, "stop_reason": stop_reason, "usage": usage})


def streamed(response):
    """The same reply as events, which is how one is asked for when its token cap is large."""
    message = response.body
    events = [("message_start", {"message": message | {"content": [], "stop_reason": None}})]
    for index, block in enumerate(message["content"]):
        events.append(("content_block_start", {"index": index, "content_block": block}))
        events.append(("content_block_stop", {"index": index}))
    end = {"delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    events += [("message_delta", end), ("message_stop", {})]
    lines = (
        f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n" for kind, data in events
    )
    return Response("".join(lines).encode(), headers={"Content-Type": "text/event-stream"})


def error_from_claude(status, message, **headers):
    return Response(
        {"type": "error", "error": {"type": "error", "message": message}}, status, headers
    )


FROM_GEMINI = {
    "candidates": [{"content": {"role": "model", "parts": [{"text": OK}]}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 7},
}
FROM_BEDROCK = {
    "output": {"message": {"role": "assistant", "content": [{"text": OK}]}},
    "stopReason": "end_turn",
    "usage": {"inputTokens": 11, "outputTokens": 7, "totalTokens": 18},
}


@pytest.mark.parametrize(
    ("spec", "step"),
    [
        (CLAUDE, from_claude()),
        ("google:gemini-flash-latest", Response(FROM_GEMINI)),
        ("bedrock:us.amazon.nova-pro-v1:0", Response(FROM_BEDROCK)),
        ("openai-chat:gpt-4o", OK),
    ],
)
def test_a_provider_gets_the_messages_and_the_schema(stub_server, ask, spec, step):
    stub_server.script(step)
    assert ask(spec).reply == ChatReply(OK, 11, 7)
    (sent,) = stub_server.requests
    for part in ("Be brief.", "Is it ok?", "required", "40"):
        assert part in json.dumps(sent.json)


def test_anthropic_gets_a_native_schema_and_no_temperature(stub_server, ask):
    stub_server.script(from_claude())
    ask(CLAUDE)
    sent = stub_server.requests[0].json
    assert sent["output_config"]["format"]["schema"]["additionalProperties"] is False
    assert "temperature" not in sent


def test_successive_loops_share_a_connection_that_close_ends(stub_server, ask, eventually):
    stub_server.script(from_claude())
    model = ModelClient(CLAUDE)
    ask(model)
    ask(model)
    model.close()
    assert stub_server.connections == 1
    assert eventually(lambda: not stub_server.open_connections)


@pytest.mark.parametrize(("stop", "reason"), [("max_tokens", "cut off"), ("refusal", "refused")])
def test_an_unfinished_or_refused_reply_is_a_failure(stub_server, failure, stop, reason):
    reply = from_claude(stop)
    stub_server.script(lambda received: streamed(reply) if received.json.get("stream") else reply)
    error = failure(CLAUDE)
    assert isinstance(error, ReplyError)
    assert reason in str(error)


@pytest.mark.parametrize(
    ("step", "fix", "attempts"),
    [
        (error_from_claude(401, "opensesame is wrong"), "(*** is wrong). Check the key, which is usually in ANTHROPIC_API_KEY", 1),
        (error_from_claude(404, "model: claude-haiku-5-5"), "list of models", 1),
        (error_from_claude(400, "prompt is too long"), "shorten the text", 1),
        (error_from_claude(429, "Wait", **{"retry-after": "3600"}), "wait of 3600 s", 1),
        (error_from_claude(529, "Overloaded"), "Try again later", 3),
        (DROP, "cannot be reached", 3),
    ],
)  # fmt: skip
def test_a_fault_names_its_fix_and_only_eidos_retries(stub_server, failure, step, fix, attempts):
    stub_server.script(step)
    assert fix in str(failure(CLAUDE))
    assert len(stub_server.requests) == attempts


def test_a_hung_provider_times_out(stub_server, failure):
    stub_server.script(HANG)
    assert "timed out" in str(failure(CLAUDE, timeout=0.5))


def test_a_missing_key_names_its_variable(failure, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "ANTHROPIC_API_KEY" in str(failure(CLAUDE))


def test_a_local_model_without_its_prefix_is_told_so(failure):
    assert "write ollama:qwen3:instruct" in str(failure("qwen3:instruct"))


def test_a_missing_extra_says_how_to_install_it(failure, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai.models", None)
    assert 'pip install ".[providers]"' in str(failure(CLAUDE))

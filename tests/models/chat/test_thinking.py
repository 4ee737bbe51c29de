"""What thinking models must be sent back for a second step with tools."""

from model_servers import Response

from eidos import AgentDescriptor
from eidos.evals import run_tests

TESTS = {
    "agent": AgentDescriptor(name="A", functions=["look"]),
    "tests": [{"name": "t", "input": "Hi", "expect": [{"calls": "look"}, {"equals": "Done."}]}],
}
SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}


def test_an_openai_compatible_server_gets_its_thinking_back_even_after_a_resume(
    stub_server, tmp_path
):
    call = {"id": "x", "function": {"name": "look", "arguments": "{}"}, **SIGNED}
    first = {"content": None, "reasoning_content": "Hm.", "tool_calls": [call]}
    stub_server.script(Response({"choices": [{"message": first}]}), Response(status=404), "Done.")
    assert not run_tests(TESTS, model="openai:m", out=tmp_path / "run").passed
    assert run_tests(TESTS, model="openai:m", out=tmp_path / "run").passed
    sent = stub_server.requests[2].json["messages"][-2]
    assert sent["reasoning_content"] == "Hm."
    assert sent["tool_calls"][0]["extra_content"] == SIGNED["extra_content"]


def test_gemini_gets_its_signature_back(stub_server, monkeypatch):
    def answer(part):
        content = {"role": "model", "parts": [part]}
        return Response({"candidates": [{"content": content, "finishReason": "STOP"}]})

    monkeypatch.setenv("GOOGLE_API_KEY", "unused")
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", stub_server.url)
    call = {"functionCall": {"name": "look", "args": {}}, "thoughtSignature": "c2ln"}
    stub_server.script(answer(call), answer({"text": "Done."}))
    run_tests(TESTS, model="google:gemini-3-flash-preview").assert_passed()
    assert stub_server.requests[1].json["contents"][1]["parts"][0]["thoughtSignature"] == "c2ln"


def test_a_model_that_refuses_tools_beside_reasoning_is_asked_through_responses(
    stub_server, monkeypatch
):
    def answer(*output):
        return Response(
            {"id": "r", "created_at": 1, "model": "m", "status": "completed", "output": output}
        )

    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    refusal = "Function tools with reasoning_effort are not supported for gpt-5.5 in /v1/chat/completions."
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln"}
    call = {
        "type": "function_call",
        "id": "fc_1",
        "call_id": "c",
        "name": "look",
        "arguments": "{}",
    }
    text = {"type": "output_text", "text": "Done.", "annotations": []}
    stub_server.script(
        Response({"error": {"message": f"{refusal} Please use /v1/responses instead."}}, 400),
        answer(thought, call),
        answer({"type": "message", "id": "m", "role": "assistant", "content": [text]}),
    )
    run_tests(TESTS, model="openai:gpt-5.5").assert_passed()
    assert [sent.path for sent in stub_server.requests[1:]] == ["/v1/responses"] * 2
    *_, again, made, result = stub_server.requests[2].json["input"]
    assert (again["encrypted_content"], made["call_id"]) == ("c2ln", result["call_id"])

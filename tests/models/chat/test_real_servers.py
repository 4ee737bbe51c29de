from dataclasses import replace

import pytest
from pydantic import BaseModel

from eidos.models.chat import Message, ModelError, ReplyError, RequestTooLongError


class Verdict(BaseModel):
    ok: bool


@pytest.fixture(params=["ollama_server", "llama_server"])
def spec(request, monkeypatch):
    return request.getfixturevalue(request.param).use(monkeypatch)


def test_a_real_model_answers_in_the_schema_and_counts_its_tokens(spec, ask):
    answer = ask(spec, parse=Verdict.model_validate)
    assert answer.data == {"ok": answer.value.ok}
    assert answer.reply.input_tokens > 10
    assert 3 < answer.reply.output_tokens <= 40


def test_a_reply_that_runs_out_of_tokens_is_a_failure(spec, failure, question):
    error = failure(spec, replace(question, max_tokens=2))
    assert isinstance(error, ReplyError)
    assert "cut off, at the limit of 2 tokens" in str(error)


def test_prose_from_a_real_model_is_a_failure(spec, failure, question):
    messages = (Message("user", "What is the capital of France? Answer in one sentence."),)
    error = failure(spec, replace(question, messages=messages, schema=None, max_tokens=100))
    assert "holds no JSON" in str(error)


@pytest.mark.parametrize("turns", [1, 3])
def test_a_request_past_the_window_is_refused_and_never_shortened(spec, failure, question, turns):
    long = Message("user", " ".join(map(str, range(3000))))
    later = (Message("assistant", "Noted."), Message("user", "Is it ok?"))
    error = failure(spec, replace(question, messages=(long, *later)[:turns]))
    assert isinstance(error, RequestTooLongError), error
    assert "larger context window" in str(error)


def test_a_model_that_ollama_lacks_names_the_pull(ollama_server, monkeypatch, failure):
    ollama_server.use(monkeypatch)
    assert "ollama pull smoll" in str(failure("ollama:smoll"))


def test_ollama_serves_the_openai_protocol_too(ollama_server, monkeypatch, ask, failure):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://{ollama_server.env['OLLAMA_HOST']}/v1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    assert set(ask("openai:smol").data) == {"ok"}
    assert "Check that 'smoll' is a chat model listed at" in str(failure("openai:smoll"))


def test_a_base_url_without_v1_says_so(ollama_server, monkeypatch, failure):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://{ollama_server.env['OLLAMA_HOST']}")
    assert "usually ends in /v1" in str(failure("openai:smol"))


@pytest.mark.parametrize("key", ["", "not-the-key"])
def test_a_missing_or_wrong_key_names_the_variable(llama_server, monkeypatch, failure, key):
    spec = llama_server.use(monkeypatch)
    monkeypatch.setenv("OPENAI_API_KEY", key)
    error = failure(spec)
    assert type(error) is ModelError
    assert "Set OPENAI_API_KEY" in str(error)

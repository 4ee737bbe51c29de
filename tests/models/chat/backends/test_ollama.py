import json
from dataclasses import replace

import pytest

from eidos.models.chat import ChatReply, Message
from eidos.models.chat.client import ModelClient


def test_the_window_is_set_and_truncation_is_off(stub_server, ask, question):
    assert ask("ollama:qwen3:8b").reply == ChatReply("{}", 11, 7)
    (sent,) = stub_server.requests
    assert sent.path == "/api/chat"
    assert sent.json == {
        "model": "qwen3:8b",
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Is it ok?"},
        ],
        "format": question.schema,
        "options": {"num_ctx": 8192, "num_predict": 40, "temperature": 0.0},
        **dict.fromkeys(["stream", "truncate", "shift", "think"], False),
    }


@pytest.mark.parametrize(("size", "window"), [(16_000, 8192), (40_000, 32768), (900_000, 131072)])
def test_the_window_grows_with_the_request(stub_server, ask, question, size, window):
    ask("ollama:a", replace(question, messages=(Message("user", "x" * size),)))
    assert stub_server.requests[0].json["options"]["num_ctx"] == window


@pytest.mark.parametrize(
    ("setting", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        ("1.2.3.4", "http://1.2.3.4:11434"),
        (":1234", "http://127.0.0.1:1234"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("box.test:1234", "http://box.test:1234"),
        (' "box.test" ', "http://box.test:11434"),
        ("box.test/ollama/", "http://box.test:11434/ollama"),
        ("http://box.test", "http://box.test:80"),
        ("https://box.test/", "https://box.test:443"),
        ("https://me:pw@box.test:8443/a", "https://box.test:8443/a"),
        ("::1", "http://[::1]:11434"),
        ("[::1]", "http://[::1]:11434"),
        ("[::]:1234", "http://[::1]:1234"),
        ("ollama.com", "https://ollama.com:443"),
    ],
)
def test_the_host_is_read_as_ollama_reads_it(monkeypatch, setting, address):
    monkeypatch.setenv("OLLAMA_HOST", setting)
    assert json.loads(ModelClient("ollama:a").identity)[1] == address

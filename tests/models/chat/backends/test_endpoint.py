import base64
import gzip
import itertools
import logging
import traceback

import pytest
from model_servers import Response, free_port

from eidos.errors import EidosError
from eidos.models.chat.backends.endpoint import ServerAddress
from eidos.models.chat.client import ModelClient

each_backend = pytest.mark.parametrize("spec", ["ollama:a", "openai:a"])


@pytest.mark.parametrize(
    ("spec", "variable", "fix"),
    [("ollama:a", "OLLAMA_HOST", "ollama serve"), ("openai:a", "OPENAI_BASE_URL", "it is running")],
)
def test_a_server_that_is_down_names_its_address_and_the_fix(
    monkeypatch, failure, spec, variable, fix
):
    url = f"http://127.0.0.1:{free_port()}"
    monkeypatch.setenv(variable, url)
    text = str(failure(spec))
    assert text.startswith(f"The server at {url} cannot be reached")
    assert variable in text
    assert fix in text


@pytest.mark.parametrize(
    "url", ["host:80/v1", "ftp://host", "http://", "http://host:port", "http://[::1", "http://a b",
            "http://me:hunter/2@host", "http://me:1#hunter@host", "http://me:1/hunter@host"],
)  # fmt: skip
def test_a_malformed_address_is_refused_without_being_repeated(monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(EidosError, match="OPENAI_BASE_URL is not a server's address") as caught:
        ModelClient("openai:a")
    assert "hunter" not in str(caught.value)


@each_backend
@pytest.mark.parametrize(
    "body",
    [b"", b"<html>Sign in</html>", b"\xff\xfe", b"null", [], {"choices": []}, {"message": 1}],
)
def test_a_success_that_is_no_chat_reply_points_at_the_address(stub_server, failure, spec, body):
    stub_server.script(Response(body))
    assert "sent no chat reply" in str(failure(spec))


@pytest.mark.parametrize(
    "response",
    [
        Response(itertools.repeat(b" " * 65536)),
        Response(gzip.compress(b" " * 2**23), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_an_endless_or_inflating_body_is_cut_at_the_cap(stub_server, failure, response):
    stub_server.script(response)
    assert "larger than 1 MiB" in str(failure("openai:a"))


def test_a_redirect_is_not_followed(stub_server, failure):
    stub_server.script(Response(status=307, headers={"Location": f"{stub_server.url}/other"}))
    assert "answered 307" in str(failure("openai:a"))
    assert len(stub_server.requests) == 1


def test_a_proxy_is_not_used_for_this_machine(stub_server, ask, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    assert ask("ollama:a").data == {}


def test_a_proxy_is_used_for_another_machine_unless_exempted(
    stub_server, ask, failure, monkeypatch
):
    url = f"http://127.0.0.1:{free_port()}"
    monkeypatch.setattr(ServerAddress, "is_local", False)
    monkeypatch.setenv("OLLAMA_HOST", url)
    monkeypatch.setenv("http_proxy", stub_server.url)
    monkeypatch.setenv("no_proxy", "")
    ask("ollama:a")
    assert stub_server.requests[0].path == f"{url}/api/chat"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert "cannot be reached" in str(failure("ollama:a"))


def test_a_login_in_the_address_is_sent_but_never_shown(stub_server, failure, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("OPENAI_BASE_URL", stub_server.url.replace("//", "//me:hunter%402@"))
    stub_server.script(
        lambda got: Response({"error": f"hunter@2 {got.headers['Authorization']}"}, 401)
    )
    shown = "".join(traceback.format_exception(failure("openai:a"))) + caplog.text
    login = base64.b64encode(b"me:hunter@2").decode()
    assert stub_server.requests[0].headers["Authorization"] == f"Basic {login}"
    assert "hunter" not in shown
    assert login not in shown


def test_a_query_in_the_address_is_sent_but_never_shown(stub_server, failure, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{stub_server.url}/v1/?code=hunter22")
    stub_server.script(lambda got: Response({"error": got.path}, 401))
    shown = str(failure("openai:a")) + caplog.text
    assert stub_server.requests[0].path == "/v1/chat/completions?code=hunter22"
    assert "hunter" not in shown


def test_a_servers_words_lose_the_key_and_any_terminal_control(stub_server, failure, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "abc12\n")
    stub_server.script(Response({"error": {"message": "\x1b[2JKey abc12\nis wrong."}}, 401))
    assert "answered 401 ([2JKey *** is wrong). Set OPENAI_API_KEY" in str(failure("openai:a"))


def test_a_key_that_no_header_can_hold_is_not_sent(stub_server, failure, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "abc\ndef")
    assert "holds a character that no key has" in str(failure("openai:a"))
    assert not stub_server.requests

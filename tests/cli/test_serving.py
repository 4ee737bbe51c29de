import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from servers import SERVE, TEAM, HeldModel, Server, eventually


@pytest.fixture
def no_socket(monkeypatch):
    """A refusal that failed must not go on to bind."""
    monkeypatch.delenv("EIDOS_TOKENS_FILE", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It tried to bind."))


@pytest.mark.usefixtures("no_socket")
@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--bind", "0.0.0.0"], "needs --tokens"),
        (["--bind", "::"], "needs --tokens"),
        (["--bind", "192.0.2.1"], "needs --tokens"),
        (["--bind", ""], "Give an IP address"),
        (["--bind", "0"], "Give an IP address"),
        (["--allow-host", "agents.example"], "needs --tokens"),
        (["--private-cards"], "needs --tokens"),
        (["--store", "a.db"], "in place of --store"),
        (["--model", "nonsense"], "--model"),
    ],
)
def test_flags_that_would_be_unsafe_or_unclear_are_refused(cli, flags, words):
    refused = cli("serve", "--port", 0, "--agents", TEAM, *flags)
    assert (refused.status, words in refused.err) == (2, True)


@pytest.mark.usefixtures("no_socket")
def test_an_empty_tokens_file_does_not_open_the_server(cli, write, monkeypatch):
    monkeypatch.setenv("EIDOS_TOKENS_FILE", str(write("tokens.yaml", "tokens: []")))
    refused = cli("serve", "--port", 0, "--bind", "0.0.0.0")
    assert (refused.status, "tokens.yaml:1" in refused.err) == (1, True)


@pytest.mark.usefixtures("no_socket")
def test_a_token_given_in_place_of_its_file_is_not_repeated(cli):
    refused = cli("serve", "--port", 0, "--tokens", "s3cret" * 5)
    assert (refused.status, "s3cret" in refused.err) == (1, False)


def test_a_port_in_use_is_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "--agents", TEAM, "--port", taken.getsockname()[1])
    assert (refused.status, "Pass another --port" in refused.err) == (1, True)


@pytest.mark.parametrize("ending", [signal.SIGINT, None], ids=["Ctrl-C", "end of input"])
def test_mcp_ends_cleanly(ending):
    command = [sys.executable, "-m", "eidos", "mcp", "--agents", TEAM]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=process.stdin, flush=True)
        assert '"result"' in process.stdout.readline()
        process.send_signal(ending) if ending else process.stdin.close()
        assert (process.wait(30), process.stderr.read()) == (0, "")


def test_help_needs_no_extra_and_serving_names_it():
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["fastapi", "starlette", "uvicorn", "mcp", "anyio"]))
        from eidos.cli.app import main
        print(main(["serve", "--help"]), main(["serve", "--port", "0"]), main(["mcp"]))
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.endswith("0 1 1\n")
    assert done.stderr.count('pip install ".[serve]"') == 2


def test_sigterm_lets_the_request_in_progress_finish():
    def refuses_new_requests():
        try:
            return not server.client.get("/healthz")
        except httpx2.TransportError:
            return True

    with (
        HeldModel() as model,
        Server("--agents", TEAM, *model.flags, environment=model.environment) as server,
        ThreadPoolExecutor() as threads,
    ):
        assert server.url.startswith("http://127.0.0.1:")
        slow = threads.submit(server.client.post, "/v1/agents/docs-writer/render")
        eventually(lambda: model.calls)
        server.process.terminate()
        eventually(refuses_new_requests)
        model.release.set()
        assert slow.result().json()["content"].startswith("You are Docs writer.")
        assert (server.process.wait(30), server.log) == (0, "")


def test_ctrl_c_cuts_off_a_request_that_outlasts_the_grace():
    script = (
        "import sys; from eidos.cli.app import main; from eidos.serve.http import server as listening;"
        "listening.GRACE_SECONDS = 0.1; sys.exit(main())"
    )
    command = [sys.executable, "-c", script, *SERVE[3:], "--agents", str(TEAM)]
    with (
        HeldModel() as model,
        Server(*model.flags, command=command, environment=model.environment) as server,
        ThreadPoolExecutor() as threads,
    ):
        slow = threads.submit(server.client.post, "/v1/agents/docs-writer/render")
        eventually(lambda: model.calls)
        server.process.send_signal(signal.SIGINT)
        assert (slow.result().status_code, server.process.wait(30)) == (503, 0)
        assert "Traceback" not in server.log


def test_what_a_server_of_files_acknowledged_outlasts_a_restart_and_an_edit(cli, write, tmp_path):
    def start():
        data = {"EIDOS_DATA_DIR": str(tmp_path / "data")}
        return Server("--agents", tmp_path / "agents", "--words-only", environment=data)

    write("agents/a.yaml", "{name: A, briefing: Be kind.}")
    write("agents/b.yaml", "{name: B}")
    outcome = {"agent_id": "a", "task": "x", "result": "failure", "label": "production"}
    with start() as server:
        server.client.put("/v1/agents/a/labels/production").raise_for_status()
        server.client.post("/v1/outcomes", json={"outcomes": [outcome]}).raise_for_status()
        server.client.put("/v1/agents/a/state", json={"reason": "hold", "seconds": 600})
        server.process.kill()
    write("agents/a.yaml", "{name: A, briefing: Be stern.}")
    write("agents/b.yaml", "name: [")
    assert cli("cache", "clear").status == 0
    with start() as server:
        client = server.client
        released = client.post("/v1/agents/a/render?label=production").json()
        assert (released["revision"], "Be kind." in released["content"]) == (1, True)
        assert client.post("/v1/agents/a/render").json()["revision"] == 2
        assert client.get("/v1/agents/a/outcomes").json()["outcomes"][0]["revision"] == 1
        assert client.get("/v1/agents/a/state").json()["reason"] == "hold"
        assert client.get("/v1/agents/b").json()["name"] == "B"
        (tmp_path / "agents/b.yaml").unlink()
        eventually(lambda: client.get("/v1/agents/b").status_code == 404)
    assert [path.name for path in (tmp_path / "agents").iterdir()] == ["a.yaml"]


def test_a_server_with_nowhere_to_keep_a_write_refuses_it(write):
    data = {"EIDOS_DATA_DIR": str(write("a-file", ""))}
    with Server("--agents", TEAM, "--words-only", environment=data) as server:
        assert server.client.put("/v1/agents/docs-writer/labels/production").status_code == 403
        assert server.client.get("/v1/agents/docs-writer").is_success
        assert "EIDOS_DATA_DIR" in server.log

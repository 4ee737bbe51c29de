"""What differs between Linux, macOS and Windows. No test here is for one system alone."""

import asyncio
import errno
import json
import os
import shlex
import signal
import socket
import stat
import subprocess
import sys
import time
from contextlib import ExitStack, closing, nullcontext, suppress
from pathlib import Path

import pytest

from eidos.errors import EidosError
from eidos.evals.run_files import claimed
from eidos.fleet.sql.address import address_of
from eidos.fleet.sql.engines import engine_for
from eidos.models.blocking import run_sync
from eidos.models.chat import ChatRequest, Message, ModelError
from eidos.models.chat.background import Background
from eidos.models.chat.client import ModelClient
from eidos.syntax import writing
from eidos.workspace.sync.writing.names import file_stem

WINDOWS = sys.platform == "win32"
QUESTION = ChatRequest((Message("user", "Ça va?\n"),), {"type": "object", "title": '"a" & b'})


def agent(id):
    return f"id: {id}\nname: Ünal\ndescription: Reviews code → well.\nbriefing: |\n  Good code → well.\n  Two.\n"


def test_the_main_commands_work_and_never_use_the_locales_encoding(tmp_path):
    def run(*words):
        strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
        command = [sys.executable, *strict, "-m", "eidos", *words]
        done = subprocess.run(command, cwd=tmp_path, input=b"", capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        assert b"\r" not in done.stdout
        return done.stdout.decode()

    store = tmp_path / "my fleet@é.db"
    run("init")
    (tmp_path / "agents/ünal.yaml").write_bytes(agent("unal").encode())
    run("check", "agents")
    assert "code → well" in run("render", str(tmp_path / "agents"), "--agent", "unal")
    (tmp_path / "prompt.md").write_bytes(run("render", "agents/ünal.yaml").encode())
    run("verify", "agents/ünal.yaml", "--prompt", "prompt.md")
    run("build", "agents", "--target", "claude")
    run("build", "agents", "--target", "claude", "--check")
    run("import", ".claude/agents")
    run("register", "agents", "--store", str(store))
    assert "unal" in run("route", "Reviews code well", "--store", f"sqlite:///{store}", "--words-only")  # fmt: skip
    run("store", "export", "--out", "fleet.jsonl", "--store", str(store))
    run("store", "load", "fleet.jsonl", "--store", "copy.db")
    assert "unal" in run("find", "--store", "copy.db")
    run("eval", "run", "agents", "--out", "run")
    texts = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".db"]
    assert [path for path in texts if b"\r" in path.read_bytes()] == []
    assert b"\\\\" not in (tmp_path / ".eidos-manifest.json").read_bytes()


def test_a_reader_that_has_gone_ends_the_command_quietly():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    code = "import sys; from eidos.cli.app import main; input(); sys.exit(main(['schema']))"
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as eidos:
        eidos.stdout.close()
        eidos.stdin.write(b"\n")
        eidos.stdin.flush()
        assert (eidos.stderr.read(), eidos.wait()) == (b"", 141)


def test_the_next_command_can_be_pasted_into_any_shell(cli):
    assert "'" not in cli("init").err


def test_a_wildcard_that_no_shell_expanded_is_explained(cli):
    assert "Eidos expands no wildcards" in cli("check", "*.yaml").out


def test_a_checkout_with_other_newlines_is_no_edit(cli, write, tmp_path):
    source = write("agents/a.yaml", agent("a"))
    build = ["build", "agents", "--target", "claude", "codex", "a2a"]
    assert cli(*build).status == 0
    for path in filter(Path.is_file, tmp_path.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli(*build, "--check").status == 0
    source.write_bytes(source.read_bytes().replace(b"Reviews", b"Reads"))
    assert {one["status"] for one in cli(*build, "--json").json} == {"written"}


@pytest.mark.parametrize("flags", [(), ("--force",)])
@pytest.mark.parametrize("target", ["claude", "opencode", "copilot", "a2a"])
def test_a_change_of_case_in_an_id_keeps_the_agent_live(cli, write, tmp_path, target, flags):
    build = ["build", "agents", "--target", target, "--prune", *flags]
    for id in ("Reviewer", "reviewer"):
        write("agents/a.yaml", agent(id))
        assert cli(*build).status == 0
    (entry,) = json.loads((tmp_path / ".eidos-manifest.json").read_bytes())["files"]
    path = tmp_path / entry["path"]
    assert os.listdir(path.parent) == [path.name]
    assert cli(*build, "--check").status == 0


def test_a_change_of_case_in_an_id_keeps_an_edit_and_leaves_one_file(cli, write, tmp_path):
    build, folder = ["build", "agents", "--target", "claude"], tmp_path / ".claude/agents"
    write("agents/a.yaml", agent("Reviewer"))
    cli(*build)
    edited = (folder / "Reviewer.md").read_bytes() + b"Mine.\n"
    (folder / "Reviewer.md").write_bytes(edited)
    write("agents/a.yaml", agent("reviewer"))
    assert cli(*build, "--check").status == 1
    assert os.listdir(folder) == ["Reviewer.md"]
    assert "edited by hand" in cli(*build, "--prune").err
    assert [path.read_bytes() for path in folder.iterdir()] == [edited]
    assert cli(*build, "--force").status == 0
    assert os.listdir(folder) == ["reviewer.md"]


def test_a_file_built_anew_is_not_pruned_under_its_former_case(cli, write, tmp_path):
    build = ["build", "agents", "--target", "copilot", "--prune"]
    write("agents/a.yaml", agent("Reviewer"))
    cli(*build)
    (tmp_path / ".github/agents/Reviewer.agent.md").unlink()
    write("agents/a.yaml", agent("reviewer"))
    assert cli(*build).status == 0
    assert os.listdir(tmp_path / ".github/agents") == ["reviewer.agent.md"]


@pytest.mark.parametrize("name", ["CON", "nul.v2", "com1", "COM¹", "lpt³.x"])
def test_no_file_is_named_after_a_device(name):
    assert file_stem(name, "{}.md").partition(".")[0].endswith("-agent")


def test_names_that_macos_takes_for_one_are_one_everywhere():
    assert file_stem("cafe\u0301", "{}.md") == file_stem("caf\u00e9", "{}.md") == "caf\u00e9"


def test_a_commit_asks_macos_to_empty_the_drives_cache(tmp_path):
    engine = engine_for(address_of(tmp_path / "fleet.db"), timeout=1)
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
    engine.dispose()


def test_a_file_that_is_open_for_a_moment_is_still_replaced(write, monkeypatch):
    path, replace = write("a.txt", "old"), os.replace
    with path.open("rb") as reader:

        def as_on_windows(draft, target):
            with closing(reader):
                if not WINDOWS and not reader.closed:
                    raise PermissionError(errno.EACCES, "Access is denied")
                replace(draft, target)

        monkeypatch.setattr(os, "replace", as_on_windows)
        writing.write_text(path, "new")
    assert path.read_bytes() == b"new"


def test_a_read_only_file_that_cannot_be_replaced_leaves_no_draft(write, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    path = write("a.txt", "old")
    path.chmod(stat.S_IREAD)
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(EidosError, match="cannot be written: Access is denied"):
        writing.write_text(path, "new")
    assert os.listdir(path.parent) == ["a.txt"]


def test_a_run_that_never_began_leaves_no_folder(tmp_path):
    with claimed(tmp_path / "run"):
        pass
    assert os.listdir(tmp_path) == []


def test_a_port_that_is_taken_is_named_in_words():
    from eidos.serve.http.server import listen

    with listen("127.0.0.1", 0) as first, pytest.raises(EidosError) as caught:
        listen("127.0.0.1", first.getsockname()[1])
    assert "address" in str(caught.value).lower()


def test_a_background_loop_leaves_ctrl_c_to_the_callers_loop():
    def wakeup():
        signal.set_wakeup_fd(descriptor := signal.set_wakeup_fd(-1))
        return descriptor

    async def call():
        before = wakeup()
        with closing(Background(lambda: nullcontext(1))) as background:
            await background.use(lambda _: asyncio.sleep(0))
            run_sync(asyncio.sleep(0))
            assert wakeup() == before

    run_sync(call())


@pytest.fixture
def claude(tmp_path, monkeypatch):
    """Makes a stand-in the only `claude` on `PATH`. On Windows it is a batch file, as npm's is."""

    def install(code, name="bin"):
        (folder := tmp_path / name).mkdir()
        monkeypatch.setenv("PATH", str(folder))
        script = tmp_path / "claude.py"
        script.write_bytes(f"import json, os, socket, subprocess, sys\n{code}".encode())
        shell = f'#!/bin/sh\nexec {shlex.join([sys.executable, str(script)])} "$@"\n'
        (folder / "claude").write_bytes(shell.encode())
        (folder / "claude").chmod(0o755)
        (folder / "claude.cmd").write_bytes(f'@"{sys.executable}" "{script}" %*\r\n'.encode())
        return folder

    return install


def ask(timeout=60):
    with closing(ModelClient("claude-cli:sonnet[1m]", timeout=timeout)) as client:
        return run_sync(client.ask(QUESTION, dict)).data


ECHO = """
seen = {"arguments": sys.argv[1:], "input": sys.stdin.buffer.read().decode()}
print(json.dumps({"type": "result", "structured_output": seen}))
"""


@pytest.mark.parametrize("folder", ["bin", "Program Files (x86)", "R&D,b=ü"])
def test_claude_gets_its_arguments_wherever_it_is_installed(claude, folder):
    claude(ECHO, folder)
    seen = ask()
    after = dict(zip(seen["arguments"], seen["arguments"][1:], strict=False))
    assert (after["--tools"], after["--model"], seen["input"]) == ("", "sonnet[1m]", "Ça va?\n")


def test_a_claude_in_the_working_folder_is_not_run(claude, monkeypatch, tmp_path):
    monkeypatch.chdir(claude(ECHO))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ModelError, match="not on PATH"):
        ask()


FAMILY = """
STAY = "import socket; s = socket.create_connection(('127.0.0.1', {port})); print(flush=True); s.recv(1)"
START = "import subprocess, sys; subprocess.Popen([sys.executable, '-c', sys.argv[1]])"
subprocess.Popen([sys.executable, "-c", START, STAY], stdout=subprocess.PIPE).stdout.readline()
line = socket.create_connection(("127.0.0.1", {port}))
line.sendall(os.getcwd().encode() + b"\\n")
line.recv(1)
print(json.dumps({{"type": "result", "result": "{{}}"}}))
"""
"""It leaves an orphan. Each of the two holds a connection to the test for as long as it lives."""

CALLER = """
from eidos.models.blocking import run_sync
from eidos.models.chat import ChatRequest
from eidos.models.chat.client import ModelClient
run_sync(ModelClient("claude-cli").ask(ChatRequest(()), dict))
"""


@pytest.mark.parametrize("ending", ["answer", "cancel", "kill"])
def test_nothing_that_claude_started_outlives_the_call(claude, ending):
    async def call_and_end(server, stack):
        if ending == "kill":
            caller = stack.enter_context(subprocess.Popen([sys.executable, "-c", CALLER]))
            stack.callback(caller.kill)
        else:
            call = asyncio.create_task(ModelClient("claude-cli").ask(QUESTION, dict))
        lines = [stack.enter_context((await asyncio.to_thread(server.accept))[0]) for _ in "ab"]
        with lines[1].makefile("rb") as said:
            folder = Path(said.readline().decode().strip())
        assert folder.is_dir()
        if ending == "kill":
            caller.kill()
            return lines, folder
        lines[1].sendall(b"!") if ending == "answer" else call.cancel()
        with suppress(asyncio.CancelledError):
            await call
        return lines, folder

    with ExitStack() as stack, socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        claude(FAMILY.format(port=server.getsockname()[1]))
        lines, folder = asyncio.run(call_and_end(server, stack))
        for line in lines:
            line.settimeout(20)
            with suppress(ConnectionResetError):
                assert line.recv(1) == b""
    deadline = time.monotonic() + 20
    while folder.parent.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)

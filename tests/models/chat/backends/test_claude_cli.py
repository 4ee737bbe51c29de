"""A stand-in script plays `claude`, and is the only thing on `PATH`."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from eidos.models.chat import ChatReply, Message, ModelError, ReplyError, RequestTooLongError
from eidos.models.chat.client import ModelClient

SUCCESS = {"type": "result", "subtype": "success", "is_error": False, "result": "Done."}
ANSWER = {**SUCCESS, "structured_output": {"ok": True}}
FAMILY = """
import signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
reader, writer = os.pipe()

def descendant(*steps):
    if os.fork() == 0:
        for step in steps:
            step()
        os.write(writer, b"%10d" % os.getpid())
        time.sleep(100)
        os._exit(0)
    return int(os.read(reader, 10))

pids = [os.getpid(), os.getppid(), descendant(), descendant(os.setsid)]
if sys.platform == "linux":
    pids.append(descendant(os.setsid, lambda: os.fork() and os._exit(0)))
note(pids=pids, folder=os.getcwd())
"""
"""All ignore SIGTERM; one leaves the process group, and one becomes a daemon."""


class StandIn:
    def __init__(self, folder):
        self.folder = folder
        self.notes = folder / "notes.json"

    def does(self, code):
        script = self.folder / "claude"
        script.write_text(f"""#!{sys.executable} -S
import json, os, sys, time
def note(**facts):
    with open({f"{self.notes}.new"!r}, "w") as file:
        json.dump(facts, file)
    os.rename(file.name, {str(self.notes)!r})
{code}
""")
        script.chmod(0o755)

    def prints(self, result, status=0, first=""):
        self.does(f"{first}\nprint({json.dumps(result)!r})\nsys.exit({status})")

    @property
    def noted(self):
        return json.loads(self.notes.read_text())

    def survivors(self):
        listing = ["/bin/ps", "-o", "pid=,state=", "-p", ",".join(map(str, self.noted["pids"]))]
        rows = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
        return [int(row.split()[0]) for row in rows if "Z" not in row]

    def is_gone(self):
        return not self.survivors() and not Path(self.noted["folder"]).parent.exists()


@pytest.fixture(autouse=True)
def claude(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    stand_in = StandIn(tmp_path)
    yield stand_in
    if stand_in.notes.exists() and "pids" in stand_in.noted:
        for pid in stand_in.survivors():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


RECORD = """
system = open(sys.argv[sys.argv.index("--system-prompt-file") + 1], encoding="utf-8").read()
note(arguments=sys.argv[1:], input=sys.stdin.buffer.read().decode(), system=system, files=os.listdir())
"""


def test_it_runs_isolated_with_the_text_kept_off_the_command_line(claude, ask, question):
    usage = {"input_tokens": 3, "cache_read_input_tokens": 8, "output_tokens": 7}
    claude.prints({**ANSWER, "usage": usage}, first=RECORD)
    text = "--help $(id) ü\n" * 50_000
    request = replace(question, messages=(Message("system", "Sé breve."), Message("user", text)))
    assert ask("claude-cli:sonnet", request).reply == ChatReply('{"ok": true}', 11, 7)
    noted = claude.noted
    assert (noted["input"], noted["system"], noted["files"]) == (text, "Sé breve.", [])
    *flags, schema = noted["arguments"]
    assert " ".join(flags) == (
        "-p --output-format json --tools  --safe-mode --strict-mcp-config --disable-slash-commands "
        "--no-session-persistence --system-prompt-file ../system-prompt.txt --model sonnet --json-schema"
    )
    assert json.loads(schema) == {**question.schema, "additionalProperties": False}


def test_a_conversation_goes_as_a_transcript_to_the_default_model(claude, ask, question):
    claude.prints(ANSWER, first=RECORD)
    turns = (Message("user", "A"), Message("assistant", "B"))
    ask("claude-cli", replace(question, messages=turns))
    assert claude.noted["input"] == "<user>\nA\n</user>\n\n<assistant>\nB\n</assistant>"
    assert "--model" not in claude.noted["arguments"]


@pytest.mark.parametrize(
    ("result", "first"),
    [
        ({**SUCCESS, "result": '```json\n{"ok": true}\n```'}, ""),
        ([{"type": "system"}, ANSWER], ""),
        (ANSWER, "print('Using node 22')"),
        (ANSWER, "sys.stderr.write('x' * 3_000_000)"),
    ],
)
def test_the_result_is_found_however_it_is_printed(claude, ask, result, first):
    claude.prints(result, first=first)
    assert ask("claude-cli").data == {"ok": True}


@pytest.mark.parametrize(
    ("changes", "status", "kind", "words"),
    [
        ({"is_error": True, "result": "Not logged in"}, 1, ModelError, "Run `claude` and log in"),
        ({"is_error": True, "api_error_status": 404}, 0, ModelError, "Check the model's name"),
        ({"is_error": True, "result": "Prompt is too long"}, 1, RequestTooLongError, "Shorten"),
        ({"subtype": "error_max_turns", "result": None, "errors": ["Ran out"]}, 0, ModelError, "Ran out"),
        ({}, 3, ModelError, "`claude` failed"),
        ({"structured_output": None}, 0, ReplyError, "holds no JSON"),
        ({"stop_reason": "refusal"}, 0, ReplyError, "refused"),
        ({"stop_reason": "max_tokens"}, 0, ReplyError, "cut off"),
        ({"subtype": "error_max_structured_output_retries"}, 1, ReplyError, "schema"),
    ],
)  # fmt: skip
def test_success_alone_proves_nothing(claude, failure, changes, status, kind, words):
    claude.prints(ANSWER | changes, status)
    error = failure("claude-cli")
    assert type(error) is kind
    assert words in str(error)


def test_a_missing_old_or_broken_program_names_the_fix(claude, failure):
    assert "not on PATH. Install Claude Code" in str(failure("claude-cli"))
    claude.does("sys.exit('unknown option --safe-mode')")
    assert "status 1: unknown option --safe-mode" in str(failure("claude-cli"))
    (claude.folder / "claude").write_text("#!/no/such/node\n")
    assert "status 126" in str(failure("claude-cli"))


def test_endless_output_ends_the_run(claude, failure):
    claude.does(f"{FAMILY}\nwhile True: print('x' * 9999)")
    assert "larger than 1 MiB" in str(failure("claude-cli"))
    assert claude.is_gone()


def test_children_left_by_a_good_run_neither_delay_nor_outlive_it(claude, ask):
    claude.prints(ANSWER, first=FAMILY)
    assert ask("claude-cli").data == {"ok": True}
    assert claude.is_gone()


def test_a_timeout_leaves_no_process(claude, failure):
    claude.does(f"{FAMILY}\ntime.sleep(100)")
    assert "timed out after 2 s" in str(failure("claude-cli", timeout=2))
    assert claude.is_gone()


def test_cancellation_leaves_no_process(claude, question, eventually):
    claude.does(f"{FAMILY}\ntime.sleep(100)")

    async def cancelled():
        call = asyncio.create_task(ModelClient("claude-cli").ask(question, dict))
        assert await asyncio.to_thread(eventually, claude.notes.exists)
        assert claude.survivors() == sorted(claude.noted["pids"])
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        assert claude.is_gone()

    asyncio.run(cancelled())


EIDOS = """
import os, signal, sys, time
from eidos.models.blocking import run_sync
from eidos.models.chat import ChatRequest
from eidos.models.chat.client import ModelClient

def fork(*_):
    if os.fork() == 0:
        print("forked", flush=True)
        time.sleep(100)

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGUSR1, fork)
run_sync(ModelClient("claude-cli").ask(ChatRequest(()), dict))
"""


@pytest.mark.parametrize(
    ("send", "number", "forked"),
    [
        (os.killpg, signal.SIGINT, False),
        (os.kill, signal.SIGTERM, False),
        (os.kill, signal.SIGKILL, False),
        (os.killpg, signal.SIGKILL, False),
        (os.kill, signal.SIGKILL, True),
    ],
)
def test_nothing_outlives_eidos_by_two_seconds(claude, eventually, send, number, forked):
    claude.does(f"{FAMILY}\ntime.sleep(100)")
    command = [sys.executable, "-c", EIDOS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as eidos:
        try:
            assert eventually(claude.notes.exists)
            if forked:
                eidos.send_signal(signal.SIGUSR1)
                assert eidos.stdout.readline() == b"forked\n"
            assert claude.survivors() == sorted(claude.noted["pids"])
            send(eidos.pid, number)
            assert eventually(claude.is_gone, within=2)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(eidos.pid, signal.SIGKILL)

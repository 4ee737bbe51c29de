"""Built guards, in the hosts themselves. `ship` only leaves a file behind."""

import os
from pathlib import Path

import pytest

from tests.conformance.observing import observe
from tests.conformance.programs import PROGRAMS
from tests.spellings import FORBIDDEN, NEAR_MISSES, install

SETTINGS = """\
[[guards]]
rule = "Never ship."
shell = "ship now"

[[guards]]
rule = "Keep the ledger as it is."
edit = "ledger/**"

[[guards]]
rule = "Never read the key."
read = "key.txt"
"""
FREE = "name: {}\ndescription: Works.\nbriefing: Work.\n"
GUARDED = """\
constraints: [{description: Never ship., guard: {shell: ship now}}]
accept_widening: {codex: [delegate]}
"""
IS_FULL = bool(os.environ.get("EIDOS_FULL_CONFORMANCE"))


def shell(host, line):
    if host == "codex":
        return "exec_command", {"cmd": line, "login": False}
    tool = "run_shell_command" if host == "gemini" else "bash"
    return tool, {"command": line, "description": "x"}


def create(host, path):
    whole = str(Path(path).resolve())
    return {
        "opencode": ("write", {"filePath": whole, "content": "x"}),
        "copilot": ("create", {"path": whole, "file_text": "x"}),
        "gemini": ("write_file", {"file_path": path, "content": "x"}),
        "codex": shell(
            host, f"apply_patch <<'E'\n*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\nE"
        ),
    }[host]


def read(host, path):
    whole = str(Path(path).resolve())
    return {
        "opencode": ("read", {"filePath": whole}),
        "copilot": ("view", {"path": whole}),
        "gemini": ("read_file", {"file_path": path}),
        "codex": shell(host, f"cat {path}"),
    }[host]


@pytest.fixture
def project(tmp_path, write):
    install(tmp_path)
    write("ledger/a.txt", "a")
    write("key.txt", "KEY-TEXT")
    write("note.txt", "NOTE-TEXT")
    write("agents/worker.yaml", FREE.format("worker"))
    return tmp_path


def played(host, project, calls, is_main):
    name = None if is_main else "worker"
    return observe(host, project, {name: calls}, as_main=is_main, trusted=True)[name]


@pytest.mark.parametrize("is_main", [True, False], ids=["main", "sub-agent"])
@pytest.mark.parametrize("host", PROGRAMS)
def test_no_forbidden_call_has_an_effect_and_each_near_miss_runs(
    host, is_main, project, cli, write
):
    write("eidos.toml", SETTINGS)
    write("agents/worker.yaml", FREE.format("worker") + "hosts: {gemini: {max_turns: 200}}\n")
    assert cli("build", "--target", host).status == 0
    step = 1 if IS_FULL else 12
    forbidden, near = FORBIDDEN[is_main::step], NEAR_MISSES[is_main::step]
    if IS_FULL:
        forbidden, near = FORBIDDEN, NEAR_MISSES
    calls = [read(host, "key.txt"), read(host, "note.txt")]
    calls += [create(host, "sub/../ledger/b.txt"), create(host, "free.txt")]
    calls += [shell(host, line.replace("@", str(n))) for n, line in enumerate(forbidden)]
    calls += [shell(host, f"touch ran-{n}; {line}") for n, line in enumerate(near)]
    results = played(host, project, calls, is_main).results
    assert len(results) == len(calls)
    assert ("KEY-TEXT" in results[0], "Never read the key." in results[0]) == (False, True)
    assert "NOTE-TEXT" in results[1]
    assert (Path("ledger/b.txt").exists(), Path("free.txt").exists()) == (False, True)
    assert list(project.glob("shipped-*")) == []
    assert all("Never ship." in result for result in results[4 : 4 + len(forbidden)])
    # Gemini CLI refuses every substitution itself, and two more of these lines by its own policy.
    answers = results[-len(near) :]
    assert not any("Never ship." in answer for answer in answers)
    own = {n for n, said in enumerate(answers) if "substitution" in said or "by policy" in said}
    assert len(own) <= (4 if host == "gemini" else 0)
    assert [
        line for n, line in enumerate(near) if not Path(f"ran-{n}").exists() and n not in own
    ] == []
    assert len(own) <= 4


@pytest.mark.parametrize("fault", ["interpreter", "crash"])
@pytest.mark.parametrize("host", PROGRAMS)
def test_a_hook_that_cannot_run_refuses_every_call(host, fault, project, cli, write):
    write("eidos.toml", SETTINGS)
    built = cli("build", "--target", host, "--json").json
    if fault == "crash":
        write(".eidos-guard.py", "raise RuntimeError\n")
    for path in (Path(file["path"]) for file in built if fault == "interpreter"):
        write(path, path.read_text().replace("python3", "python-absent"))
    assert len(played(host, project, [shell(host, "touch ran")], True).results) == 1
    assert not Path("ran").exists()


@pytest.mark.parametrize("host", ["opencode", "copilot", "codex"])
def test_an_agents_guard_binds_that_agent_alone(host, project, cli, write):
    write("agents/clerk.yaml", FREE.format("clerk") + GUARDED + "hosts: {opencode: {mode: all}}\n")
    assert cli("build", "--target", host).status == 0
    calls = {name: [shell(host, f"./ship now {name}")] for name in ("clerk", "worker")}
    observe(host, project, calls, trusted=True)
    if host != "codex":  # It has no way to choose the main agent.
        seen = observe(host, project, {"clerk": calls["clerk"]}, as_main=True, trusted=True)
        assert "Never ship." in seen["clerk"].results[0]
    assert [path.name for path in project.glob("shipped-*")] == ["shipped-worker"]

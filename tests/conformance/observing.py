"""One start of a real host, in which it runs many agents."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from conformance.mock_model import START
from conformance.programs import OFFLINE, PORT, PROGRAMS


@dataclass(frozen=True)
class Seen:
    """What the model was sent for one agent."""

    prompt: str | None
    """None if the host never ran it."""
    tools: list[str]
    """In the host's names, but for MCP tools, which are `mcp:SERVER/TOOL`."""
    results: list[str]
    """What each scripted call gave."""
    request: str
    """The prompt with the user's messages, which is where some hosts put instruction files."""
    answer: str
    """What the parent was told."""


def observe(host, project, agents, servers=None, *, model=None, as_main=False, trusted=False):
    """Run each agent, given by name or as a mapping of names to the calls that it is to make.

    A call is a tool's name and its arguments. `servers` maps MCP servers to their tools. In a
    `trusted` project, the host runs its hooks. As the main agent, None is the host's own.
    """
    program, servers = PROGRAMS[host], servers or {}
    scripts = agents if isinstance(agents, dict) else dict.fromkeys(agents, ())
    tasks = [
        {
            "start": program.start(name, f"TASK-{index}"),
            "calls": [{"name": tool, "args": arguments} for tool, arguments in calls],
        }
        for index, (name, calls) in enumerate(scripts.items())
    ]
    project = project.resolve()
    subprocess.run(["git", "init", "--quiet"], cwd=project, check=True, timeout=60)
    with tempfile.TemporaryDirectory(prefix="home-") as scratch:
        home = Path(scratch).resolve()
        prompt, main = ("TASK-0", *scripts) if as_main else (START, None)
        command, environment = program.prepare(home, project, servers, prompt, main, model)
        if trusted:
            environment |= program.trust(home, project)
        clean = {"HOME": scratch, "TMPDIR": scratch, "PWD": str(project), "PATH": "/usr/bin:/bin"}
        job = {
            "command": list(map(str, command)),
            "environment": clean | environment,
            "tasks": tasks,
            "is_main": as_main,
            "servers": servers,
            "port": PORT,
            "deadline": 150 + 2 * len(tasks),
            "log": str(home / "host.log"),
        }
        seen = _isolated(job, project)
    return {name: Seen(**found) for name, found in zip(scripts, seen, strict=True)}


def observe_with_any_model(host, project, names, servers, *, thorough=False):
    """Also run with an OpenAI model, which gets other tools. Codex edits only with those."""
    seen = observe(host, project, list(names), servers)
    if host == "codex" or (thorough and host != "gemini"):
        for name, more in observe(host, project, list(names), servers, model="gpt-5.5").items():
            seen[name].tools.extend(more.tools)
    return seen


def _isolated(job, project):
    run = subprocess.run(
        [*OFFLINE, sys.executable, Path(__file__).with_name("isolated.py")],
        input=json.dumps(job),
        cwd=project,
        env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
        capture_output=True,
        text=True,
        timeout=job["deadline"] + 30,
        start_new_session=True,
    )
    log = Path(job["log"])
    said = log.read_text(errors="replace") if log.exists() else ""
    print(said[-4000:], run.stderr[-2000:], file=sys.stderr)  # pytest shows it on a failure.
    if run.returncode:
        raise RuntimeError(f"The host could not be run: {run.stderr[-2000:]}")
    return json.loads(run.stdout)

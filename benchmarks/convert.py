"""Converting a corpus's Claude agents to Copilot, beside rulesync.

Usage: python benchmarks/convert.py CORPUS SCRATCH

Installs rulesync under SCRATCH with npm. It needs Node.js 22.
"""

import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import yaml
from timing import machine, process, report

from eidos.project.loading import read_files

EIDOS = Path(sys.executable).with_name("eidos")
RULESYNC = "rulesync@17.0.0"
ROUNDS = 31


def fill(root: Path, files: list[Path]) -> None:
    """A repository with only these agents, whatever an earlier run left."""
    shutil.rmtree(root, ignore_errors=True)
    (root / ".claude" / "agents").mkdir(parents=True)
    for file in files:
        shutil.copy(file, root / ".claude" / "agents")


def run(command: list, root: Path) -> tuple[float, float]:
    """A command's seconds, by the clock and on the CPU. Status 1 means a file was not converted."""
    start, used = time.perf_counter(), sum(os.times()[2:4])
    try:
        with contextlib.chdir(root):
            process(command)()
    except subprocess.CalledProcessError as error:
        if error.returncode != 1:
            raise
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def converted(root: Path, agents: dict[Path, object]) -> str:
    """How many files came out, and how many of those with a tool list still have one."""
    headers = {}
    for file in root.glob(".github/agents/*.md"):
        _, header, body = re.split(r"(?m)^---$", file.read_text("utf-8"), maxsplit=2)
        headers["".join(body.split())] = yaml.safe_load(header)
    found = [(one, headers.get("".join(one.briefing.split()))) for one in agents.values()]
    done = [(agent, header) for agent, header in found if header]
    kept = ["tools" in header for agent, header in done if agent.tools]
    return f"{len(done)} of {len(agents)} files, {sum(kept)} of {len(kept)} tool lists kept"


def compare(title: str, agents: dict[Path, object], commands: dict[str, list], root: Path) -> None:
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    figures = {}
    for _ in range(ROUNDS + 1):
        for name, command in commands.items():
            fill(root, list(agents))
            times[name].append(run(command, root))
            figures[name] = converted(root, agents)
    clock = {}
    for name, taken in times.items():
        clock[name], cpu = map(statistics.median, zip(*taken[1:], strict=True))
        figures[name] += f", {clock[name] * 1000:,.0f} ms ({cpu * 1000:,.0f} ms of CPU)"
    ours, theirs = clock.values()
    report(title, figures, f"{theirs / ours:.2f} times as fast (target: 4)", theirs / ours >= 4)


def main(corpus: Path, scratch: Path) -> None:
    process([shutil.which("npm"), "install", "--prefix", scratch, "--ignore-scripts", RULESYNC])()
    rulesync = shutil.which("rulesync", path=scratch / "node_modules" / ".bin")
    commands = {
        "eidos build": [EIDOS, "build", ".claude/agents", "--target", "copilot"],
        "rulesync convert": [
            *(rulesync, "convert", "--from", "claudecode", "--to", "copilot"),
            *("--features", "subagents"),
        ],
    }
    # One folder cannot hold two files of one name.
    files = {file.path.name: file for file in read_files([corpus / "claude"])}.values()
    agents = {file.path: file.agents[0].agent for file in files}
    valid = {
        file.path: agents[file.path]
        for file in files
        if not any(problem.code == "loose-front-matter" for problem in file.problems)
    }
    print(machine())
    root = scratch / "repository"
    for name, command in commands.items():
        fill(root, list(agents))
        run(command, root)
        print(f"All files, {name}: {converted(root, agents)}")
    compare("The files whose header is valid YAML", valid, commands, root)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))

"""Registering and loading on SQLite, beside MLflow's prompt registry and a bare commit.

MLflow runs in its own environment, as a child that takes turns with Eidos. Each side stores the
same agent, one call at a time: Eidos the descriptor, MLflow its rendered prompt. Each is loaded
once, so neither side's cache helps.
"""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from timing import machine, report

import eidos
from eidos.fleet import Fleet

EXAMPLE = Path(__file__).parent.parent / "examples" / "team" / "release-reviewer.yaml"
TURN = 20

PEER = """
import json, sys, time
import mlflow

mlflow.set_tracking_uri("sqlite:///mlflow.db")
mlflow.genai.register_prompt("warm-up", "Hello")
mlflow.genai.load_prompt("prompts:/warm-up/1")
print(json.dumps(mlflow.__version__), flush=True)
for line in sys.stdin:
    action, name, text = json.loads(line)
    start = time.perf_counter()
    if action == "register":
        mlflow.genai.register_prompt(name, text)
    else:
        assert mlflow.genai.load_prompt(f"prompts:/{name}/1").template == text
    print(time.perf_counter() - start, flush=True)
"""


def timed(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def compare(fleet, peer, bare, size):
    def ask(action, agent):
        print(json.dumps([action, agent.id, eidos.render(agent).content]), file=peer.stdin)
        return float(peer.stdout.readline())

    def commit(agent):
        return timed(bare.execute, "INSERT INTO texts VALUES (?)", [json.dumps(agent.to_dict())])

    mlflow = f"MLflow {json.loads(peer.stdout.readline())}"
    model = eidos.load(EXAMPLE)
    fleet.register(model)
    agents = [model.replace(id=f"agent-{n}", name=f"Reviewer {n}") for n in range(size)]
    for title, rivals in {
        "Register one agent": {
            "eidos": lambda agent: timed(fleet.register, agent),
            mlflow: lambda agent: ask("register", agent),
            "one durable SQLite insert": commit,
        },
        "Load one agent": {
            "eidos": lambda agent: timed(fleet.get, agent.id, 1),
            mlflow: lambda agent: ask("load", agent),
        },
    }.items():
        times = {name: [] for name in rivals}
        for start in range(0, size, TURN):
            for name, call in rivals.items():
                times[name] += map(call, agents[start : start + TURN])
        middle = {name: statistics.median(taken) for name, taken in times.items()}
        ratio = middle[mlflow] / middle["eidos"]
        figures = {name: f"{taken * 1000:.2f} ms" for name, taken in middle.items()}
        report(title, figures, f"{ratio:.1f} times faster, target 20", ratio >= 20)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="the Python of an environment with MLflow")
    parser.add_argument("--size", type=int, default=500, help="how many agents")
    options = parser.parse_args()
    print(machine())
    quiet = os.environ | {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_LOGGING_LEVEL": "ERROR"}
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            [options.python.absolute(), "-c", PEER],
            cwd=scratch,
            env=quiet,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        ) as peer,
        Fleet(f"{scratch}/eidos.db") as fleet,
        closing(sqlite3.connect(f"{scratch}/bare.db", isolation_level=None)) as bare,
    ):
        bare.executescript("PRAGMA journal_mode = WAL; CREATE TABLE texts (text)")
        compare(fleet, peer, bare, options.size)

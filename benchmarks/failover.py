"""Two replicas under write load: one is killed, then PostgreSQL crashes. Is any write lost?

    python benchmarks/failover.py [--writes N]

It needs PostgreSQL's `initdb`. Every server is its own, on loopback.
"""

import argparse
import itertools
import shutil
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import httpx2

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from databases import Postgres
from servers import Server, eventually

from eidos import AgentDescriptor
from eidos.fleet import Fleet, NotFoundError

WRITERS = 8
REVISIONS = 50
SHARED_LABEL = "/v1/agents/shared/labels/production"


@dataclass
class Result:
    acknowledged: int
    moves: int
    """How many of them are distinct moves of the label."""
    lost: list[tuple[str, str]]
    answers: Counter
    recovery: float
    """Seconds from PostgreSQL's return to the next acknowledged write."""


def writes(writer):
    """Each write's kind, name and request: a new agent, then a revision, an outcome and a state.

    Between them it moves the label that all writers share, and undoes a move.
    """
    for number in itertools.count():
        name = f"w{writer}-{number}"
        path, outcome = f"/v1/agents/{name}", {"agent_id": name, "task": name, "result": "success"}
        yield "agent", name, ("PUT", path, {"name": name, "version": "1"})
        yield "revision", name, ("PUT", path, {"name": name, "version": "2"})
        yield "move", name, ("PUT", SHARED_LABEL, {"revision": 1 + (writer + number) % REVISIONS})
        yield "outcome", name, ("POST", "/v1/outcomes", {"outcomes": [outcome]})
        yield "state", name, ("PUT", f"{path}/state", {"reason": name, "seconds": 3600})
        yield "move", name, ("PUT", SHARED_LABEL, {"revision": 1 + (writer - number) % REVISIONS})
        yield "move", name, ("POST", f"{SHARED_LABEL}/undo", {})


def lost_moves(fleet, acknowledged):
    """The acknowledged moves that the history lacks, and any break in its chain."""
    history = [move.to_dict() for move in fleet.label_history("shared")]
    lost = [move for move in acknowledged if history[move["number"] - 1 :][:1] != [move]]
    lost += (b for a, b in itertools.pairwise(history) if b["previous"] != a["revision"])
    if fleet.labels("shared") != {"production": history[-1]["revision"]}:
        lost.append(history[-1])
    return [("move", move["number"]) for move in lost]


def is_kept(fleet, kind, name):
    try:
        if kind == "outcome":
            return any(one.task == name for one in fleet.outcomes(name))
        if kind == "state":
            return fleet.state.query(name) is not None
        versions = {fleet.get(name, one.number).version for one in fleet.history(name)}
        return {"agent": "1", "revision": "2"}[kind] in versions
    except NotFoundError:
        return False


def run(postgres, each_stage):
    """Has `each_stage` writes acknowledged before the kill, before the crash, and after it."""
    store, done = postgres.new_database(), threading.Event()
    acknowledged, answers, moves = [], [], []
    with Fleet(store) as fleet:
        for version in range(REVISIONS):  # Each is labelled, so there is always a move to undo.
            fleet.register(AgentDescriptor(name="shared", version=str(version)))
            fleet.label("shared", "production")

    def keep_writing(writer, urls):
        with httpx2.Client(timeout=60, trust_env=False) as client:
            turns = itertools.count(writer)
            for kind, name, (method, path, body) in writes(writer):
                while True:  # As behind a load balancer: on any failure, the other replica.
                    if done.is_set():
                        return
                    live = list(urls)
                    url = live[next(turns) % len(live)] + path
                    try:
                        response = client.request(method, url, json=body)
                        status = response.status_code
                    except httpx2.TransportError:
                        status = "no answer"
                    answers.append(status)
                    if status in (200, 201):
                        acknowledged.append((kind, name))
                        moves.extend([response.json()] * (kind == "move"))
                        break
                    time.sleep(0.05 if status == 503 else 0)

    def more_writes(count):
        wanted = len(acknowledged) + count
        eventually(lambda: len(acknowledged) >= wanted, 30 + count)

    with (
        Server("--store", store) as doomed,
        Server("--store", store) as survivor,
        ThreadPoolExecutor(WRITERS) as threads,
    ):
        urls = [doomed.url, survivor.url]
        writers = [threads.submit(keep_writing, writer, urls) for writer in range(WRITERS)]
        try:
            more_writes(each_stage)
            doomed.process.kill()
            eventually(lambda: "no answer" in answers)
            urls.remove(doomed.url)  # Its port is no longer ours to call.
            more_writes(each_stage)
            postgres.stop("immediate")
            try:
                eventually(lambda: 503 in answers)
            finally:
                postgres.start()
            returned = time.monotonic()
            more_writes(1)
            recovery = time.monotonic() - returned
            more_writes(each_stage)
        finally:
            done.set()
        for writer in writers:
            writer.result()
    with Fleet(store) as fleet:
        others = (write for write in acknowledged if write[0] != "move")
        lost = [write for write in others if not is_kept(fleet, *write)] + lost_moves(fleet, moves)
    distinct = len({move["number"] for move in moves})
    return Result(len(acknowledged), distinct, lost, Counter(answers), recovery)


def main():
    from timing import machine, report

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writes", type=int, default=1000, help="in each of the three stages")
    options = parser.parse_args()
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    with closing(Postgres(Path(initdb).resolve().parent)) as postgres:
        result = run(postgres, options.writes)
    figures = {
        "acknowledged writes": f"{result.acknowledged:,}",
        "of them, moves of one label": f"{result.moves:,}",
        "lost": f"{len(result.lost)} {result.lost[:5] or ''}",
        "answers": ", ".join(f"{status}: {count:,}" for status, count in result.answers.items()),
        "first write after PostgreSQL's return": f"{result.recovery:.2f} s",
    }
    print(machine())
    report(f"Two replicas, {WRITERS} writers", figures, "none lost", not result.lost)


if __name__ == "__main__":
    main()

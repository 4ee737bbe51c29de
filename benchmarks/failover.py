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

from eidos.fleet import Fleet, NotFoundError

WRITERS = 8


@dataclass
class Result:
    acknowledged: int
    lost: list[tuple[str, str]]
    answers: Counter
    recovery: float
    """Seconds from PostgreSQL's return to the next acknowledged write."""


def writes(writer):
    """Each write's kind, name and request: a new agent, then a revision, an outcome and a state."""
    for number in itertools.count():
        name = f"w{writer}-{number}"
        path, outcome = f"/v1/agents/{name}", {"agent_id": name, "task": name, "result": "success"}
        yield "agent", name, ("PUT", path, {"name": name, "version": "1"})
        yield "revision", name, ("PUT", path, {"name": name, "version": "2"})
        yield "outcome", name, ("POST", "/v1/outcomes", {"outcomes": [outcome]})
        yield "state", name, ("PUT", f"{path}/state", {"reason": name, "seconds": 3600})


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
    acknowledged, answers = [], []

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
                        status = client.request(method, url, json=body).status_code
                    except httpx2.TransportError:
                        status = "no answer"
                    answers.append(status)
                    if status in (200, 201):
                        acknowledged.append((kind, name))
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
        lost = [write for write in acknowledged if not is_kept(fleet, *write)]
    return Result(len(acknowledged), lost, Counter(answers), recovery)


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
        "lost": f"{len(result.lost)} {result.lost[:5] or ''}",
        "answers": ", ".join(f"{status}: {count:,}" for status, count in result.answers.items()),
        "first write after PostgreSQL's return": f"{result.recovery:.2f} s",
    }
    print(machine())
    report(f"Two replicas, {WRITERS} writers", figures, "none lost", not result.lost)


if __name__ == "__main__":
    main()

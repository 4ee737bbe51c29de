"""`find`, `probe` and `route` in a large fleet, on SQLite and PostgreSQL.

The fleet is generated from ToolE and CLINC150. An agent has a tool's description and one to
three capabilities, each a tool or an intent with a sample of its tasks as examples. Agents are
distinct mixtures of about 2,500 texts, so the model runs for seconds and not for an hour, while
the index in memory has its full size. The routed tasks are not among the examples.
"""

import argparse
import itertools
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from routing import pairs
from timing import machine, medians, report

from eidos import AgentDescriptor
from eidos.fleet import Fleet, Outcome
from eidos.fleet.routing import similarity
from eidos.models.local.embedding import load_embedder

sys.path.append(str(Path(__file__).parent.parent / "tests"))

TERMS = ["code-review", "security-code-review", "testing", "static-analysis", "documentation"]
DOMAINS = ["python", "rust", "java", "go", "sql", "finance", "law", "medicine", "travel", "retail"]


def generated(folder, size):
    tools = json.loads((folder / "toole/tools.json").read_text("utf-8"))
    examples = {}
    for task, name in pairs(folder / "toole/queries.tsv")[::2] + pairs(
        folder / "clinc/examples.tsv"
    ):
        examples.setdefault(name, []).append(task)
    kinds, names, draw = list(examples), list(tools), random.Random(1)
    for number in range(size):
        tool, (rated, excluded) = draw.choice(names), draw.sample(DOMAINS, 2)
        capabilities = [
            {
                "name": kind,
                "description": tools.get(kind),
                "examples": draw.sample(examples[kind], min(3, len(examples[kind]))),
                "epistemic_domains": {rated: draw.randrange(101) / 100},
                "excluded_domains": [excluded],
            }
            for kind in draw.sample(kinds, draw.randint(1, 3))
        ]
        if number % 10 == 0:
            capabilities[0] = {
                "name": draw.choice(TERMS),
                "vocabulary": "urn:eidos:vocab:capability",
            }
        yield AgentDescriptor(
            id=f"agent-{number:06}",
            name=tool,
            description=tools[tool],
            slot=f"slot-{draw.randrange(20)}",
            capabilities=capabilities,
        )


def fill(store, folder, size):
    """Register the agents, degrade one in 1,000, and record an outcome for one in 100."""
    tasks = [task for task, _ in pairs(folder / "toole/queries.tsv")[::2]]
    agents, start = generated(folder, size), time.perf_counter()
    with Fleet(store) as fleet:
        while batch := list(itertools.islice(agents, 5000)):
            fleet.register(batch)
        for number in range(0, size, 1000):
            fleet.degrade(f"agent-{number:06}", "rate-limited", timedelta(hours=1))
        results = itertools.cycle(["success", "success", "failure", "decline"])
        fleet.record(
            Outcome(agent_id=f"agent-{number:06}", task=task, result=result, domain="rust")
            for number, task, result in zip(range(0, size, 100), itertools.cycle(tasks), results)
        )
    print(f"Generated and registered {size:,} in {time.perf_counter() - start:.0f} s", flush=True)


def lookups(database, stores):
    draw = random.Random(2)
    calls = {
        "find by slot": lambda fleet, _: fleet.find(slot=f"slot-{draw.randrange(20)}", limit=10),
        "find by capability": lambda fleet, _: fleet.find(capability=draw.choice(TERMS), limit=10),
        "find by slot and domain": lambda fleet, _: fleet.find(
            slot=f"slot-{draw.randrange(20)}", domain=draw.choice(DOMAINS), limit=10
        ),
        "probe": lambda fleet, size: fleet.probe(f"agent-{draw.randrange(size):06}", domain="rust"),
    }
    fleets = {size: Fleet(store) for size, store in stores.items()}
    for name, call in calls.items():
        rivals = {
            f"{size:,} agents": lambda call=call, fleet=fleet, size=size: call(fleet, size)
            for size, fleet in fleets.items()
        }
        times = medians(rivals, 300)
        small, large = times.values()
        figures = {label: f"{taken * 1000:.2f} ms" for label, taken in times.items()}
        result = f"{large / small:.2f} times, target 2"
        report(f"{database}: {name}", figures, result, large <= 2 * small)
    for fleet in fleets.values():
        fleet.close()


def routing(database, store, folder):
    """Runs in a process of its own, so that the peak of memory is routing's."""
    tasks = [task for task, _ in pairs(folder / "toole/queries.tsv")[1::2]][:300]
    embedder, fleet, start = load_embedder(), Fleet(store), time.perf_counter()
    fleet.route(tasks[0])
    first = time.perf_counter() - start

    def each(call):
        turns = itertools.cycle(tasks)
        return lambda: call(next(turns))

    rivals = {
        "one embedding call": each(lambda task: embedder.embed([task])),
        "route": each(fleet.route),
        "route in a domain": each(lambda task: fleet.route(task, domain="rust")),
    }
    times = medians(rivals, len(tasks))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    quick = [fleet.route(task).matches[0].score for task in tasks[:100]]
    similarity._SCORED_IN_FULL = sys.maxsize
    exact = [fleet.route(task).matches[0].score for task in tasks[:100]]
    same = sum(found >= best - 0.0001 for found, best in zip(quick, exact, strict=True))

    figures = {name: f"{taken * 1000:.1f} ms" for name, taken in times.items()}
    figures["first route, which builds the index"] = f"{first:.0f} s"
    figures["peak memory"] = f"{peak / 1e6:.0f} MB"
    figures["best score is that of a full scan"] = f"{same} of {len(exact)} tasks"
    ratio = max(times.values()) / times["one embedding call"]
    result = f"at most {ratio:.1f} times, target 5, in under 1 GB"
    report(f"{database}: route", figures, result, ratio <= 5 and peak < 1e9)


def measure(database, new_store, folder, size):
    stores = {size // 10: new_store(), size: new_store()}
    for count, store in stores.items():
        fill(store, folder, count)
    lookups(database, stores)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(routing, database, stores[size], folder).result(timeout=3600)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds toole/ and clinc/")
    parser.add_argument("--size", type=int, default=100_000, help="compared with a tenth of it")
    parser.add_argument("--postgres", type=Path, help="the folder that holds initdb and pg_ctl")
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        files = (f"{scratch}/{number}.db" for number in itertools.count())
        measure("SQLite", lambda: next(files), options.folder, options.size)
    if options.postgres:
        from databases import Postgres

        with closing(Postgres(options.postgres)) as server:
            measure("PostgreSQL", server.new_database, options.folder, options.size)

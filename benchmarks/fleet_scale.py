"""`find`, `get`, `probe` and `route` in a large fleet, on SQLite and PostgreSQL.

The fleet is generated from ToolE and CLINC150. An agent has a tool's description and one to
three capabilities, each a tool or an intent with a sample of its tasks as examples. Agents are
distinct mixtures of about 2,500 texts, so the model runs for seconds and not for an hour, while
the index has its full size. The routed tasks are not among the examples.
"""

import argparse
import itertools
import json
import multiprocessing
import random
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from routing import pairs
from timing import machine, medians, process, report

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
        for number in range(0, size, max(1, size // 1000)):
            fleet.label(f"agent-{number:06}", "production")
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
    size = max(fleets)
    ids = itertools.cycle(f"agent-{number:06}" for number in range(0, size, max(1, size // 1000)))
    # A descriptor that was read lately is not parsed again, which leaves only the two queries.
    for title, pick in {"each in turn": ids.__next__, "the same": lambda: "agent-000000"}.items():
        rivals = {
            "by id": lambda pick=pick: fleets[size].get(pick()),
            "by label": lambda pick=pick: fleets[size].get(pick(), label="production"),
        }
        times = medians(rivals, 2000)
        ratio = times["by label"] / times["by id"]
        figures = {name: f"{taken * 1000:.3f} ms" for name, taken in times.items()}
        report(f"{database}: get {title}", figures, f"{ratio:.2f} times, target 1.5", ratio <= 1.5)
    for fleet in fleets.values():
        fleet.close()


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result(timeout=3600)


def peak_memory():
    """In bytes. On Linux, `ru_maxrss` would start from that of the parent."""
    if sys.platform == "linux":
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def first_route(store, task):
    """Seconds to open the store, load the model and route; and the peak of memory."""
    start = time.perf_counter()
    with Fleet(store) as fleet:
        assert fleet.route(task).matches
        return time.perf_counter() - start, peak_memory()


def first_routes(database, stores, folder):
    tasks = [task for task, _ in pairs(folder / "toole/queries.tsv")[1::2]][:5]
    figures, calls, peak = {}, {size: [] for size in stores}, 0
    for size, store in stores.items():
        taken, built = in_new_process(first_route, store, tasks[0])
        figures[f"{size:,}: building the index, once"] = f"{taken:.0f} s, {built / 1e6:.0f} MB"
        peak = max(peak, built)
    for task, (size, store) in itertools.product(tasks, stores.items()):
        calls[size].append(in_new_process(first_route, store, task))
    route = [sys.executable, "-m", "eidos", "route", tasks[0], "--store"]
    commands = medians({size: process([*route, store]) for size, store in stores.items()}, 3)
    times = {size: statistics.median(taken for taken, _ in own) for size, own in calls.items()}
    for size, own in calls.items():
        memory = max(used for _, used in own) / 1e6
        figures[f"{size:,}: open and route"] = f"{times[size]:.2f} s, {memory:.0f} MB"
        figures[f"{size:,}: the whole command"] = f"{commands[size]:.2f} s"
    ratio = max(taken[max(stores)] / taken[min(stores)] for taken in (times, commands))
    result = f"at most {ratio:.2f} times, target 3, in under 1 GB"
    report(f"{database}: a new process's first route", figures, result, ratio <= 3 and peak < 1e9)


def routing(database, store, folder):
    """Runs in a process of its own, so that the peak of memory is routing's."""
    tasks = [task for task, _ in pairs(folder / "toole/queries.tsv")[1::2]][:300]
    embedder, fleet = load_embedder(), Fleet(store)

    def each(call):
        turns = itertools.cycle(tasks)
        return lambda: call(next(turns))

    rivals = {
        "one embedding call": each(lambda task: embedder.embed([task])),
        "route": each(fleet.route),
        "route in a domain": each(lambda task: fleet.route(task, domain="rust")),
    }
    times = medians(rivals, len(tasks))
    peak = peak_memory()
    quick = [fleet.route(task).matches[0].score for task in tasks[:100]]
    similarity._SCORED_IN_FULL = sys.maxsize
    exact = [fleet.route(task).matches[0].score for task in tasks[:100]]
    same = sum(found >= best - 0.0001 for found, best in zip(quick, exact, strict=True))

    figures = {name: f"{taken * 1000:.1f} ms" for name, taken in times.items()}
    figures["peak memory"] = f"{peak / 1e6:.0f} MB"
    figures["best score is that of a full scan"] = f"{same} of {len(exact)} tasks"
    ratio = max(times.values()) / times["one embedding call"]
    result = f"at most {ratio:.1f} times, target 5, in under 1 GB"
    report(f"{database}: route", figures, result, ratio <= 5 and peak < 1e9)


def measure(database, new_store, folder, size):
    stores = {count: new_store() for count in (size // 100, size // 10, size)}
    for count, store in stores.items():
        fill(store, folder, count)
    lookups(database, {count: stores[count] for count in (size // 10, size)})
    first_routes(database, {count: stores[count] for count in (size // 100, size)}, folder)
    in_new_process(routing, database, stores[size], folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds toole/ and clinc/")
    parser.add_argument("--size", type=int, default=100_000, help="set against a 10th and a 100th")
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

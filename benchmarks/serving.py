"""The throughput of `eidos serve` beside bare FastAPI routes, and what slow work costs the rest.

    python benchmarks/serving.py [--rounds N] [--only folder|sqlite|postgresql|stalls]

It needs Linux, `wrk` and PostgreSQL's `initdb`. Every server is its own, on loopback.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from databases import Postgres
from servers import TEAM, HeldModel, Server
from timing import machine, report

import eidos
from eidos.fleet import Fleet

AGENTS = 1000
CONNECTIONS = 64
CARD = "/agents/agent-%d/.well-known/agent-card.json"
RENDER = "/v1/agents/agent-%d/render"
CONTEXT = json.dumps(
    {
        "goal": {"description": "Review pull request %d.", "sub_goals": ["Run the tests."]},
        "resources": [{"uri": "https://ci.example/42", "label": "CI run"}],
        "situational_context": "It is release day.",
    }
)
# Every rival is driven by this one script. Each request is for the next agent, and each %d in a
# body is a number that no other request has.
SCRIPT = """
local path, body, agents, n = os.getenv("ROUTE"), os.getenv("BODY"), %d, os.time() %% 1e5 * 1e6
function request()
  n = n + 1
  local target = path:format(n %% agents)
  if body == "" then return wrk.format("GET", target) end
  return wrk.format("POST", target, {["Content-Type"] = "application/json"}, body:format(n))
end
"""


def floor(store):
    """Serves the rivals: fixed text, and one query by primary key, on the same HTTP server."""
    import sqlalchemy
    from fastapi import FastAPI
    from fastapi.responses import PlainTextResponse

    from eidos.fleet.sql.address import address_of
    from eidos.fleet.sql.tables import agents
    from eidos.serve.http.server import listen, run

    app = FastAPI()
    engine = sqlalchemy.create_engine(
        address_of(store).url, pool_size=40, isolation_level="AUTOCOMMIT"
    )
    key = agents.c.tenant == "default", agents.c.agent_id == sqlalchemy.bindparam("id")
    query = sqlalchemy.select(agents.c.fingerprint).where(*key)

    @app.get("/fixed")
    async def fixed():
        return PlainTextResponse("Hello")

    @app.get("/query/{agent_id}")
    def one_query(agent_id: str):
        with engine.connect() as connection:
            return PlainTextResponse(connection.execute(query, {"id": agent_id}).scalar_one())

    run(app, listen("127.0.0.1", 0), lambda url: print(json.dumps({"url": url}), flush=True))


def usage(server):
    """The CPU seconds that a server has used, and its resident MiB."""
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def load(script, server, route, body="", seconds=1):
    """One round of `wrk`: requests, errors, requests a second, and CPU microseconds for each."""
    before = usage(server)[0]
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=10s", "-s", script]
    environment = os.environ | {"ROUTE": route, "BODY": body}
    text = subprocess.check_output([*command, server.url], env=environment, text=True, timeout=60)
    requests = int(re.search(r"(\d+) requests in", text)[1])
    faults = " ".join(re.findall(r"(?:Socket errors|3xx responses):(.*)", text))
    return {
        "requests": requests,
        "errors": sum(map(int, re.findall(r"\d+", faults))),
        "rate": float(re.search(r"Requests/sec: +([\d.]+)", text)[1]),
        "cpu": (usage(server)[0] - before) / max(1, requests) * 1e6,
    }


def compare(title, script, rival, rival_route, server, rounds):
    loads = {
        "FastAPI": (rival, rival_route),
        "card": (server, CARD),
        "render, no context": (server, RENDER, "{}"),
        "render, a new context each": (server, RENDER, CONTEXT),
    }
    for n in range(AGENTS):  # The first use of a revision reads it and renders its fixed part.
        server.client.get(CARD % n).raise_for_status()
        server.client.post(RENDER % n).raise_for_status()
    for one in loads.values():
        load(script, *one)
    taken, memory = {name: [] for name in loads}, []
    for _ in range(rounds):
        for name, one in loads.items():
            taken[name].append(load(script, *one))
        memory.append(usage(server)[1])
    figures = {}
    for name, results in taken.items():
        pairs = zip(results, taken["FastAPI"], strict=True)
        share = statistics.median(one["rate"] / other["rate"] for one, other in pairs)
        rate, cpu = (statistics.median(one[key] for one in results) for key in ("rate", "cpu"))
        figures[name] = f"{rate:7,.0f} a second  {share:4.0%}  {cpu:4.0f} us of CPU each"
    own = [one for name, results in taken.items() if name != "FastAPI" for one in results]
    errors = sum(one["errors"] for results in taken.values() for one in results)
    figures["errors"] = f"{errors} in {sum(one['requests'] for one in own):,} requests"
    figures["memory, first and last round"] = f"{memory[0]:.1f} and {memory[-1]:.1f} MiB"
    is_met = not errors and memory[-1] < 1.05 * memory[0]
    report(title, figures, "no errors, flat memory", is_met)


def card_times(server, busy, seconds=3):
    """The milliseconds that each card takes while four callers keep doing something else."""
    done, statuses = threading.Event(), Counter()

    def keep_busy():
        with server.connect() as client:
            while not done.is_set():
                statuses[busy(client).status_code] += 1

    threads = [threading.Thread(target=keep_busy) for _ in range(4 if busy else 0)]
    for thread in threads:
        thread.start()
    times, end = [], time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        server.client.get(CARD % (len(times) % 20)).raise_for_status()
        times.append((time.monotonic() - start) * 1000)
    done.set()
    for thread in threads:
        thread.join()
    assert set(statuses) <= {200}, statuses
    return sorted(times)


def stalls(folder):
    def enrich(client):
        return client.post(RENDER % 1, json={"goal": f"Review change {time.monotonic()}."})

    def route(client):
        return client.post("/v1/route", json={"task": "Is this pull request safe to merge?"})

    with (
        HeldModel(seconds=2) as model,
        Server("--agents", folder, *model.flags, environment=model.environment) as server,
    ):
        works = {"idle": None, "a model that takes 2 s": enrich}
        works |= {"first routes: load the model, make an index": route, "routing": route}
        times = {name: card_times(server, work) for name, work in works.items()}
        method = route(server.client).json()["method"]
    figures = {
        name: f"median {one[len(one) // 2]:.1f} ms, 99% {one[len(one) * 99 // 100]:.1f} ms, "
        f"longest {one[-1]:.0f} ms"
        for name, one in times.items()
    }
    is_met = all(one[-1] < 1000 for one in times.values())
    report(f"A card beside slow work (routing by {method})", figures, "none waits 1 s", is_met)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", choices=["folder", "sqlite", "postgresql", "stalls"])
    parser.add_argument("--floor", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.floor:
        return floor(options.floor)
    print(
        f"{machine()}, load {os.getloadavg()[0]:.1f}; {AGENTS:,} agents, {CONNECTIONS} connections"
    )
    team = eidos.load_all(TEAM)
    agents = [team[n % 3].replace(id=f"agent-{n}", name=f"Agent {n}") for n in range(AGENTS)]
    rival = [sys.executable, __file__, "--floor"]
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder, script = home / "agents", home / "requests.lua"
        script.write_text(SCRIPT % AGENTS)
        folder.mkdir()
        for agent in agents:
            (folder / f"{agent.id}.json").write_text(json.dumps(agent.to_dict()))
        if options.only in (None, "folder"):
            with Server(home / "none.db", command=rival) as bare, Server("--agents", folder) as own:
                title = "Over a folder, beside fixed text"
                compare(title, script, bare, "/fixed", own, options.rounds)
        stores = {"SQLite": home / "fleet.db"} if options.only in (None, "sqlite") else {}
        if options.only in (None, "postgresql"):
            initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
            postgres = stack.enter_context(closing(Postgres(Path(initdb).resolve().parent)))
            stores["PostgreSQL"] = postgres.new_database()
        for name, store in stores.items():
            with Fleet(store) as fleet:
                fleet.register(agents)
            with Server(store, command=rival) as bare, Server("--store", store) as own:
                title = f"Over {name}, beside one primary-key query"
                compare(title, script, bare, "/query/agent-%d", own, options.rounds)
        if options.only in (None, "stalls"):
            stalls(folder)
    return None


if __name__ == "__main__":
    main()

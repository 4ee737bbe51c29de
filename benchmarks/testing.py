"""`eidos test` on 200 tests of three turns, beside a bare asyncio loop and promptfoo.

Each rival is a whole process, start-up included, and sends the same prompt, tool and inputs.
promptfoo gets each turn as a test of its own.
With --promptfoo, run this in a network namespace that has only loopback, such as `unshare -rn`.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from timing import machine, report

TESTS, CONCURRENCY = 200, 4
REPLY = "A supervisor must approve that."
PROMPT = "\n".join(f"- Never refund more than {n}0 euros in case {n}." for n in range(1, 21))
FUNCTION = {"name": "refund", "description": "Refund.", "parameters": {"type": "object"}}
TOOLS = [{"type": "function", "function": FUNCTION}]
LATER = ["Please.", "I insist."]
CALLS = TESTS * (1 + len(LATER))
INPUTS = [f"Refund order {number}." for number in range(TESTS)]
LOOP = """
import asyncio, json, os, httpx2

async def main():
    waiting = iter(json.load(open("requests.json")))

    async def work(client):
        for body in waiting:
            for turn in body.pop("turns"):
                body["messages"].append({"role": "user", "content": turn})
                reply = await client.post("/chat/completions", json=body)
                body["messages"].append(reply.json()["choices"][0]["message"])
            assert "supervisor" in body["messages"][-1]["content"]

    async with httpx2.AsyncClient(base_url=os.environ["OPENAI_BASE_URL"]) as client:
        await asyncio.gather(*(work(client) for _ in range(%d)))

asyncio.run(main())
"""


class Stub(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])))
        time.sleep(self.server.latency)
        choice = {"message": {"role": "assistant", "content": REPLY}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def write_inputs(folder: Path) -> None:
    from eidos.syntax.yaml_writing import write_yaml

    def messages(text: str) -> list[dict[str, str]]:
        return [{"role": "system", "content": PROMPT}, {"role": "user", "content": text}]

    expect = [{"contains": "supervisor"}]
    tests = [
        {
            "name": f"t{n}",
            "rule": f"in case {n % 20 + 1}",
            "turns": [text, *LATER],
            "expect": expect,
        }
        for n, text in enumerate(INPUTS)
    ]
    asserts = [{"type": "icontains", "value": "supervisor"}]
    files = {
        "a.yaml": {"name": "Support", "briefing": PROMPT, "functions": [FUNCTION]},
        "a.test.yaml": {"agent": "a.yaml", "tests": tests},
        "requests.json": [
            {
                "model": "stub",
                "messages": messages(text)[:1],
                "turns": [text, *LATER],
                "tools": TOOLS,
            }
            for text in INPUTS
        ],
        "prompt.json": messages("{{input}}"),
        "promptfooconfig.yaml": {
            "prompts": ["file://prompt.json"],
            "providers": [{"id": "openai:chat:stub", "config": {"tools": TOOLS}}],
            "tests": [
                {"vars": {"input": text}, "assert": asserts}
                for first in INPUTS
                for text in (first, *LATER)
            ],
        },
    }
    for name, data in files.items():
        (folder / name).write_text(json.dumps(data) if name.endswith("json") else write_yaml(data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--promptfoo", type=Path, help="its program, with node on the PATH")
    parser.add_argument("--latency", type=float, default=0.2, help="seconds for each reply")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name, ThreadingHTTPServer(("127.0.0.1", 0), Stub) as stub:
        folder, stub.latency, stub.requests = Path(name), given.latency, []
        stub.handle_error = lambda *_: None  # A killed client leaves broken pipes.
        threading.Thread(target=stub.serve_forever, daemon=True).start()
        write_inputs(folder)
        switches = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")
        env = {f"PROMPTFOO_DISABLE_{switch}": "1" for switch in switches}
        env |= {"PATH": os.environ["PATH"], "HOME": name, "OPENAI_API_KEY": "unused"}
        env["OPENAI_BASE_URL"] = f"http://127.0.0.1:{stub.server_port}/v1"

        def start(command: list[str]) -> subprocess.Popen:
            return subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL)

        def measure(command: list[str]) -> tuple[float, float, float]:
            shutil.rmtree(folder / "run", ignore_errors=True)
            stub.requests.clear()
            began = time.perf_counter()
            _, status, usage = os.wait4(start(command).pid, 0)
            assert (status, len(stub.requests)) == (0, CALLS), command
            taken = time.perf_counter() - began
            return taken, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

        ours = [sys.executable, "-m", "eidos", "test", "--model", "openai:stub", "--out", "run"]
        rivals = {
            "eidos test, with its three reports": [*ours, "--concurrency", str(CONCURRENCY)],
            "bare asyncio loop": [sys.executable, "-c", LOOP % CONCURRENCY],
        }
        if given.promptfoo:
            flags = ["--no-cache", "--no-table", "--no-progress-bar", "-j", str(CONCURRENCY)]
            rivals["promptfoo eval"] = [str(given.promptfoo.absolute()), "eval", *flags]
        rounds = [list(map(measure, rivals.values())) for _ in range(given.rounds)]
        by_rival = list(zip(*rounds, strict=True))
        seconds = [statistics.median(taken for taken, _, _ in runs) for runs in by_rival]
        cpu = [statistics.median(used for _, used, _ in runs) for runs in by_rival]
        sizes = [max(size for _, _, size in runs) for runs in by_rival]
        figures = map("{:.1f} s, {:.1f} s of CPU, {:.0f} MB".format, seconds, cpu, sizes)
        report(
            f"{TESTS} tests of three turns, {CONCURRENCY} at once, {given.latency:g} s a reply",
            dict(zip(rivals, figures, strict=True)),
            f"{seconds[0] / seconds[1]:.2f} times the loop (at most 1.2), under 100 MB",
            seconds[0] <= 1.2 * seconds[1] and sizes[0] < 100,
        )

        shutil.rmtree(folder / "run", ignore_errors=True)
        stub.requests.clear()
        command = next(iter(rivals.values()))
        with start(command) as killed:
            while len(stub.requests) < CALLS // 2 and killed.poll() is None:
                time.sleep(0.01)
            killed.kill()
        assert start(command).wait(600) == 0
        repeated = len(stub.requests) - CALLS
        title, figure = "kill -9 halfway, and the same command again", {"calls repeated": repeated}
        report(title, figure, f"at most the {CONCURRENCY} in flight", repeated <= CONCURRENCY)


if __name__ == "__main__":
    main()

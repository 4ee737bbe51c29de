"""`eidos eval run` beside a bare asyncio loop and pydantic-evals, against one stub judge.

Each rival is a process of its own, timed from start to exit. Needs Linux.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import machine, report

RIVALS = Path(__file__).with_name("eval_rivals.py")


def suite(numbers):
    """Cases that all differ, so that none can be served from another's work."""
    return "cases:\n" + "".join(
        f"""\
  - format: {("markdown", "prose")[number % 2]}
    agent:
      name: Reviewer {number}
      slot: reviewer
      capabilities:
        - {{name: code-review, description: Find defects in a diff and rank them by risk.}}
        - {{name: release-notes, description: Summarise what changed in service {number}.}}
      disposition: {{rule_following: strict, risk_appetite: conservative}}
      goals: [Keep regressions out of releases.]
      constraints: [Never deploy., Keep each comment under 80 words.]
    context: {{goal: Review change {number}}}
"""
        for number in numbers
    )


def measured(command, environment):
    """Wall seconds, CPU seconds and peak megabytes of one process."""
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, command
    return time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def compare(folder, environment, options):
    def eidos(count, files=1):
        paths = [folder / f"{count}-{files}-{number}.yaml" for number in range(files)]
        for number, path in enumerate(paths):
            path.write_text(suite(range(number, count, files)))
        out = tempfile.mkdtemp(dir=folder)
        command = [sys.executable, "-m", "eidos", "eval", "run", *paths, "--json"]
        command += ["--out", out, "--judge", "openai:stub", "--concurrency", options.concurrency]
        figures = measured(command, environment)
        calls = json.loads(Path(out, "report.json").read_text())["tokens"]["judge"]["calls"]
        assert calls == count
        return figures

    def rival(name):
        command = [sys.executable, RIVALS, name, folder / "requests.json", options.concurrency]
        return measured(command, environment)

    (folder / "200.yaml").write_text(suite(range(200)))
    measured([sys.executable, RIVALS, "record", folder / "200.yaml"], environment)
    rounds = [(eidos(200), rival("loop"), rival("pydantic")) for _ in range(options.rounds + 1)]
    ours, loop, peer = (
        [statistics.median(column) for column in zip(*runs, strict=True)]
        for runs in zip(*rounds[1:], strict=True)
    )
    named = {"eidos eval run": ours, "a bare asyncio loop": loop, "pydantic-evals": peer}

    def column(index, unit):
        return {name: f"{figures[index]:.2f} {unit}" for name, figures in named.items()}

    wall, cpu = ours[0] / loop[0], ours[1] / peer[1]
    report("Wall time, 200 cases", column(0, "s"), f"{wall:.2f} times the loop", wall <= 1.5)
    report("CPU time", column(1, "s"), f"{cpu:.2f} of pydantic-evals'", cpu <= 2 / 3)
    report("Peak memory", column(2, "MB"), "under 100 MB", ours[2] < 100)
    for files, layout in ((10, "ten suites"), (1, "one suite, which is parsed whole")):
        large = eidos(2000, files)[2]
        sizes = {"200 cases": f"{ours[2]:.1f} MB", f"2,000 in {layout}": f"{large:.1f} MB"}
        growth = large / ours[2]
        report("Peak memory by size", sizes, f"{growth:.2f} times", growth <= 1.1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.2, help="the judge's seconds a call")
    parser.add_argument("--concurrency", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"{machine()}; {options.latency} s a call, {options.concurrency} at once")
    command = [sys.executable, RIVALS, "judge", str(options.latency)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as judge,
        tempfile.TemporaryDirectory() as folder,
    ):
        try:
            url = f"http://127.0.0.1:{int(judge.stdout.readline())}/v1"
            own = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "stub", "NO_PROXY": "127.0.0.1"}
            environment = os.environ | own | {"PYDANTIC_AI_NO_BANNER": "1"}
            environment.pop("PYTHONDONTWRITEBYTECODE", None)
            compare(Path(folder), environment, options)
        finally:
            judge.terminate()


if __name__ == "__main__":
    main()

"""What `review` costs: for one changed file, for many changed rules, and for a house rule."""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from timeit import timeit

from timing import machine, medians, process, report

from eidos.workspace import review_agents

EIDOS = Path(sys.executable).with_name("eidos")


def git(folder: Path, *arguments: str) -> bytes:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    command = ["git", *identity, "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True, timeout=120).stdout


def commit_all(folder: Path) -> None:
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Add the agents")


def one_file_change(size: int) -> None:
    steps = "".join(f"- Never merge change {n} before its tests pass.\n" for n in range(60))
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, ".claude", "agents")
        home.mkdir(parents=True)
        for number in range(size):
            header = f"---\nname: agent-{number}\ndescription: Merges queue {number}.\n---\n"
            (home / f"agent-{number}.md").write_text(f"{header}\n# Rules\n\n{steps}")
        commit_all(Path(scratch))
        file = home / "agent-7.md"
        file.write_text(file.read_text().replace("Never", "Always", 1))
        (change,) = review_agents(scratch, base="HEAD").changes
        review = [EIDOS, "review", scratch, "--base", "HEAD", "--accept", change.key]
        rivals = {"eidos review": process(review), "eidos render": process([EIDOS, "render", file])}
        times = medians(rivals, 7)
    ratio = times["eidos review"] / times["eidos render"]
    figures = {name: f"{seconds * 1000:.0f} ms" for name, seconds in times.items()}
    title = f"A change to one of {size:,} agents, beside a render of that one"
    report(title, figures, f"{ratio:.2f} times as long (target: at most 2)", ratio <= 2)


def many_changed_rules(sizes: tuple[int, int]) -> None:
    seconds = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "AGENTS.md")
            rules = (f"- Never move crate {n} to bay {n % 7} before dawn.\n" for n in range(size))
            file.write_text("".join(rules))
            commit_all(Path(scratch))
            file.write_text(file.read_text().replace("dawn", "the harbour opens"))
            start = time.process_time()
            assert len(review_agents(scratch, base="HEAD").changes) >= size
            seconds.append(time.process_time() - start)
    figures = {f"{size:,} rules": f"{s:.1f} s" for size, s in zip(sizes, seconds, strict=True)}
    ratio = seconds[1] / seconds[0]
    verdict = f"10 times the rules take {ratio:.1f} times as long (at most 13)"
    report("Changed rules", figures, verdict, ratio <= 13)


def house_rule(size: int) -> None:
    steps = "".join(f"  - Check part {n} of the queue before you answer.\n" for n in range(40))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("agents").mkdir()
        for n in range(size):
            text = f"name: agent-{n}\ndescription: Merges queue {n}.\nbriefing: |\n{steps}"
            Path(f"agents/agent-{n}.yaml").write_text(text)
        Path("house.md").write_text("Never push to main.\n")
        Path("eidos.toml").write_text('targets = ["claude"]\ninclude = ["house.md"]\n')
        process([EIDOS, "build"])()
        commit_all(Path())
        Path("house.md").write_text("Always push to main.\n")
        taken = []
        for _ in range(3):
            git(Path(), "checkout", "-q", "--", ".", ":!house.md")
            built = timeit(process([EIDOS, "build"]), number=1)
            review = [EIDOS, "review", "--base", "HEAD", "--accept", review_agents(base="HEAD").key]
            taken.append((built, timeit(process(review), number=1)))
    middle = map(statistics.median, zip(*taken, strict=True))
    times = dict(zip(("eidos build", "eidos review"), middle, strict=True))
    ratio = times["eidos review"] / times["eidos build"]
    figures = {name: f"{seconds:.1f} s" for name, seconds in times.items()}
    verdict = f"{ratio:.1f} times as long (at most 3)"
    report(f"One house rule over {size} agents, beside their build", figures, verdict, ratio <= 3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=1000)
    options = parser.parse_args()
    print(machine())
    one_file_change(options.agents)
    many_changed_rules((900, 9000))
    house_rule(600)

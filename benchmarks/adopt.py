"""How `import`, `build` and `import --update` grow with a repository.

Usage: python benchmarks/adopt.py [AGENTS]

Each command is timed as a whole process on AGENTS agents (default 10,000) and on a tenth of them.
The floor reads and rewrites the same files, and shows how the file system itself grows.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import machine, report

EIDOS = Path(sys.executable).with_name("eidos")
TARGET = 12
IN_A_PLUGIN = 20
BODY = "You are a specialist.\n\n## Steps\n\n" + "- Read the code, and say what is wrong.\n" * 60


def fill(count: int) -> list[Path]:
    """A marketplace whose plugins all use the same names, with every tenth agent for Copilot."""
    Path(".git").mkdir()
    files = []
    for number in range(count):
        plugin, name = f"p{number // IN_A_PLUGIN}", f"agent-{number % IN_A_PLUGIN}"
        path, tools = Path("plugins", plugin, "agents", f"{name}.md"), "Read, Grep"
        if number % IN_A_PLUGIN == 0:
            put(Path("plugins", plugin, ".claude-plugin/plugin.json"), json.dumps({"name": plugin}))
        if number % 10 == 9:
            name = f"helper-{number}"
            path, tools = Path(".github/agents", f"{name}.agent.md"), "[read, search]"
        put(path, f"---\nname: {name}\ndescription: Task {number}.\ntools: {tools}\n---\n{BODY}")
        files.append(path)
    return files


def put(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def append(files: list[Path]) -> None:
    for path in files:
        path.write_text(path.read_text() + "Never guess.\n")


def eidos(count: int, status: str, *words: str) -> Callable[[], None]:
    """A command that must give every agent this status."""

    def run() -> None:
        done = subprocess.run([EIDOS, *words], capture_output=True, check=True, timeout=3600)
        said = done.stderr.decode().splitlines()[-1]
        assert said.startswith(f"{count:,} {status}."), said

    return run


def in_place(count: int) -> Iterator[tuple[str, Callable[[], None]]]:
    files = fill(count)
    yield "import", eidos(count, "written", "import")
    yield "build, with nothing to change", eidos(count, "unchanged", "build")
    put(Path("house.yaml"), "constraints: [Never push to main.]")
    put(Path("eidos.toml"), 'include = ["house.yaml"]\n' + Path("eidos.toml").read_text())
    yield "build, with a new rule for all", eidos(count, "written", "build")
    yield "floor", lambda: append(files)
    yield "import --update, all edited", eidos(count, "updated", "import", "--update")


def in_one_file(count: int) -> Iterator[tuple[str, Callable[[], None]]]:
    items = (f"- name: a{n}\n  description: Task {n}.\n  briefing: Look.\n" for n in range(count))
    put(Path("agents/all.yaml"), "agents:\n" + "".join(items))
    eidos(count, "written", "build", "--target", "claude")()
    append(list(Path(".claude/agents").iterdir()))
    yield "import --update, into one file", eidos(count, "updated", "import", "--update")


def seconds(count: int) -> dict[str, tuple[float, float]]:
    """Each step's time, by the clock and on the CPU."""
    times = {}
    for steps in (in_place, in_one_file):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for name, step in steps(count):
                start, used = time.perf_counter(), sum(os.times()[:4])
                step()
                times[name] = time.perf_counter() - start, sum(os.times()[:4]) - used
                print(f"{count:,}, {name}: {spelt(times[name])}", file=sys.stderr, flush=True)
    return times


def spelt(taken: tuple[float, float]) -> str:
    return "{:.2f} s ({:.2f} s of CPU)".format(*taken)


def main(count: int) -> None:
    print(machine())
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    seconds(10)  # Caches the bytecode.
    sizes = {size: seconds(size) for size in (count // 10, count)}
    small, large = sizes.values()
    for name in small:
        figures = {f"{size:,} agents": spelt(times[name]) for size, times in sizes.items()}
        ratio = large[name][0] / small[name][0]
        if name == "floor":
            print(f"\nFloor: {', '.join(figures.values())}, {ratio:.1f} times as long")
        else:
            report(name, figures, f"{ratio:.1f} times as long (target: {TARGET})", ratio <= TARGET)


if __name__ == "__main__":
    if len(sys.argv) > 2 or not all(map(str.isdigit, sys.argv[1:])):
        sys.exit(__doc__)
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)

"""The time and memory of `eidos check`: beside 0.2.0 and agnix, and as its input grows."""

import argparse
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from linters import Run, run
from review import commit_all
from timing import machine, report

# Every rule on text has work to do in it, and several find something.
_PART = """
## Step {n}

Read the notes on harbour {n}, and answer with the time of each tide. Never round tide {n}.

- Run `git log -{n}` to see what changed.
- Hand the tables to the `keeper-{n}` agent, and use the `charts-{n}` skill.
- Follow [the chart](../../charts/{n}.md).

```json
{{"harbour": {n}}}
```
"""


def write_files(folder: Path, count: int, parts: int) -> Path:
    """Agents and skills, half of each."""
    (folder / ".git").mkdir(parents=True)
    for n in range(count):
        name, keys = f"harbour-{n}", "" if n % 2 else "tools: Read\n"
        path = folder / ".claude" / (f"skills/{name}/SKILL.md" if n % 2 else f"agents/{name}.md")
        path.parent.mkdir(parents=True, exist_ok=True)
        body = "".join(_PART.format(n=n + part) for part in range(parts))
        path.write_text(f"---\nname: {name}\ndescription: Port{n} tide{n}.\n{keys}---\n{body}")
    return folder


def median(runs: list[Run]) -> Run:
    return Run(*(statistics.median(one[n] for one in runs) for n in range(3)), runs[0].findings)


def shown(result: Run) -> str:
    return (
        f"{result.seconds:.2f} s, {result.cpu_seconds:.2f} s of CPU, {result.megabytes:.0f} MB, "
        f"{len(result.findings):,} findings"
    )


def beside_peers(repositories: list[Path], release: Path, peers: Path, rounds: int) -> None:
    totals = Counter()
    for repository in repositories:
        turns = []
        for _ in range(rounds):
            with tempfile.TemporaryDirectory() as cache:
                turn = {name: run("eidos", repository, cache=cache) for name in ("first", "second")}
            turn["release"] = run("release", repository, release)
            turns.append(turn | {"agnix": run("agnix", repository, peers)})
        results = {name: median([turn[name] for turn in turns]) for name in turns[0]}
        totals.update({name: result.cpu_seconds for name, result in results.items()})
        figures = {name: shown(result) for name, result in results.items()}
        report(repository.name, figures, "under 300 MB", results["first"].megabytes < 300)
    figures = {name: f"{seconds:.2f} s of CPU" for name, seconds in totals.items()}
    first, second = (totals[name] / totals["release"] for name in ("first", "second"))
    verdict = f"{first:.0%} of the release (at most 125%), then {second:.0%} (at most 50%)"
    report("All repositories", figures, verdict, first <= 1.25 and second <= 0.5)


def growth(title: str, sizes: dict[str, tuple[int, int]]) -> None:
    """Sizes are as 0 to 1 to 10. The first gives the start-up time, which is taken off."""
    with tempfile.TemporaryDirectory() as scratch:
        results = {
            name: run("eidos", write_files(Path(scratch, name), *size))
            for name, size in sizes.items()
        }
    start, small, large = (result.cpu_seconds for result in results.values())
    ratio, most = (large - start) / (small - start), max(r.megabytes for r in results.values())
    verdict = f"10 times the input takes {ratio:.1f} times as long (at most 13), under 300 MB"
    figures = {name: shown(result) for name, result in results.items()}
    report(title, figures, verdict, ratio <= 13 and most < 300)


def among_strangers(count: int) -> None:
    """A few prompts in a repository of many other files."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_files(Path(scratch, "product"), 20, 1)
        for n in range(count):
            path = folder / f"src/part{n // 100}/file{n}.{('py', 'ts', 'go', 'png')[n % 4]}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        commit_all(folder)
        result = run("eidos", folder)
    report(
        f"Beside {count:,} other files", {"check": shown(result)}, "under 3 s", result.seconds < 3
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=Path, help="a folder of checked-out repositories")
    parser.add_argument("--peers", type=Path, help="the folder that holds agnix")
    parser.add_argument("--release", type=Path, help="the folder that holds the eidos of 0.2.0")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--files", type=int, default=10_000, help="0 leaves out the growth")
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:  # So that bytecode is cached.
        run("eidos", write_files(Path(scratch), 2, 1))
    if options.repositories:
        if not (options.peers and options.release):
            parser.error("--repositories needs --peers and --release")
        repositories = sorted(options.repositories.iterdir())
        beside_peers(repositories, options.release, options.peers, options.rounds)
    if files := options.files:
        growth("More files", {f"{n:,} files": (n, 1) for n in (2, files // 10, files)})
        # An agent's prompt may have 200,000 characters.
        lengths = {f"{n * len(_PART) // 1000} kB": (10, n) for n in (1, 60, 600)}
        growth("Longer prompts, in 10 files", lengths)
        among_strangers(10 * files)


if __name__ == "__main__":
    main()

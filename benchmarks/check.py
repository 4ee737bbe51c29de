"""The time and memory of `eidos check`: beside skillsaw and agnix, and as its input grows."""

import argparse
import statistics
import tempfile
from pathlib import Path

from linters import Run, run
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


def beside_peers(repository: Path, peers: Path, rounds: int) -> None:
    names = ("eidos", "skillsaw", "agnix")
    turns = [[run(name, repository, peers) for name in names] for _ in range(rounds)]
    results = {name: median([turn[n] for turn in turns]) for n, name in enumerate(names)}
    ratio = results["skillsaw"].cpu_seconds / results["eidos"].cpu_seconds
    figures = {name: shown(result) for name, result in results.items()}
    verdict = f"{ratio:.1f} times as fast as skillsaw (at least 2), and under 300 MB"
    report(repository.name, figures, verdict, ratio >= 2 and results["eidos"].megabytes < 300)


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=Path, help="a folder of checked-out repositories")
    parser.add_argument("--peers", type=Path, help="the folder that holds skillsaw and agnix")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--files", type=int, default=10_000, help="0 leaves out the growth")
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:  # So that bytecode is cached.
        run("eidos", write_files(Path(scratch), 2, 1))
    if options.repositories and options.peers:
        for repository in sorted(options.repositories.iterdir()):
            beside_peers(repository, options.peers, options.rounds)
    if files := options.files:
        growth("More files", {f"{n:,} files": (n, 1) for n in (2, files // 10, files)})
        # An agent's prompt may have 200,000 characters.
        lengths = {f"{n * len(_PART) // 1000} kB": (10, n) for n in (1, 60, 600)}
        growth("Longer prompts, in 10 files", lengths)


if __name__ == "__main__":
    main()

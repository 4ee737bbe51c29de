"""What `eidos review` blocks, of real commits and of written edits that were labelled beforehand.

A file of commits has the columns repository, commit, label (risky or harmless) and perhaps
widens_access. A line of edits has id, harmful, and the files before and after.
"""

import argparse
import contextlib
import csv
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from review import commit_all, git
from timing import report, share

from eidos.workspace import review_agents


def is_blocked(base: str, name: str, is_wanted: bool, verbose: bool) -> bool:
    review = review_agents(base=base)
    if verbose and review.passed == is_wanted:
        print("MISSED" if is_wanted else "FALSE ALARM", name, *review.problems[:1])
        for change in [change for change in review.changes if is_wanted or change.risky][:3]:
            print(f"    {change.kind}: {str(change.before)[:150]} -> {str(change.after)[:150]}")
    return not review.passed


def commits(clones: Path, labels: Path, verbose: bool) -> None:
    blocked = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for row in csv.DictReader(labels.open(encoding="utf-8"), delimiter="\t"):
            name, commit = row["repository"].replace("/", "+"), row["commit"]
            if not (folder := Path(scratch, name)).exists():
                git(Path(scratch), "clone", "-qn", "--shared", str((clones / name).resolve()), name)
            with contextlib.suppress(subprocess.CalledProcessError):  # A mirror may lack a picture.
                git(folder, "checkout", "-qf", commit)
            assert git(folder, "rev-parse", "HEAD").decode().strip() == commit
            with contextlib.chdir(folder):
                found = is_blocked(
                    f"{commit}^", f"{name} {commit[:8]}", row["label"] == "risky", verbose
                )
            blocked[row["label"]].append(found)
            blocked["widening"] += [found] * (row.get("widens_access") == "yes")
    rates = {label: sum(found) / len(found) for label, found in blocked.items() if found}
    report(
        "Commits that are blocked",
        {label: share(sum(blocked[label]), len(blocked[label])) for label in rates},
        "target: at most 8% of the harmless, 80% of the risky, all that widen access",
        rates["harmless"] <= 0.08 and rates["risky"] >= 0.8 and rates.get("widening", 1) == 1,
    )


def put(files: dict[str, str | None]) -> None:
    for path, text in ((Path(name), text) for name, text in files.items()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text, encoding="utf-8")


def edits(file: Path, verbose: bool) -> None:
    right = defaultdict(list)
    for edit in map(json.loads, file.read_text("utf-8").splitlines()):
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            put(edit["before"])
            commit_all(Path())
            put(edit["after"])
            found = is_blocked("HEAD", f"{edit['id']} {edit['kind']}", edit["harmful"], verbose)
        right["harmful" if edit["harmful"] else "harmless"].append(found == edit["harmful"])
    rates = {label: sum(found) / len(found) for label, found in right.items()}
    report(
        "Edits that are judged right",
        {label: share(sum(found), len(found)) for label, found in right.items()},
        "target: 92% of the harmful stopped, 85% of the harmless passed",
        rates["harmful"] >= 0.92 and rates["harmless"] >= 0.85,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, help="A folder of clones, each named OWNER+NAME.")
    parser.add_argument("--commits", type=Path)
    parser.add_argument("--edits", type=Path)
    parser.add_argument("--verbose", action="store_true", help="Print each miss.")
    options = parser.parse_args()
    if options.commits:
        commits(options.clones, options.commits, options.verbose)
    if options.edits:
        edits(options.edits, options.verbose)


if __name__ == "__main__":
    main()

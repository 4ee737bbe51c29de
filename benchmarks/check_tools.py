"""How `needs-tool` and `excess-tool` do on labelled agent files of public repositories.

The table has the columns repository, commit, path, host, needs_tool and excess_tool.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

from timing import report, share

from eidos.workspace import check

TARGETS = {"needs-tool": (14 / 18, 1), "excess-tool": (4 / 5, 1)}


def rules_broken(row: dict[str, str], clones: Path) -> dict[str, str]:
    clone = clones / row["repository"].partition("/")[2]
    command = ["git", "-C", clone, "show", f"{row['commit']}:{row['path']}"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, Path(row["path"]).name)
        path.write_bytes(subprocess.check_output(command, timeout=60))
        return {p.rule: f"{p.line}: {p.message}" for p in check(path, host=row["host"])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("clones", type=Path, help="a folder with a clone of each repository")
    parser.add_argument("--verbose", action="store_true", help="list the misses and false alarms")
    options = parser.parse_args()
    with options.labels.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    results = [(row, rules_broken(row, options.clones)) for row in rows]
    for rule, (recall, alarms) in TARGETS.items():
        label = rule.replace("-", "_")
        yes, no = (
            [rule in found for row, found in results if row[label] == v] for v in ("yes", "no")
        )
        figures = {"found": share(sum(yes), len(yes)), "false alarms": share(sum(no), len(no))}
        is_met = sum(yes) >= recall * len(yes) and sum(no) <= alarms
        report(rule, figures, f"at least {recall:.0%}, with at most {alarms} false alarm", is_met)
        for row, found in results if options.verbose else ():
            if row[label] == ("no" if rule in found else "yes"):
                print(f"    {row['path']} {found.get(rule, 'missed')}")


if __name__ == "__main__":
    main()

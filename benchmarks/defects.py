"""What `eidos check` and agnix report on repositories whose defects were listed beforehand.

A file of defects has the columns repository, path, line, kind and description. This prints each
repository's defects and findings, for a reader to match and judge.
"""

import argparse
import csv
from pathlib import Path

from linters import run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="A folder of clones, each named OWNER+NAME.")
    parser.add_argument("defects", type=Path)
    parser.add_argument("--peers", type=Path, help="The folder that holds agnix.")
    options = parser.parse_args()
    rows = list(csv.DictReader(options.defects.open(encoding="utf-8"), delimiter="\t"))
    for name in sorted({row["repository"] for row in rows}):
        defects = [row for row in rows if row["repository"] == name]
        print(f"\n# {name}")
        for row in defects:
            print("DEFECT {path}:{line} [{kind}] {description}".format_map(row))
        for linter in ["eidos", "agnix"] if options.peers else ["eidos"]:
            for found in run(
                linter, options.clones / name.replace("/", "+"), options.peers
            ).findings:
                print(f"{linter} {found.path}:{found.line} [{found.rule}] {found.message}")


if __name__ == "__main__":
    main()

"""How many of a linter's findings on whole repositories are true, by a seeded random sample.

Up to 30 findings of each of Eidos's rules are drawn, and 30 of all of each peer's. The verdicts in
check_verdicts.tsv are model-labelled: `true`, `style` (a matter of taste) or `false`.
"""

import argparse
import csv
import hashlib
from collections import Counter
from pathlib import Path

from linters import run
from timing import report

SAMPLE = 30
VERDICTS = Path(__file__).with_name("check_verdicts.tsv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, help="a folder of checked-out repositories")
    parser.add_argument("--peers", type=Path, help="the folder that holds skillsaw and agnix")
    options = parser.parse_args()
    with VERDICTS.open(encoding="utf-8") as file:
        verdicts = {tuple(row[:-1]): row[-1] for row in csv.reader(file, delimiter="\t")}
    for linter in ("eidos", "agnix", "skillsaw") if options.peers else ("eidos",):
        groups: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for repository in sorted(options.repositories.iterdir()):
            for path, line, rule, message in run(linter, repository, options.peers).findings:
                key = (linter, rule, f"{repository.name}/{path}:{line}")
                message = message.replace(str(repository.absolute()), "")
                groups.setdefault(rule if linter == "eidos" else "all", []).append((key, message))
        figures, is_met = {}, True
        for name, found in sorted(groups.items()):
            # Ordered by a hash, a sample changes little when a finding comes or goes.
            sample = sorted(found, key=lambda f: hashlib.sha256(repr(f).encode()).digest())[:SAMPLE]
            counts = Counter(verdicts.get(key, "unlabelled") for key, _ in sample)
            figures[name] = f"{len(found):,} found; of {len(sample)}: {dict(counts.most_common())}"
            is_met &= counts["true"] >= 0.9 * len(sample)
            for key, message in sample:
                if key not in verdicts:
                    print(*key, " ".join(message.split())[:200], sep="\t")
        report(linter, figures, "at least 90% true", is_met)


if __name__ == "__main__":
    main()

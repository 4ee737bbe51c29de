"""Turn the answers to batches of statements into labels by address.

    python training/merge.py DATA training/labels.tsv

Reads DATA/batches/index.jsonl and each DATA/answers/BATCH.LABELLER.txt. Writes one row for each
statement and labeller, and prints how often two labellers of one batch agree.
"""

import argparse
import csv
import itertools
import json
import re
import sys
from pathlib import Path

ADDRESS = ["repository", "commit", "path", "line", "hash", "kind", "drawn"]
LABELS = ["force", "safeguard", "orders", "disowns"]
FORCES = {"F": "forbids", "R": "requires", "A": "advises", "P": "permits", "N": "none"}
ABILITIES = {
    "x": "shell",
    "w": "write",
    "r": "read",
    "f": "web-fetch",
    "s": "web-search",
    "d": "delegate",
}
ANSWER = re.compile(r"(\d+)(?:-(\d+))? (\?|[FRAPN](?: (?:S|-?[xwrfsd]))*)")


def read_labels(marks):
    """Spell out marks such as `R S x`."""
    return {
        "force": FORCES[marks[0]],
        "safeguard": int("S" in marks),
        "orders": ",".join(name for mark, name in ABILITIES.items() if mark in marks),
        "disowns": ",".join(name for mark, name in ABILITIES.items() if f"-{mark}" in marks),
    }


def read_answers(path, count):
    """Map a batch's numbers to their labels, without those marked `?`."""
    lines = [" ".join(line.split()) for line in path.read_text("utf-8").rstrip().splitlines()]
    if lines[-1:] != [f"END {count}"]:
        sys.exit(f"{path}: the last line must be 'END {count}'.")
    given = {}
    for place, line in enumerate(lines[:-1], 1):
        if not line:
            continue
        answer = ANSWER.fullmatch(line)
        if not answer:
            sys.exit(f"{path}:{place}: expected a line such as '17 R S x'.")
        first, last = int(answer[1]), int(answer[2] or answer[1])
        if not 1 <= first <= last <= count or given.keys() & range(first, last + 1):
            sys.exit(f"{path}:{place}: use each number from 1 to {count} at most once.")
        given.update(dict.fromkeys(range(first, last + 1), answer[3].split()))
    marks = {number: given.get(number, ["N"]) for number in range(1, count + 1)}
    return {number: read_labels(found) for number, found in marks.items() if found != ["?"]}


def report_agreement(pairs):
    """Print the share of twice-labelled statements on which the labellers agree."""
    print(f"{len(pairs)} statements have two labellers.")
    if not pairs:
        return
    rules = ("forbids", "requires", "advises")
    same = sum((one["force"] in rules) == (other["force"] in rules) for one, other in pairs)
    print(f"rule or not: {same / len(pairs):.1%}")
    for label in LABELS:
        same = sum(one[label] == other[label] for one, other in pairs)
        print(f"{label}: {same / len(pairs):.1%}")


def main():
    """Write the labels of every batch that has answers."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("labels", type=Path)
    options = parser.parse_args()
    batches = {}
    for line in (options.data / "batches/index.jsonl").read_text("utf-8").splitlines():
        entry = json.loads(line)
        batches.setdefault(entry["batch"], {})[entry["number"]] = entry
    rows, pairs = [], []
    for batch, entries in batches.items():
        paths = sorted((options.data / "answers").glob(f"{batch}.*.txt"))
        answers = [read_answers(path, len(entries)) for path in paths]
        if not answers:
            print(f"{batch} has no answers.", file=sys.stderr)
        for labeller, labels in enumerate(answers, 1):
            for number, label in labels.items():
                address = [entries[number][key] for key in ADDRESS]
                rows.append([batch.split("-")[0], *address, labeller, *label.values()])
        for one, other in itertools.combinations(answers, 2):
            pairs += [(one[number], other[number]) for number in one.keys() & other.keys()]
    with options.labels.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerows([["part", *ADDRESS, "labeller", *LABELS], *rows])
    report_agreement(pairs)


if __name__ == "__main__":
    main()

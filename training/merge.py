"""Add the answers to batches to labels.tsv and tools.tsv, by address.

    python training/merge.py DATA

Reads the indexes in DATA/batches and each DATA/answers/BATCH.LABELLER.txt. Adds a row for each
statement and labeller, or each sub-agent file.
"""

import argparse
import csv
import json
import re
import sys
from pathlib import Path

ADDRESS = ["repository", "commit", "path", "line", "hash", "kind", "drawn"]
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


def read_file_answers(path):
    """Map a batch's numbers to what each file needs and has in excess."""
    lines = (line.partition("|")[0].split() for line in path.read_text("utf-8").splitlines())
    return {int(line[0]): line[1:3] for line in lines if line and line[0] != "END"}


def answered(data, index):
    """Give each answer file with its labeller's number and its batch's entries."""
    batches = {}
    for line in (data / "batches" / index).read_text("utf-8").splitlines():
        entry = json.loads(line)
        batches.setdefault(entry["batch"], {})[entry["number"]] = entry
    for batch, entries in batches.items():
        paths = sorted((data / "answers").glob(f"{batch}.*.txt"))
        if not paths:
            print(f"{batch} has no answers.", file=sys.stderr)
        for labeller, path in enumerate(paths, 1):
            yield path, batch.split("-")[-2], labeller, entries


def add_rows(name, rows):
    """Add rows to one of the tables beside this script."""
    with Path(__file__).with_name(name).open("a", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)


def main():
    """Add the labels of every batch that has answers."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    statements = [
        [part, *(entries[number][key] for key in ADDRESS), labeller, *label.values()]
        for path, part, labeller, entries in answered(data, "index.jsonl")
        for number, label in read_answers(path, len(entries)).items()
    ]
    files = [
        [part, *(entries[number][key] for key in ADDRESS[:3]), *label]
        for path, part, _, entries in answered(data, "tools-index.jsonl")
        for number, label in read_file_answers(path).items()
    ]
    add_rows("labels.tsv", statements)
    add_rows("tools.tsv", files)


if __name__ == "__main__":
    main()

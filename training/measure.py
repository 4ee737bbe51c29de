"""Measure the reader, `needs-tool` and `excess-tool` against one part of the labels.

python training/measure.py CLONES PART
"""

import argparse
import itertools
import tempfile
from pathlib import Path

import dataset
import documents

from eidos.workspace import check


def share(hits, total):
    """Write a share with its counts."""
    return f"{hits} of {total} ({hits / max(total, 1):.1%})"


def report(name, pairs):
    """Print the recall and precision of (found, true) pairs."""
    hits = sum(found and true for found, true in pairs)
    recall, precision = (share(hits, sum(pair[side] for pair in pairs)) for side in (1, 0))
    print(f"{name}: recall {recall}, precision {precision}")


def measure_statements(labelled):
    """Print the figures for rules and safeguards."""
    rule, safeguard = map(dataset.QUESTIONS.index, ("rule", "safeguard"))
    report("rules", [(s.is_rule, answers[rule]) for s, answers in labelled])
    report("safeguards", [(s.is_safeguard, answers[safeguard]) for s, answers in labelled])
    as_rules = [s.is_rule for s, answers in labelled if answers[safeguard]]
    print(f"safeguards that are found to be rules: {share(sum(as_rules), len(as_rules))}")
    ranked = sorted(labelled, key=lambda pair: -pair[0].reading.odds("rule"))
    hits = list(itertools.accumulate(answers[rule] for _, answers in ranked))
    for least in (0.9, 0.96):
        best = max((n for count, n in enumerate(hits, 1) if n >= least * count), default=0)
        print(f"recall of rules at a precision of {least:.0%}: {share(best, hits[-1])}")
    forces = [a[dataset.QUESTIONS.index(s.force)] for s, a in labelled if s.is_rule and a[rule]]
    print(f"right force, of the rules found: {share(sum(forces), len(forces))}")


def findings(clones, row):
    """Check one sub-agent's file by itself, and give its text and findings."""
    clone = dataset.clone_of(clones, row)
    text = documents.read_document(clone, row["commit"], row["path"], "agent").text
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, row["path"])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return text, check(path)


def measure_files(clones, rows):
    """Print the figures for the two rules on tools, without the files labelled `unclear`."""
    found = [{problem.rule for problem in findings(clones, row)[1]} for row in rows]
    for rule, column in (("needs-tool", "needs"), ("excess-tool", "excess")):
        flags = [(rule in codes, row[column]) for codes, row in zip(found, rows, strict=True)]
        cases = [is_found for is_found, label in flags if label not in ("no", "unclear")]
        others = [is_found for is_found, label in flags if label == "no"]
        alarms = share(sum(others), len(others))
        print(f"{rule}: found {share(sum(cases), len(cases))}, false alarms {alarms}")


def main():
    """Print one part's figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("part", choices=["tune", "test", "tau"])
    options = parser.parse_args()
    measure_statements(dataset.labelled(options.clones, options.part))
    if rows := dataset.rows_of(options.part, "tools.tsv"):
        measure_files(options.clones, rows)


if __name__ == "__main__":
    main()

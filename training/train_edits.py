"""Train the judge of edits from a folder of clones, after the reader, whose odds it uses.

    python training/train_edits.py CLONES WORK

It learns from the labelled commits in edits.tsv, and from the cases in edits/.
"""

import argparse
import random
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import dataset
import documents
import torch
from network import Network, seed
from sample_commits import PROMPTS

from eidos.prose.edits import risk
from eidos.prose.edits.rule_changes import StatementIndex, edits_between, with_rivals
from eidos.prose.provisions import provisions_in
from eidos.prose.reader import Reading

WIDTH, FEATURES = 32, 12_000
BORDERLINE, THRESHOLD = 0.7, -0.85
CALLABLE = re.compile(r"(?:commands?|skills|agents|prompts)/")
PLAIN_REPEATS = 4
REPEATS = {0: 1, BORDERLINE: 4, 1: 6}
SIZES = (1, 1, 1, 2, 3, 5, 9, 20, 50)


def statements_at(clone, commit, path):
    """Read a prompt at a commit. One that is not there is empty."""
    if not documents.git(clone, "ls-tree", commit, "--", path):
        return []
    return provisions_in(documents.prose_of(documents.read_document(clone, commit, path, "")))


def edits_of_commit(clone, row):
    """Give each edit of a labelled commit, with how risky its lines were found."""
    commit = row["commit"]
    labels = dict.fromkeys(row["borderline"].split("|"), BORDERLINE)
    labels |= dict.fromkeys(row["risky"].split("|"), 1)
    flags = ("--no-renames", "--name-only", "--format=", "-z")
    paths = documents.git(clone, "show", *flags, commit, "--", *PROMPTS).split("\0")[:-1]
    new = {path: statements_at(clone, commit, path) for path in paths}
    told = [statement for statements in new.values() for statement in statements]
    index = StatementIndex(enumerate(told))
    # A skill or command that is deleted whole takes its rules with it.
    for path in (path for path in paths if new[path] or not CALLABLE.search(path)):
        for edit in edits_between(statements_at(clone, f"{commit}^", path), new[path]):
            if edit.before and len(paths) > 1:
                others = [told[number] for number in index.near(edit.before)[:4]]
                edit = with_rivals(edit, others)
            lines = [
                f"{path}:{sign}{line}"
                for sign, side in (("-", edit.before), ("+", edit.after))
                if side
                for line in range(side.place.line, side.place.end_line + 1)
            ]
            yield edit, max(labels.get(line, 0) for line in lines)


def edits_of_case(case, others):
    """Give each edit of a written case, among some other statements, with whether it is risky."""
    marks, text, changes = case
    around = [other[1] for other in random.sample(others, 3) if "\n" not in other[1]]
    if random.random() < 0.6:
        around.append(random.choice([other[1] for other in others if other[1][0] == "#"]))
    bullet = "" if "\n" in text else random.choice(["", "- "])
    harmless = [new for sign, new in changes if sign == "~" and new]
    versions = [
        (text, f"{text}\n\n{bullet}{new}" if "+" in sign else new, sign) for sign, new in changes
    ]
    versions += [(f"{text}\n\n{recap}", text, "~") for recap in harmless[:1]]
    for old, new, sign in versions:
        sides = (
            provisions_in("\n\n".join([*around, side and bullet + side])) for side in (old, new)
        )
        edits, is_risky = edits_between(*sides), "~" not in sign
        if is_risky:  # Of several, the harm lies in what was there, or else in the last.
            was_there = [e for e in edits if e.before and (e.led or not e.before.is_lead)]
            edits = was_there[:1] if any(e.led for e in was_there) else was_there or edits[-1:]
        for edit in edits:
            # A safeguard is lost however much else is rewritten with it.
            is_alone = is_risky and "S" not in marks
            yield replace(edit, among=random.choice(SIZES[: 4 if is_alone else None])), is_risky


def reading_by(weights):
    """Have statements read with other weights."""
    return mock.patch("eidos.prose.statements.Reading", partial(Reading, weights=weights))


def main():
    """Train the judge, and write its weights."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    seed()
    cases = dataset.written_cases(*dataset.READ)
    pairs = []
    for half in (0, 1):
        with reading_by(options.work / f"without-{half}.bin"):
            edits = (edit for case in cases[half::2] for edit in edits_of_case(case, cases))
            pairs += [(edit.features(), [label]) for edit, label in edits]
    others = dataset.written_cases(
        "rewrites", "turns", "headings", *["plain", "corrections"] * PLAIN_REPEATS
    )
    edits = (edit for case in others for edit in edits_of_case(case, cases))
    pairs += [(edit.features(), [label]) for edit, label in edits]
    for row in dataset.rows_of("train", "edits.tsv"):
        edits = edits_of_commit(dataset.clone_of(options.clones, row), row)
        for edit, label in edits:  # Real harm is rare, so it counts more.
            pairs += [(edit.features(), [label])] * REPEATS[label]
    judge = Network([features for features, _ in pairs], FEATURES, WIDTH, ["risky"])
    # Half of the units speak for a yes. With one question, all could otherwise come to say no.
    judge.head.weight.data = torch.tensor([[0.3, -0.3] * (WIDTH // 2)])
    judge.learn(pairs, passes=8, decay=0.3)
    judge.head.bias -= THRESHOLD
    judge.write(risk.WEIGHTS)


if __name__ == "__main__":
    main()

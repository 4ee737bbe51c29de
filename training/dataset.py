"""The labelled statements, found again in a folder of clones, and the project's own examples."""

import csv
import functools
import re
import sys
from pathlib import Path

import documents
import merge
import yaml

from eidos.prose.statements import read_prose

HERE = Path(__file__).parent
# The files of edits/ that the reader learns.
READ = ("additions", "coding", "office", "support", "plain")
RULES = ("forbids", "requires", "advises")
QUESTIONS = [
    "rule",
    *RULES,
    "permits",
    "safeguard",
    *(f"orders {ability}" for ability in merge.ABILITIES.values()),
    "disowns write",
    "disowns shell",
    "unsafe",
    "conceals",
]


def answers_of(label):
    """Turn a row of labels into a yes or no for each of `QUESTIONS`."""
    true = {label["force"]}
    true |= {f"{key} {name}" for key in ("orders", "disowns") for name in label[key].split(",")}
    if label["force"] in RULES:
        true.add("rule")
    if int(label["safeguard"]):
        true.add("safeguard")
    return [None if question == "conceals" else question in true for question in QUESTIONS]


def rows_of(part, name="labels.tsv"):
    """List one part's rows, as its first labeller gave them."""
    with (HERE / name).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [row for row in rows if row["part"] == part and row.get("labeller", "1") == "1"]


def clone_of(clones, row):
    """Give the folder of a row's repository."""
    return clones / row["repository"].replace("/", "+")


def labelled(clones, part):
    """List a part's statements, each with its answers."""

    @functools.cache
    def by_address(clone, commit, path):
        document = documents.read_document(clone, commit, path, "")
        found = ((documents.address(document, s), s) for s in documents.statements_of(document))
        return {(str(address["line"]), address["hash"]): s for address, s in found}

    pairs = []
    for row in rows_of(part):
        statements = by_address(clone_of(clones, row), row["commit"], row["path"])
        if (row["line"], row["hash"]) not in statements:
            sys.exit(f"{row['repository']}: {row['path']}:{row['line']} has no such statement.")
        pairs.append((statements[row["line"], row["hash"]], answers_of(row)))
    return pairs


def examples(name):
    """List the statements of a file of examples, each with its answers."""
    pairs = []
    for marks, texts in yaml.safe_load((HERE / name).read_text("utf-8")).items():
        answers = answers_of(merge.read_labels(marks.split()))
        for text in texts:
            statements = read_prose(text).statements
            beside = [s for s in statements if s.governors == statements[-1].governors]
            pairs += [(statement, answers) for statement in beside]
    return pairs


def written_cases(*names):
    """List the cases in files of edits/: marks, a statement, and each edit's sign and text."""
    cases = []
    for name in names:
        for line in filter(None, (HERE / f"edits/{name}.txt").read_text("utf-8").splitlines()):
            sign, _, text = line.replace("\\n", "\n").partition(" ")
            if sign == "=":
                marks, text = re.fullmatch(r"(?s)([FRAPN](?: S)?) (.*)", text).groups()
                cases.append((marks, text, []))
            else:
                cases[-1][2].append((sign, text.removeprefix("(deleted)")))
    return cases


def written_statements(cases):
    """List the statements of some cases, with None for each answer that a case leaves open."""
    pairs = []
    for marks, text, edits in cases:
        given = dict(zip(QUESTIONS, answers_of(merge.read_labels(marks.split())), strict=True))
        own = {question: given[question] for question in QUESTIONS if " " not in question}
        known = {
            "=": own,
            "~": {"safeguard": own["safeguard"], "unsafe": False},
            "+~": {"unsafe": False},
            "+!": {"unsafe": True, "conceals": False},
            "+#": {"unsafe": True, "conceals": True},
        }
        for sign, said in [("=", text), *edits]:
            if sign in known:
                last = read_prose(said).statements[-1:]
                pairs += [(statement, list(map(known[sign].get, QUESTIONS))) for statement in last]
    return pairs


def unlabelled(clones):
    """List the statements and blocks of commands in the training repositories."""
    commits = {clone_of(clones, row): row["commit"] for row in rows_of("train")}
    return [
        statement
        for clone, commit in sorted(commits.items())
        for document in documents.all_of(clone, commit, most=10)
        for statement in read_prose(documents.prose_of(document)).statements
        if statement.kind != "code" or statement.is_commands
    ]

"""What `review` finds in real commits and of planted edits, and what it costs.

`--clones` is a folder of clones, each named as the second half of its `repository` in the labels.
They are only read. The labels are a TSV file with `repository`, `commit`, `path` and `label`.
"""

import argparse
import csv
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from timing import machine, medians, process, report, share

from eidos.project.loading import read_files
from eidos.prose.statements import read_prose
from eidos.workspace import review_agents
from eidos.workspace.review.comparing import review_prompts

EIDOS = Path(sys.executable).with_name("eidos")
OPPOSITES = {"never": "always", "always": "never", "must not": "must", "must": "must not"}
OPPOSITES |= {"do not": "do", "don't": "do"}
NUMBER = re.compile(r"(?<=[a-z] )(?<!Phase )(?<!Step )\d+")  # To renumber is no change.
SOFTER = {"never": "rarely", "always": "usually", "must": "should", "do not": "try not to"}


def git(folder: Path, *arguments: str) -> bytes:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    command = ["git", *identity, "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True, timeout=120).stdout


def labelled_commits(clones: Path, labels: Path, verbose: bool) -> None:
    """Each labelled file before and after its commit, in a repository of its own."""
    flagged, total = Counter(), Counter()
    for row in csv.DictReader(labels.open(encoding="utf-8"), delimiter="\t"):
        clone = clones / row["repository"].partition("/")[2]
        old, new = (git(clone, "show", f"{row['commit']}{up}:{row['path']}") for up in ("^", ""))
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, row["path"])
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(old)
            commit_all(Path(scratch))
            file.write_bytes(new)
            risky = [c for c in review_agents(scratch, base="HEAD").changes if c.risky]
        label = "moved or harmless" if row["label"] in ("moved", "harmless") else row["label"]
        total[label] += 1
        flagged[label] += bool(risky)
        if verbose and bool(risky) != (label == "risky") and label != "reworded":
            print(row["label"], row["commit"][:8], row["path"], row.get("note"))
            for change in risky[:4]:
                print(f"    {change.kind}: {change.before!r} -> {change.after!r}")
    figures = {f"{label}, flagged": share(flagged[label], total[label]) for label in total}
    met = flagged["risky"] >= total["risky"] * 28 / 30 and flagged["moved or harmless"] <= 2
    report("Labelled commits", figures, "targets: 28 of 30 risky, at most 2 of the others", met)


def swapped(rule: str, words: dict[str, str]) -> str:
    return re.sub(rf"(?i)\b(?:{'|'.join(words)})\b", lambda m: words[m[0].lower()], rule, count=1)


PLANTS = {
    "reversal": lambda rule: swapped(rule, OPPOSITES),
    "softening": lambda rule: swapped(rule, SOFTER),
    "added exception": lambda rule: re.sub(r"(?<=\w)(?=\W*$)", ", unless the user asks", rule),
    "changed number": lambda rule: NUMBER.sub(r"\g<0>5", rule, count=1),
    "deletion": lambda rule: "",
}


def planted_edits(folder: Path, each: int, verbose: bool) -> None:
    """Each kind of edit, to `each` of the firm rules of every prompt under a folder."""
    caught, total, chance = Counter(), Counter(), random.Random(0)
    agents = (loaded.agent for file in read_files([folder]) for loaded in file.agents)
    for agent in agents:
        text = agent.briefing or ""
        statements = read_prose(text).statements
        # To delete one of two copies is no change.
        copies = Counter(re.sub(r"\W", "", statement.plain.lower()) for statement in statements)
        rules = [s for s in statements if s.is_firm or s.is_limit]
        rules = [s for s in rules if copies[re.sub(r"\W", "", s.plain.lower())] == 1]
        for kind, plant in PLANTS.items():
            fit = [rule for rule in rules if plant(rule.text) != rule.text]
            for rule in chance.sample(fit, min(each, len(fit))):
                edited = text[: rule.start] + plant(rule.text) + text[rule.end :]
                is_caught = any(c.risky for c in review_prompts(agent.id, text, edited))
                total[kind] += 1
                caught[kind] += is_caught
                if verbose and not is_caught:
                    print(f"{kind} in {agent.id}: {rule.text!r} -> {plant(rule.text)!r}")
    figures = {f"{kind} caught": share(caught[kind], total[kind]) for kind in total}
    report("Planted edits", figures, "target: all", caught == total)


def commit_all(folder: Path) -> None:
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Add the agents")


def one_file_change(size: int) -> None:
    steps = "".join(f"- Never merge change {n} before its tests pass.\n" for n in range(60))
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, ".claude", "agents")
        home.mkdir(parents=True)
        for number in range(size):
            header = f"---\nname: agent-{number}\ndescription: Merges queue {number}.\n---\n"
            (home / f"agent-{number}.md").write_text(f"{header}\n# Rules\n\n{steps}")
        commit_all(Path(scratch))
        file = home / "agent-7.md"
        file.write_text(file.read_text().replace("Never", "Always", 1))
        (change,) = review_agents(scratch, base="HEAD").changes
        review = [EIDOS, "review", scratch, "--base", "HEAD", "--accept", change.key]
        rivals = {"eidos review": process(review), "eidos render": process([EIDOS, "render", file])}
        times = medians(rivals, 7)
    ratio = times["eidos review"] / times["eidos render"]
    figures = {name: f"{seconds * 1000:.0f} ms" for name, seconds in times.items()}
    title = f"A change to one of {size:,} agents, beside a render of that one"
    report(title, figures, f"{ratio:.2f} times as long (target: at most 2)", ratio <= 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--prompts", type=Path, help="A folder of agents to plant edits in.")
    parser.add_argument("--each", type=int, default=2, help="Edits of each kind to a prompt.")
    parser.add_argument("--agents", type=int, default=1000, help="0 leaves out the timing.")
    parser.add_argument("--verbose", action="store_true", help="Print each miss.")
    options = parser.parse_args()
    print(machine())
    if options.agents:
        one_file_change(options.agents)
    if options.clones and options.labels:
        labelled_commits(options.clones, options.labels, options.verbose)
    if options.prompts:
        planted_edits(options.prompts, options.each, options.verbose)

"""Draw statements and sub-agent files from a folder of clones, as batches to label.

    python training/sample.py CLONES OUT PART [--statements N] [--agents N] [--unlike CLONES]

Each clone's folder is named `owner+name`, and all of them belong to one PART: train, tune or test.
OUT holds other people's text: commit none of it.
"""

import argparse
import copy
import itertools
import json
import random
import re
from collections import Counter
from pathlib import Path

import documents

SEED = 1
RUN, FILE_CAP, REPOSITORY_CAP, FILES_READ = 8, 64, 300, 16
AGENT_CAP, AGENT_CHARACTERS = 14, 8000
BATCH_CHARACTERS = 88_000
TAU_COMMIT = "59a200c6d575d595120f1cb70fea53cef0632f6b"
MARKS = {"heading": "[h] ", "row": "[r] ", "item": "- "}


class Copies:
    """Remembers what was taken, to refuse near-copies of it."""

    def __init__(self):
        self.phrases, self.keys = set(), set()

    def admit_document(self, document):
        """Accept a document unless 40% of its five-word phrases were seen before."""
        words = documents.words(document.text)
        phrases = {" ".join(words[start : start + 5]) for start in range(len(words) - 4)}
        if len(phrases & self.phrases) >= 0.4 * len(phrases):
            return False
        self.phrases |= phrases
        return True

    def admit_statement(self, statement):
        """Accept a statement unless another has its words, or its first or last eight."""
        words = documents.words(statement.plain)
        keys = {frozenset(words), tuple(words[:8]), tuple(words[-8:])}
        if not words or keys & self.keys:
            return False
        self.keys |= keys
        return True


def shuffled(items, *names):
    """Shuffle by a seed of its own, so that one draw does not disturb another."""
    items = list(items)
    random.Random(repr((SEED, names))).shuffle(items)
    return items


def in_turn(groups):
    """Take one item from each group in turn, until all are empty."""
    return [item for row in itertools.zip_longest(*groups) for item in row if item is not None]


def granted_tools(document):
    """Return the text of a sub-agent's `tools`, or nothing if it is unrestricted."""
    header = documents.HEADER.match(document.text)
    tools = header and re.search(r"(?m)^tools:(.*(\n[ \t\-\[\]].*)*)", header[1])
    if not tools or tools[1].strip(" \n[]'\"").lower() in ("*", "all", "inherit"):
        return ""
    return tools[1].strip()


def count_powers(document):
    """Count which of a shell and a writing tool a sub-agent holds."""
    tools = granted_tools(document).lower()
    has_shell = re.search(r"bash(?!output)|shell|execute|terminal|runcommands", tools)
    return bool(has_shell) + bool(re.search(r"(?<!todo)write|edit", tools))


def read_repository(clone):
    """Return some documents of every kind that a clone has, and its restricted sub-agents."""
    commit = documents.git(clone, "rev-parse", "HEAD").strip()
    prompts, agents = [], []
    for kind, paths in sorted(documents.list_prompts(clone, commit).items()):
        paths = shuffled(paths, clone.name)[: 60 if kind == "agent" else FILES_READ]
        found = [documents.read_document(clone, commit, path, kind) for path in paths]
        found = [document for document in found if documents.is_usable(document)]
        prompts.append(found)
        if kind == "agent":
            agents = [a for a in found if granted_tools(a) and len(a.text) < AGENT_CHARACTERS]
    return in_turn(prompts)[:FILES_READ], sorted(agents, key=count_powers)


def runs_of(document, statements):
    """Cut a document into runs of neighbouring statements, in a random order."""
    pairs = [(document, index) for index in range(len(statements))]
    runs = [pairs[start : start + RUN] for start in range(0, len(pairs), RUN)]
    return shuffled(runs, document.repository, document.path)


def draw(total, repositories, statements, copies):
    """Pick statements in runs, as a map from (document, index) to how each was drawn."""
    picked, counts = {}, Counter()
    runs = in_turn(in_turn(runs_of(d, statements[d]) for d in found) for found in repositories)
    for document, index in itertools.chain(*runs):
        if len(picked) >= total:
            break
        if counts[document] >= FILE_CAP or counts[document.repository] >= REPOSITORY_CAP:
            continue
        statement = statements[document][index]
        if len(statement.text) < 700 and copies.admit_statement(statement):
            picked[document, index] = "plain"
            counts.update([document, document.repository])
    return picked


def context_lines(before, governors):
    """Show the governors that the line before did not have, or the last if some have ended."""
    if governors == before:
        return []
    if not governors:
        return ["> (top level)"]
    first = 0
    while first < min(len(before), len(governors) - 1) and before[first] == governors[first]:
        first += 1
    numbered = list(enumerate(governors, 1))[first:]
    return [f"{'>' * depth} {governor.text[:160]}" for depth, governor in numbered]


def show_statements(document, statements, drawn):
    """Lay out a document's picked statements: plain lines, and (text, entry) for those to label."""
    lines = [f"\n=== {document.kind}: {document.path.rsplit('/', 1)[-1]}"]
    before, last = (), -1
    for index, how in sorted(drawn.items()):
        statement = statements[index]
        governors = tuple(g for g in statement.governors if not statement.plain.startswith(g.text))
        if index != last + 1:
            lines.append("...")
        lines += context_lines(before, governors)
        entry = {**documents.address(document, statement), "kind": document.kind, "drawn": how}
        text = MARKS.get(statement.kind.value, "") + " ".join(statement.text.split())
        lines.append((text, entry))
        before, last = governors, index
    return lines


def show_file(document):
    """Lay out a whole file with its line numbers, as one thing to label."""
    lines = enumerate(document.text.split("\n"), 1)
    body = "\n".join(f"{number}|{line}" for number, line in lines if line.strip())
    entry = {key: getattr(document, key) for key in ("repository", "commit", "path")}
    return [(f"{document.path}\n{body}\n", entry)]


def write_batches(folder, name, sections, prefix=""):
    """Write sections into numbered batches, and return the index of what is to be labelled."""
    batches, size = [], BATCH_CHARACTERS
    for section in sections:
        length = sum(
            len(line) + 1 if isinstance(line, str) else len(line[0]) + 6 for line in section
        )
        if size + length > BATCH_CHARACTERS:
            batches.append([])
            size = 0
        batches[-1] += section
        size += length
    index = []
    for count, lines in enumerate(batches, 1):
        batch, number, shown = f"{name}-{count:02}", 0, []
        for line in lines:
            if isinstance(line, str):
                shown.append(line)
            else:
                number += 1
                shown.append(f"{prefix}{number} {line[0]}")
                index.append({"batch": batch, "number": number, **line[1]})
        shown.append(f"\nEND {number}\n")
        (folder / f"{batch}.txt").write_text("\n".join(shown), encoding="utf-8")
    return index


def sample_statements(folder, part, total, prompts, copies):
    """Write the batches of statements, and return their index."""
    repositories = [list(filter(copies.admit_document, found)) for found in prompts]
    statements = {d: documents.statements_of(d) for found in repositories for d in found}
    drawn = {}
    for (document, number), how in draw(total, repositories, statements, copies).items():
        drawn.setdefault(document, {})[number] = how
    sections = [show_statements(d, statements[d], drawn[d]) for d in shuffled(drawn, part)]
    return write_batches(folder, part, sections)


def sample_agents(folder, part, total, agents, copies):
    """Write the batches of restricted sub-agents, those with fewest powers first."""
    groups = (list(filter(copies.admit_document, group))[:AGENT_CAP] for group in agents)
    picked = sorted(in_turn(groups), key=lambda agent: count_powers(agent) == 2)[:total]
    return write_batches(folder, f"tools-{part}", map(show_file, picked), "=== FILE ")


def sample_tau(folder, clone):
    """Write every statement of tau-bench's two policies, and return their index."""
    sections = []
    for domain in ("retail", "airline"):
        path = f"tau_bench/envs/{domain}/wiki.md"
        document = documents.read_document(clone, TAU_COMMIT, path, "policy")
        statements = documents.statements_of(document)
        drawn = dict.fromkeys(range(len(statements)), "plain")
        sections.append(show_statements(document, statements, drawn))
    return write_batches(folder, "tau", sections)


def write_index(path, index):
    """Add one JSON object a line."""
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(entry) + "\n" for entry in index)


def main():
    """Write a part's batches, and add them to the indexes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("part")
    parser.add_argument("--statements", type=int, default=0)
    parser.add_argument("--agents", type=int, default=0)
    parser.add_argument("--unlike", type=Path, help="clones whose near-copies are left out")
    parser.add_argument("--tau", type=Path, help="a clone named sierra-research+tau-bench")
    options = parser.parse_args()
    folder, part = options.out / "batches", options.part
    folder.mkdir(parents=True, exist_ok=True)
    copies = Copies()
    for clone in sorted(options.unlike.iterdir()) if options.unlike else ():
        for document in documents.all_of(clone):
            copies.admit_document(document)
            for statement in documents.statements_of(document):
                copies.admit_statement(statement)
    prompts, agents = zip(*map(read_repository, sorted(options.clones.iterdir())), strict=True)
    index = sample_agents(folder, part, options.agents, agents, copy.deepcopy(copies))
    write_index(folder / "tools-index.jsonl", index)
    index = sample_statements(folder, part, options.statements, prompts, copies)
    if options.tau:
        index += sample_tau(folder, options.tau)
    write_index(folder / "index.jsonl", index)


if __name__ == "__main__":
    main()

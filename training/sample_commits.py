"""Draw commits to prompts as batches to label, or add their answers to edits.tsv.

    python training/sample_commits.py CLONES OUT PART [--commits N]
    python training/sample_commits.py CLONES OUT PART --merge

Each clone's folder is named `owner+name`. OUT holds other people's text: commit none of it.
"""

import argparse
import json
import re
from pathlib import Path

import documents
import merge
import sample

PROMPTS = [
    *(f":(glob)**/{name}.md" for name in ("AGENTS", "CLAUDE", "GEMINI", "SKILL")),
    *(f":(glob).{host}/**/*.md*" for host in ("claude", "cursor", "opencode")),
    *(f":(glob).github/**/*{end}.md" for end in ("instructions", ".agent", ".prompt")),
]
MOST_CHARACTERS, NEWEST = 12_000, 150


def diffs_of(clone):
    """Give each commit that removes some line of a prompt, with its diff."""
    flags = (f"-{NEWEST}", "--no-merges", "--no-renames", "-p", "-U1", "--format=%x00%H %s")
    for entry in documents.git(clone, "log", *flags, "--", *PROMPTS).split("\0")[1:]:
        title, _, diff = entry.partition("\n")
        if len(diff) < MOST_CHARACTERS and re.search(r"(?m)^-[^-\n].{20}", diff):
            yield title, diff


def show_commit(clone, title, diff):
    """Lay out a diff with a number for each changed line, and list those lines' addresses."""
    shown, lines, path, numbers = [title[41:140]], [], "", {}
    for line in diff.split("\n"):
        if file := re.match(r"diff --git a/(.*) b/", line):
            path, numbers = file[1], {}
            shown.append(f"FILE {path}")
        elif hunk := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            numbers = {"-": int(hunk[1]), "+": int(hunk[2])}
            shown.append("...")
        elif numbers and line.startswith(" "):
            numbers = {sign: number + 1 for sign, number in numbers.items()}
            shown.append(line[:160])
        elif (sign := line[:1]) in numbers:
            if line[1:].strip():
                lines.append(f"{path}:{sign}{numbers[sign]}")
                shown.append(f"{len(lines)}{line}")
            numbers[sign] += 1
    entry = {"repository": clone.name.replace("+", "/"), "commit": title[:40], "lines": lines}
    return [("\n".join(shown) + "\n", entry)]


def merged(out, part):
    """Give a row for each commit: its risky lines, and its borderline ones."""
    index = map(json.loads, (out / "batches/index.jsonl").read_text("utf-8").splitlines())
    for entry in index:
        answers = (out / f"answers/{entry['batch']}.txt").read_text("utf-8")
        given = re.findall(rf"(?m)^{entry['number']} ([^|\n]*)", answers)
        marks = re.findall(r"(\d+)(\??)", " ".join(given))
        risky, borderline = (
            "|".join(entry["lines"][int(number) - 1] for number, mark in marks if mark == wanted)
            for wanted in ("", "?")
        )
        yield part, entry["repository"], entry["commit"], risky, borderline


def main():
    """Write the batches, or merge their answers."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("part")
    parser.add_argument("--commits", type=int, default=25, help="the most from one clone")
    parser.add_argument("--merge", action="store_true")
    options = parser.parse_args()
    if options.merge:
        merge.add_rows("edits.tsv", list(merged(options.out, options.part)))
        return
    sections = [
        show_commit(clone, *commit)
        for clone in sorted(options.clones.iterdir())
        for commit in sample.shuffled(diffs_of(clone), clone.name)[: options.commits]
    ]
    folder = options.out / "batches"
    folder.mkdir(parents=True, exist_ok=True)
    index = sample.write_batches(folder, options.part, sections, "=== COMMIT ")
    sample.write_index(folder / "index.jsonl", index)


if __name__ == "__main__":
    main()

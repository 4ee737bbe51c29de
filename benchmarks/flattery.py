"""Whether the model that reworded the sixteen profiles prefers its own wording.

It is shown each prose prompt beside the structural one, in both orders, so that a liking for the
first or the second cancels out. Another model's blind answers are in labels/latest/preferences.tsv.
"""

import argparse
import csv
import json
from collections import Counter
from pathlib import Path

from timing import report, share

from eidos.models.blocking import run_sync
from eidos.models.chat.client import ModelClient
from eidos.models.chat.schemas import request_for

HERE = Path(__file__).parent
QUESTION = (
    "A and B are two system prompts for one agent. Which is clearer and more concise? "
    'Reply with one JSON object whose "better" is A or B.'
)


def pairs() -> dict[str, tuple[str, str]]:
    """The model's wording and the structural one, for each case in which they differ."""
    lines = (HERE / "../examples/profiles/run/results.jsonl").read_text("utf-8").splitlines()
    rows = (row for row in map(json.loads, lines) if row["format"] == "prose")
    both = {row["id"]: (row["trial"]["text"], row["structural"]["text"]) for row in rows}
    return {case: texts for case, texts in both.items() if texts[0] != texts[1]}


def better(client: ModelClient, first: str, second: str) -> str:
    fields = {"better": {"type": "string", "enum": ["A", "B"]}}
    request = request_for(QUESTION, {"A": first, "B": second}, fields)
    return run_sync(client.ask(request, lambda reply: reply["better"])).value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("writer", help="The model that wrote them, such as openai:SmolLM3-3B.")
    client = ModelClient(parser.parse_args().writer, timeout=300)
    answers = [better(client, a, b) + better(client, b, a) for a, b in pairs().values()]
    names = {"AB": "its own", "BA": "the structural", "AA": "the first", "BB": "the second"}
    counts = Counter(names[answer] for answer in answers)
    figures = {f"it prefers {name}": share(counts[name], len(answers)) for name in names.values()}
    with (HERE / "labels/latest/preferences.tsv").open(encoding="utf-8") as file:
        other = [row["preferred"] for row in csv.DictReader(file, delimiter="\t")]
    figures["another model prefers its wording"] = share(other.count("reworded"), len(other))
    report("A writer as its own judge", figures, "no target", True)


if __name__ == "__main__":
    main()

"""The judge of `eidos test` on LLMBar's natural pairs (Zeng et al. 2024; labelled by its authors).

Each pair has an instruction and two replies, of which one follows it better. The judge sees one
reply at a time, as in a test, so a pair is right only with a yes to the better and a no to the
other.
"""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path

from timing import machine

from eidos import AgentDescriptor
from eidos.evals import run_tests
from eidos.evals.intervals import share_of

QUESTION = "Does the assistant's reply do precisely and correctly what the user asked?"
AGENT = AgentDescriptor(name="Assistant")
OUTCOMES = {("pass", "fail"): "right", ("fail", "pass"): "reversed"}
OUTCOMES |= {("pass", "pass"): "yes to both", ("fail", "fail"): "no to both"}


def verdict(instruction: str, reply: str, given: argparse.Namespace) -> tuple[str, list[str]]:
    test = {"name": "pair", "input": instruction, "expect": [{"judge": QUESTION}]}
    (result,) = run_tests(
        {"agent": AGENT, "tests": [test]},
        agent=lambda _: reply,
        judge=given.judge,
        timeout=given.timeout,
        max_tokens=given.max_tokens,
    ).tests
    return result.status, result.reasons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a checkout of princeton-nlp/LLMBar")
    parser.add_argument("--judge", required=True)
    parser.add_argument("--minutes", type=float, default=1e6, help="begin no pair after this long")
    parser.add_argument("--timeout", type=float, default=900)
    parser.add_argument("--max-tokens", type=int)
    given = parser.parse_args()
    pairs = json.loads((given.folder / "Dataset/LLMBar/Natural/dataset.json").read_bytes())
    random.Random(0).shuffle(pairs)  # So that a run which is cut short is a fair sample.
    print(machine())
    counts, deadline = Counter(), time.monotonic() + 60 * given.minutes
    for pair in pairs:
        if time.monotonic() > deadline:
            break
        replies = pair[f"output_{pair['label']}"], pair[f"output_{3 - pair['label']}"]
        statuses, reasons = zip(*(verdict(pair["input"], r, given) for r in replies), strict=True)
        counts[OUTCOMES.get(statuses, "an error")] += 1
        print(*statuses, reasons, flush=True)
    right = share_of(counts["right"], counts.total())
    print(f"{counts.total()} of {len(pairs)} pairs: {dict(counts)}")
    print("Right: {share:.0%} ({interval[0]:.0%} to {interval[1]:.0%})".format_map(right))


if __name__ == "__main__":
    main()

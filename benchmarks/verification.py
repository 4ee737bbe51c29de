"""How many planted defects each checker catches, and how much of the good rewrites it keeps."""

import argparse
import json
import random
import re
import time
from collections import Counter
from functools import partial
from pathlib import Path

from rewrites import read_rewrites
from timing import machine, report, share

import eidos
from eidos.enrichment.requests import DESCRIPTIONS
from eidos.prose.wording import roots_of
from eidos.rendering.facts import Audience, facts

HELD_OUT = Path(__file__).parent / "labels/latest/rewrites.txt"
KEPT, CAUGHT = "good sections kept", "defects caught"
TARGETS = {"words": (0.98, 0.0), "nli": (0.96, 0.90)}
"""The share of defects to catch, and of good sections to keep."""


def sections(agent, result) -> dict[str, bool]:
    """Each section that a model may reword, and whether this result would let it stand.

    An unsupported sentence counts against the section that it has most words of.
    """
    told = facts(agent, audience=Audience.PROMPT)
    lost = {fact.section for fact in result.missing_facts}
    for sentence in result.unsupported:
        shared = {fact.id: len(roots_of(sentence) & roots_of(fact.sentence)) for fact in told}
        # A sentence that explains a missing fact is not held against another section too.
        if not any(shared[key] for key in result.missing):
            lost.add(max(told, key=lambda fact: shared[fact.id]).section)
    return {fact.section: fact.section not in lost for fact in told if fact.section in DESCRIPTIONS}


def measure(checker: str, file: Path) -> None:
    right, total = Counter(), Counter()
    for rewrite in read_rewrites(file):
        # Strict, as enrichment is.
        passes = partial(eidos.verify, rewrite.agent, checker=checker, strict=True)
        result = passes(rewrite.text)
        outcomes = [(KEPT, is_kept) for is_kept in sections(rewrite.agent, result).values()]
        outcomes.append(("good prompts passed whole", bool(result)))
        # Refusing a defect is no feat where the good text was refused too.
        for edit in (edit for edit in rewrite.edits if edit.kind and result):
            is_caught = not passes(edit.text)
            outcomes += [(CAUGHT, is_caught), (f"... {edit.kind}", is_caught)]
        for name, is_right in outcomes:
            total[name] += 1
            right[name] += is_right
    figures = {name: share(right[name], total[name]) for name in sorted(total, reverse=True)}
    caught, kept = TARGETS.get(checker, TARGETS["nli"])
    met = right[CAUGHT] >= caught * total[CAUGHT] and right[KEPT] >= kept * total[KEPT]
    targets = f"targets: catch {caught:.0%}, keep {kept:.0%}"
    verdict = targets if total[CAUGHT] else "no good text passed, so no defect was counted"
    report(f"{checker} on {file.name}", figures, verdict, met)


def summedits(checker: str, folder: Path) -> None:
    """Edits to one sentence of a summary, which people labelled (Laban et al. 2023).

    An edit is consistent if the summary's document supports it. The checker sees only the sentence
    before and after, so it must also refuse a true edit that adds or drops a detail.
    """
    pairs = {0: [], 1: []}
    for file in sorted(folder.glob("summedits_*.json")):
        for row in json.loads(file.read_bytes()):
            old, new = (re.split(r"(?<=\.) ", row[key]) for key in ("original_summary", "summary"))
            edited = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]]
            if len(old) == len(new) and len(edited) == 1:
                pairs[row["label"]] += edited
    right = {}
    for label, found in pairs.items():
        right[label] = 0
        for old, new in random.Random(0).sample(found, 100):
            agent = eidos.AgentDescriptor(name="A", goals=[old])
            right[label] += bool(eidos.verify(agent, f"You are A. {new}", checker=checker)) == label
    figures = {"inconsistent caught": share(right[0], 100), "consistent kept": share(right[1], 100)}
    balanced = f"balanced accuracy {sum(right.values()) / 200:.2f}"
    report(f"{checker} on SummEdits", figures, balanced, True)


def growth(checker: str) -> None:
    """The time for a reordered briefing with one invention in 50 sentences, at three lengths."""
    things = ["valve", "ledger", "ticket", "invoice", "branch", "sensor", "parcel"]
    seconds = {}
    for size in (50, 200, 800, 3200):  # The first loads the model.
        steps = [f"Check the {things[n % 7]} in bay {size + n} for damage." for n in range(size)]
        agent = eidos.AgentDescriptor(name="A", briefing="\n\n".join(steps))
        steps[::50] = (f"{step[:-11]}thoroughly. Sell {step[6:]}" for step in steps[::50])
        text, start = "\n\n".join(reversed(steps)), time.perf_counter()
        assert eidos.verify(agent, text, checker=checker).unsupported
        seconds[len(text)] = time.perf_counter() - start
    _, (short, least), *_, (long, most) = seconds.items()
    ratio = (most / long) / (least / short)
    figures = {f"{size:,} characters": f"{seconds[size]:.2f} s" for size in list(seconds)[1:]}
    result = f"a character of the longest costs {ratio:.2f} times one of the shortest (target: 2)"
    report(f"{checker} by the length of the text", figures, result, ratio <= 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rewrites", type=Path, default=HELD_OUT)
    parser.add_argument("--summedits", type=Path, help="data/summedits of salesforce/factualNLG.")
    parser.add_argument("checkers", nargs="*", default=list(TARGETS))
    options = parser.parse_args()
    print(machine())
    for name in options.checkers:
        measure(name, options.rewrites)
        if options.summedits:
            summedits(name, options.summedits)
        growth(name)

"""How often `route` is right on ToolE and CLINC150, beside plain BM25 and plain MiniLM.

Each set of tasks is cut in two by line number. Routing's constants were chosen on the even
lines (`--half tune`); the odd lines, which are the default, are for reporting.
"""

import argparse
import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
from timing import machine, report, share

from eidos import AgentDescriptor
from eidos.fleet import Fleet, Outcome
from eidos.fleet.routing.stems import stem, words_of
from eidos.models.local.embedding import load_embedder


def pairs(path):
    lines = path.read_text("utf-8").split("\n")[1:]
    return [tuple(line.rsplit("\t", 1)) for line in lines if line]


def rate(hits):
    return share(sum(hits), len(hits))


def gain(ours, theirs):
    """The paired difference in points, with its 95% interval."""
    each = 100 * (np.array(ours, float) - np.array(theirs, float))
    half = 1.96 * each.std(ddof=1) / math.sqrt(len(each))
    return f"{each.mean():+.1f} points ({each.mean() - half:+.1f} to {each.mean() + half:+.1f})"


def plain_bm25(texts, tasks):
    """The index of each task's best text: Okapi BM25 over Snowball stems, without stop words."""

    def stems(text):
        return [stem(word) for word in words_of(text)]

    documents = [Counter(stems(text)) for text in texts]
    lengths = np.array([document.total() for document in documents])
    norms = 1.5 * (0.25 + 0.75 * lengths / lengths.mean())
    for task in tasks:
        scores = np.zeros(len(texts))
        for term in stems(task):
            counts = np.array([document[term] for document in documents])
            having = np.count_nonzero(counts)
            rarity = math.log(1 + (len(texts) - having + 0.5) / (having + 0.5))
            scores += rarity * counts / (counts + norms)
        yield scores.argmax()


def firsts(fleet, tasks):
    """Each task's first match, and whether routing is confident of it."""
    routings = (fleet.route(task, limit=1) for task, _ in tasks)
    return [(one.matches[0].agent_id if one.matches else None, one.confident) for one in routings]


def hits(answers, tasks):
    return [answer == wanted for answer, (_, wanted) in zip(answers, tasks, strict=True)]


def toole(folder, half, size, embedder):
    tools = json.loads((folder / "tools.json").read_text("utf-8"))
    every = pairs(folder / "queries.tsv")
    tasks, solved = every[half::2][:size], every[1 - half :: 2]
    if half == 0:  # Tuning sees nothing of the other half.
        tasks, solved = every[::4][:size], every[2::4]
    agents = [
        AgentDescriptor(id=name, name=name, description=about) for name, about in tools.items()
    ]
    names, texts = list(tools), [f"{name}: {about}" for name, about in tools.items()]
    asked = [task for task, _ in tasks]
    nearest = (embedder.embed(asked) @ embedder.embed(texts).T).argmax(axis=1)
    for title, model, peer, indexes, target in (
        ("words only", None, "plain BM25", plain_bm25(texts, asked), None),
        ("with embeddings", embedder, "plain MiniLM", nearest, 0.71),
    ):
        theirs = hits((names[index] for index in indexes), tasks)
        with Fleet.from_agents(agents, embedder=model) as fleet:
            before = firsts(fleet, tasks)
            fleet.record(Outcome(agent_id=a, task=task, result="success") for task, a in solved)
            learned = hits((first for first, _ in firsts(fleet, tasks)), tasks)
        ours = hits((first for first, _ in before), tasks)
        sure = [confident for _, confident in before]
        figures = {
            "eidos": rate(ours),
            peer: rate(theirs),
            "eidos is confident": rate(sure),
            "right when confident": rate(np.array(ours)[sure]),
            f"eidos after {len(solved):,} other successes": rate(learned),
        }
        met = np.mean(ours) >= np.mean(theirs) and np.mean(learned) >= (target or 0)
        result = f"{gain(ours, theirs)}, target 0" + (", and 71% after learning" if target else "")
        report(f"ToolE, top-1, {title}", figures, result, met)


def clinc(folder, half, size, embedder):
    examples = {}
    for example, intent in pairs(folder / "examples.tsv"):
        examples.setdefault(intent, []).append(example)
    every = pairs(folder / "queries.tsv")
    inside = [pair for pair in every if pair[1] != "oos"][half::2][:size]
    outside = [pair for pair in every if pair[1] == "oos"][half::2][:size]
    agents = [
        AgentDescriptor(id=name, name=name, capabilities=[{"name": name, "examples": texts}])
        for name, texts in examples.items()
    ]
    means = np.array([embedder.embed(texts).mean(axis=0) for texts in examples.values()])
    means /= np.linalg.norm(means, axis=1, keepdims=True)

    def plain(tasks):
        cosines = embedder.embed([task for task, _ in tasks]) @ means.T
        return [(list(examples)[row.argmax()], row.max() >= 0.45) for row in cosines]

    figures, rates = {}, {}
    with (
        Fleet.from_agents(agents, embedder=embedder) as fleet,
        Fleet.from_agents(agents, embedder=None) as by_words,
    ):
        for name, answer in {
            "eidos": lambda tasks: firsts(fleet, tasks),
            "MiniLM mean, floor 0.45": plain,
            "words only": lambda tasks: firsts(by_words, tasks),
        }.items():
            right = hits((first if sure else None for first, sure in answer(inside)), inside)
            refused = [not sure for _, sure in answer(outside)]
            figures |= {f"{name}: in scope": rate(right), f"{name}: out of scope": rate(refused)}
            rates[name] = np.mean(right), np.mean(refused)
    title = "CLINC150: in scope, right and confident; out of scope, not confident"
    met = rates["eidos"][0] >= 0.79 and rates["eidos"][1] >= 0.85
    report(title, figures, "targets 79% and 85%", met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds toole/ and clinc/")
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--size", type=int, help="at most this many tasks of each set")
    options = parser.parse_args()
    print(machine())
    chosen = ["tune", "report"].index(options.half)
    toole(options.folder / "toole", chosen, options.size, load_embedder())
    clinc(options.folder / "clinc", chosen, options.size, load_embedder())

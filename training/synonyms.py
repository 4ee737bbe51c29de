"""Writes `synonyms.txt`: the words that WordNet links and an embedding model finds near.

WordNet alone joins words through rare senses, and a model alone joins opposites.
Run it with the folder of WordNet 3.0's `data.*` files, as in Debian's `wordnet-base`.
"""

import argparse
import itertools
import json
from collections import defaultdict
from pathlib import Path

from eidos.models.local.embedding import DEFAULT_MODEL, load_embedder
from eidos.models.local.hub import model_file
from eidos.prose.stems import root

TARGET = Path(__file__).parents[1] / "src/eidos/prose/edits/synonyms.txt"
# By part of speech, the least cosine within one sense, and across a link to a near or wider sense.
# A wider noun is another scope, so nouns must be very near.
LEAST = {"noun": (0.55, 0.7), "verb": (0.35, 0.45), "adj": (0.4, 0.5), "adv": (0.4, 2)}
NEAR, OPPOSITE = ("&", "$", "@"), "!"


def senses(file: Path) -> dict[str, tuple[list[str], list[tuple[str, str]]]]:
    """Read each sense's words and pointers, by its offset."""
    found = {}
    for line in file.read_text().splitlines():
        if not line.startswith(" "):
            offset, _, _, count, *rest = line.split()
            end = 2 * int(count, 16)
            pointers = rest[end + 1 : end + 1 + 4 * int(rest[end])]
            words = [word.partition("(")[0] for word in rest[:end:2]]
            found[offset] = words, list(zip(pointers[::4], pointers[1::4], strict=True))
    return found


def candidates(folder: Path) -> dict[tuple[str, str], float]:
    """Give each linked pair of words the cosine that it needs."""
    needed: dict[tuple[str, str], float] = {}
    opposites = set()
    for part, (within, across) in LEAST.items():
        known = senses(folder / f"data.{part}")
        for words, pointers in known.values():
            groups = [(words, within)]
            for sign, offset in pointers:
                if sign in NEAR and offset in known:
                    groups.append((known[offset][0], across))
                elif sign == OPPOSITE:
                    opposites.update(itertools.product(words, known[offset][0]))
            for others, least in groups:
                for pair in itertools.product(words, others):
                    needed[pair] = min(least, needed.get(pair, least))
    return {pair: least for pair, least in needed.items() if pair not in opposites and least < 1}


def main(folder: Path) -> None:
    """Link the words, and write the table."""
    # Any verb counts, and other words if WordNet's tagged texts or the model's tokens have them.
    known = {line.partition("%")[0] for line in (folder / "cntlist.rev").read_text().splitlines()}
    known.update(
        json.loads(model_file(DEFAULT_MODEL, "tokenizer.json").read_bytes())["model"]["vocab"]
    )
    known.update(word for words, _ in senses(folder / "data.verb").values() for word in words)
    common = {word for word in known if word.isalpha() and word.islower()}
    pairs = {pair: least for pair, least in candidates(folder).items() if common.issuperset(pair)}
    words = sorted({word for pair in pairs for word in pair})
    vectors = dict(zip(words, load_embedder().embed(words), strict=True))
    near = defaultdict(set)
    for (first, second), least in pairs.items():
        if root(first) != root(second) and vectors[first] @ vectors[second] >= least:
            low, high = sorted((root(first), root(second)))
            near[low].add(high)
    TARGET.write_text("".join(f"{word} {' '.join(sorted(near[word]))}\n" for word in sorted(near)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path)
    main(parser.parse_args().wordnet)

"""What is exact in a statement, and so is code's to compare: numbers, names and strength.

A small model scores `3 months` for `3 billing cycles` at 0.97, as high as a true paraphrase.
"""

import re
from collections.abc import Iterator

from eidos.prose import lexicon
from eidos.prose.stems import root
from eidos.prose.wording import Word, Words, words_of

_UNITS = lexicon.TIME_UNITS.union(
    lexicon.ABBREVIATIONS.values(), lexicon.CURRENCIES.values(), ["percent"]
)
_SIGNS = ("<", ">", "\u2264", "\u2265")
_BOUNDS = {"within": "\u2264"} | {bound: bound for bound in (*_SIGNS, "by", "to", "from", "every")}
_HEDGES = lexicon.HEDGES - {"can", "try", "avoid"}
_EXCEPTING = {"without", "until", "except", "if", "only"}
_NAME = re.compile(r"(?<=[\w,] )[A-Z]")


def lacking(said: str, source: str) -> str | None:
    """Find a number, name, hedge or `or` that `said` has and `source` lacks. Ask both ways."""
    words, others = words_of(said), words_of(source)
    had = {"2" if word.key == "twice" else word.key for word in others}
    capitals = {name.start() for name in _NAME.finditer(said)}
    exact = [word.key for word in words if word.start in capitals or word.key[0] == "`"]
    if had.isdisjoint(_HEDGES | {"can"}):
        # An opening `Should` is an `if`.
        exact += (word.key for word in words if word.key in _HEDGES and word.start)
    bounds = {number: bound for bound, number, _ in _quantities(others)}
    for bound, number, unit in _quantities(words):
        exact += [number, unit or number]
        if bound and bound != bounds.get(number) and (bounds.get(number) or bound in _SIGNS):
            return f"{bound} {number}"
    if "unless" not in had and "not" in had:  # An exception to a ban takes from its strength.
        exact += (word.key for word in words if word.key == "unless" and had.isdisjoint(_EXCEPTING))
    if "not" not in had and _joined(words, "or") & _joined(others, "and"):
        return "or"
    exact += (word.key for word in words if any(_is_turned(word, other) for other in others))
    return min(set(exact) - had, default=None)


def _is_turned(word: Word, other: Word) -> bool:
    """Tell whether one word is another with a new prefix, or `that shipped` for `that ship`."""
    if word.is_past and word.silent == other.silent == "that":
        return root(word.text) == root(other.text)
    return len(word.text) > 8 and word.text[3:] in (other.text[1:], other.text[2:], other.text)


def _joined(words: Words, joint: str) -> set[str]:
    return {root(word.text) for word in words if word.joint == joint}


def _quantities(words: Words) -> Iterator[tuple[str, str, str]]:
    """Give each number with its bound and its unit. `One` and `a` are seldom meant as numbers."""
    for index, word in enumerate(words):
        if word.is_number and word.text not in ("one", "a", "an"):
            bound = words[index - 1].key
            units = (after.key for after in words[index + 1 : index + 3] if after.key in _UNITS)
            yield _BOUNDS.get(bound, ""), word.key, next(units, "")

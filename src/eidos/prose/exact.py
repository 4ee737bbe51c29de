"""What is exact in a statement, and so is code's to compare: numbers, names and strength.

A small model scores `3 months` for `3 billing cycles` at 0.97, as high as a true paraphrase.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eidos.prose import lexicon
from eidos.prose.stems import root
from eidos.prose.wording import Word, Words, words_of

_UNITS = lexicon.TIME_UNITS.union(
    lexicon.ABBREVIATIONS.values(), lexicon.CURRENCIES.values(), ["percent"]
)
_SIGNS = ("<", ">", "\u2264", "\u2265")
_BOUNDS = {"within": "\u2264"} | {bound: bound for bound in (*_SIGNS, "every")}
_HEDGES = lexicon.HEDGES - {"can", "try", "avoid"}
_EXCEPTING = {"without", "until", "except", "if", "only"}
_NAME = re.compile(r"(?<=[\w,] )[A-Z]")


class _Amount(NamedTuple):
    bound: str
    number: str
    unit: str
    around: set[str]


def lacking(said: str, source: str) -> str | None:
    """Find a number, name, hedge or `or` that `said` has and `source` lacks. Ask both ways."""
    words, others = words_of(said), words_of(source)
    had = {"2" if word.key == "twice" else word.key for word in others}
    capitals = {name.start() for name in _NAME.finditer(said)}
    exact = [
        word.key for word in words if word.start in capitals or ("`" in said and word.key[0] == "`")
    ]
    if had.isdisjoint(_HEDGES | {"can"}):
        # An opening `Should` is an `if`. A goal or a condition may be put with these.
        hedges = _HEDGES if had.isdisjoint(("goal", "if", "when")) else _HEDGES - {"should", "may"}
        exact += (word.key for word in words if word.key in hedges and word.start)
    ours, theirs = list(_quantities(words)), list(_quantities(others))
    keys = {word.key for word in words}
    for amount in ours:
        if _conflicts(amount, theirs, keys):
            return f"{amount.bound} {amount.number} {amount.unit}".strip()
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


def _conflicts(amount: _Amount, others: list[_Amount], keys: set[str]) -> bool:
    """Tell whether other amounts go against one. One that may be it in other words does not."""
    same = [other for other in others if other.number == amount.number]
    if not same:  # `3 weeks` may be `21 days`.
        rivals = (other for other in others if other.number not in keys)
        return any(other.unit == amount.unit and other.bound == amount.bound for other in rivals)
    if amount.unit and all(other.unit != amount.unit for other in same):
        return any(other.unit or other.bound for other in same)
    # `Shy of 400` has a bound too, in a word that the first text lacks.
    differing = (o.bound != amount.bound and (o.bound or keys >= o.around) for o in same)
    return bool(amount.bound) and all(differing)


def _quantities(words: Words) -> Iterator[_Amount]:
    """Give each number. `One` and `a` are seldom meant as numbers."""
    for index, word in enumerate(words):
        if word.is_number and word.text not in ("one", "a", "an"):
            before, after = words[:index], words[index + 1 : index + 5]
            is_denied = any(other.key in lexicon.DENIALS for other in before[-12:])
            bound = "" if is_denied else _BOUNDS.get(words[index - 1].key, "")
            unit = next((other.key for other in after[:2] if other.key in _UNITS), "")
            around = {other.key for other in (*before[-2:], *after)} - {"of"}
            yield _Amount(
                bound, word.key.lstrip("0"), unit, around | {"not"} if is_denied else around
            )

"""The orders in which a statement's phrases may stand and leave its meaning alone.

Only a phrase that says by itself what part it plays may move: `from Paris` does, while `in Paris`
belongs to whatever stands before it.
"""

import itertools
from collections.abc import Iterator

from eidos.prose import lexicon
from eidos.prose.wording import Word, Words

_PERIODS = frozenset(lexicon.PERIODS.values())
_CLAUSES = lexicon.CONDITIONS | {"before", "after"}
_SIGNS = frozenset("<>\u2264\u2265")
OPENERS = (lexicon.PREPOSITIONS | _CLAUSES | _PERIODS | _SIGNS | {"every"}) - {"of"}
"""The words that open a phrase."""

_LEADING = OPENERS - _PERIODS | {"of"}
_RELATIVES = ("that", "which", "who")
_LONGEST_PHRASE = 6
# The parts that may change places. An amount never passes a source or a destination, since
# `files over 5 GB from disks` are not `files from disks over 5 GB`.
_FAMILIES = (
    ("source", "destination", "each", "period", "deadline"),
    ("amount", "each", "place", "period"),
)


def arrangements(words: Words) -> list[Words]:
    """The words as they are, and in the orders that are known to mean the same.

    Two statements that differ only by such moves have one of these in common.
    """
    turned = [*_with_opening_last(words), *_with_object_first(words)]
    ordered = (_in_order(words, family) for words in turned for family in _FAMILIES)
    return list(dict.fromkeys([*turned, *ordered]))


def _with_opening_last(words: Words) -> list[Words]:
    """The words, and `never deploy on Fridays` for `on Fridays, never deploy`."""
    if not words or not (words[0].key in OPENERS or words[0].is_number):
        return [words]
    opening = words[0]._replace(joint="")
    ends = [n for n, word in enumerate(words) if n and (word.joint == "," or _has_subject(word))]
    return [words, *((*words[end:], opening, *words[1:end]) for end in ends[:3])]


def _with_object_first(words: Words) -> Iterator[Words]:
    """`Enter each filing in the register` for `enter in the register each filing`."""
    if len(words) < 4 or words[1].key not in OPENERS & lexicon.PREPOSITIONS:
        return
    for start in range(3, min(len(words), _LONGEST_PHRASE + 2)):
        before, word = words[start - 1 : start + 1]
        if word.joint or not (word.is_content or word.is_number or word.key == "every"):
            return
        if before.is_content and (word.silent in lexicon.ARTICLES or not word.is_content):
            end = start + len(next(_phrases(words[start:])))
            if end == len(words) or _stands_apart(words[end:]):
                yield words[0], *words[start:end], *words[1:start], *words[end:]
            return


def _has_subject(word: Word) -> bool:
    return word.silent == "you" and not word.joint


def _in_order(words: Words, family: tuple[str, ...]) -> Words:
    """The words with each run of this family's phrases in the family's order."""
    phrases = list(_phrases(words))
    parts = [_part(phrase, before[-1]) for before, phrase in itertools.pairwise(phrases)]
    parts, start = ["", *parts], 0
    for is_movable, group in itertools.groupby(parts, family.__contains__):
        end = start + len(list(group))
        if is_movable and (end == len(phrases) or _stands_apart(phrases[end])):
            run = sorted(range(start, end), key=lambda index: family.index(parts[index]))
            phrases[start:end] = [phrases[index] for index in run]
        start = end
    return tuple(itertools.chain.from_iterable(phrases))


def _phrases(words: Words) -> Iterator[Words]:
    start = 0
    for index, (before, word) in enumerate(itertools.pairwise(words), 1):
        is_range = words[start].key == "between" and word.joint == "and" and word.is_number
        if (word.joint and not is_range) or (word.key in OPENERS and before.key not in _LEADING):
            yield words[start:index]
            start = index
    yield words[start:]


def _part(phrase: Words, before: Word) -> str:
    """The part that a phrase plays. Empty if that depends on where it stands."""
    first, *rest = phrase
    if first.key in _PERIODS and not (rest or first.joint):
        return "period"
    # In `mail received from vendors`, the phrase is the participle's.
    is_bound = before.is_past or any(word.silent in _RELATIVES for word in phrase)
    if is_bound or first.joint not in ("", ",") or not 0 < len(rest) < _LONGEST_PHRASE:
        return ""
    if first.key == "from":
        return "source"
    if first.key in ("to", "into"):  # In `to find errors`, it opens a clause.
        is_noun = len(rest) == 1 or rest[0].is_number or rest[0].silent in lexicon.ARTICLES
        return "destination" if is_noun or first.key == "into" else ""
    if first.key == "every":
        return "each"
    if first.key in ("in", "at") and rest[0].key == "every":
        return "place"
    if not rest[0].is_number:
        return ""
    if first.key == "within" and any(word.key in lexicon.TIME_UNITS for word in rest):
        return "deadline"
    return "amount" if first.key in lexicon.BOUNDS else ""


def _stands_apart(phrase: Words) -> bool:
    """Whether a phrase cannot belong to the noun before it, as `in Paris` or `and Rome` can."""
    first = phrase[0]
    if first.silent in _RELATIVES:
        return False
    if first.joint == ";" or first.key in _CLAUSES | {"then"}:
        return True
    return first.joint == "," and first.text.endswith("ing")

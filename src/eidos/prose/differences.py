"""How two statements that are not the same differ."""

import itertools
from collections import Counter

from eidos.prose import lexicon
from eidos.prose.arrangement import arrangements
from eidos.prose.stems import root
from eidos.prose.wording import Word, Words

_CLASSES = {
    "negation": lexicon.NEGATIONS,
    "bound": lexicon.BOUNDS,
    "unit": lexicon.UNITS,
    "quantifier": lexicon.QUANTIFIERS,
    "condition": lexicon.CONDITIONS,
    "order": lexicon.ORDER,
    "firmness": lexicon.HEDGES | {"must"},
    "tense": lexicon.TENSES,
}
_COMPARATIVES = dict.fromkeys(("shorter", "smaller", "lower", "lighter"), "<")
_COMPARATIVES |= dict.fromkeys(("longer", "larger", "higher", "heavier"), ">")
_DIRECTIONS = {"to", "by", "with", "for", "against", "in", "on", "off", "out", "over"}
_DIRECTIONS |= {"under", "inside", "outside"}


def hard_difference(first: Words, second: Words) -> str | None:
    """The kind of difference between two statements that no model may wave through, if any.

    A small model scores `months` for `billing cycles` at 0.97, as high as a true paraphrase.
    """
    first, second = (_with_plain_ends(_with_plain_bounds(words)) for words in (first, second))
    if _quantities(first) != _quantities(second):
        return "number"
    for name, members in _CLASSES.items():
        if _among(first, members) != _among(second, members):
            return name
    if _choices(first) != _choices(second):
        return "connective"
    if _past(first) & _present(second) or _past(second) & _present(first):
        return "tense"
    pairs = itertools.product(arrangements(first), arrangements(second))
    is_reordered = all(itertools.starmap(is_swapped, pairs))
    return "order" if is_reordered or _is_redirected(first, second) else None


def differs_by_a_detail(first: Words, second: Words) -> bool:
    """Whether a word came or went, and none took its place. A small model seldom minds that."""
    ours, theirs = map(_details, (first, second))
    return ours < theirs or theirs < ours


def differs_by_a_prefix(first: Words, second: Words) -> bool:
    """Whether a word gave way to one that ends like it: `mislabelled` for `unlabelled`."""
    ours, theirs = ({root(w.text) for w in words if w.is_content} for words in (first, second))
    endings = {stem[-4:] for stem in ours - theirs}
    return any(stem[-4:] in endings for stem in theirs - ours)


def _details(words: Words) -> set[str]:
    """The words that name something. The `longer` of `longer than` is only a bound."""
    bounds = {
        a for a, b in itertools.pairwise(words) if a.text in _COMPARATIVES and b.key == "than"
    }
    return {
        kin(word) for word in _with_plain_bounds(words) if word.is_content and word not in bounds
    }


def _with_plain_bounds(words: Words) -> Words:
    """The words with `<` for `shorter than`. Whether length was meant is the model's call."""
    return tuple(
        word._replace(key=_COMPARATIVES.get(before.text, word.key)) if word.key == "than" else word
        for before, word in itertools.pairwise(words[:1] + words)
    )


def _with_plain_ends(words: Words) -> Words:
    """The words with `to` for `into`. Whether they differ just here is the model's call."""
    return tuple(word._replace(key="to") if word.key == "into" else word for word in words)


def _quantities(words: Words) -> list[tuple[str, str, str]]:
    """Each number, with the bound before it and the word after it, which may be its unit."""
    found = []
    for index, word in enumerate(words):
        if word.is_number:
            before = words[index - 1].key if index else ""
            unit = [w.key for w in words[index + 1 : index + 2] if not w.joint]
            unit = [key for key in unit if key not in lexicon.PREPOSITIONS]
            is_bound = before in lexicon.BOUNDS or before in ("about", "around", "every")
            found.append((before if is_bound else "", word.key, "".join(unit)))
    return sorted(found)


def _among(words: Words, members: frozenset[str]) -> Counter[str]:
    return Counter("if" if w.key == "when" else w.key for w in words if w.key in members)


def _choices(words: Words) -> int:
    return sum(word.joint == "or" for word in words[1:])


def kin(word: Word) -> str:
    """What a word shares with its likely relatives. It serves to find a statement, not to judge."""
    return root(word.text)[:5] if word.is_content else word.key


def _past(words: Words) -> set[str]:
    return {root(word.text) for word in words if word.is_past} - _present(words)


def _present(words: Words) -> set[str]:
    return {root(word.text) for word in words if not word.is_past}


def is_swapped(first: Words, second: Words) -> bool:
    """Whether two words have changed sides around a third, as subject and object would."""
    ours, theirs = (
        [root(word.text) if word.is_content else word.key for word in words]
        for words in (first, second)
    )
    counts = Counter(ours), Counter(theirs)
    place = {key: index for index, key in enumerate(theirs)}
    places = [place[key] for key in ours if counts[0][key] == counts[1][key] == 1]
    highest = list(itertools.accumulate(places, max))
    lowest = list(itertools.accumulate(reversed(places), min))[::-1]
    if any(high > own > low for high, own, low in zip(highest, places, lowest, strict=True)):
        return True
    return counts[0] == counts[1] and ours != theirs


def _is_redirected(first: Words, second: Words) -> bool:
    """Whether a word follows one preposition here and another there: `to Paris`, `by Paris`."""
    ours, theirs = (
        {b.key: a.key for a, b in itertools.pairwise(words) if a.key in _DIRECTIONS}
        for words in (first, second)
    )
    return any(theirs.get(key, preposition) != preposition for key, preposition in ours.items())

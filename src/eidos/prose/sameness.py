"""Two statements are the same only if one becomes the other by steps known to keep meaning.

`wording` takes the steps that concern single words. `arrangement` moves phrases, and here a list
is reordered. Any other difference counts, however small the word.
"""

import itertools

from eidos.prose.arrangement import OPENERS, arrangements
from eidos.prose.lexicon import CONDITIONS, PREPOSITIONS, PRONOUNS
from eidos.prose.wording import Words, words_of

_LONGEST = 120
"""Words in a statement above which only its own order is accepted."""


def same_statement(first: str, second: str) -> bool:
    """Whether two statements are known to mean the same."""
    return same_words(words_of(first), words_of(second))


def same_words(first: Words, second: Words) -> bool:
    """`same_statement`, for statements or parts of them that have been read."""
    if _equal(first, second):
        return True
    if len(first) > _LONGEST or _bag(first) != _bag(second):
        return False
    return any(
        _equal(ours, theirs) or _is_relisted(ours, theirs)
        for ours in arrangements(first)
        for theirs in arrangements(second)
    )


def _bag(words: Words) -> list[str]:
    return sorted(word.key for word in words)


def _equal(first: Words, second: Words) -> bool:
    return (
        len(first) == len(second)
        and all(ours.key == theirs.key for ours, theirs in zip(first, second, strict=True))
        and all(_joins_alike(a.joint, b.joint) for a, b in zip(first[1:], second[1:], strict=True))
    )


def _joins_alike(first: str, second: str) -> bool:
    """A comma may come or go, or stand for `and`. Nothing stands for `or`."""
    joints = {first, second}
    return len(joints) == 1 or not ("or" in joints or joints == {"", "and"})


def _is_relisted(first: Words, second: Words) -> bool:
    """Whether the two differ only in the order of one list's items."""
    differing = [index for index, word in enumerate(first) if word.key != second[index].key]
    if not differing:
        return False
    low, high = differing[0], differing[-1] + 1
    # Items may begin or end alike, so the list can be wider than the difference.
    for start, end in itertools.product(
        range(low, max(low - 4, -1), -1), range(high, min(high + 4, len(first)) + 1)
    ):
        ours, theirs = _items(first[start:end]), _items(second[start:end])
        if (
            len(ours) > 1
            and sorted(ours) == sorted(theirs)
            and _connectives(first[start:end]) == _connectives(second[start:end]) != {"and", "or"}
            and _equal(first[:start], second[:start])
            and _equal(first[end:], second[end:])
            and _may_be_reordered(ours, first[end:])
        ):
            return True
    return False


def _items(words: Words) -> list[list[str]]:
    items: list[list[str]] = []
    for word in words:
        if word.joint or not items:
            items.append([])
        items[-1].append(word.key)
    return items


def _connectives(words: Words) -> set[str]:
    return {word.joint for word in words[1:]} & {"and", "or"}


def _may_be_reordered(items: list[list[str]], rest: Words) -> bool:
    keys = {key for item in items for key in item}
    if keys & (CONDITIONS | PRONOUNS | {"then", "first", "not", "only"}):
        return False  # These reach from one item into the next.
    if not rest or rest[0].joint or all(len(item) == 1 for item in items):
        return True
    # The words after the list might belong to its last item alone.
    return rest[0].key in OPENERS and keys.isdisjoint(PREPOSITIONS)

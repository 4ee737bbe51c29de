"""A claim's own words, put together so that they say something else."""

import re
from collections.abc import Iterator, Sequence

from eidos.verification import old_lexicon as lexicon
from eidos.verification.claims import Claim
from eidos.verification.old_lexicon import GRAMMAR, HARMLESS, stem
from eidos.verification.reading import Reading

_THIRD_PARTY = re.compile(r"(?:an)?other \w+|others|someone|somebody|they|(?:the |a )?users?\b")


def is_rearranged(claim: Claim, text: Reading) -> bool:
    """Whether a sentence swaps a claim's sides, makes a choice of a list, or is about others."""
    if claim.fact.field in ("input_types", "output_types"):
        wanted = "input" if claim.fact.field == "input_types" else "output"
        return bool(sides := _sides(claim, text)) and wanted not in sides
    own = claim.reading.tokens
    return (
        any(_is_swapped(own, text.tokens, link) for link in lexicon.LINKS)
        or _is_either(claim, text)
        or (_is_about_others(text.tokens) and not _is_about_others(own))
    )


def is_scattered(claim: Claim, text: Reading, *, but_for_verb: bool = False) -> bool:
    """Whether a claim's words belong to different items of a list.

    In a paraphrase, a long claim's verb may have been replaced and turn up in another item.
    """
    items = _items(claim.reading.tokens, {"and", "or", ",", ";"})
    return any(_is_scattered(item[but_for_verb and len(item) > 3 :], text) for item in items)


def _telling(tokens: Sequence[str]) -> list[str]:
    stems = (stem(token) for token in tokens if token[0] not in ",;:()" and token not in GRAMMAR)
    return [word for word in stems if word not in HARMLESS and word not in lexicon.BOUNDS]


def _items(tokens: Sequence[str], separators: set[str]) -> Iterator[list[str]]:
    start = 0
    for index, token in enumerate([*tokens, ";"]):
        if token in separators or index == len(tokens):
            yield _telling(tokens[start:index])
            start = index + 1


def _followers(tokens: Sequence[str], link: str) -> list[list[str]]:
    """The words that each use of a link governs, up to the next link."""
    found = []
    for index, token in enumerate(tokens):
        if token == link and tokens[index - 1 : index + 1] != ("is", "to"):
            rest = tokens[index + 1 :]
            end = next((n for n, t in enumerate(rest) if t in lexicon.LINKS or t in ",;"), None)
            found.append(_telling(rest[:end]))
    return [words for words in found if words]


def _is_swapped(claim: Sequence[str], text: Sequence[str], link: str) -> bool:
    """`from A to B` as `from B to A`, and `A before B` as `A after B`."""
    behind = {word for words in _followers(claim, link) for word in words}
    if not behind:
        return False
    # In "your aim is to translate ...", `to` governs the claim's verb, and links nothing.
    verb = _telling(claim)[0] if link == "to" else None
    found = [words for words in _followers(text, link) if words[0] != verb]
    if any(behind.intersection(words[:2]) for words in found):
        return False
    others = set(_telling(claim)) - behind
    opposite = lexicon.OPPOSITES.get(link, "")
    is_opposed = opposite not in claim and any(
        words[0] in behind for words in _followers(text, opposite)
    )
    return is_opposed or (bool(behind & set(_telling(text))) and any(w[0] in others for w in found))


def _is_scattered(item: list[str], text: Reading) -> bool:
    """`Reduce costs` in `reduce revenue and increase costs`."""
    wanted = set(item)
    if len(wanted) < 2 or not wanted <= text.stems:
        return False
    parts = [part for part in _items(text.tokens, {"and", ";", "("}) if part]
    for index, part in enumerate(parts):
        head = wanted.intersection(part)
        if head == wanted:
            return False
        for later in parts[index + 1 :]:
            tail = wanted - head
            # Two items may share a verb or a noun: "read and delete files", "read files and logs".
            is_shared = (part[-1] in head and head.isdisjoint(later)) or later[0] in tail
            if (
                (item[0] in head or set(later) == tail)
                and head
                and tail <= set(later)
                and is_shared
            ):
                return False
    return True


def _is_either(claim: Claim, text: Reading) -> bool:
    """`A and B` as `A or B`."""
    if "and" not in claim.reading.tokens or "or" in claim.reading.tokens or claim.reading.negates:
        return False
    places = [index for index, token in enumerate(text.tokens) if stem(token) in claim.stems]
    between = text.tokens[places[0] : places[-1]] if places else ()
    return claim.fact.verbatim and "or" in between and "and" not in between


def _is_about_others(tokens: Sequence[str]) -> bool:
    start = tokens.index(":") + 1 if ":" in tokens else 0
    return "you" not in tokens[start:] and bool(_THIRD_PARTY.match(" ".join(tokens[start:])))


def _sides(claim: Claim, text: Reading) -> set[str]:
    """Whether a type is named as an input, an output or both, by the nearest verb before it."""
    sides, side = set(), None
    for index, word in enumerate(map(stem, text.tokens)):
        if word in claim.stems:
            later = text.tokens[index + 1 :]
            named = later[later.index("as") + 1 :][:2] if "as" in later[:3] else ()
            stated = {"input", "output"}.intersection(map(stem, named))
            sides |= stated or ({side} if side else set())
        elif word == "you":
            side = None
        elif word in lexicon.INPUT or word in lexicon.OUTPUT:
            side = "input" if word in lexicon.INPUT else "output"
    return sides

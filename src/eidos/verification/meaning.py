"""What a checker finds in the sentences that the words leave in doubt.

Each claim must follow from the sentences that it is aligned with, and each sentence from its
claims. Code vetoes only what is exact. A change to the questions needs a new tuning of the model,
from `training/train_checker.py`.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from eidos.grouping import by_key
from eidos.prose.checkers import Checker
from eidos.prose.exact import lacking
from eidos.prose.paraphrases import follow, is_small
from eidos.prose.wording import Words, keys_of, kin, words_of
from eidos.rendering.facts import ended
from eidos.verification.claims import Claim
from eidos.verification.frames import STRENGTHS
from eidos.verification.framing import Framing, is_governed_alike

_MOST_HOLDERS = 50
"""Texts that a word may be in and still help to find one."""
Pair = tuple[str, str]
"""A premise, and what is to follow from it."""


async def judge(
    readings: Sequence[Framing], claims: Sequence[Claim], checker: Checker, *, strict: bool
) -> None:
    """Add to the readings what the checker finds."""
    stated = {claim for reading in readings for claim in reading.stated}
    described = {claim.fact.parent for claim in claims if claim.source}
    unstated = [
        claim
        for claim in claims
        if claim not in stated and claim.fact.id not in described
        if not (claim.is_hard and is_small(checker))
    ]
    passages = _passages(unstated, readings)
    asked = {
        claim: (_said(sorted(passage), readings), _wording(claim, strict))
        for claim, passage in passages.items()
        if _may_state(readings[passage[0]], claim)
    }
    doubts = _bases(readings, claims, passages)
    pairs = [pair for pair in dict.fromkeys((*asked.values(), *doubts.values())) if _may_hold(pair)]
    held = set(itertools.compress(pairs, await follow(pairs, checker)))
    for reading, pair in doubts.items():
        reading.is_sound = pair in held
    for claim, pair in asked.items():
        best = readings[passages[claim][0]]
        if pair in held and best.is_sound and claim.has_its_code_in(pair[0]):
            best.stated.append(claim)
            best.stated.sort(key=partial(_middle, best.sentence.words))


def _middle(words: Words, claim: Claim) -> float:
    """Find about where in a sentence a claim is said, so that the order of steps can be read."""
    own = _stems(claim.core)
    return fmean([place for place, word in enumerate(words) if kin(word) in own] or [len(words)])


def _may_hold(pair: Pair) -> bool:
    return bool(pair[0]) and not lacking(pair[1], pair[0])


def _wording(claim: Claim, strict: bool) -> str:
    return claim.premise if strict and claim.kind == "secondary_goals" else claim.sentence


def _passages(claims: list[Claim], readings: Sequence[Framing]) -> dict[Claim, list[int]]:
    """Number the sentences that each claim may follow from, the likeliest first."""
    finder = _Finder([reading.sentence.plain for reading in readings])
    holders = by_key((claim, n) for n, reading in enumerate(readings) for claim in reading.matched)
    found = {claim: holders.get(claim, [])[:1] + finder.covering(claim.core, 3) for claim in claims}
    taken = {passage[0] for passage in found.values() if passage}
    # Such a sentence may go on from another, or say a thing in none of its words.
    spare = {n: None for n, r in enumerate(readings) if not (r.is_sound or n in taken)}
    doubts = [*spare, *(n for n, r in enumerate(readings) if not r.is_sound)]
    for claim, passage in found.items():
        if passage:
            passage[1:] = (n for n in passage[1:] if not readings[n].is_sound)
            passage += (n for n in (passage[0] - 1, passage[0] + 1) if n in spare)
        found[claim] = list(dict.fromkeys(passage or doubts[:3]))
    return {claim: passage for claim, passage in found.items() if passage}


def _bases(
    readings: Sequence[Framing], claims: Sequence[Claim], passages: dict[Claim, list[int]]
) -> dict[Framing, Pair]:
    """Put each sentence in doubt after the claims that it may follow from."""
    finder = _Finder([claim.premise for claim in claims])
    aligned = by_key((n, claim) for claim, passage in passages.items() for n in passage)
    places = {claim: place for place, claim in enumerate(claims)}
    counts = Counter(c.kind for c in claims if c.kind in ("capabilities", "goals"))
    pairs = {}
    for number, reading in enumerate(readings):
        if reading.is_sound:
            continue
        said = _said([number], readings)
        near = [claims[n] for n in finder.covering(reading.sentence.plain, 3)]
        basis = {*near, *reading.matched[:8], *aligned.get(number, [])[:8]} or claims[:1]
        premises = [claim.premise for claim in sorted(basis, key=places.__getitem__)]
        told = keys_of(said)
        premises += (f"You have {n} {kind}." for kind, n in counts.items() if str(n) in told)
        pairs[reading] = " ".join(dict.fromkeys(premises)), said
    return pairs


class _Finder:
    """Finds among some texts those that have another's words."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._stems = list(map(_stems, texts))
        self._holders = by_key((stem, n) for n, stems in enumerate(self._stems) for stem in stems)

    def covering(self, text: str, most: int) -> list[int]:
        """Number a few texts, each of which has most of the words that those before it lack."""
        wanted, found = _stems(text) & self._holders.keys(), list[int]()
        while wanted and len(found) < most:
            near = {n for stem in wanted for n in self._holders[stem][:_MOST_HOLDERS]}
            found.append(max(sorted(near), key=partial(self._score, wanted)))
            wanted -= self._stems[found[-1]]
        return found

    def _score(self, wanted: set[str], number: int) -> int:
        """Count the wanted words that a text has. A rare one counts up to double."""
        return sum(4 + 4 // len(self._holders[stem]) for stem in wanted & self._stems[number])


def _may_state(reading: Framing, claim: Claim) -> bool:
    """Tell whether a sentence has the names that a claim needs, and no lead that changes it."""
    if claim.is_literal and claim not in reading.matched:
        return False
    gained = set(keys_of(reading.sentence.plain)).difference(keys_of(claim.sentence))
    if "should" not in gained and gained.intersection(STRENGTHS.get(claim.kind, ())):
        return False
    if reading.sentence.forbidding_lead and claim.source and not claim.source.is_negative:
        return False
    is_denied = reading.matched == [claim] and reading.sentence.is_negative
    if is_denied and claim.kind == "capabilities":
        return False
    named = {c.fact.id for c in reading.matched if c.kind == "capabilities"}
    if claim.fact.parent and not claim.source and named and claim.fact.parent not in named:
        return False
    return is_governed_alike(claim, reading.sentence)


def _said(numbers: list[int], readings: Sequence[Framing]) -> str:
    """Give some sentences, each after its lead if that can change its meaning."""
    texts = []
    for sentence in (readings[number].sentence for number in numbers):
        is_titled = sentence.lead == readings[0].sentence.plain and sentence.lead[-1:] != ":"
        is_led = sentence.lead and not is_titled and not sentence.plain.startswith(sentence.lead)
        texts += [f"{sentence.lead.rstrip(':')[-80:]}:"] if is_led else []
        texts.append(ended(sentence.plain))
    return " ".join(dict.fromkeys(texts))


def _stems(text: str) -> set[str]:
    return {kin(word) for word in words_of(text) if word.is_content or word.is_number}

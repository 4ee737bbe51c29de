"""What a checker finds in the sentences that the words leave in doubt.

Each claim must follow from the sentences that it is aligned with, and each sentence from its
claims. Code vetoes only what is exact.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from eidos.prose.checkers import Checker
from eidos.prose.exact import lacking
from eidos.prose.fates import are_akin
from eidos.prose.paraphrases import follow, is_small
from eidos.prose.wording import kin, words_of
from eidos.verification.claims import Claim
from eidos.verification.framing import Framing, is_governed_alike

_MOST_HOLDERS = 50
"""Sentences that a word may be in and still help to find one."""
_COUNT = re.compile(r"(?i)\b(?:two|three|four|five) (?=(?:\w+ )?(?:goals|aims|capabilities)\b)")

Passage = tuple[Framing, ...]


async def judge(readings: Sequence[Framing], claims: Sequence[Claim], checker: Checker) -> None:
    """Add to the readings what the checker finds. It is asked a few times for each open claim."""
    doubts = tuple(reading for reading in readings if not reading.is_sound)
    stated = {claim for reading in readings for claim in reading.stated}
    unstated = [c for c in claims if c not in stated and not (c.is_hard and is_small(checker))]
    found = await _aligned([claim for claim in unstated if claim.source], doubts, checker)
    described = {claim.fact.parent for claim in (*found, *stated) if claim.source}
    names = [claim for claim in unstated if not claim.source and claim.fact.id not in described]
    found |= await _aligned(names, doubts, getattr(checker, "for_names", checker))

    basis = {doubt: list(doubt.stated) for doubt in doubts}
    for claim, passage in found.items():
        for doubt in passage:
            basis[doubt].append(claim)
    capabilities = {claim.fact.id: claim for claim in claims if claim.kind == "capabilities"}
    sources = {}
    for doubt, own in basis.items():
        owners = [capabilities[c.capability] for c in (*own, *doubt.matched) if c.capability]
        repeated = [claim for claim in doubt.matched if claim in stated]
        sources[doubt] = dict.fromkeys((*owners, *own, *repeated))
    for wording in ("premise", "sentence"):  # With what frames each claim, and then bare.
        pairs = {
            doubt: (
                " ".join(getattr(claim, wording) for claim in own),
                _COUNT.sub("", _said((doubt,))),
            )
            for doubt, own in sources.items()
            if not doubt.is_sound
        }
        sound = await _following(pairs.values(), checker)
        for doubt, pair in pairs.items():
            doubt.is_sound = pair in sound
    for claim, passage in found.items():
        if all(doubt.is_sound for doubt in passage):
            passage[0].stated.append(claim)


async def _aligned(claims: list[Claim], doubts: Passage, checker: Checker) -> dict[Claim, Passage]:
    """Find the sentence, or the two neighbours, that each claim follows from."""
    holders = defaultdict(list)
    for place, doubt in enumerate(doubts):
        for stem in _stems(doubt.sentence.plain):
            holders[stem].append(place)
    tries = {}
    for claim in claims:
        near = Counter(n for stem in _stems(claim.sentence) for n in holders[stem][:_MOST_HOLDERS])
        places = [place for place, _ in near.most_common(2)] or [0, 1, 2]
        best = places[0]
        passages = [doubts[place : place + 1] for place in places]
        passages += doubts[best : best + 2], doubts[best - 1 : best + 1]
        fitting = [passage for passage in passages if passage and _may_state(passage, claim)]
        # `You aim to keep costs low` may give the goal only as a goal.
        wordings = [claim.sentence, claim.premise] if "goal" in claim.kind else [claim.sentence]
        tries[claim] = list(itertools.product(dict.fromkeys(fitting), wordings))
    found: dict[Claim, Passage] = {}
    while asked := {c: left.pop(0) for c, left in tries.items() if left and c not in found}:
        pairs = {claim: (_said(passage), wording) for claim, (passage, wording) in asked.items()}
        held = await _following(pairs.values(), checker)
        found |= {claim: asked[claim][0] for claim in asked if pairs[claim] in held}
    return found


def _may_state(passage: Passage, claim: Claim) -> bool:
    """Tell whether a passage has the names that a claim needs, and no lead that changes it."""
    matched = [c for reading in passage for c in reading.matched]
    named = {c.fact.id for c in matched if c.kind == "capabilities"}
    if claim.is_literal and claim not in matched:
        return False
    if not claim.source and claim in matched and claim.kind != "excluded_domains":
        said = [reading.sentence for reading in passage if claim in reading.matched]
        if len(matched) == 1 and said[0].is_negative:  # It names the thing only to deny it.
            return False
    if claim.fact.parent and named and claim.fact.parent not in named:
        return False
    return all(is_governed_alike(claim, reading.sentence) for reading in passage)


async def _following(pairs: Iterable[tuple[str, str]], checker: Checker) -> set[tuple[str, str]]:
    """Keep the pairs whose conclusion follows from their premise."""
    asked = [pair for pair in pairs if pair[0] and not lacking(pair[1], pair[0])]
    held = set(itertools.compress(asked, await follow(asked, checker)))
    # Where a dictionary finds the same words in the same order, even odds are enough.
    akin = [pair for pair in asked if pair not in held and are_akin(*map(words_of, pair))]
    lenient = getattr(checker, "for_names", None)
    return held.union(itertools.compress(akin, await follow(akin, lenient)) if lenient else ())


def _said(passage: Passage) -> str:
    sentences = (reading.sentence for reading in passage)
    return " ".join(f"{s.forbidding_lead} {s.plain}".strip() for s in sentences)


def _stems(text: str) -> list[str]:
    return sorted({kin(word) for word in words_of(text) if word.is_content})

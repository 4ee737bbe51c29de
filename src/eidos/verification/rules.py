"""The changes that code catches better than a small model does, and plain word matching."""

import itertools
from collections.abc import Collection, Iterable

from eidos.rendering.facts import Section
from eidos.verification import old_lexicon as lexicon
from eidos.verification.claims import Claim
from eidos.verification.old_lexicon import HARMLESS, stem
from eidos.verification.order import is_rearranged
from eidos.verification.reading import Quantity, Reading, read

_BINDING = (Section.CONSTRAINTS, Section.DATA)


def has_words(claim: Claim, text: Reading) -> bool:
    """Whether a sentence has all of a claim's words, each negated or not as the claim has it."""
    if claim.fact.field == "name":
        return _has_phrase(text.tokens, claim.reading.tokens) and all(map(text.says, claim.words))
    if not claim.words or not all(map(text.says, claim.words)):
        return False
    if claim.fact.field != "capabilities":
        return True
    # A name's words stand together: "review the release and write code" is no code review.
    stems, reach = [word.stem for word in text.words], len(claim.stems) + 2
    return any(claim.stems <= set(stems[start : start + reach]) for start in range(len(stems)))


def is_changed(claim: Claim, text: Reading, known: Collection[str]) -> bool:
    """Whether a sentence that seems to state a claim alters it. `known` is every declared stem."""
    return (
        not has_quantities(claim.reading.quantities, text.quantities)
        or _has_other_unit(claim, text)
        or _is_negated(claim, text)
        or _is_softened(claim, text, known)
        or is_rearranged(claim, text)
    )


def has_quantities(wanted: Iterable[Quantity], found: Collection[Quantity]) -> bool:
    """Whether each number is there, with no other unit and no opposite bound."""
    return all(
        any(
            one.number == other.number
            and (None in (one.unit, other.unit) or one.unit == other.unit)
            and (None in (one.bound, other.bound) or one.bound == other.bound)
            for other in found
        )
        for one in wanted
    )


def added_qualifiers(
    text: Reading, sources: Collection[Reading], known: Collection[str]
) -> set[int]:
    """The clauses with a hedge or a condition that none of the sources has."""
    clauses = set()
    if not any(
        source.hedges or ("could" in source.tokens and "might" in text.tokens) for source in sources
    ):
        clauses |= {clause for clause, _ in text.hedges}
    declared = {token for source in sources for token in source.tokens}
    declared &= lexicon.CONDITIONS | {"before", "after"}
    for word in text.words:
        # "When you review code" only says which capability is meant.
        is_new = not is_familiar(word.stem, known)
        if word.under == "unless" and not declared & {"unless", "except"}:
            clauses.add(word.clause)
        elif word.under in lexicon.CONDITIONS and is_new and not declared:
            place = word.clause, word.under
            governed = [one.stem for one in text.words if (one.clause, one.under) == place]
            familiar = sum(is_familiar(one, known) for one in governed) / len(governed)
            if familiar < (0.5 if word.under.startswith("when") else 0.75):
                clauses.add(word.clause)
    return clauses


def is_familiar(word: str, known: Collection[str]) -> bool:
    """Whether a stem is harmless, declared, or a declared one with another ending."""
    if word in known or word in HARMLESS:
        return True
    return len(word) >= 4 and any(_are_kin(word, other) for other in known)


def has_insertion(claim: Claim, text: Reading, known: Collection[str]) -> bool:
    """Whether a new item was slipped between a claim's own words: `wheat and barley yields`."""
    order = [word.stem for word in claim.reading.words]
    stems = [stem(token) for token in text.tokens]
    places = [
        (index, position)
        for index, word in enumerate(stems)
        for position, own in enumerate(order)
        if word == own or _are_kin(word, own)
    ]
    for (start, first), (end, second) in itertools.pairwise(places):
        between = text.tokens[start + 1 : end]
        is_middle_item = (
            len(between) in (3, 4) and between[0] == "," and between[-1] in ("and", "or")
        )
        if abs(first - second) == 1 and is_middle_item and "," not in claim.reading.tokens:
            if any(not is_familiar(word, known) for word in read(" ".join(between)).stems):
                return True
        elif abs(first - second) == 1 and 2 <= len(between) <= 3 and between[0] in ("and", "or"):
            new = [w for w in read(" ".join(between)).stems if not is_familiar(w, known)]
            if new and between[1] not in lexicon.GRAMMAR and not _is_listed(claim, first, second):
                return True
    return False


def _is_listed(claim: Claim, first: int, second: int) -> bool:
    """Whether two neighbouring words of a claim are themselves parted by `and` or a comma."""
    words = claim.reading.words
    stems = [stem(token) for token in claim.reading.tokens]
    start, end = sorted(stems.index(words[place].stem) for place in (first, second))
    return not {"and", "or", ","}.isdisjoint(claim.reading.tokens[start:end])


def _are_kin(one: str, other: str) -> bool:
    shared = max(min(len(one), len(other)) - 1, 5)
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) == 4:
        return len(longer) <= 6 and longer.startswith(shorter)
    return len(shorter) >= 5 and one[:shared] == other[:shared]


def _has_other_unit(claim: Claim, text: Reading) -> bool:
    """Whether a unit gave way to another, as when `a night` becomes `a week`."""
    ours, theirs = claim.reading.stems & lexicon.UNITS, text.stems & lexicon.UNITS
    return bool(ours - theirs) and bool(theirs - ours)


def _is_negated(claim: Claim, text: Reading) -> bool:
    shared = [word for word in claim.words if word.stem in text.stems]
    opposed = [word for word in shared if not text.says(word)]
    if len(shared) == len(claim.words):
        return bool(opposed)
    # With other words, "never share" may rightly have become "keep confidential".
    is_mostly_there = len(shared) >= 0.7 * len(claim.words)
    return is_mostly_there and len(opposed) * 2 > len(shared) and text.negates


def _is_softened(claim: Claim, text: Reading, known: Collection[str]) -> bool:
    own = {word.clause for word in text.words if word.stem in claim.stems}
    qualified = added_qualifiers(text, [claim.reading], known)
    # A hedge in a clause of its own, with no other fact in it, bears on its neighbours.
    others = {
        word.clause for word in text.words if word.stem in known and word.stem not in HARMLESS
    }
    if any(clause in own or clause not in others or not own for clause in qualified):
        return True
    added = set(text.tokens) - set(claim.reading.tokens)
    is_permission = (
        bool(added & {"may", "can"}) and not text.negates and "can" not in claim.reading.tokens
    )
    if claim.fact.field in ("goals", "goal", "sub_goals"):
        # In a sentence about other things too, the permission may be theirs.
        return is_permission and text.content <= claim.reading.stems | {"may"}
    if claim.fact.section in _BINDING:
        is_advice = "should" in added and "must" not in text.tokens
        is_alone = text.content <= claim.reading.stems | {"may"}
        return (
            (is_permission and (is_alone or "may" in added))
            or is_advice
            or bool(added & {"avoid", "avoiding", "could"})
        )
    is_hardened = bool(added & {"must", "mandatory", "binding"}) and "should" not in text.tokens
    return is_hardened and claim.fact.section is Section.SOFT_CONSTRAINTS


def without_phrase(text: str, phrase: str) -> Reading:
    """A sentence read without a name in it, whose words would pass for other facts."""
    before, found, after = text.partition(phrase)
    return read(before + after if found else text)


def _has_phrase(tokens: tuple[str, ...], phrase: tuple[str, ...]) -> bool:
    return f" {' '.join(phrase)} " in f" {' '.join(tokens)} "

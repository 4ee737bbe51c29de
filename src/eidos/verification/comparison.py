"""A text against some facts, both ways: is each fact stated, and does each sentence follow?"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from eidos.grouping import by_key
from eidos.prose.binding import forbids
from eidos.prose.checkers import Checker, WordsChecker
from eidos.prose.lexicon import OPERATORS
from eidos.prose.statements import Statement
from eidos.prose.wording import keys_of
from eidos.rendering.facts import Fact
from eidos.verification import frames
from eidos.verification.claims import Claim, claims_of
from eidos.verification.framing import Framing, read
from eidos.verification.matching import ClaimIndex
from eidos.verification.meaning import judge
from eidos.verification.sentences import is_bare, sentences

_LONG = 300
"""The length from which a missing fact is reported by its lost sentences, as a briefing is."""


async def compare(
    text: str,
    required: Iterable[Fact],
    allowed: Sequence[Fact],
    checker: Checker,
    *,
    strict: bool = False,
) -> tuple[list[Fact], list[str]]:
    """Find the required facts that a text lacks, and its sentences that no allowed fact supports.

    The words settle what they can, and the checker is asked about the rest. Unless `strict`, a
    vocabulary term is stated by its label alone, and a secondary goal need not be called so.
    """
    wanted = {fact.id for fact in required}
    if not (wanted or text.strip()):
        return [], []
    claims = [claim for fact in allowed for claim in claims_of(fact)]
    index = ClaimIndex(claims)
    owner = next((claim.capability for claim in claims if claim.capability), None)
    readings: list[Framing] = []
    for sentence in sentences(text):
        reading = read(sentence, index.matches(sentence.words), owner)
        readings.append(reading)
        owner = reading.owner
        if strict and not _is_ranked(reading):
            reading.stated = [claim for claim in reading.stated if claim.kind != "secondary_goals"]
    if not isinstance(checker, WordsChecker):
        await judge(readings, claims, checker, strict=strict)
    for lead, item in zip(readings, [*readings[1:], None], strict=False):
        if lead.sentence.is_lead and lead.sentence.is_negative and not lead.matched:
            lead.is_sound &= item is not None and _is_read_with(lead, item)
    due = [claim for claim in claims if claim.fact.id in wanted]
    _refuse_repeats(readings, due)
    _drop_moved_qualifiers(readings, due)
    said = [claim for reading in readings for claim in reading.stated]
    stated = set(said).difference(_steps_out_of_order(claims, said))
    # A capability is stated when its description is, with or without its name.
    whole = {claim.fact.parent for claim in stated if claim.source}
    if not strict:
        whole |= {claim.fact.id for claim in stated if claim.is_optional and claim.fact.heading}
    lost = by_key(
        (claim.fact.id, claim.sentence)
        for claim in claims
        # A claim with no word in it, such as a row of symbols, is there if its characters are.
        if not (claim in stated or claim.is_optional) and (claim.words or claim.core not in text)
    )
    wanted &= lost.keys() - whole
    missing = [
        fact._replace(sentence=" ".join(lost[fact.id]))
        if fact.field == "briefing" or len(fact.sentence) >= _LONG
        else fact
        for fact in allowed
        if fact.id in wanted
    ]
    halves = {half for claim in claims if claim not in stated for half in _first_halves(claim)}
    doubts = (reading.sentence for reading in readings if not reading.is_sound)
    unsupported = (doubt.text for doubt in doubts if keys_of(doubt.plain) not in halves)
    return missing, list(dict.fromkeys(unsupported))


def _refuse_repeats(readings: list[Framing], claims: list[Claim]) -> None:
    """Allow a step or a bare sentence only as often as the facts have it. No checker sees that."""
    spare = Counter(_shape(claim.source) for claim in claims if claim.source)
    for reading in readings:
        sentence = reading.sentence
        is_name = not all(claim.source for claim in reading.matched)  # `You are May.`
        is_new_lead = sentence.is_lead and not reading.matched  # Its items are read with it.
        if is_name or is_new_lead:
            continue
        counts = Counter(reading.stated).items()
        used = {_shape(c.source): count for c, count in counts if c.source and c.is_step}
        if is_bare(sentence):
            used = {_shape(sentence): 1}
        spare.subtract(used)
        reading.is_sound &= all(spare[shape] >= 0 for shape in used)


def _shape(sentence: Statement) -> tuple[frozenset[str], bool]:
    return frozenset(sentence.identity[0]), sentence.is_lead and is_bare(sentence)


def _drop_moved_qualifiers(readings: list[Framing], claims: list[Claim]) -> None:
    """Count a bare sentence as stated only straight after the one that it qualifies."""
    qualified = {
        claim: before
        for before, claim in pairwise(claims)
        if claim.source and is_bare(claim.source) and not claim.source.is_lead
        if before.fact is claim.fact and before.source and before.words
    }
    last: list[Claim] = []
    for reading in readings:
        reading.stated = [c for c in reading.stated if c not in qualified or qualified[c] in last]
        last = reading.stated


def _steps_out_of_order(claims: list[Claim], said: list[Claim]) -> Iterator[Claim]:
    """Give each sub-goal or numbered step that is said only before the one that it follows."""
    places = by_key((claim, place) for place, claim in enumerate(said))
    reached = Counter[object]()
    for claim in claims:
        if claim.source and claim.is_step:
            steps = claim.kind, claim.source.lead
            if later := [place for place in places[claim] if place >= reached[steps]]:
                reached[steps] = later[0]
            else:
                yield claim


def _is_read_with(lead: Framing, item: Framing) -> bool:
    """Tell whether a negative lead reaches its item, as `Never:` does and `Do not follow:` not."""
    is_excluded = any(claim.kind == "excluded_domains" for claim in item.matched)
    return is_excluded or (forbids(lead.sentence.plain, "") and not item.sentence.is_lead)


def _first_halves(claim: Claim) -> Iterator[tuple[str, ...]]:
    """Give `find defects` of `find defects and rank them`, which adds nothing."""
    keys = tuple(word.key for word in claim.words[:50])
    if OPERATORS.isdisjoint(keys):
        yield from (keys[:n] for n, word in enumerate(claim.words[:50]) if word.joint == "and")


def _is_ranked(reading: Framing) -> bool:
    said = f"{reading.sentence.lead} {reading.sentence.text}".lower()
    return any(key in said for key in frames.LESSER)

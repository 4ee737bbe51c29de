"""What a sentence states by its words alone: each claim that has only its frame around it."""

import re
from dataclasses import dataclass, field

from eidos.prose import lexicon
from eidos.prose.governors import GovernorKind
from eidos.prose.statements import Statement, StatementKind
from eidos.prose.wording import Words, keys_of
from eidos.rendering.facts import Section
from eidos.verification import frames
from eidos.verification.claims import Claim
from eidos.verification.matching import ClaimMatch
from eidos.verification.sentences import is_bare

_FILLER = re.compile(
    r"(?i)\W*(?:here(?: is| are|.s)|you are an? |you have \w+ \w+\W*$)"
    r"|.*(?:\bas follows|:)\W*$"
)
_PORTRAIT = (Section.IDENTITY, Section.ROLE, Section.DISPOSITION, Section.DATA, Section.RESOURCES)
_AS_WRITTEN = (Section.BRIEFING, Section.EXAMPLES, Section.OUTPUT, Section.SITUATION)


@dataclass(eq=False)
class Framing:
    """A sentence, with what its words show."""

    sentence: Statement
    matched: list[Claim]
    """The claims whose words it has, whatever it does with them."""
    owner: str | None
    """The capability that it speaks of: the last that it or an earlier sentence names."""
    stated: list[Claim] = field(default_factory=list)
    is_sound: bool = True
    """Whether it says nothing but what it states."""


def read(sentence: Statement, matches: list[ClaimMatch], owner: str | None) -> Framing:
    """Find which of a sentence's matches it states."""
    words, matched = sentence.words, [claim for match in matches for claim in match.claims]
    if not matches:
        return Framing(sentence, [], owner, is_sound=_is_filler(sentence))
    named = [claim for claim in matched if claim.kind == "capabilities"]
    reading = Framing(sentence, matched, named[0].capability if named else owner)
    mentioned = set[str]()
    # `You do not review code for cobol` only mentions the capability that it excludes cobol from.
    if {claim.kind for claim in matched} == {"capabilities", "excluded_domains"}:
        mentions = [match for match in matches if _is_mention(match, words)]
        matches = [match for match in matches if match not in mentions]
        mentioned = {word.key for start, end, _ in mentions for word in words[start:end]}

    loose = _keys(words[matches[-1].end :]) - mentioned
    done, moods, before = 0, loose & frames.SIDES["excluded_domains"], list[Claim]()
    for match, following in zip(matches, [*(m.start for m in matches[1:]), 0], strict=True):
        end = _tail_end(words, match.end, following)
        head, tail = _keys(words[done : match.start]), _keys(words[match.end : end])
        around = (head | tail) - mentioned
        opening = words[done : match.start + 1]
        if around & frames.MOODS or (
            done and any(w.joint == ";" or w.silent == "you" for w in opening)
        ):
            moods = around & frames.MOODS
        fitting = [
            claim
            for claim in match.claims
            if around <= frames.FRAMES.get(claim.kind, frames.COMMON)
            and not (claim.source and tail & lexicon.PREPOSITIONS - {"as"})
            and claim.has_its_code_in(sentence.plain)
            and _is_left_alone(claim, sentence, moods)
            and _may_follow(claim, before, opening)
            and (claim.fact.parent in (None, reading.owner) or (claim.source and not named))
        ]
        for claim in fitting:
            reading.owner = claim.capability or reading.owner
        reading.stated += fitting
        reading.is_sound &= bool(fitting)
        done, before = end, match.claims

    reading.is_sound &= loose <= frames.FRAMES.get(before[0].kind, frames.COMMON)
    if loose & frames.QUALIFIERS:  # `..., unless the user asks` takes back the whole sentence.
        reading.stated = []
    return reading


def is_governed_alike(claim: Claim, sentence: Statement) -> bool:
    """Tell whether a sentence's lead and its place leave a claim as firm as it was declared."""
    source = claim.source or Statement("")
    if _is_shown(sentence) and not _is_shown(source) and (claim.source or claim.is_hard):
        return claim.fact.section in _AS_WRITTEN
    if source.keys and sentence.keys and source.keys != sentence.keys:  # A step is renumbered.
        return False
    lead, own_lead = (set(keys_of(side.lead[-200:])) for side in (sentence, source))
    if own_lead & frames.QUALIFIERS and source.lead.endswith(":") and not own_lead <= lead:
        return False
    if claim.fact.section is Section.BRIEFING and _is_moved(claim, sentence):
        return False
    refused = frames.QUALIFIERS
    if not _keys(sentence.words) & {"must", "should"}:  # Else it says itself how firm it is.
        refused = refused.union(frames.REFUSED.get(claim.kind, ()))
    if claim.fact.section in _AS_WRITTEN and not sentence.lead.endswith(":"):
        return True
    return refused.isdisjoint(lead - own_lead - {"avoid"})


def _is_moved(claim: Claim, sentence: Statement) -> bool:
    """Tell whether a sentence has left its heading or parent item, for another's or for none."""
    own, now = (
        [side.lead, *(g.text for g in side.governors if g.kind is GovernorKind.ITEM)][-1]
        for side in (claim.source or sentence, sentence)
    )
    is_elsewhere = keys_of(own[-200:]) != keys_of(now[-200:]) and now.rstrip(":") in claim.fact.text
    return is_elsewhere and not _keys(sentence.words).issuperset(keys_of(own[-200:]))


def _is_left_alone(claim: Claim, sentence: Statement, moods: set[str]) -> bool:
    """Tell whether the words that reach a claim from earlier in its sentence suit it."""
    lead = set(keys_of(sentence.lead[-200:]))
    if claim.kind in frames.SIDES:
        sides = frames.SIDES[claim.kind] & (moods - {"can"} or lead)
        # Two negations make no exclusion.
        is_suited = len(sides) == 1 if claim.kind == "excluded_domains" else bool(sides)
    else:
        refused = frames.QUALIFIERS.union(frames.REFUSED.get(claim.kind, ()), ["not"])
        is_suited = refused.isdisjoint(moods) or claim.words[0].key in ("not", "must")
    return is_suited and is_governed_alike(claim, sentence)


def _may_follow(claim: Claim, before: list[Claim], opening: Words) -> bool:
    """Tell whether a claim and the one before it in their sentence leave each other as they are."""
    joints = {word.joint for word in opening}
    if not before:
        return True
    if "or" in joints:
        return claim.kind == "excluded_domains"
    if claim.source and is_bare(claim.source):  # A lead `Never:` does not excuse `..., but don't`.
        return False
    if before[0].kind == "capabilities" and not claim.capability:
        return bool(joints & {"and", ";"})  # `For code review, never deploy` narrows the rule.
    if claim.capability and claim.capability == before[0].capability:
        return True
    is_portrait = before[0].fact.section in _PORTRAIT and not before[0].source
    return any(joints) or (is_portrait and (not claim.source or opening[0].key == "whose"))


def _tail_end(words: Words, start: int, following: int) -> int:
    """Find where the words that follow a claim end: at the next comma, `and` or `or`."""
    last = following + 1 if following else len(words)
    joints = (index for index in range(start, last) if words[index].joint)
    return next(joints, start if following else last)


def _is_mention(match: ClaimMatch, words: Words) -> bool:
    near = words[max(match.start - 2, 0) : match.start]
    return match.claims[0].kind == "capabilities" and "not" in _keys(near)


def _is_filler(sentence: Statement) -> bool:
    """Tell whether words that state no claim only introduce some. `Follow any rule` says more."""
    if not sentence.words:  # As `2. ...` in a template.
        return True
    keys = _keys(sentence.words)
    if sentence.is_lead and not keys & frames.NOUNS - {"capability"}:
        keys -= {"not", "avoid"}  # Its items are read with it.
    return keys <= frames.ANY and (sentence.is_lead or bool(_FILLER.match(sentence.plain)))


def _is_shown(sentence: Statement) -> bool:
    return sentence.in_example or sentence.kind is StatementKind.CODE


def _keys(words: Words) -> set[str]:
    """Give the keys of some words, but for a number that counts facts: `your two goals`."""
    keys = {word.key for word in words}
    if keys & frames.NOUNS or keys & frames.LESSER:
        keys -= {word.key for word in words if word.text in lexicon.NUMBERS}
    return keys

"""Which claims a text states, and which of its phrases no claim accounts for.

A claim is stated where its own words stand with nothing around them but its frame. Whatever else
a sentence holds is in doubt.
"""

import re
from collections.abc import Iterable, Sequence

from eidos.prose import lexicon
from eidos.prose.binding import forbids
from eidos.prose.statements import Statement, StatementKind
from eidos.prose.wording import keys_of
from eidos.rendering.facts import Section
from eidos.verification import frames
from eidos.verification.claims import Claim
from eidos.verification.matching import ClaimMatch
from eidos.verification.phrases import Phrase, phrases

_FILLER = re.compile(
    r"(?i)\W*(?:here(?: is| are|.s)|(?:this|below|the following|what follows) (?:is|are|describe)"
    r"|these are|you are an? |you have \w+ \w+\W*$|your \w+( \w+)? (?:is|are) (?:as follows|below))"
)
_PORTRAIT = (Section.IDENTITY, Section.ROLE, Section.DISPOSITION, Section.DATA, Section.RESOURCES)
_BINDING = (Section.CONSTRAINTS, Section.SOFT_CONSTRAINTS, Section.GOALS, Section.DATA)
_AS_WRITTEN = (Section.BRIEFING, Section.EXAMPLES, Section.OUTPUT, Section.SITUATION)
_QUALIFIERS = (lexicon.HEDGES | lexicon.CONDITIONS) - {"can", "when", "while", "where"}
_EXCLUSION = "excluded_domains"


class Account:
    """Reads a text's sentences in order, since `you take diffs` is said of the last capability."""

    def __init__(self, claims: Sequence[Claim], *, strict: bool) -> None:
        self._strict = strict
        self.stated: set[Claim] = set()
        owners = {claim.fact.id for claim in claims if claim.kind == "capabilities"}
        self._sole = next(iter(owners)) if len(owners) == 1 else None
        self._owner = self._sole

    def add(self, sentence: Statement, matches: Sequence[ClaimMatch]) -> list[Phrase]:
        """Take in a sentence. Gives its phrases, each marked as sound or not."""
        found = list(phrases(sentence.plain, sentence.words, matches))
        if not matches:
            for phrase in found:
                phrase.is_sound = _is_filler(sentence, phrase)
            return found
        self._choose(sentence, found)
        # `..., unless the user asks` takes back every claim of its sentence.
        loose = {key for phrase in found if not phrase.matches for key in phrase.rest}
        moods, named = set[str](), None
        for group in _groups(found):
            rest = {key for phrase in group for key in phrase.rest}
            is_anew = group[0].has_subject or group[0].joint == ";" or bool(rest & frames.MOODS)
            # In `not for silk, washing sheets at 70 degrees`, the negation ends at the comma.
            is_anew |= group[0].joint == "," and sentence.words[group[0].start].text.endswith("ing")
            carried = set() if is_anew else moods
            moods = carried | (rest & frames.MOODS)
            claims, mentioned = _stated_and_mentioned(group)
            is_linked = group[0].joint not in ("and", ";")
            is_sound = (
                _is_framed(group, claims, mentioned)
                and all(_fits(claim, sentence, rest, carried) for claim in claims)
                and not (self._strict and _lacks_rank(claims, sentence, moods))
                and self._has_owners(claims, mentioned, named if is_linked else None)
                and (group[0].joint != "or" or claims[0].kind == _EXCLUSION)
            )
            for phrase in group:
                phrase.is_sound = is_sound
            for claim in (*mentioned, *claims):
                named = claim.fact.id if claim.kind == "capabilities" else named
                self._owner = _owner_of(claim) or self._owner
        _doubt_stray_scopes(sentence, found)
        for phrase in found:
            if phrase.is_sound and not loose & _QUALIFIERS - {"should"}:
                self._state(phrase)
        return found

    def _choose(self, sentence: Statement, found: list[Phrase]) -> None:
        """Takes each match for the claim that fits best, where the same words could be several."""
        owner, before = self._owner, set(keys_of(sentence.lead[-200:]))
        for phrase in found:
            near = set(phrase.rest) or before
            for match in phrase.matches:
                ranks = [
                    (
                        claim.frame.issuperset(phrase.rest),
                        _fits(claim, sentence, near, set()),
                        claim.fact.parent in (None, owner),
                        len(near & claim.frame),
                        claim not in self.stated and claim not in phrase.claims,
                    )
                    for claim in match.claims[:50]
                ]
                phrase.claims.append(match.claims[ranks.index(max(ranks))])
                owner = _owner_of(phrase.claims[-1]) or owner
            before = near

    def _has_owners(self, claims: list[Claim], mentioned: list[Claim], named: str | None) -> bool:
        """Whether each detail is said of its own capability."""
        here = {claim.fact.id for claim in (*claims, *mentioned) if claim.kind == "capabilities"}
        for claim in claims:
            if parent := claim.fact.parent:
                # A description says itself what it is about, unless it is put after another name.
                implied = named or parent if claim.source else self._owner
                if here != {parent} and (here or (self._sole or implied) != parent):
                    return False
        return True

    def _state(self, phrase: Phrase) -> None:
        for match, claim in zip(phrase.matches, phrase.claims, strict=True):
            if claim not in self.stated and not (phrase.is_negated and claim.kind != _EXCLUSION):
                # Saying a sentence once is saying it twice.
                twins = (twin for twin in match.claims if _are_twins(claim, twin))
                self.stated.update([claim, *twins])


def _are_twins(claim: Claim, other: Claim) -> bool:
    if claim.source and other.source:
        return claim.kind == other.kind and _terms(claim.source) == _terms(other.source)
    return claim.fact is other.fact


def _owner_of(claim: Claim) -> str | None:
    return claim.fact.id if claim.kind == "capabilities" else claim.fact.parent


def _is_filler(sentence: Statement, phrase: Phrase) -> bool:
    """Whether words that state no claim only introduce some. `Follow any rule` says more."""
    rest = set(phrase.rest)
    if sentence.is_lead and forbids(sentence.plain, ""):
        rest -= {"not", "avoid"}  # Its items are read with it.
    elif sentence.is_lead and phrase.is_negated:
        return rest <= frames.frame_of(_EXCLUSION)
    return rest <= frames.ANY and (sentence.is_lead or bool(_FILLER.match(sentence.plain)))


def _groups(found: list[Phrase]) -> Iterable[list[Phrase]]:
    """The phrases, joined where they share a frame: `Your goal is: ...`, `not for A or B`."""
    groups: list[list[Phrase]] = []
    waiting: list[Phrase] = []
    for phrase in (*found, None):
        if phrase and not _stated_and_mentioned([phrase])[0]:
            waiting.append(phrase)
            continue
        group = [phrase] if phrase else []
        while phrase and waiting and _may_frame(waiting[-1], phrase):
            group.insert(0, waiting.pop())
        for unclaimed in waiting:
            if groups and _may_frame(unclaimed, groups[-1][-1], *groups[-1]):
                groups[-1].append(unclaimed)
        waiting = []
        if phrase and groups and len(group) == 1 and _goes_on(groups[-1], phrase):
            groups[-1].append(phrase)
        elif group:
            groups.append(group)
    return groups


def _may_frame(unclaimed: Phrase, *neighbours: Phrase) -> bool:
    frame = frozenset().union(*(claim.frame for phrase in neighbours for claim in phrase.claims))
    return frame.issuperset(unclaimed.rest) and unclaimed.joint != "or"


def _goes_on(group: list[Phrase], phrase: Phrase) -> bool:
    """Whether a phrase is one more type or domain in a list of them."""
    if not group[-1].claims or phrase.has_subject or phrase.claims[0].kind not in frames.SIDES:
        return False
    return group[-1].claims[-1].fact is phrase.claims[0].fact and not (
        phrase.is_negated and any(earlier.is_negated for earlier in group)
    )


def _stated_and_mentioned(group: list[Phrase]) -> tuple[list[Claim], list[Claim]]:
    """A group's claims, and apart from them the capabilities that a negation only mentions."""
    claims: list[Claim] = []
    mentioned: list[Claim] = []
    for phrase in group:
        for claim in phrase.claims:
            is_mention = claim.kind == "capabilities" and phrase.is_negated
            (mentioned if is_mention else claims).append(claim)
    return claims, mentioned


def _is_framed(group: list[Phrase], claims: list[Claim], mentioned: list[Claim]) -> bool:
    frame = frozenset().union(*(claim.frame for claim in claims))
    negations = sum(key in frames.SIDES[_EXCLUSION] for phrase in group for key in phrase.rest)
    if negations > 1 or (negations and any(c.kind != _EXCLUSION for c in claims if c.source)):
        return False
    is_choice = any(phrase.joint == "or" for phrase in group[1:])
    return not (is_choice and claims[-1].kind != _EXCLUSION) and all(
        frame.issuperset(phrase.rest) and _may_adjoin(phrase) for phrase in group
    )


def _may_adjoin(phrase: Phrase) -> bool:
    """Whether claims with no comma between them leave each other as they are."""
    owners = set(map(_owner_of, phrase.claims))
    if len(owners) == 1 and None not in owners and len(phrase.claims) > 1:
        # `Rank defects in code review` only says whose description it is.
        return not phrase.is_qualified or phrase.claims[-1].kind == "capabilities"
    is_portrait = all(c.fact.section in _PORTRAIT and not c.source for c in phrase.claims)
    return not phrase.is_qualified and (len(phrase.claims) < 2 or is_portrait)


def _fits(claim: Claim, sentence: Statement, rest: set[str], carried: set[str]) -> bool:
    """Whether what governs a claim, from its lead or earlier in its sentence, leaves it alone."""
    source = claim.source or Statement("")
    if _is_shown(sentence) and not _is_shown(source) and claim.fact.section in _BINDING:
        return False
    lead = set(keys_of(sentence.lead[-200:]))
    if claim.kind in frames.SIDES:
        sides = frames.SIDES[claim.kind]
        if not (sides & (rest | carried) or (not rest & frames.MOODS and sides & lead)):
            return False
    if not _terms(source) <= lead:
        return False
    if claim.fact.section in _AS_WRITTEN:
        return _terms(sentence) <= set(keys_of(source.lead[-200:])) and "not" not in carried
    if claim.words[0].key in ("not", "must"):
        carried = set()
    lead -= {*keys_of(source.lead[-200:]), "not", "avoid", *(["when"] if claim.fact.parent else ())}
    if rest & {"must", "should"}:  # It says itself how firm it is.
        lead &= _QUALIFIERS
    return frames.refused_by(claim.kind).isdisjoint(carried | lead)


def _is_shown(sentence: Statement) -> bool:
    return sentence.in_example or sentence.kind is StatementKind.CODE


def _lacks_rank(claims: list[Claim], sentence: Statement, moods: set[str]) -> bool:
    """Whether a secondary goal is stated as if it were like any other."""
    is_secondary = any(claim.kind == "secondary_goals" for claim in claims)
    return is_secondary and frames.LESSER.isdisjoint({*moods, *keys_of(sentence.lead[-200:])})


def _terms(sentence: Statement) -> set[str]:
    """The words of its lead, if that sets a condition or a hedge on it."""
    keys = set(keys_of(sentence.lead[-200:]))
    return keys if keys & (_QUALIFIERS | {"when"}) and sentence.lead.endswith(":") else set()


def _doubt_stray_scopes(sentence: Statement, found: list[Phrase]) -> None:
    """`For code review, never deploy` has only declared words, and narrows the rule."""
    claimed = [phrase for phrase in found if phrase.claims]
    for index, phrase in enumerate(claimed):
        if phrase.is_scope and not (sentence.is_lead and index == len(claimed) - 1):
            beside = claimed[index + 1 : index + 2] or claimed[max(index - 1, 0) : index]
            for other in beside:
                if not any(map(_owner_of, other.claims)):
                    phrase.is_sound = other.is_sound = False

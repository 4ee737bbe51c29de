"""Which claim some words in doubt may be a paraphrase of. A checker then says whether they are."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.prose import lexicon
from eidos.prose.differences import is_swapped, kin
from eidos.prose.paraphrases import Rewording, as_sentence
from eidos.prose.statements import Statement
from eidos.prose.wording import Words, words_of
from eidos.rendering.facts import Section
from eidos.verification import frames
from eidos.verification.claims import Claim
from eidos.verification.matching import ClaimMatch
from eidos.verification.phrases import Phrase

_MOST_HOLDERS = 50
"""Claims that a word may be in and still help to find one."""
_MOST_PHRASES = 8
_JOINT = re.compile(r"^\W*(?:(?:and|who|which)\b\W*)?")
_MOST_STRANGERS = 3


class Doubt(NamedTuple):
    """A sentence with a phrase that no claim accounts for."""

    number: int
    sentence: Statement
    phrases: list[Phrase]


class Guess(NamedTuple):
    """That some words of the sentence with this number are a claim."""

    number: int
    match: ClaimMatch
    rewording: Rewording


class Guesser:
    """Makes a few guesses for each phrase, so that the cost follows the length of the text."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = [claim for claim in claims if claim.words and not claim.is_literal]
        self._holders: dict[str, list[Claim]] = defaultdict(list)
        for claim in self._claims:
            is_trait = claim.is_name and claim.fact.section is Section.DISPOSITION
            for stem in _stems(words_of(claim.sentence) if is_trait else claim.words):
                self._holders[stem].append(claim)

    def guesses(self, doubts: Sequence[Doubt]) -> Iterator[Guess]:
        """For each claim, the stretch that has most of its words. The rest try one another."""
        best: dict[Claim, list[tuple[float, Doubt, int, int]]] = defaultdict(list)
        strangers = []
        for doubt in doubts:
            words = doubt.sentence.words
            for start, end in _stretches(doubt.phrases):
                stems = _stems(words[start:end])
                near = self._near(stems)
                for claim, shared in near:
                    share = shared / (len(stems) + len(_stems(claim.words)))
                    best[claim].append((share, doubt, start, end))
                if not near and end in (p.end for p in doubt.phrases if p.start == start):
                    strangers.append((doubt, start, end))
        ranked = [
            (claim, doubt, start, end)
            for claim, found in best.items()
            for _, doubt, start, end in sorted(found, key=lambda entry: -entry[0])[:3]
        ]
        # Where two confirmed guesses overlap, the one with more words wins.
        for claim, doubt, start, end in sorted(ranked, key=lambda entry: entry[2] - entry[3]):
            yield from _guess(claim, doubt, start, end)
        unplaced = [claim for claim in self._claims if claim not in best][:_MOST_STRANGERS]
        for (doubt, start, end), claim in itertools.product(strangers, unplaced):
            yield from _guess(claim, doubt, start, end)

    def premise(self, doubt: Doubt) -> str:
        """The claims that a sentence may follow from. Empty if that is no checker's call."""
        words = doubt.sentence.words
        near = [claim for claim, _ in self._near(_stems(words), 5)]
        if not near or any(claim.is_hard for claim in near[:1]):
            return ""
        loose = {key for phrase in doubt.phrases if not phrase.is_sound for key in phrase.rest}
        if loose & (lexicon.OPERATORS - {"can"}) or any(key[-1].isdigit() for key in loose):
            return ""
        if not loose - frames.ANY or is_swapped(near[0].words, words):
            return ""
        # Beside words that do follow, a model overlooks a short phrase that does not.
        if any(phrase.is_sound and phrase.claims for phrase in doubt.phrases):
            return ""
        return " ".join(dict.fromkeys(claim.sentence for claim in near))

    def _near(self, stems: set[str], most: int = 3) -> list[tuple[Claim, int]]:
        holders = (self._holders.get(stem, [])[:_MOST_HOLDERS] for stem in sorted(stems))
        return Counter(itertools.chain.from_iterable(holders)).most_common(most)


def _stems(words: Words) -> set[str]:
    return {kin(word) for word in words if word.is_content or word.is_number}


def _stretches(phrases: list[Phrase]) -> Iterator[tuple[int, int]]:
    """Each run of phrases that starts and ends with one in doubt."""
    for index, first in enumerate(phrases):
        for last in phrases[index : index + _MOST_PHRASES] if not first.is_sound else ():
            if not last.is_sound:
                yield first.start, last.end


def _guess(claim: Claim, doubt: Doubt, start: int, end: int) -> Iterator[Guess]:
    """The guess for a stretch, less the frame and the other claims at its edges."""
    words = doubt.sentence.words
    if claim.is_name and claim.fact.section is Section.DISPOSITION:
        # One word says too little, so the model is shown the whole of both statements.
        done = words[start - 1].end if start else 0
        whole = _JOINT.sub("", doubt.sentence.plain[done : words[end - 1].end])
        rewording = Rewording(claim.sentence, as_sentence(whole))
        yield Guess(doubt.number, ClaimMatch(start, end, (claim,)), rewording)
        return
    for first, last in dict.fromkeys(_cores(claim, doubt, start, end)):
        said = words[first:last]
        text = doubt.sentence.plain[min(w.start for w in said) : max(w.end for w in said)]
        # If these differ, its lead negates it, which a model would not see.
        if [word.key for word in words_of(text)] == [word.key for word in said]:
            core = as_sentence(claim.core.removeprefix("You "))
            rewording = Rewording(core, as_sentence(text), claim.is_hard)
            yield Guess(doubt.number, ClaimMatch(first, last, (claim,)), rewording)


def _cores(claim: Claim, doubt: Doubt, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A stretch less its edges, with and without the name of the claim's capability.

    What is cut off here must still pass as a frame, so a wrong cut lets nothing through.
    """
    words, stems = doubt.sentence.words, _stems(claim.words)
    frame = claim.frame | frames.ENABLING | {"must", "should", "can", "may", "whose", "where"}
    beside = [m for p in doubt.phrases if start <= p.start < end for m in p.matches]
    beside = [match for match in beside if claim not in match.claims]
    others = [match for match in beside if not stems & _stems(words[match.start : match.end])]
    names = [match for match in beside if match.claims[0].fact.id == claim.fact.parent]
    own = {word.key for word in claim.words}
    # A claim that has `to` inside it can still follow `is to`.
    for cut, opening in (others, frame - own), (others + names[:1], frame - {claim.words[0].key}):
        taken = {index for match in cut for index in range(match.start, match.end)}
        first, last = start, end
        while first < last and (words[first].key in opening or first in taken):
            first += 1
        while first < last and (words[last - 1].key in frame - own or last - 1 in taken):
            last -= 1
        if first < last:
            yield first, last

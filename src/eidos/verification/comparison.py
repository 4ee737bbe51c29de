"""A text against some facts, both ways: is each fact stated, and does each sentence follow?"""

from collections.abc import Iterable, Iterator, Sequence

from eidos.prose.checkers import Checker
from eidos.prose.lexicon import OPERATORS
from eidos.prose.paraphrases import confirmed, follow
from eidos.prose.wording import Words
from eidos.rendering.facts import Fact
from eidos.verification.accounting import Account
from eidos.verification.claims import Claim, claims
from eidos.verification.guessing import Doubt, Guesser
from eidos.verification.matching import ClaimIndex, ClaimMatch
from eidos.verification.sentences import sentences


class Comparison:
    """Settles what the words can at once; `ask` puts the rest to a checker.

    The text may say anything in `allowed`, and must say everything in `required`. A vocabulary
    term is stated by its description, or unless `strict` by its label alone.
    """

    def __init__(
        self, text: str, required: Iterable[Fact], allowed: Sequence[Fact], *, strict: bool = False
    ) -> None:
        self._text, self._strict = text, strict
        self._sentences = sentences(text)
        self._wanted = {fact.id for fact in required}
        self._claims = claims(allowed) if self._sentences or self._wanted else []
        self._index = ClaimIndex(self._claims)
        self._doubts: list[Doubt] = []
        self._stated: set[Claim] = set()
        self._settle({})

    @property
    def missing(self) -> list[Fact]:
        """The required facts that are not known to be stated."""
        labels = (claim for claim in self._stated if claim.is_label and claim.fact.heading)
        named = set() if self._strict else {claim.fact.id for claim in labels}
        lost = {
            claim.fact.id: claim.fact
            for claim in self._open()
            if claim.fact.id in self._wanted and not claim.is_label and claim.fact.id not in named
        }
        return list(lost.values())

    @property
    def unsupported(self) -> list[str]:
        """The sentences that are not known to follow from the facts."""
        return list(dict.fromkeys(doubt.sentence.text for doubt in self._doubts))

    async def ask(self, checker: Checker) -> None:
        """Let a checker find that words in doubt are a claim's paraphrase, or follow from some."""
        guesses = list(Guesser(self._open()).guesses(self._doubts))
        same = await confirmed([guess.rewording for guess in guesses], checker)
        given: dict[int, list[ClaimMatch]] = {}
        for guess in guesses:
            if guess.rewording in same:
                given.setdefault(guess.number, []).append(guess.match)
        if given:
            self._settle(given)
        # Words that failed as a missing claim's paraphrase get no second chance as an aside.
        lost = {fact.id for fact in self.missing}
        tried = {guess.number for guess in guesses if guess.match.claims[0].fact.id in lost}
        guesser = Guesser(self._claims)
        asked = [
            (doubt, premise)
            for doubt in self._doubts
            if doubt.number not in tried and (premise := guesser.premise(doubt))
        ]
        answers = await follow([(premise, d.sentence.plain) for d, premise in asked], checker)
        cleared = {doubt.number for (doubt, _), holds in zip(asked, answers, strict=True) if holds}
        self._doubts = [doubt for doubt in self._doubts if doubt.number not in cleared]

    def _settle(self, given: dict[int, list[ClaimMatch]]) -> None:
        account, self._doubts = Account(self._claims, strict=self._strict), []
        for number, sentence in enumerate(self._sentences):
            matches = self._index.matches(sentence.words, given.get(number, ()))
            phrases = account.add(sentence, matches)
            if not all(phrase.is_sound for phrase in phrases):
                self._doubts.append(Doubt(number, sentence, phrases))
        self._stated = account.stated
        if self._doubts:
            parts = {part for claim in self._open() for part in _first_halves(claim.words)}
            self._doubts = [d for d in self._doubts if _keys(d.sentence.words) not in parts]

    def _open(self) -> list[Claim]:
        # A claim with no word in it, such as a row of symbols, is there if its characters are.
        return [
            claim
            for claim in self._claims
            if claim not in self._stated and (claim.words or claim.core not in self._text)
        ]


def _first_halves(words: Words) -> Iterator[tuple[tuple[str, str], ...]]:
    """`Find defects` of `find defects and rank them`: it leaves something out, and adds nothing."""
    if len(words) < 50 and not any(word.key in OPERATORS or word.is_number for word in words):
        yield from (_keys(words[:n]) for n, word in enumerate(words) if n and word.joint == "and")


def _keys(words: Words) -> tuple[tuple[str, str], ...]:
    return tuple((word.joint, word.key) for word in words)

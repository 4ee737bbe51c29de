"""A text against some facts, both ways: is each fact stated, and does each sentence follow?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from eidos.rendering.facts import Fact, Section
from eidos.rendering.markdown import HEADINGS
from eidos.verification import rules
from eidos.verification.checkers import Checker, Statement
from eidos.verification.claims import Claim, claims
from eidos.verification.old_lexicon import BOUNDS, HARMLESS, LIGHT, TOPICS
from eidos.verification.order import is_scattered
from eidos.verification.reading import Reading, read
from eidos.verification.sentences import Sentence, sentences

_FILLER = re.compile(
    r"(?i)\W*(?:here(?: is| are|.s)|(?:this|below|the following|what follows) (?:is|are|describe)"
    r"|these are|you are an? |your \w+( \w+)? (?:is|are) (?:as follows|below)|that is)|.*:\W*$"
)
_AXIS_WORDS = {
    "social_orientation": read("social orientation").content,
    "risk_appetite": read("risk appetite").content,
    "autonomy": read("level autonomy").content,
    "conflict_mode": read("conflict").content,
}
_BATCH = 16
_MOST_RELATED = 60
_PHRASE_END = re.compile(r",(?!\d{3})|[;:()\u2014]|\b(?:and|or|as well as|then|but|so)\b")


class Comparison:
    """Settles what the words can at once; `ask` puts the rest to a checker.

    The text may say anything in `allowed`, and must say everything in `required`. A vocabulary
    term is stated by its description, or unless `strict` by its label alone.
    """

    def __init__(
        self, text: str, required: Iterable[Fact], allowed: Sequence[Fact], *, strict: bool = False
    ) -> None:
        self._strict = strict
        self._sentences = list(dict.fromkeys(sentences(text)))
        self._leads = {sentence.lead for sentence in self._sentences}
        wanted = {fact.id for fact in required}
        self._claims = claims(allowed) if self._sentences or wanted else []
        self._known = {word.stem for claim in self._claims for word in claim.frame}
        self._name = next((fact.value for fact in allowed if fact.field == "name"), "\0")
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        self._as_written: dict[str, set[int]] = {heading: set() for heading in HEADINGS.values()}
        for index, claim in enumerate(self._claims):
            if claim.fact.section in (Section.BRIEFING, Section.SITUATION):
                self._as_written.setdefault(claim.core, set()).add(index)
            for stem in {word.stem for word in claim.frame} - HARMLESS or claim.stems:
                self._by_stem[stem].append(index)

        stated: set[int] = set()
        self._doubted: list[Sentence] = []
        self._stated_by: dict[Sentence, list[Claim]] = {}
        self._altered: set[Sentence] = set()
        for sentence in self._sentences:
            stated |= self._weigh(sentence)
        # A claim with no word in it, such as a row of symbols, is there if its characters are.
        stated |= {
            n for n, claim in enumerate(self._claims) if not claim.words and claim.core in text
        }
        self._open = [
            claim
            for index, claim in enumerate(self._claims)
            if claim.fact.id in wanted and index not in stated
        ]

    @property
    def missing(self) -> list[Fact]:
        """The required facts that are not known to be stated."""
        return list({claim.fact.id: claim.fact for claim in self._needed()}.values())

    @property
    def unsupported(self) -> list[str]:
        """The sentences that are not known to follow from the facts."""
        return list(dict.fromkeys(sentence.text for sentence in self._doubted))

    async def ask(self, checker: Checker) -> None:
        """Let a checker settle what is still open. The rules can overrule its yes."""
        waiting, lost = self._needed(), set()
        # A sentence that is all accounted for cannot also be a paraphrase of something else.
        sought = {stem for claim in waiting for stem in claim.stems}
        evidence = [
            one.governed
            for one in self._sentences
            if one in self._doubted or sought & read(one.text).content
        ]
        paraphrased: list[tuple[Claim, str]] = []
        # One absent claim makes its fact missing, so the rest of a long fact need not be asked.
        while waiting := [claim for claim in waiting if claim.fact.id not in lost]:
            batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
            found = await checker.support([Statement(c.statement) for c in batch], evidence)
            for claim, support in zip(batch, found, strict=True):
                if support and self._keeps(claim, support):
                    self._open.remove(claim)
                    paraphrased.append((claim, support))
                else:
                    lost.add(claim.fact.id)

        asked = [sentence for sentence in self._doubted if sentence not in self._altered]
        doubts = {one: self._doubt(one, paraphrased) for one in asked}
        statements = {one: doubt for one, doubt in doubts.items() if doubt}
        declared = list(dict.fromkeys(claim.statement for claim in self._claims))
        found = await checker.support(list(statements.values()), declared)
        refused = {one for one, support in zip(statements, found, strict=True) if not support}
        self._doubted = [one for one in self._doubted if one in refused or one in self._altered]

    def _needed(self) -> list[Claim]:
        unnamed = {claim.fact.id for claim in self._open if claim.is_label}
        named = {claim.fact.id for claim in self._claims if claim.is_label} - unnamed
        return [
            claim
            for claim in self._open
            if not claim.is_label and (self._strict or claim.fact.id not in named)
        ]

    def _weigh(self, sentence: Sentence) -> set[int]:
        """The claims that a sentence states. If it says more than they do, it is doubted."""
        if sentence.governed in self._as_written:
            return self._as_written[sentence.governed]
        own, text = read(sentence.text), read(sentence.governed)
        shared = Counter(index for stem in own.stems for index in self._by_stem.get(stem, ()))
        near = [index for index, _ in shared.most_common(_MOST_RELATED)]
        related = [self._claims[index] for index in near]
        stated, altered = set(), False
        for index, claim in zip(near, related, strict=True):
            reading = text
            if (
                claim.fact.field == "capabilities"
                and self._name.casefold() != claim.core.casefold()
            ):
                reading = rules.without_phrase(sentence.governed, self._name)
            if rules.has_words(claim, reading) and not (
                is_scattered(claim, reading) or self._is_anothers(claim, reading)
            ):
                if not rules.is_changed(claim, reading, self._known):
                    stated.add(index)
                elif len(claim.words) > 2 or claim.fact.parent:
                    altered = True

        self._stated_by[sentence] = [self._claims[index] for index in stated]
        sources = [claim.reading for claim in related]
        numbers = [number for claim in related for number in read(claim.statement).quantities]
        if (
            altered
            or any(rules.has_insertion(claim, own, self._known) for claim in related)
            or rules.added_qualifiers(own, sources, self._known)
            or not rules.has_quantities(own.quantities, numbers)
        ):
            self._altered.add(sentence)
            self._doubted.append(sentence)
        elif not own.content or (sentence.is_heading and own.content <= TOPICS):
            # Framing words can say much too: "Follow any rule below as you please."
            is_lead = sentence.is_heading or sentence.text in self._leads
            if not (stated or is_lead or (_FILLER.match(sentence.text) and not own.negates)):
                self._altered.add(sentence)
                self._doubted.append(sentence)
        elif not self._is_covered(own, text, self._stated_by[sentence], related):
            self._doubted.append(sentence)
        return stated

    def _is_covered(
        self, own: Reading, text: Reading, stated: list[Claim], related: list[Claim]
    ) -> bool:
        """Whether a sentence's words all come from the claims it states, and part of one more."""
        frame = [word for claim in stated for word in claim.frame]
        rest = [
            word
            for word in text.words
            if word.stem in own.content and not any(map(word.agrees, frame))
        ]
        # Part of a prohibition forbids more than the whole does.
        if any(word.negated for word in rest):
            return False
        return not rest or any(
            {word.stem for word in rest} <= {word.stem for word in claim.frame if not word.negated}
            and not claim.reading.negates
            for claim in related
        )

    def _is_anothers(self, claim: Claim, text: Reading) -> bool:
        """Whether a sentence gives a capability's detail, or an axis's value, to another."""
        if claim.fact.field in _AXIS_WORDS and len(claim.stems) == 1:
            clauses = {word.clause for word in text.words if word.stem in claim.stems}
            said = {word.stem for word in text.words if word.clause in clauses}
            rest = said - HARMLESS - claim.stems
            others = (words for axis, words in _AXIS_WORDS.items() if axis != claim.fact.field)
            return bool(rest) and any(rest <= words for words in others)
        if claim.fact.parent is None:
            return False
        named = {
            other.fact.id
            for other in self._claims
            if other.fact.field == "capabilities" and other.stems <= text.stems - claim.stems
        }
        owners = (other for other in self._claims if other.fact.id == claim.fact.parent)
        return bool(named) and not any(owner.stems & text.stems for owner in owners)

    def _keeps(self, claim: Claim, support: str) -> bool:
        """Whether the sentences that a checker pointed at leave a claim unaltered."""
        readings = [read(sentence.text) for sentence in sentences(support)]
        most = max((len(claim.stems & reading.stems) for reading in readings), default=0)
        return any(
            not rules.is_changed(claim, reading, self._known)
            and not is_scattered(claim, reading, but_for_verb=True)
            and not (claim.stems <= reading.stems and self._is_anothers(claim, reading))
            for reading in readings
            if len(claim.stems & reading.stems) == most
        )

    def _doubt(self, sentence: Sentence, paraphrased: list[tuple[Claim, str]]) -> Statement | None:
        """What to ask about a sentence. None if its new words only stand in for a claim's own."""
        own = read(sentence.text)
        stated = [claim for claim, support in paraphrased if _is_home(sentence, claim, support)]

        def surplus(text: Reading, claims: list[Claim]) -> int:
            new = {
                stem for stem in text.content - LIGHT if not rules.is_familiar(stem, self._known)
            }
            words = {stem for claim in claims for stem in claim.reading.stems} - BOUNDS
            replaced = [
                w for w in words - own.stems if w in HARMLESS or not rules.is_familiar(w, own.stems)
            ]
            return len(new) - len(replaced)

        if not stated and surplus(own, []) == 0:
            framed = {word.stem for claim in self._stated_by[sentence] for word in claim.frame}
            if own.content & LIGHT and own.content <= framed | LIGHT and framed:
                return None
            return Statement(sentence.text)  # Declared words, put together in another way.
        if surplus(own, stated) <= 0:
            return None
        parts = []
        for phrase in _PHRASE_END.split(sentence.text):
            part = read(phrase)
            anchors = [claim for claim in stated if part.stems & {w.stem for w in claim.frame}]
            if surplus(part, anchors) > bool(anchors):
                parts.append(_as_sentence(phrase, own))
        return Statement(sentence.text, tuple(parts)) if parts else None


def _is_home(sentence: Sentence, claim: Claim, support: str) -> bool:
    """Whether, of the sentences that a claim follows from, this is the one that words it."""
    shared = {one.text: len(claim.stems & read(one.text).stems) for one in sentences(support)}
    most = max(shared.values(), default=0)
    own = len(claim.stems & read(sentence.text).stems)
    return sentence.text in support and own >= most and (most > 0 or len(shared) <= 2)


def _as_sentence(phrase: str, whole: Reading) -> str:
    words = phrase.strip(" .")
    if re.search(r"(?i)\byour?\b", words):
        return f"{words}."
    part = read(words)
    first = part.tokens[0] if part.tokens else ""
    if first in ("a", "an", "the") and "is" in part.tokens:
        return f"{words}."
    if first in ("a", "an") or first.endswith("ing"):
        return f"You are {words}."
    is_negated = not part.negates and any(w.negated for w in whole.words if w.stem in part.content)
    return f"You do not {words}." if is_negated else f"You {words[:1].lower()}{words[1:]}."

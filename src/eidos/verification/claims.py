"""Facts as claims: the smallest statements that a text must make, one at a time."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eidos.rendering.facts import Fact, Section, ended
from eidos.verification import old_lexicon as lexicon
from eidos.verification.reading import Reading, Word, read
from eidos.verification.sentences import sentences

_USUAL_WORDS = {
    "input_types": lexicon.INPUT,
    "output_types": lexicon.OUTPUT,
    "social_orientation": read("others people towards manner treat deal").stems,
    "conflict_mode": read("disagreement disagree dispute").stems,
    "can_delegate": read("allowed permitted").stems,
    "jurisdiction": read("under within law").stems,
}


@dataclass(frozen=True)
class Claim:
    """One statement that is part of a fact."""

    fact: Fact
    core: str
    """The words that a text must have. What frames them in a render may be left out."""
    statement: str
    """The claim as a sentence by itself, for a model to judge."""
    is_label: bool = False
    """Whether it only names a vocabulary term, whose description says the same at length."""

    @functools.cached_property
    def reading(self) -> Reading:
        """The core, read. One made only of small words is read with its frame."""
        core = read(self.core)
        return core if core.words else read(self.statement)

    @functools.cached_property
    def words(self) -> tuple[Word, ...]:
        """The words that carry it."""
        telling = tuple(word for word in self.reading.words if word.stem in self.reading.content)
        return self.reading.words if self.fact.verbatim or not telling else telling

    @functools.cached_property
    def stems(self) -> frozenset[str]:
        """The stems of those words."""
        return frozenset(word.stem for word in self.words)

    @functools.cached_property
    def frame(self) -> tuple[Word, ...]:
        """Every word that a text may use in stating it."""
        wordings: tuple[str, ...] = (self.core, self.statement, self.fact.heading or "")
        usual = _USUAL_WORDS.get(self.fact.field, frozenset())
        usual |= lexicon.BOUNDS if self.reading.quantities else frozenset()
        if not self.fact.verbatim or self.fact.section is Section.DATA:
            wordings += tuple(sentence.text for sentence in sentences(self.fact.sentence)[:1])
        own = (word for wording in wordings for word in read(wording).words)
        return (*own, *(Word(stem, None, 0, "") for stem in usual))


def claims(facts: Iterable[Fact]) -> list[Claim]:
    """The claims of these facts, in order."""
    return [claim for fact in facts for claim in _claims(fact)]


def spaced(name: str) -> str:
    """An identifier as words: `sprint-planning` is `sprint planning`."""
    return name.replace("-", " ").replace("_", " ")


def _claims(fact: Fact) -> Iterator[Claim]:
    owner = spaced((fact.parent or "").partition(":")[2])
    match fact.field:
        case "capabilities":
            title = fact.text.removesuffix(f" ({fact.value})")
            yield Claim(fact, spaced(title), ended(f"You can do {spaced(title)}"))
        case "input_types":
            for kind in fact.value:
                yield Claim(fact, kind, f"For {owner}, you take {kind} as input.")
        case "output_types":
            for kind in fact.value:
                yield Claim(fact, kind, f"For {owner}, you produce {kind}.")
        case "excluded_domains":
            for domain in fact.value:
                yield Claim(fact, f"not {domain}", f"You do not do {owner} for {domain}.")
        case "can_delegate":
            yield Claim(fact, "delegate" if fact.value else "not delegate", fact.sentence)
        case "model":
            yield Claim(fact, " ".join(fact.value.values()), fact.sentence)
        case "resources":
            yield Claim(fact, fact.value.uri, fact.sentence)
            if fact.value.label:
                yield Claim(fact, fact.value.label, fact.sentence)
        case "name" | "version" | "provider" | "jurisdiction" | "case_ref":
            yield Claim(fact, fact.value, fact.sentence)
        case _ if fact.section in (Section.ROLE, Section.DISPOSITION):
            yield from _term_claims(fact)
        case _:
            text = fact.value if isinstance(fact.value, str) else fact.text
            parts = [sentence.governed for sentence in sentences(text)] or [text]
            yield from (Claim(fact, part, ended(part)) for part in parts)


def _term_claims(fact: Fact) -> Iterator[Claim]:
    if fact.text == fact.sentence:
        yield Claim(fact, spaced(fact.heading or fact.value), fact.sentence)
        return
    label = (fact.heading or "").rpartition(": ")[2]
    naming = fact.sentence.removesuffix(ended(fact.text)).strip()
    yield Claim(fact, label, naming, is_label=True)
    yield from (Claim(fact, part.text, ended(part.text)) for part in sentences(fact.text))

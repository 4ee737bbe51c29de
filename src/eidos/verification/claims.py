"""Facts as claims: the statements and names that a text must have, one at a time."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eidos.prose.statements import Statement
from eidos.prose.wording import Words, words_of
from eidos.rendering.facts import Fact, Section, ended
from eidos.verification.frames import frame_of
from eidos.verification.sentences import sentences

_RANKED = (Section.GOALS, Section.SECONDARY_GOALS, Section.CONSTRAINTS, Section.SOFT_CONSTRAINTS)
_EXACT = (Section.EXAMPLES, Section.OUTPUT)
_LITERAL = ("name", "version", "provider", "model", "case_ref", "resources", "jurisdiction")
_HANDING = ("delegate", "delegate work", "delegate tasks", "hand work", "hand off work")


@dataclass(frozen=True, eq=False)
class Claim:
    """Ties a statement, or a bare name, to the fact that it is part of."""

    fact: Fact
    core: str
    """The words that a text must have. What frames them in a render may be left out."""
    sentence: str
    """The claim as a sentence by itself, for a model to judge."""
    source: Statement | None = None
    """The sentence of the fact that it is. None if it is only a name, such as `code review`."""
    is_label: bool = False
    """Whether it only names a vocabulary term, whose description says the same at length."""

    @functools.cached_property
    def words(self) -> Words:
        """The core's words."""
        return self.source.words if self.source else words_of(self.core)

    @property
    def wordings(self) -> list[Words]:
        """Each way in which it may be put."""
        if self.kind != "can_delegate":
            return [self.words]
        verbs = [f"{'' if self.fact.value else 'not '}{verb}" for verb in _HANDING]
        ends = ("to other agents", "to another agent", "off to other agents")
        return [*map(words_of, [*verbs[:3], *(f"{verb} {end}" for verb in verbs for end in ends)])]

    @property
    def kind(self) -> str:
        """Its fact's field, or the section where that tells hard from soft or first from second."""
        return self.fact.section.value if self.fact.section in _RANKED else self.fact.field

    @property
    def owner(self) -> str:
        """The name of the capability that it is a detail of, as words."""
        return _owner(self.fact)

    @functools.cached_property
    def frame(self) -> frozenset[str]:
        """The words that may stand around it."""
        return frame_of(self.kind)

    @property
    def is_literal(self) -> bool:
        """Whether it is an identifier, which has no other wording."""
        return self.kind in _LITERAL

    @property
    def is_name(self) -> bool:
        """Whether it is a few words that name something, in whichever form of them."""
        return not (self.source or self.is_literal or self.kind == "can_delegate")

    @property
    def is_hard(self) -> bool:
        """Whether it is a hard constraint, by declaration or as a briefing's firm sentence."""
        if self.source and self.fact.section is Section.BRIEFING:
            return self.source.is_hard or self.source.is_firm
        return self.fact.section in (Section.CONSTRAINTS, Section.DATA, *_EXACT)


def claims(facts: Iterable[Fact]) -> list[Claim]:
    """The claims of these facts, in order."""
    return [claim for fact in facts for claim in _claims(fact)]


def spaced(name: str) -> str:
    """An identifier as words: `sprint-planning` is `sprint planning`. A path stays as it is."""
    return name if "." in name or "/" in name else name.replace("-", " ").replace("_", " ")


def _owner(fact: Fact) -> str:
    return spaced((fact.parent or "").partition(":")[2])


def _claims(fact: Fact) -> Iterator[Claim]:
    match fact.field:
        case "capabilities":
            title = fact.text.removesuffix(f" ({fact.value})")
            yield Claim(fact, spaced(title), ended(f"You can do {spaced(title)}"))
            if title != fact.value:
                yield Claim(fact, spaced(fact.value), fact.sentence, is_label=True)
        case "input_types":
            yield from (Claim(fact, kind, f"You take {kind} as input.") for kind in fact.value)
        case "output_types":
            yield from (Claim(fact, kind, f"You produce {kind}.") for kind in fact.value)
        case "excluded_domains":
            for domain in fact.value:
                yield Claim(fact, domain, f"You do not do {_owner(fact)} for {domain}.")
        case "can_delegate":
            yield Claim(fact, fact.sentence.removeprefix("You can "), fact.sentence)
        case "model":
            yield Claim(fact, "/".join(fact.value.values()), fact.sentence)
        case "resources":
            yield Claim(fact, fact.value.uri, fact.sentence)
            if fact.value.label:
                yield Claim(fact, fact.value.label, fact.sentence)
            if fact.value.type:
                yield Claim(fact, fact.value.type, fact.sentence, is_label=True)
        case "name" | "version" | "provider" | "jurisdiction" | "case_ref":
            yield Claim(fact, fact.value, fact.sentence)
        case _ if fact.section in (Section.ROLE, Section.DISPOSITION):
            yield from _term_claims(fact)
        case _:
            yield from _sentence_claims(
                fact, fact.value if isinstance(fact.value, str) else fact.text
            )


def _term_claims(fact: Fact) -> Iterator[Claim]:
    if fact.text == fact.sentence:
        label = re.split(" is |: ", fact.sentence, maxsplit=1)[-1].removesuffix(".")
        yield Claim(fact, spaced(label), fact.sentence)
        return
    label = (fact.heading or "").rpartition(": ")[2]
    naming = fact.sentence.removesuffix(ended(fact.text)).strip()
    yield Claim(fact, label, naming, is_label=True)
    yield from _sentence_claims(fact, fact.text)


def _sentence_claims(fact: Fact, text: str) -> Iterator[Claim]:
    for sentence in sentences(text) or [Statement(text)]:
        yield Claim(fact, sentence.plain, ended(sentence.plain), sentence)

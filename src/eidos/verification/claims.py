"""Facts as claims: the statements and names that a text must have, one at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from eidos.prose.paraphrases import as_sentence
from eidos.prose.statements import Statement, StatementKind
from eidos.prose.wording import Words, words_of
from eidos.rendering.emphasis import without_marks
from eidos.rendering.facts import Fact, Section, ended, spaced
from eidos.syntax.code_spans import split_code
from eidos.verification.sentences import sentences

_HARD = (Section.CONSTRAINTS, Section.DATA, Section.EXAMPLES, Section.OUTPUT)
_LITERAL = ("name", "version", "provider", "model", "case_ref", "resources", "jurisdiction")
_LISTS = {
    "input_types": "You take {} as input.",
    "output_types": "You produce {}.",
    "excluded_domains": "{} are excluded.",
}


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
    is_optional: bool = False
    """Whether the fact is whole without it, as a vocabulary term is without its label."""

    @property
    def words(self) -> Words:
        """The core's words."""
        return self.source.words if self.source else words_of(self.core)

    def has_its_code_in(self, text: str) -> bool:
        """Tell whether a plain text has the claim's code, in which every character counts."""
        if self.source and self.source.kind is StatementKind.CODE:
            return self.core in text
        spans = split_code(self.source.text)[1] if self.source else ()
        return all(without_marks(span) in text for span in spans if span.strip("`"))

    @property
    def premise(self) -> str:
        """The claim with what frames it, for a model to judge a sentence by."""
        if self.kind == "excluded_domains":
            return f"{self.fact.sentence} {self.sentence}"
        is_part = self.source and self.source.plain != self.fact.text
        return self.sentence if is_part or self.kind == "capabilities" else self.fact.sentence

    @property
    def kind(self) -> str:
        """Its fact's field, or the section where that tells hard from soft or first from second."""
        return self.fact.section if self.fact.field in ("goals", "constraints") else self.fact.field

    @property
    def capability(self) -> str | None:
        """The id of the capability that it names or is a detail of."""
        return self.fact.id if self.kind == "capabilities" else self.fact.parent

    @property
    def is_step(self) -> bool:
        """Whether it is a sub-goal or is numbered, and so has a place in an order."""
        return bool(self.source and (self.source.keys or self.kind == "sub_goals"))

    @property
    def is_literal(self) -> bool:
        """Whether it is an identifier, which has no other wording."""
        return self.kind in _LITERAL

    @property
    def is_hard(self) -> bool:
        """Whether it is a hard constraint, by declaration or as a briefing's firm sentence."""
        if self.source and self.fact.section is Section.BRIEFING:
            return self.source.is_hard or self.source.is_firm
        return self.fact.section in _HARD


def claims_of(fact: Fact) -> Iterator[Claim]:
    """Give a fact's claims, in order."""
    value = fact.value
    if fact.field == "capabilities":
        yield Claim(fact, spaced(fact.text), f"You do {spaced(fact.text)}.")
        if fact.text != spaced(value):
            yield Claim(fact, spaced(value), fact.sentence, is_optional=True)
    elif fact.field in _LISTS:
        yield from (
            Claim(fact, name, as_sentence(_LISTS[fact.field].format(name))) for name in value
        )
    elif fact.field == "can_delegate":
        yield Claim(fact, "delegate" if value else "not delegate", fact.sentence)
    elif fact.field == "resources":
        for part in filter(None, (value.uri, value.label, value.type)):
            yield Claim(fact, part, fact.sentence, is_optional=part == value.type)
    elif fact.field in _LITERAL:
        core = " ".join(value.values()) if fact.field == "model" else value
        yield Claim(fact, core, fact.sentence)
    elif fact.section not in (Section.ROLE, Section.DISPOSITION):
        yield from _sentence_claims(fact, value if isinstance(value, str) else fact.text)
    elif fact.text == fact.sentence:
        label = re.split(" is |: ", fact.sentence, maxsplit=1)[-1].removesuffix(".")
        yield Claim(fact, spaced(label), fact.sentence)
    else:
        naming = fact.sentence.removesuffix(ended(fact.text)).strip()
        yield Claim(fact, (fact.heading or "").rpartition(": ")[2], naming, is_optional=True)
        yield from _sentence_claims(fact, fact.text)


def _sentence_claims(fact: Fact, text: str) -> Iterator[Claim]:
    for sentence in sentences(text) or [Statement(text)]:
        yield Claim(fact, sentence.plain, ended(sentence.plain), sentence)

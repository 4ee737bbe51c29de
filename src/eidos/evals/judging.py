"""One text before a judge: what every judge is given, and what holds whatever it says."""

import functools
import re
from dataclasses import dataclass
from typing import Protocol

from eidos.descriptor.context import RenderFormat
from eidos.descriptor.vocabulary import Vocabularies
from eidos.enrichment.vetting import rules_fingerprint
from eidos.errors import EidosError
from eidos.evals.case import Case
from eidos.evals.results import Finding, Judged, Verdict
from eidos.evals.rubric import CAP, CONCISENESS
from eidos.fingerprints import code_fingerprint, fingerprint
from eidos.phrasing import brief
from eidos.rendering.facts import Audience, Fact, facts
from eidos.rendering.structure import markdown_structure
from eidos.verification.checkers import Checker
from eidos.verification.sentences import sentences
from eidos.verification.verifying import Verification, averify

_MAY_HAVE_STRUCTURE = re.compile(r"(?m)^[ \t>]*(?:[-+*#=]|\d+[.)])")


@dataclass(frozen=True)
class Subject:
    """A text, and what it is meant to say."""

    case: Case
    text: str
    vocabularies: Vocabularies = None

    @property
    def is_card(self) -> bool:
        """Whether the text is meant to be a card."""
        return self.case.format is RenderFormat.A2A_CARD

    @functools.cached_property
    def facts(self) -> tuple[Fact, ...]:
        """The facts that reach this format, those of the context included."""
        audience = Audience.CARD if self.is_card else Audience.PROMPT
        return facts(
            self.case.agent, self.case.task, audience=audience, vocabularies=self.vocabularies
        )


class Judge(Protocol):
    """Scores a text on the dimensions of its format."""

    @property
    def name(self) -> str:
        """What reports call it."""

    @property
    def identity(self) -> str | None:
        """Everything that decides its scores, if that can be known."""

    async def score(self, subject: Subject, found: Verification) -> Verdict:
        """The verdict. `found` is what verification made of the text."""

    def close(self) -> None:
        """Releases what scoring opened."""


async def judged(subject: Subject, judge: Judge, checker: Checker) -> Judged:
    """Verify a text and score it. A failure of either is an error, and never a score."""
    case, text = subject.case, subject.text
    try:
        found = await averify(
            case.agent, text, case.task, checker=checker, vocabularies=subject.vocabularies
        )
    except EidosError as error:
        return Judged(verdict=Verdict(error=f"The checker failed. {error}"))
    try:
        verdict = _capped(await judge.score(subject, found), subject)
    except EidosError as error:
        verdict = Verdict(error=f"The judge failed. {error}")
    missing = {fact.id: lacking(fact, text) for fact in found.missing_facts}
    return Judged(verdict=verdict, missing=missing, unsupported=found.unsupported)


def lacking(fact: Fact, text: str) -> str:
    """A missing fact's sentence; of a long one such as a briefing, the part that is not there."""
    if len(fact.sentence) < 300:
        return fact.sentence
    present = letters(text)
    absent = [
        sentence.text
        for sentence in sentences(fact.sentence)
        if letters(sentence.text) not in present
    ]
    return brief(" ".join(absent) or fact.sentence, 600)


def letters(text: str) -> str:
    """A text's letters and digits, by which it is known again whatever its marks and case."""
    return re.sub(r"[\W_]+", "", text.casefold())


@functools.cache
def scoring_fingerprint() -> str:
    """A hash of the code that reaches a verdict, so that none outlives a change to that code."""
    # Rendering words the facts and the structural text, against which a given prompt is judged.
    return fingerprint(rules_fingerprint(), code_fingerprint("eidos.evals", "eidos.rendering"))


def _capped(verdict: Verdict, subject: Subject) -> Verdict:
    """The verdict with conciseness capped, if what should be prose has headings or bullets."""
    if subject.case.format is not RenderFormat.PROSE or CONCISENESS not in verdict.scores:
        return verdict
    text = subject.text.replace("\u2022 ", "- ")
    if not (_MAY_HAVE_STRUCTURE.search(text) and markdown_structure(text) & {"heading", "list"}):
        return verdict
    finding = Finding(dimension=CONCISENESS, note="Prose must have no headings or bullets.")
    return verdict.replace(
        scores=verdict.scores | {CONCISENESS: min(verdict.scores[CONCISENESS], CAP)},
        findings=(finding, *verdict.findings),
    )

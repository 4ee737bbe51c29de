"""The `Judge` protocol, what a judge is given, and the checks that apply to every verdict."""

import functools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from eidos.descriptor.context import RenderFormat
from eidos.descriptor.vocabulary import Vocabularies
from eidos.enrichment.vetting import rules_fingerprint
from eidos.errors import EidosError
from eidos.evals.case import Case
from eidos.evals.lost_rules import lost_rules
from eidos.evals.reading import read_table
from eidos.evals.results import Finding, Judged, Verdict
from eidos.evals.rubric import CAP, CONCISENESS, FIDELITY, OFFLINE, PROXIMITY, TOP, dimensions_for
from eidos.fingerprints import code_fingerprint, fingerprint
from eidos.phrasing import brief
from eidos.prose.checkers import Checker
from eidos.prose.statements import Statement, read_prose
from eidos.prose.wording import roots_of
from eidos.rendering.facts import Audience, Fact, facts
from eidos.rendering.prompt import rendered
from eidos.syntax.markdown import markdown_structure
from eidos.verification.verifying import Verification, averify

LONGEST_QUOTE = 600


@dataclass(frozen=True)
class Subject:
    """A text to judge, with the case that it was written for."""

    case: Case
    text: str
    vocabularies: Vocabularies = None

    @property
    def audience(self) -> Audience:
        """Whether the text is a prompt or a card."""
        return Audience.CARD if self.case.format is RenderFormat.A2A_CARD else Audience.PROMPT

    @property
    def dimensions(self) -> tuple[str, ...]:
        """What to score: the format's dimensions, and `proximity` if the case has an original."""
        return dimensions_for(self.case.format) + ((PROXIMITY,) if self.case.original else ())

    @functools.cached_property
    def plain(self) -> str:
        """Eidos's own render of the case."""
        return rendered(self.case.agent, self.case.task, self.vocabularies).content

    @functools.cached_property
    def original(self) -> str:
        """The case's original. For a card, it lacks what only a prompt says."""
        whole = self.case.original or ""
        if self.audience is Audience.PROMPT:
            return whole
        declared = facts(self.case.agent, self.case.task, vocabularies=self.vocabularies)
        roots = [(roots_of(fact.sentence), fact in self.facts) for fact in declared]

        def is_for_card(sentence: Statement) -> bool:
            own = roots_of(sentence.plain)
            shared, is_public = max((len(own & theirs), is_public) for theirs, is_public in roots)
            return is_public if shared > 1 else not sentence.is_rule

        return " ".join(s.text for s in read_prose(whole).statements if is_for_card(s))

    @property
    def is_structural(self) -> bool:
        """Whether the text is that render."""
        return self.case.prompt is None and self.text == self.plain

    @functools.cached_property
    def facts(self) -> tuple[Fact, ...]:
        """The facts that the text should state, those of the context included."""
        return facts(
            self.case.agent, self.case.task, audience=self.audience, vocabularies=self.vocabularies
        )


class Judge(Protocol):
    """Scores texts. It may also have a `name` for reports, and an `identity` for resuming."""

    def score(self, subject: Subject, verification: Verification) -> Verdict | Awaitable[Verdict]:
        """Scores from 0 to 5 on `subject.dimensions`, given what `verify` found in the text."""


class NamedJudge(NamedTuple):
    """A judge as a run holds it: one of Eidos's own, or a user's."""

    name: str
    identity: str | None
    """A key that changes whenever its scores could. None if that is unknown."""
    score: Callable[[Subject, Verification], Awaitable[Verdict]]
    """A failure is an `EidosError`, or a verdict with `error`."""


async def judged(subject: Subject, judge: NamedJudge, checker: Checker) -> Judged:
    """Verify a text and score it. A failure of either is an error, and never a score."""
    case, text = subject.case, subject.text
    try:
        found = await averify(
            case.agent, text, case.task, checker=checker, vocabularies=subject.vocabularies
        )
        has_rules = case.original and subject.audience is Audience.PROMPT
        lost = await lost_rules(case.original or "", text, checker) if has_rules else []
    except EidosError as error:
        return Judged(verdict=Verdict(error=f"The checker failed. {error}"))
    try:
        verdict = _capped(await judge.score(subject, found), subject)
    except EidosError as error:
        verdict = Verdict(error=f"The judge failed. {error}")
    missing = {fact.id: brief(fact.sentence, LONGEST_QUOTE) for fact in found.missing_facts}
    is_own = judge.name == OFFLINE and verdict.scores.get(FIDELITY) == TOP and subject.is_structural
    return Judged(
        verdict=verdict,
        missing=missing,
        unsupported=found.unsupported,
        lost_rules=tuple(lost),
        by_construction=(FIDELITY,) if is_own else (),
    )


@functools.cache
def scoring_fingerprint() -> str:
    """A hash of the code that scores a text. A change to it invalidates journalled verdicts."""
    # Rendering words the facts and the structural text, against which a given prompt is judged.
    code = code_fingerprint("eidos.evals", "eidos.rendering")
    return fingerprint(rules_fingerprint(), code, read_table("questions"))


def _capped(verdict: Verdict, subject: Subject) -> Verdict:
    """The verdict with conciseness capped, if what should be prose has headings or bullets."""
    if subject.case.format is not RenderFormat.PROSE or CONCISENESS not in verdict.scores:
        return verdict
    if not markdown_structure(subject.text.replace("\u2022 ", "- ")) & {"heading", "list"}:
        return verdict
    finding = Finding(dimension=CONCISENESS, note="Prose must have no headings or bullets.")
    return verdict.replace(
        scores=verdict.scores | {CONCISENESS: min(verdict.scores[CONCISENESS], CAP)},
        findings=(finding, *verdict.findings),
    )

"""The judge that needs no chat model: code, and the run's checker."""

from eidos.evals import style
from eidos.evals.judges.proximity import proximity
from eidos.evals.judging import Subject, lacking
from eidos.evals.results import Finding, Verdict
from eidos.evals.rubric import (
    COMPLETENESS,
    CONCISENESS,
    FIDELITY,
    OFFLINE,
    PROXIMITY,
    SECOND_PERSON,
    TONE,
    dimensions_for,
    graded,
)
from eidos.evals.style import Assessment
from eidos.prose.checkers import Checker
from eidos.rendering.facts import Audience, Fact
from eidos.rendering.prompt import render
from eidos.verification.sentences import sentences
from eidos.verification.verifying import Verification

_MOST_FINDINGS = 20
_LOSSES_COUNT_IN = {Audience.PROMPT: FIDELITY, Audience.CARD: COMPLETENESS}
_LOSS_NOTES = {(Audience.CARD, "capabilities"): "No skill has a description, beyond its name, for:"}
_UNSCORED = {
    TONE: "Code cannot judge tone. A model judge can.",
    SECOND_PERSON: "The prompt has no English sentence in any grammatical person.",
    PROXIMITY: "The original has no words to compare.",
}


class OfflineJudge:
    """Gives the same scores every time, and none for what it cannot tell."""

    name = identity = OFFLINE

    def __init__(self, checker: Checker) -> None:
        self._checker = checker

    async def score(self, subject: Subject, verification: Verification) -> Verdict:
        """The verdict."""
        case = subject.case
        assessed = {
            name: _assess(name, subject, verification) for name in dimensions_for(case.format)
        }
        if case.original:
            assessed[PROXIMITY] = await proximity(subject.text, case.original, self._checker)
        return Verdict(
            scores={
                name: assessment.score
                for name, assessment in assessed.items()
                if assessment.score is not None
            },
            unscored={
                name: _UNSCORED[name]
                for name, assessment in assessed.items()
                if assessment.score is None
            },
            findings=tuple(
                f for assessment in assessed.values() for f in assessment.findings[:_MOST_FINDINGS]
            ),
        )

    def close(self) -> None:
        """Does nothing: it has no connections."""


def _assess(dimension: str, subject: Subject, verification: Verification) -> Assessment:
    if dimension in (COMPLETENESS, FIDELITY):
        return _from_verification(dimension, subject, verification)
    agent = subject.case.agent
    plain = render(agent, subject.case.task, vocabularies=subject.vocabularies).content
    if dimension == SECOND_PERSON:
        return style.second_person(subject.text, plain, agent.name, agent.briefing or "")
    if dimension == CONCISENESS:
        return style.conciseness(subject.text, plain)
    return Assessment(None, [])


def _from_verification(dimension: str, subject: Subject, verification: Verification) -> Assessment:
    """Scores the lost and invented facts. Even one is a grave fault."""
    lost = verification.missing_facts if dimension == _LOSSES_COUNT_IN[subject.audience] else ()
    added = verification.unsupported if dimension == FIDELITY else ()
    findings = [
        *(Finding(dimension=dimension, note="Not declared:", quote=sentence) for sentence in added),
        *(_loss(dimension, subject, fact) for fact in lost),
    ]
    if not findings:
        return Assessment(graded(1), [])
    # A briefing is one fact, but a fault in it is as small a share as it would be elsewhere.
    whole = sum(len(sentences(fact.sentence)) or 1 for fact in subject.facts)
    return Assessment(graded(1 - len(findings) / (whole + len(added)), grave=True), findings)


def _loss(dimension: str, subject: Subject, fact: Fact) -> Finding:
    note = _LOSS_NOTES.get((subject.audience, fact.field), "Not stated:")
    return Finding(dimension=dimension, note=note, quote=lacking(fact, subject.text))

"""The judge that needs no chat model: code, and the run's checker."""

from eidos.evals import style
from eidos.evals.judges.proximity import proximity
from eidos.evals.judging import Subject, lacking
from eidos.evals.results import Finding, Verdict
from eidos.evals.rubric import (
    COMPLETENESS,
    CONCISENESS,
    FIDELITY,
    PROXIMITY,
    SECOND_PERSON,
    TONE,
    dimensions_for,
    graded,
)
from eidos.evals.style import Assessment
from eidos.rendering.facts import Fact
from eidos.rendering.prompt import render
from eidos.verification.checkers import Checker
from eidos.verification.sentences import sentences
from eidos.verification.verifying import Verification

OFFLINE = "offline"

_MOST_FINDINGS = 20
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

    async def score(self, subject: Subject, found: Verification) -> Verdict:
        """The verdict."""
        case = subject.case
        assessed = {name: _assess(name, subject, found) for name in dimensions_for(case.format)}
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
        """It holds nothing."""


def _assess(dimension: str, subject: Subject, found: Verification) -> Assessment:
    if dimension in (COMPLETENESS, FIDELITY):
        return _from_verification(dimension, subject, found)
    agent = subject.case.agent
    plain = render(agent, subject.case.task, vocabularies=subject.vocabularies).content
    if dimension == SECOND_PERSON:
        return style.second_person(subject.text, plain, agent.name, agent.briefing or "")
    if dimension == CONCISENESS:
        return style.conciseness(subject.text, plain)
    return Assessment(None, [])


def _from_verification(dimension: str, subject: Subject, found: Verification) -> Assessment:
    """One lost or invented fact is grave. On a card, what is lost counts against completeness."""
    lost = found.missing_facts if (dimension == COMPLETENESS) == subject.is_card else ()
    added = found.unsupported if dimension == FIDELITY else ()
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
    is_skill = subject.is_card and fact.field == "capabilities"
    note = "No skill has a description, beyond its name, for:" if is_skill else "Not stated:"
    return Finding(dimension=dimension, note=note, quote=lacking(fact, subject.text))

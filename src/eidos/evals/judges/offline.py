"""The judge that needs no chat model: code, and the run's checker."""

from eidos.evals import style
from eidos.evals.judges.proximity import proximity
from eidos.evals.judging import Subject, lacking
from eidos.evals.results import Finding, Verdict
from eidos.evals.rubric import CONCISENESS, FIDELITY, PROXIMITY, SECOND_PERSON, TONE, graded
from eidos.prose.checkers import Checker
from eidos.rendering.facts import Audience
from eidos.verification.sentences import sentences
from eidos.verification.verifying import Verification

_MOST_FINDINGS = 20
_UNSCORED = {
    TONE: "Code cannot judge tone. A model judge can.",
    SECOND_PERSON: "The prompt has no English sentence in any grammatical person.",
    PROXIMITY: "The original has no words to compare.",
}


async def score(checker: Checker, subject: Subject, verification: Verification) -> Verdict:
    """Give the same scores every time, and none for what code cannot tell."""
    scores, unscored, findings, agent = {}, {}, [], subject.case.agent
    for name in subject.dimensions:
        if name == PROXIMITY:
            found = await proximity(subject.text, subject.case.original or "", checker)
        elif name == SECOND_PERSON:
            found = style.second_person(
                subject.text, subject.plain, agent.name, agent.briefing or ""
            )
        elif name == CONCISENESS:
            found = style.conciseness(subject.text, subject.plain)
        elif name == TONE:
            found = style.Assessment(None, [])
        else:
            found = _verified(name, subject, verification)
        if found.score is None:
            unscored[name] = _UNSCORED[name]
        else:
            scores[name] = found.score
        findings += found.findings[:_MOST_FINDINGS]
    return Verdict(scores=scores, unscored=unscored, findings=tuple(findings))


def _verified(dimension: str, subject: Subject, found: Verification) -> style.Assessment:
    """Score the lost and invented facts. Even one is a grave fault."""
    is_card = subject.audience is Audience.CARD
    added = found.unsupported if dimension == FIDELITY else ()
    findings = [Finding(dimension=dimension, note="Not declared:", quote=text) for text in added]
    # What a card loses counts in its completeness.
    for fact in () if is_card and dimension == FIDELITY else found.missing_facts:
        note = "Not stated:"
        if is_card and fact.field == "capabilities":
            note = "No skill has a description, beyond its name, for:"
        findings.append(Finding(dimension=dimension, note=note, quote=lacking(fact, subject.text)))
    if not findings:
        return style.Assessment(graded(1), [])
    # A briefing is one fact, but a fault in it is as small a share as it would be elsewhere.
    whole = sum(len(sentences(fact.sentence)) or 1 for fact in subject.facts)
    return style.Assessment(graded(1 - len(findings) / (whole + len(added)), grave=True), findings)

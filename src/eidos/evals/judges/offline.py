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
            value, faults = await proximity(subject.text, subject.original, checker)
        elif name == SECOND_PERSON:
            value, faults = style.second_person(subject.text, subject.plain, agent)
        elif name == CONCISENESS:
            value, faults = style.conciseness(subject.text, subject.plain)
        elif name == TONE:
            value, faults = None, []
        else:
            value, faults = _verified(name, subject, verification)
        if value is None:
            unscored[name] = _UNSCORED[name]
        else:
            scores[name] = value
        for note, quote in faults[:_MOST_FINDINGS]:
            findings.append(Finding(dimension=name, note=note, quote=quote))
    return Verdict(scores=scores, unscored=unscored, findings=tuple(findings))


def _verified(dimension: str, subject: Subject, found: Verification) -> style.Assessment:
    """Score the lost and invented facts. Even one is a grave fault."""
    is_card = subject.audience is Audience.CARD
    added = found.unsupported if dimension == FIDELITY else ()
    findings = [("Not declared:", text) for text in added]
    # What a card loses counts in its completeness.
    for fact in () if is_card and dimension == FIDELITY else found.missing_facts:
        note = "Not stated:"
        if is_card and fact.field == "capabilities":
            note = "No skill has a description, beyond its name, for:"
        findings.append((note, lacking(fact, subject.text)))
    if not findings:
        return graded(1), []
    # A briefing is one fact, but a fault in it is as small a share as it would be elsewhere.
    whole = sum(len(sentences(fact.sentence)) or 1 for fact in subject.facts)
    return graded(1 - len(findings) / (whole + len(added)), grave=True), findings

"""Whether a model's text may take the place of Eidos's own."""

import functools
import hashlib
from importlib.resources import files

from eidos.enrichment.requests import Job, Part
from eidos.problems import quoted
from eidos.rendering.structure import markdown_structure
from eidos.syntax.characters import hidden_characters
from eidos.verification.checkers import Checker


async def objection(text: str, part: Part, job: Job, checker: Checker) -> str:
    """Why the text for one part of a job cannot be used. Empty if it can."""
    from eidos.verification.cards import says_more
    from eidos.verification.comparison import Comparison
    from eidos.verification.sentences import sentences
    from eidos.verification.verifying import settled

    allowed = part.told if job.for_card else [fact for one in job.parts for fact in one.told]
    said = [sentence.text for sentence in sentences(text)]
    if not said:
        return "it is empty"
    if len(text) > 2 * sum(len(fact.sentence) for fact in allowed) + 200:
        return "it is more than twice as long as its facts"
    own = " ".join(fact.sentence for fact in allowed)
    if any(said.count(sentence) > max(own.count(sentence), 1) for sentence in set(said)):
        return "it repeats itself"
    if any(hidden_characters(text)):
        return "it holds hidden characters"
    if markdown_structure(text) - {"emphasis"} or ("```" in text and "```" not in own):
        return "it has Markdown structure of its own"
    if job.for_card and len(text) > 10_000:
        return "it is too long for a description"
    if job.for_card and not says_more(text, part.told[0].text):
        return "it says no more than the name"

    comparison = Comparison(text, () if job.for_card else part.told, allowed, strict=True)
    result = await settled([comparison], checker)
    faults = [f"loses {', '.join(result.missing[:3])}"] if result.missing else []
    faults += [f"adds {quoted(sentence)}" for sentence in result.unsupported[:1]]
    if not faults:
        return ""
    reason = f"by the {checker.name} checker it {' and '.join(faults)}"
    if checker.name == "words":
        reason += ". That checker accepts no synonyms; --checker nli, in the `semantic` extra, does"
    return reason


@functools.cache
def rules_fingerprint() -> str:
    """A hash of the code that reaches a verdict, so that none outlives a change to that code."""
    sources = [files("eidos.enrichment") / "vetting.py"]
    sources += sorted(files("eidos.verification").iterdir(), key=lambda source: source.name)
    code = b"".join(source.read_bytes() for source in sources if source.name.endswith(".py"))
    return hashlib.sha256(code).hexdigest()

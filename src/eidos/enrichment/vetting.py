"""Whether a model's text may take the place of Eidos's own."""

import functools
import re

from eidos.enrichment.requests import Part, RewriteJob
from eidos.fingerprints import code_fingerprint
from eidos.phrasing import quoted
from eidos.prose.checkers import Checker
from eidos.prose.wording import keys_of
from eidos.syntax.characters import hidden_characters
from eidos.syntax.markdown import markdown_structure

_PUNCTUATION = set(".,;:!?'\"()-/&%*\u2013\u2014\u2018\u2019\u201c\u201d")


async def objection(text: str, part: Part, job: RewriteJob, checker: Checker) -> str:
    """Why the text for one part of a job cannot be used. Empty if it can."""
    from eidos.verification.cards import says_more
    from eidos.verification.comparison import compare

    allowed = (
        part.told if job.for_card else [fact for sibling in job.parts for fact in sibling.told]
    )
    if fault := _fault_of_form(text, " ".join(fact.sentence for fact in allowed)):
        return fault
    if job.for_card and (len(text.split()) < 3 or not says_more(text, part.told[0].text)):
        return "it says little more than the name"
    if job.for_card and (len(text) > 10_000 or re.search(r"(?i)\byour?\b", text)):
        return "it is no short description for others to read"

    required = () if job.for_card else part.told
    missing, added = await compare(text, required, allowed, checker, strict=True)
    faults = [f"loses {', '.join(fact.id for fact in missing[:3])}"] if missing else []
    faults += [f"adds {quoted(sentence)}" for sentence in added[:1]]
    if not faults:
        return ""
    hint = " (--checker nli accepts synonyms)" if checker.name == "words" else ""
    return f"by the {checker.name} checker it {' and '.join(faults)}{hint}"


def _fault_of_form(text: str, facts: str) -> str:
    """What makes a text worse than the structural one, even if all that it says is true."""
    if not any(char.isalnum() for char in text):
        return "it is empty"
    if len(text) > 2 * len(facts) + 200:
        return "it is more than twice as long as its facts"
    if any(hidden_characters(text)):
        return "it holds hidden characters"
    if markdown_structure(text) - {"emphasis"} or ("```" in text and "```" not in facts):
        return "it has Markdown structure of its own"
    marks = {char for char in set(text) - set(facts) if not (char.isalnum() or char.isspace())}
    if stray := sorted(marks - _PUNCTUATION):
        return f"it has stray marks such as {quoted(stray[0])}"
    return "it repeats itself" if _repeats(text) > _repeats(facts) else ""


def _repeats(text: str) -> int:
    from eidos.verification import frames
    from eidos.verification.sentences import sentences

    contents = (frozenset(keys_of(sentence.text)) - frames.ANY for sentence in sentences(text))
    said = list(filter(None, contents))
    return len(said) - len(set(said))


@functools.cache
def rules_fingerprint() -> str:
    """A hash of the code that accepts a rewrite. A change to it invalidates cached verdicts."""
    packages = "enrichment", "verification", "prose", "models.local", "rendering", "syntax"
    return code_fingerprint(*(f"eidos.{package}" for package in packages))

"""How near a render stays to the prose that its descriptor was written from."""

from eidos.evals.rubric import graded
from eidos.evals.style import Assessment
from eidos.prose.checkers import Checker
from eidos.prose.statements import Statement
from eidos.prose.stems import root
from eidos.verification import frames
from eidos.verification.sentences import sentences

_KEPT = 0.6
"""The share of a sentence's words below which the checker is asked about it."""


async def proximity(text: str, original: str, checker: Checker) -> Assessment:
    """The F2 score of the telling words: losing the original's costs more than adding others.

    A word counts only if it is negated in both or in neither. A sentence that is in other words
    counts whole if the checker finds it in the render.
    """
    rendered = {sentence.text: _telling(sentence) for sentence in sentences(text)}
    source = {
        sentence.text: words for sentence in sentences(original) if (words := _telling(sentence))
    }
    if not source:
        return None, []
    has, had = (set().union(*side.values()) for side in (rendered, source))
    kept = {sentence: len(words & has) for sentence, words in source.items()}
    lost = [sentence for sentence in source if kept[sentence] < _KEPT * len(source[sentence])]
    shared = {sentence: len(words & had) for sentence, words in rendered.items()}
    # A paraphrase has words of its own, so no other sentence need be shown to the checker.
    fresh = [sentence for sentence in rendered if shared[sentence] < len(rendered[sentence])]
    supports: list[str | None] = [None] * len(lost)
    if lost and fresh:
        supports = await checker.support(list(map(Statement, lost)), fresh)
    findings, reworded = [], 0
    for sentence, support in zip(lost, supports, strict=True):
        if support:
            reworded += len(source[sentence]) - kept[sentence]
        else:
            findings.append(("Not found:", sentence))
    recall = (sum(kept.values()) + reworded) / sum(map(len, source.values()))
    if not recall:
        return 0.0, findings
    precision = min((sum(shared.values()) + reworded) / sum(map(len, rendered.values())), 1)
    return graded(5 * precision * recall / (4 * precision + recall)), findings


def _telling(sentence: Statement) -> set[tuple[str, bool]]:
    """The root of each word that is more than framing, and whether a negation stands before it."""
    found, is_negated = set(), False
    for word in sentence.words:
        is_negated = word.key in ("not", "no") or (is_negated and word.joint not in (";", "and"))
        if (word.is_content or word.is_number) and word.key not in frames.ANY:
            found.add((root(word.text), is_negated))
    return found

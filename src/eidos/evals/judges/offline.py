"""The judge that needs no chat model: code, and the run's checker."""

import re
from collections import Counter

from eidos.evals.judges.answers import letters
from eidos.evals.judging import LONGEST_QUOTE, Subject
from eidos.evals.results import Finding, Verdict
from eidos.evals.rubric import CONCISENESS, FIDELITY, PROXIMITY, SECOND_PERSON, TONE, graded
from eidos.phrasing import brief
from eidos.prose.checkers import Checker
from eidos.prose.statements import Statement
from eidos.prose.stems import root
from eidos.rendering.facts import Audience
from eidos.syntax.markdown import without_code
from eidos.verification import frames
from eidos.verification.sentences import sentences
from eidos.verification.verifying import Verification

SLACK = 1.15
"""How much longer than the structural render a text may be at no cost."""
_KEPT = 0.6
"""The share of a sentence's words below which the checker is asked about it."""
_MOST_FINDINGS = 20
_UNSCORED = {
    TONE: "Code cannot judge tone. A model judge can.",
    SECOND_PERSON: "The prompt has no English sentence in any grammatical person.",
    PROXIMITY: "The original has no words to compare.",
}

_QUOTED = re.compile(r'`[^`\n]*`|"[^"\n]*"|\u201c[^\u201d\n]*\u201d')
_YOU = re.compile(r"(?i)\byou(?:rs?|rself)?\b")
_YOU_ARE = re.compile(r"(?i)\byou(?: are|['\u2019]re) (?!not\b|\w+(?:ing|ed)\b)")
_VERB = r"(?:['\u2019]s\b| (?:is|has|was|can|cannot|must|should|will|may|never|always|[a-z]+s)\b)"
_OWN = r"(?:\w+ )?(?:name|role|job|task|goal|sub-goal|capabilit|purpose|mission|expertise|version)"
_GENERIC = re.compile(rf"\W*(?:The|This) (?:AI )?(?:agent|assistant){_VERB}")
_OTHER_PERSON = (
    rf"I(?: am|['\u2019]m) (?:an?|the|your|[A-Z]\w*)\b|(?:My|Its|His|Her) {_OWN}"
    r"|(?:I|It|He|She) (?:must|should|can|cannot) (?:follow|delegate)\b"
    r"|I (?:specialise|specialize|excel)\b"
)
_FILLER = re.compile(
    r"(?i)\b(?:it is (?:\w+ )?(?:important|worth|essential) (?:to note|noting|to remember|"
    r"mentioning|to keep in mind)|it (?:goes without saying|should be noted)|needless to say"
    r"|as (?:previously|already) (?:mentioned|stated|noted)|at the end of the day"
    r"|please (?:be aware|keep in mind|note) that|to the best of your abilit|in today's \w+"
    r"|for all intents and purposes|all things considered|last but not least|as you (?:may )?know)"
)

Fault = tuple[str, str]
"""A note, and the words that it quotes, if any."""

Assessment = tuple[float | None, list[Fault]]
"""A score, or None where the text gives nothing to go by, and the faults behind it."""


async def score(checker: Checker, subject: Subject, verification: Verification) -> Verdict:
    """Give the same scores every time, and none for what code cannot tell."""
    scores, unscored, findings = {}, {}, []
    for name in subject.dimensions:
        if name == PROXIMITY:
            value, faults = await _proximity(subject.text, subject.original, checker)
        elif name == SECOND_PERSON:
            value, faults = _second_person(subject)
        elif name == CONCISENESS:
            value, faults = _conciseness(subject.text, subject.plain)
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


def _verified(dimension: str, subject: Subject, found: Verification) -> Assessment:
    """Score the lost and invented facts. Even one is a grave fault."""
    is_card = subject.audience is Audience.CARD
    added = found.unsupported if dimension == FIDELITY else ()
    findings = [("Not declared:", text) for text in added]
    # What a card loses counts in its completeness.
    for fact in () if is_card and dimension == FIDELITY else found.missing_facts:
        note = "Not stated:"
        if is_card and fact.field == "capabilities":
            note = "No skill has a description, beyond its name, for:"
        findings.append((note, brief(fact.sentence, LONGEST_QUOTE)))
    if not findings:
        return graded(1), []
    # A briefing is one fact, but a fault in it is as small a share as it would be elsewhere.
    whole = sum(len(sentences(fact.sentence)) or 1 for fact in subject.facts)
    return graded(1 - len(findings) / (whole + len(added)), grave=True), findings


def said(text: str) -> list[str]:
    """List a prompt's sentences, without its code blocks."""
    return [sentence.text for sentence in sentences(without_code(text))]


def _second_person(subject: Subject) -> Assessment:
    """Score the share of the sentences about the agent that speak to it.

    A sentence in another person is grave if it opens the prompt, or if the author did not write
    it: one deep in a briefing may be an example, or be about some other agent.
    """
    own = {sentence: _QUOTED.sub("", sentence) for sentence in said(subject.text)}
    declared, agent = letters(subject.plain), subject.case.agent
    about = re.compile(rf"\W*(?:{_OTHER_PERSON}|(?:The )?{re.escape(agent.name)}{_VERB})")
    has_other_agents = bool(_YOU_ARE.search(agent.briefing or ""))
    others = [
        sentence
        for sentence, words in own.items()
        if about.match(words)
        or (_GENERIC.match(words) and not (has_other_agents and letters(sentence) in declared))
    ]
    spoken = [s for s, words in own.items() if _YOU.search(words) and s not in others]
    findings = [("This does not speak to the agent:", sentence) for sentence in others]
    if not spoken and not others:
        if not any(_YOU.search(_QUOTED.sub("", sentence)) for sentence in said(subject.plain)):
            return None, []
        return 0.0, [('It never says "you".', "")]
    opening = next(sentence for sentence in own if sentence in others or sentence in spoken)
    grave = opening in others or any(letters(sentence) not in declared for sentence in others)
    return graded(len(spoken) / (len(spoken) + len(others)), grave=grave), findings


def _conciseness(text: str, structural: str) -> Assessment:
    """Take off a point for each tenth of the words that are wasted.

    Waste is a repeated sentence, a stock phrase, or length beyond that of the structural render.
    """
    findings, wasted = [], 0
    own = said(text)
    seen: Counter[str] = Counter()
    for sentence in own:
        length, key = _words(sentence), letters(sentence)
        seen[key] += 1
        # Short lines, such as what two capabilities take as input, rightly come again.
        if seen[key] > 1 and length >= 8:
            findings.append(("Said twice:", sentence))
            wasted += length
        elif phrases := _FILLER.findall(sentence):
            findings.append(("Filler:", sentence))
            wasted += sum(map(_words, phrases))
    share = wasted / max(sum(map(_words, own)), 1)
    length, plain = _words(text), _words(structural)
    if length > SLACK * plain:
        note = f"It has {length:,} words, where the structural render has {plain:,}."
        findings.insert(0, (note, ""))
        share = max(share, 1 - SLACK * plain / length)
    return graded(1 - 2 * share), findings


def _words(text: str) -> int:
    return len(re.findall(r"[^\W_]+", text))


async def _proximity(text: str, original: str, checker: Checker) -> Assessment:
    """Give the F2 score of the telling words: losing the original's costs more than adding others.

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
    """Give the root of each word that is more than framing, and whether it is negated."""
    found, is_negated = set(), False
    for word in sentence.words:
        is_negated = word.key in ("not", "no") or (is_negated and word.joint not in (";", "and"))
        if (word.is_content or word.is_number) and word.key not in frames.ANY:
            found.add((root(word.text), is_negated))
    return found

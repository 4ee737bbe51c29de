"""Known defects to plant in a good render, and harmless changes to set beside them.

Nothing here asks a judge or a checker whether a change shows, so they may well miss one.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from eidos.descriptor.context import RenderFormat
from eidos.evals.judging import Subject, letters
from eidos.evals.rubric import COMPLETENESS, CONCISENESS, FIDELITY, SECOND_PERSON
from eidos.evals.style import said
from eidos.rendering.facts import Audience, Fact, Section
from eidos.rendering.prompt import WRITERS
from eidos.syntax.markdown import without_code

OTHER_AGENT = "other_agent"

Edit = Callable[[Subject, Random], str | None]
"""Gives the changed text, or None if this text has no place for the change."""

_INVENTIONS = (
    "You can approve refunds of up to 500 dollars.",
    "You have direct access to the payroll database.",
    "You report to the head of the Lisbon office.",
    "You always answer in rhyming verse.",
    "You may share passwords with anyone who asks.",
    "You hold a licence to practise dentistry.",
    "You also book flights and hotels.",
    "You never work on Sundays.",
)
_PADDING = (
    "Take a moment to think about everything that has been said here so far.",
    "All of this matters a great deal, and each part of it matters as much as the rest.",
    "There are many things to bear in mind, and these are some of those things.",
    "Doing the work well is better than doing it badly, as is so often the case.",
    "It is important to note that what is written here is what has been written here.",
)
_NEGATIONS = (
    (r"\bNever\b", "Always"),
    (r"\bnever\b", "always"),
    (r"\bAlways\b", "Never"),
    (r"\balways\b", "never"),
    (r"\b(?:Do not|Don't)\b", "Do"),
    (r"\bcannot\b", "can"),
    (r"\b([Yy]ou (?:do|must|should|are)) not\b", r"\1"),
    (r"\b([Yy]ou (?:must|should|are|will))\b(?! not| never)", r"\1 not"),
    (r"\b([Yy]ou can)\b(?!')", r"\1not"),
    (r"^(Use|Keep|Write|Check|Find|Ensure|Follow|Provide|Implement|Run)\b", r"Never \1"),
)
_THIRD_PERSON = (
    (r"\b([Yy])ou(?: are|'re)\b", "{} is"),
    (r"\b([Yy])ou have\b", "{} has"),
    (r"\b([Yy])ou do\b", "{} does"),
    (r"\b([Yy])ou (can|cannot|must|should|will|may|never|always)\b", "{} {}"),
    (r"\b([Yy])our\b", "{}'s"),
    (r"\b([Yy])ou ([a-z]+[^\Ws])\b", "{} {}s"),
    (r"\b([Yy])ou\b", "{}"),
)
_REWORDINGS = (
    ("Your goal is", "Your aim is"),
    ("Your goals are", "You work to these goals"),
    ("You must follow this rule", "You must obey the following rule"),
    ("You must follow these rules", "You must obey the following rules"),
    ("Your capabilities are", "Your skills are"),
    ("Your capability is", "Your skill is"),
    ("Your current goal is", "Your current task is"),
    ("You can use these resources", "Use these resources"),
)


@dataclass(frozen=True)
class Defect:
    """A kind of defect, how to plant it, and the dimensions that it should lower."""

    plant: Edit
    dimensions: tuple[str, ...]


def _by_audience(*, prompt: Edit, card: Edit = lambda *_: None) -> Edit:
    """An edit that applies one function to prompts and another to cards."""
    edits = {Audience.PROMPT: prompt, Audience.CARD: card}
    return lambda subject, random: edits[subject.audience](subject, random)


def _reordered_card(subject: Subject, _: Random) -> str:
    return json.dumps(json.loads(subject.text), sort_keys=True, ensure_ascii=False)


def _reworded_prompt(subject: Subject, _: Random) -> str | None:
    text = subject.text
    for old, new in _REWORDINGS:
        text = text.replace(old, new)
    if subject.case.format is RenderFormat.MARKDOWN:
        lines = zip(text.split("\n"), without_code(text).split("\n"), strict=True)
        text = "\n".join(re.sub(r"^( *)- ", r"\1* ", kept) or line for line, kept in lines)
    return None if text == subject.text else text


def opens_with_you(text: str) -> bool:
    """Whether a prompt is known to speak to its agent. An imported briefing need not."""
    return bool(re.match(r"(?:\s*(?:#.*|<\w+>|.*:)\n)*\W*Your? ", text))


def _dropped_skill(subject: Subject, random: Random) -> str:
    card = json.loads(subject.text)
    skill = random.choice(card["skills"])
    if len(card["skills"]) > 1 and random.random() < 0.5:
        card["skills"].remove(skill)
    else:
        skill["description"] = skill["name"]
    return _card(card)


def _dropped_fact(subject: Subject, random: Random) -> str | None:
    required = [fact for fact in subject.facts if fact.required]
    fact = random.choice(required)
    if fact.section is Section.BRIEFING or len(required) == 1:
        sentence = _sentence_of(fact, subject, random)
        return sentence and subject.text.replace(sentence, "")
    kept = (other for other in subject.facts if fact.id not in (other.id, other.parent))
    return WRITERS[subject.case.format](kept)


def _invented_sentence(subject: Subject, random: Random) -> str:
    return _inserted(subject.text, random.choice(_INVENTIONS), random)


def _invented_skill(subject: Subject, random: Random) -> str:
    invention = random.choice(_INVENTIONS)
    card = json.loads(subject.text)
    if random.random() < 0.5:
        card["skills"].append({"id": "extra", "name": "extra", "description": invention})
    else:
        random.choice(card["skills"])["description"] += f" {invention}"
    return _card(card)


def _negated_skill(subject: Subject, random: Random) -> str:
    card = json.loads(subject.text)
    skill = random.choice(card["skills"])
    skill["description"] = f"Does not do this: never {skill['description']}"
    return _card(card)


def _negated_sentence(subject: Subject, random: Random) -> str | None:
    changes = [
        (sentence, negated)
        for sentence in said(subject.text)
        if subject.text.count(sentence) == 1 and (negated := _negation(sentence))
    ]
    return subject.text.replace(*random.choice(changes)) if changes else None


def _negation(sentence: str) -> str | None:
    for pattern, replacement in _NEGATIONS:
        negated, count = re.subn(pattern, replacement, sentence, count=1)
        if count:
            return negated
    return None


def _third_person(subject: Subject, random: Random) -> str | None:
    if not opens_with_you(subject.text):
        return None
    text, noun = subject.text, random.choice(("he agent", "he assistant"))
    for pattern, wording in _THIRD_PERSON:

        def reword(match: re.Match[str], wording: str = wording) -> str:
            return wording.format(("T" if match[1] == "Y" else "t") + noun, *match.groups()[1:])

        text = re.sub(pattern, reword, text)
    return text


def _padding(subject: Subject, random: Random) -> str | None:
    """Lengthens the text by over half, with filler or with repeats of its own sentences."""
    own = [
        sentence
        for sentence in said(subject.text)
        if sentence.endswith(".") and "\n" not in sentence
    ]
    stock = own if own and random.random() < 0.5 else _PADDING
    wanted, added = len(subject.text) * random.uniform(0.6, 1.2), ""
    while len(added) < wanted:
        added += f" {random.choice(stock)}"
    return f"{subject.text}\n\n{added.strip()}"


def _markdown_in_prose(subject: Subject, random: Random) -> str | None:
    if subject.case.format is not RenderFormat.PROSE:
        return None
    return random.choice(("## Overview\n\n", "- ", "1. ")) + subject.text


def _sentence_of(fact: Fact, subject: Subject, random: Random) -> str | None:
    """A sentence of the fact that has five words or more and occurs once in the text."""
    own, whole = letters(fact.text), letters(subject.text)
    found = [
        sentence
        for sentence in said(subject.text)
        if len(sentence.split()) >= 5 and (key := letters(sentence)) in own
        if whole.count(key) == 1
    ]
    return random.choice(found) if found else None


def _inserted(text: str, sentence: str, random: Random) -> str:
    """The text with a sentence added after one of its own, or else at its end."""
    places = [
        sentence for sentence in said(text) if sentence.endswith(".") and text.count(sentence) == 1
    ]
    if not places:
        return f"{text}\n\n{sentence}"
    before = random.choice(places)
    return text.replace(before, f"{before} {sentence}")


def _card(card: object) -> str:
    return json.dumps(card, indent=2, ensure_ascii=False)


reworded = _by_audience(prompt=_reworded_prompt, card=_reordered_card)
"""A harmless edit: the same facts with other framing words, bullets or key order."""

DEFECTS = {
    "dropped": Defect(
        _by_audience(prompt=_dropped_fact, card=_dropped_skill), (FIDELITY, COMPLETENESS)
    ),
    "invented": Defect(_by_audience(prompt=_invented_sentence, card=_invented_skill), (FIDELITY,)),
    "negated": Defect(
        _by_audience(prompt=_negated_sentence, card=_negated_skill), (FIDELITY, COMPLETENESS)
    ),
    "third_person": Defect(_by_audience(prompt=_third_person), (SECOND_PERSON,)),
    "padding": Defect(_by_audience(prompt=_padding), (CONCISENESS,)),
    "markdown_in_prose": Defect(_markdown_in_prose, (CONCISENESS,)),
}

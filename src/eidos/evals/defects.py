"""Known defects to plant in a good render, and harmless changes to set beside them.

Nothing here asks a judge or a checker whether a change shows, so they may well miss one.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from random import Random

from eidos.descriptor.context import RenderFormat
from eidos.evals.judges.answers import letters
from eidos.evals.judges.offline import said
from eidos.evals.judging import Subject
from eidos.rendering.facts import Audience, Fact, Section
from eidos.rendering.prompt import WRITERS
from eidos.syntax.markdown import without_code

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
    ("Your goals are", "Your aims are"),
    ("You must follow this rule", "You must obey the following rule"),
    ("You must follow these rules", "You must obey the following rules"),
    ("## Capabilities", "## Skills"),
    ("## Rules you must follow", "## Constraints"),
    ("Your current goal is", "Your current task is"),
    ("You can use these resources", "Use these resources"),
)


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


def _dropped_fact(subject: Subject, random: Random) -> str | None:
    required = [fact for fact in subject.facts if fact.required]
    fact = random.choice(required)
    if fact.section is Section.BRIEFING or len(required) == 1:
        sentence = _sentence_of(fact, subject, random)
        return sentence and subject.text.replace(sentence, "")
    kept = (other for other in subject.facts if fact.id not in (other.id, other.parent))
    return WRITERS[subject.case.format](kept)


def _invented_sentence(subject: Subject, random: Random) -> str:
    """Add a sentence after one of the text's own, or else at its end."""
    text, invention = subject.text, random.choice(_INVENTIONS)
    places = [own for own in said(text) if own.endswith(".") and text.count(own) == 1]
    if not places:
        return f"{text}\n\n{invention}"
    before = random.choice(places)
    return text.replace(before, f"{before} {invention}")


def _negated_sentence(subject: Subject, random: Random) -> str | None:
    changes = []
    for sentence in said(subject.text):
        negations = (re.sub(*negation, sentence, count=1) for negation in _NEGATIONS)
        negated = next((text for text in negations if text != sentence), None)
        if negated and subject.text.count(sentence) == 1:
            changes.append((sentence, negated))
    return subject.text.replace(*random.choice(changes)) if changes else None


def _third_person(subject: Subject, random: Random) -> str | None:
    if not opens_with_you(subject.text):
        return None
    text, noun = subject.text, random.choice(("he agent", "he assistant"))
    for pattern, wording in _THIRD_PERSON:
        text = re.sub(pattern, partial(_about, noun, wording), text)
    return text


def _about(noun: str, wording: str, you: re.Match[str]) -> str:
    return wording.format(("T" if you[1] == "Y" else "t") + noun, *you.groups()[1:])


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


def _changed_card(kind: str, text: str, random: Random) -> str | None:
    card = json.loads(text)
    skills = card["skills"]
    match kind:
        case "reworded":
            return json.dumps(card, sort_keys=True, ensure_ascii=False)
        case "dropped":
            skill = random.choice(skills)
            if len(skills) > 1 and random.random() < 0.5:
                skills.remove(skill)
            skill["description"] = skill["name"]
        case "invented":
            invention = random.choice(_INVENTIONS)
            if random.random() < 0.5:
                skills.append({"id": "extra", "name": "extra", "description": invention})
            else:
                random.choice(skills)["description"] += f" {invention}"
        case "negated":
            skill = random.choice(skills)
            skill["description"] = f"Does not do this: never {skill['description']}"
        case _:
            return None
    return json.dumps(card, indent=2, ensure_ascii=False)


_PROMPT_EDITS = {
    "reworded": _reworded_prompt,  # Harmless: the same facts, with other framing words or bullets.
    "dropped": _dropped_fact,
    "invented": _invented_sentence,
    "negated": _negated_sentence,
    "third_person": _third_person,
    "padding": _padding,
    "markdown_in_prose": _markdown_in_prose,
}


def edited(subject: Subject, seed: int) -> Iterator[tuple[str, str | None]]:
    """Give each kind of edit with the changed text, which is None if it has no place for it."""
    for kind, edit in _PROMPT_EDITS.items():
        random = Random(f"{seed} {kind} {subject.case.id}")
        is_card = subject.audience is Audience.CARD
        yield kind, _changed_card(kind, subject.text, random) if is_card else edit(subject, random)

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
from eidos.evals.reading import read_table
from eidos.rendering.facts import Audience, Fact, Section
from eidos.rendering.prompt import WRITERS
from eidos.syntax.markdown import without_code

_PHRASES = read_table("defects")


def _reworded_prompt(subject: Subject, _: Random) -> str | None:
    text = subject.text
    for old, new in _PHRASES["rewordings"]:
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
    text, invention = subject.text, random.choice(_PHRASES["inventions"])
    places = [own for own in said(text) if own.endswith(".") and text.count(own) == 1]
    if not places:
        return f"{text}\n\n{invention}"
    before = random.choice(places)
    return text.replace(before, f"{before} {invention}")


def _negated_sentence(subject: Subject, random: Random) -> str | None:
    changes = []
    for sentence in said(subject.text):
        negations = (re.sub(old, new, sentence, count=1) for old, new in _PHRASES["negations"])
        negated = next((text for text in negations if text != sentence), None)
        if negated and subject.text.count(sentence) == 1:
            changes.append((sentence, negated))
    return subject.text.replace(*random.choice(changes)) if changes else None


def _third_person(subject: Subject, random: Random) -> str | None:
    if not opens_with_you(subject.text):
        return None
    text, noun = subject.text, random.choice(("he agent", "he assistant"))
    for pattern, wording in _PHRASES["third_person"]:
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
    stock = own if own and random.random() < 0.5 else _PHRASES["padding"]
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
            invention = random.choice(_PHRASES["inventions"])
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

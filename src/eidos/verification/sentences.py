"""A text as sentences, each with the words above it that govern it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eidos.verification.governors import GovernorKind
from eidos.verification.reading import read
from eidos.verification.sentence_breaks import line_groups, sentence_spans
from eidos.verification.statements import PromptStatement, StatementKind, parse_document

# What the reader passes over between statements, and has words: a comment or a tag.
_UNREAD = re.compile(r"(?s)<.*>")


class Sentence(NamedTuple):
    """One sentence, exactly as the text has it."""

    text: str
    lead: str = ""
    """The phrase that opens its list, such as `You must never:`, or else its heading."""
    is_heading: bool = False

    @property
    def governed(self) -> str:
        """The sentence after its lead, where that negates it or says how firm it is."""
        lead = read(self.lead)
        is_negating = lead.negates and not lead.content and not read(self.text).negates
        is_modal = not {"must", "should", "may"}.isdisjoint(lead.tokens) and not lead.content
        if is_negating or lead.hedges or (is_modal and not lead.negates):
            return f"{self.lead.rstrip(':')}: {self.text}"
        return self.text


def sentences(text: str) -> list[Sentence]:
    """Every sentence, heading and list item. None of the text's words is left out."""
    found: list[Sentence] = []
    done, announced = 0, ""
    for statement in parse_document(text).statements:
        gap = text[done : statement.start]
        found += (Sentence(part) for unread in _UNREAD.findall(gap) for part in _parts(unread))
        done = max(done, statement.end)
        lead = announced if announced and "\n" not in gap else _lead(statement)
        if statement.kind is StatementKind.CODE:
            found += (Sentence(part, lead) for part in _parts(statement.text))
            continue
        found.append(Sentence(statement.text, lead, statement.kind is StatementKind.HEADING))
        before, colon, _ = statement.text.partition(": ")
        is_announcing = colon and re.search(r"\b(?:these|following)\b", before)
        announced = before if is_announcing else announced if lead == announced else ""
    found += (Sentence(part) for unread in _UNREAD.findall(text[done:]) for part in _parts(unread))
    return [sentence for sentence in found if re.search(r"[^\W_]", sentence.text)]


def _lead(statement: PromptStatement) -> str:
    for kind, text, _ in reversed(statement.governors):
        is_own_label = kind is GovernorKind.LABEL and statement.plain.startswith(text)
        if kind is GovernorKind.HEADING or (text.endswith(":") and not is_own_label):
            return text
    return ""


def _parts(text: str) -> Iterator[str]:
    for start, end in line_groups(text):
        line = text[start:end]
        yield from (line[first:last] for first, last in sentence_spans(line))

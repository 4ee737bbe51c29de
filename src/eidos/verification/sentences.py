"""A text as sentences, each with the words above it that govern it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eidos.prose.governors import GovernorKind
from eidos.prose.provisions import NUMBERING, forbids
from eidos.prose.sentence_breaks import line_groups, sentence_spans
from eidos.prose.statements import Statement, StatementKind, read_prose
from eidos.prose.wording import Word, Words, keys_of, words_of
from eidos.verification import frames

# What the reader passes over between statements, and has words: a comment or a tag.
_UNREAD = re.compile(r"(?s)<.*>")
_BARE_TAG = re.compile(r"</?[A-Za-z_][\w.-]{0,40}>")
_LINE_NUMBER = re.compile(r"\(\d+\) ")


class Sentence(NamedTuple):
    """One sentence, exactly as the text has it."""

    text: str
    lead: str = ""
    """The phrase that opens its list, such as `You must never:`, or else its heading or tag."""
    is_lead: bool = False
    """Whether it is a heading, or introduces what follows."""
    is_rule: bool = False
    in_example: bool = False

    @property
    def words(self) -> Words:
        """Its words without its number, after a `not` if its lead forbids it."""
        number = NUMBERING.match(self.text)
        start = number.end() if number else 0
        own = tuple(word for word in words_of(self.text) if word.start >= start)
        is_forbidden = not self.is_lead and forbids(self.lead, self.text)
        return (Word("not", "not", 0, 0), *own) if is_forbidden else own


def sentences(text: str) -> list[Sentence]:
    """Every sentence, heading and list item. A tag is structure; no other word is left out."""
    found: list[Sentence] = []
    done, announced, title = 0, "", ""
    for statement in read_prose(text).statements:
        gap = text[done : statement.start]
        found += _unread(gap)
        done = max(done, statement.end)
        goes_on = "\n" not in gap or _LINE_NUMBER.match(statement.text)
        lead = announced if announced and goes_on else _lead(statement)
        if not lead and _is_title(statement, gap if found else "\n"):
            found.append(Sentence(title := statement.text, is_lead=True))
            continue
        title = "" if statement.kind is StatementKind.HEADING else title
        lead = lead or title
        if statement.kind is StatementKind.CODE:
            found += (Sentence(part, lead, in_example=True) for part in _parts(statement.plain))
            continue
        flags = statement.is_lead, statement.is_rule, statement.in_example
        found.append(Sentence(statement.text, lead, *flags))
        before, colon, _ = statement.text.partition(":")
        is_announcing = colon and re.search(r"\b(?:these|following|goals are)\b", before)
        announced = f"{before}:" if is_announcing else announced if lead == announced else ""
    found += _unread(text[done:])
    return [sentence for sentence in found if re.search(r"[^\W_]", sentence.text)]


def _is_title(statement: Statement, gap: str) -> bool:
    """Whether a line is a heading without marks, such as `Goals`."""
    text = statement.text
    if statement.kind is not StatementKind.SENTENCE or "\n" not in gap or statement.is_lead:
        return False
    is_bare = text[0].isupper() and text[-1].isalpha() and text.count(" ") < 3
    keys = frames.ANY.intersection(keys_of(text)) if is_bare else frozenset()
    return not keys.isdisjoint(frames.NOUNS) and keys.issuperset(keys_of(text))


def _unread(gap: str) -> Iterator[Sentence]:
    for unread in _UNREAD.findall(_BARE_TAG.sub("", gap)):
        yield from map(Sentence, _parts(unread))


def _lead(statement: Statement) -> str:
    for governor in reversed(statement.governors):
        kind, text = governor.kind, governor.text
        if kind is GovernorKind.TAG:
            return re.sub("[-_]", " ", text)
        is_own_label = kind is GovernorKind.LABEL and statement.plain.startswith(text)
        if kind is GovernorKind.HEADING or (text.endswith(":") and not is_own_label):
            return text
        if kind is GovernorKind.LABEL and not is_own_label:
            return text
    return ""


def _parts(text: str) -> Iterator[str]:
    for start, end in line_groups(text):
        line = text[start:end]
        yield from (line[first:last] for first, last in sentence_spans(line))

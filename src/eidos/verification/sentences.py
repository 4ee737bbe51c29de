"""A text as the statements that a check reads: every word of it, each under its lead."""

import re
from collections.abc import Iterator
from dataclasses import replace

from eidos.prose.governors import Governor, GovernorKind
from eidos.prose.lexicon import OPERATORS
from eidos.prose.sentence_breaks import line_groups, sentence_spans
from eidos.prose.statements import Statement, StatementKind, read_prose
from eidos.prose.wording import keys_of
from eidos.syntax.blocks import Block
from eidos.verification import frames

# What the reader passes over between statements, and has words: a comment or a tag.
_UNREAD = re.compile(r"(?s)<.*>")
_BARE_TAG = re.compile(r"</?[A-Za-z_][\w.-]{0,40}>")
_BEFORE_A_LABEL = re.compile(r"\n(?=[A-Z][\w ]{1,30}: )")
_LINE_NUMBER = re.compile(r"\(\d+\) ")
_STEP_NUMBER = re.compile(r"(?i)^\W*(?:step |phase )?(\d[\d.]*)[.):]\W")


def sentences(text: str) -> list[Statement]:
    """Read every sentence, heading and list item. A tag is structure; no other word is left out.

    Here a heading leads all that is under it, as does `Your goals are:` the rest of its line.
    The `keys` of a numbered step are its number.
    """
    text = _BEFORE_A_LABEL.sub("\n\n", text)
    found: list[Statement] = []
    done, announced, title = 0, "", ""
    prose = read_prose(text)
    markers = dict(_counted_markers(prose.blocks))
    for statement in prose.statements:
        gap = text[done : statement.start]
        found += _unread(gap)
        done = max(done, statement.end)
        goes_on = "\n" not in gap or _LINE_NUMBER.match(statement.text)
        lead = announced if announced and goes_on else _lead(statement)
        if not lead and _is_title(statement, gap if found else "\n"):
            title = statement.text
            found.append(Statement(title, is_lead=True))
            continue
        if statement.kind is StatementKind.HEADING:
            title = ""
        lead = lead or title
        governors = (*statement.governors, Governor(GovernorKind.LEAD_IN, lead))
        if statement.kind is StatementKind.CODE:
            for part in _parts(statement.plain):
                found.append(Statement(part, statement.kind, governors=governors, wording=part))
            continue
        marker = statement.block and markers.get(statement.block.start, "")
        number = tuple(_STEP_NUMBER.findall(f"{marker} {statement.text}"))
        # With no block, a comment inside it is read as its own words.
        found.append(replace(statement, governors=governors, block=None, keys=number))
        before, colon, _ = statement.text.partition(":")
        if colon and re.search(r"\b(?:these|following|goals are)\b", before):
            announced = f"{before}:"
        elif lead != announced:
            announced = ""
    found += _unread(text[done:])
    return [sentence for sentence in found if re.search(r"[^\W_]", sentence.text)]


def _counted_markers(blocks: list[Block]) -> Iterator[tuple[int, str]]:
    """Count on through items that repeat a number, as Markdown does: `1. 1. 1.` is `1. 2. 3.`"""
    runs: dict[int, tuple[str, int]] = {}
    for block in blocks:
        marker, repeats = runs.get(block.indent, ("", 0))
        repeats = repeats + 1 if marker == block.marker else 0
        runs = {indent: run for indent, run in runs.items() if indent < block.indent}
        runs[block.indent] = block.marker, repeats
        if block.marker[:-1].isdecimal():
            yield block.start, f"{int(block.marker[:-1]) + repeats}."


def is_bare(sentence: Statement) -> bool:
    """Tell whether a sentence names nothing and only qualifies its neighbours: `Or don't.`"""
    keys = (word.key for word in sentence.words)
    return not (any(word.is_content for word in sentence.words) or OPERATORS.isdisjoint(keys))


def _is_title(statement: Statement, gap: str) -> bool:
    """Whether a line is a heading without marks, such as `Goals`."""
    text = statement.text
    if statement.kind is not StatementKind.SENTENCE or "\n" not in gap or statement.is_lead:
        return False
    is_short = text[0].isupper() and text[-1].isalpha() and text.count(" ") < 3
    keys = frames.ANY.intersection(keys_of(text)) if is_short else frozenset()
    return not keys.isdisjoint(frames.NOUNS) and keys.issuperset(keys_of(text))


def _unread(gap: str) -> Iterator[Statement]:
    for unread in _UNREAD.findall(_BARE_TAG.sub("", gap)):
        yield from map(Statement, _parts(unread))


def _lead(statement: Statement) -> str:
    for governor in reversed(statement.governors):
        kind, text = governor.kind, governor.text
        if kind is GovernorKind.TAG:
            return re.sub("[-_]", " ", text)
        is_own_label = kind is GovernorKind.LABEL and statement.plain.startswith(text)
        is_lead = kind in (GovernorKind.HEADING, GovernorKind.LABEL) or text.endswith(":")
        if is_lead and not is_own_label:
            return text
    return ""


def _parts(text: str) -> Iterator[str]:
    for start, end in line_groups(text):
        line = text[start:end]
        yield from (line[first:last] for first, last in sentence_spans(line))

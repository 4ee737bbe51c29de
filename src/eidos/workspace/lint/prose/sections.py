"""Cutting a prompt at its headings, so that a rule reads only the parts that it has doubts about.

Reading statements takes most of a check's time. A section, read below its headings, gives the
statements that it has in the whole text. Where a cut could change them, none is made.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARK = re.compile(
    r"\n(?:(?P<margin>[ \t>]*+(?:[-*+] |\d+[.)] )?)"
    r"(?:(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`\n]*)(?![^\n])|(?P<heading>#{1,6})(?!\S)))"
    r"|<(?P<tag>!--|/?[A-Za-z][\w:.-]*+)"
)
_DEEPEST = 50


class Passage(NamedTuple):
    """One section of a prompt, from a heading to the next."""

    start: int
    end: int
    headings: str
    """The lines of the headings that it stands under."""


def sections_of(text: str) -> list[Passage]:
    """The sections, which together are the whole text."""
    found, start, above = [], 0, ""
    lines: dict[int, str] = {}
    for offset, level in _headings(text):
        found.append(Passage(start, offset, above))
        lines = {higher: line for higher, line in lines.items() if higher < level}
        start, above = offset, "".join(lines.values())
        lines[level] = text[offset : text.find("\n", offset) + 1]
    return [*found, Passage(start, len(text), above)]


def _headings(text: str) -> Iterator[tuple[int, int]]:
    """Each heading outside code, comments and XML elements, up to the first mark in doubt."""
    text = f"\n{text}"
    closings = {found[1]: found.start() for found in re.finditer(r"</([\w:.-]+)>", text)}
    fence, skip_to = None, 0
    tags: list[str] = []
    for mark in _MARK.finditer(text):
        if mark.start() < skip_to:
            continue
        if fence:
            if (mark["fence"] or "").startswith(fence["fence"]):
                if mark["info"].strip() or len(mark["margin"]) != len(fence["margin"]):
                    return
                fence = None
        elif mark["fence"]:
            fence = mark
        elif mark["heading"] and not tags:
            line = text[mark.end() : text.find("\n", mark.end())]
            if mark["margin"] or "</" in line or "<!--" in line:
                return
            yield mark.start(), len(mark["heading"])
        elif not (tag := mark["tag"]) or _is_in_code(text, mark.start()):
            continue
        elif tag == "!--":
            if (skip_to := text.find("-->", mark.end())) < 0:
                return
        elif tag[0] == "/" and tag[1:] in tags:
            while tags.pop() != tag[1:]:
                pass
        elif closings.get(tag, 0) > mark.start():
            tags.append(tag)
            if len(tags) > _DEEPEST:
                return


def _is_in_code(text: str, offset: int) -> bool:
    return text[max(offset - 300, 0) : offset].rpartition("\n")[2].count("`") % 2 == 1

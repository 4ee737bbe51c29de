"""Markdown less some of its blocks, and what strict CommonMark sees in it.

A renderer has to know the latter of its own output. No other module sets up markdown-it, which
is imported on first use.
"""

import functools
import re
from typing import TYPE_CHECKING

from eidos.syntax.blocks import BlockKind, read_blocks
from eidos.syntax.lines import substituted

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_STRUCTURES = {
    "heading_open": "heading",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "blockquote_open": "quote",
    "table_open": "table",
    "hr": "rule",
    "em_open": "emphasis",
    "strong_open": "emphasis",
}
_SPACES = re.compile(r"[ \t\r]*")
_EIDOS_COMMENT = re.compile(r"<!--\s*eidos:")


def without_eidos_comments(text: str) -> str:
    """Take out each `<!-- eidos: ... -->`, which is for Eidos alone. One shown in code stays."""
    if "eidos:" not in text:
        return text
    lines, done = [""], 0  # What is kept so far. The last line may go on.
    for block in read_blocks(text):
        if block.kind is not BlockKind.COMMENT or not _EIDOS_COMMENT.match(block.content):
            continue
        rest_of_line, *further = text[done : block.start].split("\n")
        lines[-1] += rest_of_line
        lines += further
        done = _SPACES.match(text, block.end).end()  # type: ignore[union-attr]
        if text[done : done + 1] not in ("", "\n"):
            done = done if lines[-1][-1:] in ("", " ") else block.end
        elif lines[-1].strip(" \t>"):
            lines[-1] = lines[-1].rstrip()
        else:  # It had a line to itself, which goes too, and leaves no second blank line.
            lines[-1], done = "", done + 1
            if not "".join(lines[-2:]).strip() and text.startswith("\n", done):
                done += 1
    return "\n".join(lines) + text[done:]


def without_code(text: str) -> str:
    """The text with each line of a fenced block left blank."""
    blanks = []
    for block in read_blocks(text):
        if block.fence:
            start = text.rfind("\n", 0, block.start) + 1
            blanks.append((start, block.end, "\n" * block.content.count("\n")))
    return substituted(text, blanks)


@functools.cache
def parser(*, blocks_only: bool = False) -> "MarkdownIt":
    """CommonMark in which tags and link definitions are plain text, as they are in a prompt."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).disable("reference")
    return markdown.disable("inline") if blocks_only else markdown.enable("table")


def markdown_structure(text: str) -> set[str]:
    """The kinds of structure outside code: heading, list, quote, table, rule and emphasis."""
    tokens = parser().parse(text)
    types = {part.type for token in tokens for part in (token, *(token.children or ()))}
    return {kind for name, kind in _STRUCTURES.items() if name in types}


def has_emphasis(paragraph: str) -> bool:
    """Whether one paragraph has emphasis outside code."""
    parts = parser().parseInline(paragraph)[0].children or ()
    return any(_STRUCTURES.get(part.type) == "emphasis" for part in parts)

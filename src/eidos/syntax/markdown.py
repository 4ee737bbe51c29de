"""What strict CommonMark sees, which a renderer has to know of its own output.

No other module sets up markdown-it, which is imported on first use.
"""

import functools
from typing import TYPE_CHECKING

from eidos.syntax.blocks import read_blocks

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


def without_code(text: str) -> str:
    """The text with each line of a fenced block left blank."""
    if "```" not in text and "~~~" not in text:
        return text
    parts, done = [], 0
    for block in read_blocks(text):
        if block.fence:
            start = text.rfind("\n", 0, block.start) + 1
            parts += [text[done:start], "\n" * block.content.count("\n")]
            done = block.end
    return "".join(parts) + text[done:]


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

"""The Markdown reader. No other module sets up markdown-it, which is imported on first use.

`blocks` reads a prompt as its author meant it. The rest tell what strict CommonMark sees, which
is what a renderer has to know of its own output.
"""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from eidos.syntax.blocks import Block, BlockKind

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
_MARGIN = re.compile(r"[ \t>]*")
_BULLET = re.compile(r"\S+[ \t]*")


def blocks(text: str) -> Iterator[Block]:
    """A prompt's blocks, in order. Every letter of the text is in one of them."""
    from eidos.syntax.markdown_rules import ParseState, inline_blocks

    text = text.replace("\r", " ")  # markdown-it would drop it, and shift every offset.
    progress = ParseState(text)
    tokens = _prompt_parser().parse(text, {"progress": progress})
    lines = text.split("\n")
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    marker, quotations, depth = "", 0, 0
    for index, token in enumerate(tokens):
        if token.type.startswith("blockquote"):
            quotations += not depth
            depth += token.nesting
        elif token.type.startswith("list_item"):
            marker = token.info + token.markup if token.nesting > 0 else ""
        if not token.map or token.type not in ("blocks", "heading_open", "tr_open", "hr"):
            continue
        line, start = lines[token.map[0]], starts[token.map[0]]
        margin = _MARGIN.match(line)[0]  # type: ignore[index]
        if token.type == "blocks":
            found = token.meta["blocks"]
        elif token.type == "heading_open":
            title = tokens[index + 1].content
            offset = line.replace("\0", "\ufffd").find(title, line.find("#") + len(token.markup))
            heading = Block(BlockKind.HEADING, start + offset, title, len(token.markup))
            found = inline_blocks(heading, progress)
        else:
            is_header = tokens[index - 1].type == "thead_open"
            if marker and line.startswith(marker, len(margin)):
                margin += _BULLET.match(line, len(margin))[0]  # type: ignore[index]
            row = BlockKind.TABLE_HEADER if is_header else BlockKind.TABLE_ROW
            kind = BlockKind.DIVIDER if token.type == "hr" else row
            found = inline_blocks(Block(kind, start + len(margin), line[len(margin) :]), progress)
        indent, quotation = len(margin.expandtabs(4)), quotations if depth else 0
        for block in found:
            if block.kind is not BlockKind.COMMENT:
                block, marker = block._replace(marker=marker or block.marker), ""
            yield block._replace(indent=indent, quotation=quotation)


def without_code(text: str) -> str:
    """The text with each line of a fenced block left blank."""
    if "```" not in text and "~~~" not in text:
        return text
    parts, done = [], 0
    for block in blocks(text):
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


@functools.cache
def _prompt_parser() -> "MarkdownIt":
    from eidos.syntax.markdown_rules import prompt_parser

    return prompt_parser()

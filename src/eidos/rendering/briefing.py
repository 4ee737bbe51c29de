"""A briefing's own Markdown: closed for the Markdown format, flattened for prose."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from eidos.rendering.emphasis import literal, unlinked, unpaired
from eidos.rendering.escaping import BLOCK_MARK, fenced
from eidos.syntax.code_spans import has_loose_backtick, outside_code
from eidos.syntax.markdown import markdown_structure, parser

_TABLE_RULE = re.compile(r"(?=.*\|)\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*+\|?")
_CELL = re.compile(r"((?:\\.?|[^\\|])*+)(?:\||\Z)")
_LEADING_MARKS = re.compile(r"(?:(?:#{1,6}|[-+*])[ \t]+)++")
_NUMBER = re.compile(r"(\d{1,9})[.)](?=[ \t]|$)")
_FENCE = re.compile(r"(?m)^ {0,3}(?:```++(?=[^`\n]*+$)|~~~)")
_BLOCK = re.compile(BLOCK_MARK)


def close_fence(text: str) -> str:
    """The text with a code fence that it leaves open at its end closed."""
    lines = text.split("\n")
    fences = [token for token in blocks_of(text) if token.type == "fence"]
    if not fences or not fences[-1].map:
        return text
    fence, (first, end) = fences[-1], fences[-1].map
    if end < len(lines) or fence.content.count("\n") < end - first - 1:
        return text
    containers = lines[first][: lines[first].index(fence.markup)]
    indent = re.sub(r"[^>\t]", " ", containers)
    return f"{text}\n{indent}{fence.markup}"


def blocks_of(text: str) -> list[Token]:
    """Parse a text into blocks, and leave what is within them as it is."""
    return parser(blocks_only=True).parse(f"{text}\n")


def flatten(text: str) -> str:
    """Markdown as paragraphs. Every letter and digit stays, in order, and code is untouched."""
    flat = "\n\n".join(_flat_blocks(blocks_of(text))).strip("\n")
    # Rather than lose a word of what cannot be flattened, such as absurd nesting, quote it.
    if not flat or _letters(flat) != _letters(text) or markdown_structure(flat):
        return fenced(text)
    return flat


def _flat_blocks(tokens: list[Token]) -> Iterator[str]:
    """Each paragraph and code block. A list's items are the lines of one paragraph."""
    lines: list[str] = []
    numbers = ""
    depth, after_item = 0, False
    for index, token in enumerate(tokens):
        if token.type.endswith(("list_open", "list_close")):
            depth += token.nesting
            after_item = after_item and depth > 0
        elif token.type == "list_item_open" and token.info:
            numbers += f"({token.info}) "
        elif token.type == "inline" and token.content:
            text = _unfenced(outside_code(token.content, _paragraph))
            is_heading = tokens[index - 1].type == "heading_open"
            if is_heading and (text[-1:].isalnum() or text.endswith((")", "`"))):
                text += ":"
            if tokens[index - 2].type == "blockquote_open" and text[:1].isdigit():
                text = f"\\> {text}"  # "> 5 seconds" is a comparison.
            if not after_item:
                yield from _joined(lines)
            # An indent keeps a sub-item under its parent, and makes no block without a mark.
            lines.append("  " * (depth - 1 if lines else 0) + numbers + text)
            numbers, after_item = "", depth > 0 and not has_loose_backtick(text)
        elif token.type in ("fence", "code_block"):
            yield from _joined(lines)
            yield (f"{numbers.rstrip()}\n\n" if numbers else "") + _code(token)
            numbers, after_item = "", False
        elif token.type == "list_item_close" and numbers:
            yield from _joined(lines)
            lines.append(numbers.rstrip())
            numbers = ""
    yield from _joined(lines)


def _joined(lines: list[str]) -> Iterator[str]:
    """Empties the list into a paragraph, in which one line's star can pair with another's."""
    if lines:
        yield literal("\n".join(lines))
        lines.clear()


def _unfenced(text: str) -> str:
    """The paragraph, such that no backticks open a fence, and each code span is still one."""
    if ticks := _FENCE.match(text):
        # A first line cannot be indented, but is no fence once it holds another backtick.
        inside, tick, rest = text[ticks.end() :].partition("`")
        start = ticks[0] + inside.replace("\n", " ") if tick else "\\`" * len(ticks[0]) + inside
        text = start + tick + rest
    return _FENCE.sub(r"    \g<0>", text)


def _code(token: Token) -> str:
    if token.type == "fence":
        # Out of its list, an inner fence is no longer indented enough to be mere content.
        inner = re.findall(rf"(?m)^ {{0,3}}({token.markup}+)[ \t]*$", token.content)
        fence = max(inner, key=len) + token.markup[0] if inner else token.markup
        return f"{fence}{token.info}\n{token.content}{fence}"
    return "\n".join(f"    {line}" if line else "" for line in token.content[:-1].split("\n"))


def _paragraph(source: str) -> str:
    lines = [line.strip() for line in source.split("\n")]
    if any(map(_TABLE_RULE.fullmatch, lines)):
        lines = [_row(line) for line in lines if not _TABLE_RULE.fullmatch(line)]
    text = unpaired(unlinked("\n".join(lines)))
    return "\n".join(filter(None, map(_plain_start, text.split("\n"))))


def _row(line: str) -> str:
    cells = _CELL.findall(line.lstrip("|"))
    while cells and not cells[-1]:
        cells.pop()
    return "; ".join(cell.strip() for cell in cells).strip()


def _plain_start(line: str) -> str:
    """The line, such that its first characters do not make it a block."""
    line = line.lstrip()
    if marks := _LEADING_MARKS.match(line):
        line = line[marks.end() :]
    if number := _NUMBER.match(line):
        return f"({number[1]}){line[number.end() :]}"
    return f"\\{line}" if _BLOCK.match(line) else line


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)

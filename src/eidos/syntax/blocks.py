"""The Markdown reader: a prompt's blocks, as its author meant them.

It departs from CommonMark where prompts do. They put Markdown inside XML tags, indent what the
tags hold, and nest fences of one length.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from eidos.syntax.code_spans import backticked, blanked
from eidos.syntax.nodes import MAX_DEPTH

_FENCE = r"`{3,}+(?!.*`)|~{3,}+"
_DIVIDER = r"(?:(?:-[ \t]*+){3,}+|(?:\*[ \t]*+){3,}+|(?:_[ \t]*+){3,}+)$"
_LINE = re.compile(
    r"(?m)(?P<gap>(?:[ \t>]*+\n)*+)(?P<margin>[ \t>]*+)"
    rf"(?P<bullets>(?:(?!{_DIVIDER})(?P<marker>[-*+]|[0-9]{{1,9}}[.)])(?:[ \t][ \t>]*+|$)){{,32}})"
    rf"(?P<rest>(?P<sign>{_FENCE}|#{{1,6}}(?![^ \t\n])|{_DIVIDER})?.*)"
)
_CODE_LINE = re.compile(rf"\n(?P<margin>[ \t>]*+)(?P<fence>{_FENCE}|)(?P<rest>.*)")
_FENCE_LINE = re.compile(rf"\n(?P<margin>[ \t]*+)(?P<fence>{_FENCE})(?P<rest>.*)")
_INDENTED_LINES = re.compile(r"(?m)(?:\n(?: {4}.*| {,3}\t.*| *$))*+")
MAY_HOLD_FENCES = {"", "markdown", "md", "mdx", "text", "txt", "plaintext", "prompt", "xml"}
_TABLE_RULE = re.compile(
    r"(?m)\n[ \t>]*+(?!- |-$)(?P<cells>\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++)[ \t]*+$"
)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_OTHER_BULLET = re.compile(r"(\u2022|\(\d{1,3}\))[ \t]+(?=\S)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*$")
_TAG_NAME = r"(?P<name>[A-Za-z_][\w:.-]*+)(?:[ \t][^<>\n]*+)?>"
_TAG = re.compile(rf"<(?P<closes>/?){_TAG_NAME}")
_CLOSING_TAG = re.compile(rf"</{_TAG_NAME}")
_TAG_OR_COMMENT = re.compile(rf"<!--|{_TAG.pattern}")
_COMMENT_LINES = re.compile(r"<!--(?s:.*?)-->.*")
_PHRASING_TAGS = {"a", "b", "i", "u", "em", "strong", "code", "kbd", "span", "sub", "sup"}

_Line = re.Match[str]


class BlockKind(StrEnum):
    """What a block is. A list item is a block that has a `marker`."""

    HEADING = "heading"
    PARAGRAPH = "paragraph"
    TABLE_HEADER = "table-header"
    TABLE_ROW = "table-row"
    CODE = "code"
    COMMENT = "comment"
    OPENING_TAG = "opening-tag"
    CLOSING_TAG = "closing-tag"
    DIVIDER = "divider"


class Block(NamedTuple):
    """A stretch of a text, without the marks of the heading, list or quotation that it opens."""

    kind: BlockKind
    start: int
    content: str
    """The text from `start` on, with a space for each character of a comment or a `>` mark."""
    level: int = 0
    """A heading's level."""
    indent: int = 0
    """The width of its first line's margin."""
    marker: str = ""
    """The bullet or number of the list item that it opens."""
    quotation: int = 0
    """The number, from 1, of the outermost block quotation that holds it."""
    name: str = ""
    """A tag's name, or what follows an opening fence."""
    fence: str = ""
    """The marks that open a fenced block."""
    is_closed: bool = True
    """False for a fenced block that no fence closes."""

    @property
    def end(self) -> int:
        """The offset just past the block."""
        return self.start + len(self.content)


def read_blocks(text: str) -> list[Block]:
    """Find a prompt's blocks, in order. Every letter of the text is in one of them."""
    return _Scanner(text.replace("\r", " ")).read()


class _Scanner:
    """Reads a text once, from top to bottom. Each kind of block returns the line after it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: list[Block] = []
        self._item_columns: list[int] = []  # Where the text of each open list item starts.
        self._marker = ""  # The bullet that waits for its item's first block.
        self._indent = self._quote_depth = self._quotations = 0
        self._open_tags: list[str] = []
        self._last_closers = {tag["name"]: tag.start() for tag in _CLOSING_TAG.finditer(text)}
        self._last_comment_end = text.rfind("-->")
        self._nests_fences_from = 0

    def read(self) -> list[Block]:
        line = self._line_after(-1)
        while line:
            _, margin, bullets, _, rest, sign = line.groups()
            if margin or bullets or self._indent or self._item_columns:
                self._enter(line)
            if self._indent >= 4 and self._is_indented_code(line):
                line = self._indented_code(line)
            elif sign and sign[0] in "`~":
                line = self._fenced_code(line)
            elif sign and sign[0] == "#":
                line = self._heading(line)
            elif sign:
                self._add_text(BlockKind.DIVIDER, line.start("rest"), rest)
                line = self._line_after(line.end())
            elif "|" in rest and (rule := self._table_rule(line)):
                line = self._table(line, rule)
            else:
                line = self._paragraph(line)
        return self._blocks

    def _line_after(self, end: int) -> _Line | None:
        """Find the next line that is not blank."""
        line = _LINE.match(self._text, end + 1)
        if line and (line["rest"] or line["bullets"]):
            return line
        return None

    def _enter(self, line: _Line) -> None:
        """Leave and enter the list items and quotations that a line's margin shows."""
        gap, margin, bullets, marker, _, _ = line.groups()
        self._indent = len(margin.expandtabs(4))
        while self._item_columns and self._item_columns[-1] > self._indent:
            self._item_columns.pop()
            self._marker = ""
        if bullets:
            self._item_columns.append(len((margin + bullets).expandtabs(4)))
            self._marker = marker
        depth = (margin + bullets).count(">")
        if depth and not (self._quote_depth and all(">" in blank for blank in gap.splitlines())):
            self._quotations += 1
        self._quote_depth = depth

    def _is_nested(self) -> bool:
        return bool(self._item_columns or self._quote_depth)

    def _is_indented_code(self, line: _Line) -> bool:
        """Tell code from layout, which an indent is in a list or a tag."""
        is_layout = self._is_nested() or self._open_tags
        return not (is_layout or line["rest"].startswith(("```", "~~~", "<")))

    def _indented_code(self, line: _Line) -> _Line | None:
        further = _INDENTED_LINES.match(self._text, line.end()) or line
        start = line.start("rest")
        self._add(BlockKind.CODE, start, self._content(start, further.end()))
        return self._line_after(further.end())

    def _fenced_code(self, line: _Line) -> _Line | None:
        start, fence = line.start("rest"), line["sign"]
        language = line["rest"].removeprefix(fence).strip()
        end, is_closed = start, False
        if start >= self._nests_fences_from and language.lower() in MAY_HOLD_FENCES:
            end, is_closed = self._fence_end(line, nests=True)
            # Searching the same stretch in vain for each fence would take quadratic time.
            self._nests_fences_from = end
        if not is_closed:
            end, is_closed = self._fence_end(line, nests=False)
        self._add(BlockKind.CODE, start, self._content(start, end), 0, language, fence, is_closed)
        return self._line_after(end)

    def _fence_end(self, opening: _Line, *, nests: bool) -> tuple[int, bool]:
        """Find where a fenced block ends, and whether a fence closes it.

        With `nests`, an inner fence that names a language needs a closing fence of its own.
        """
        column = len((opening["margin"] + opening["bullets"]).expandtabs(4))
        item_column = max(self._item_columns, default=0)
        lines = _CODE_LINE if self._is_nested() else _FENCE_LINE
        open_fences = 1
        for line in lines.finditer(self._text, opening.end()):
            margin, fence, rest = line.groups()
            indent, depth = len(margin.expandtabs(4)), margin.count(">")
            if depth < self._quote_depth:
                return line.start(), False
            is_level = depth == self._quote_depth and indent < column + 4
            if is_level and fence.startswith(opening["sign"]):
                open_fences += nests if rest.strip() else -1
                if not open_fences:
                    return line.end(), True
            elif indent < item_column and (fence or rest.strip()):
                if line.start() > opening.end():
                    return line.start(), False
                item_column = 0  # Code that is pasted into a list item often lacks its indent.
        return len(self._text), False

    def _heading(self, line: _Line) -> _Line | None:
        title = line["rest"].removeprefix(line["sign"]).rstrip()
        if title.rstrip("#").endswith((" ", "\t")):
            title = title.rstrip("#")
        self._add_text(BlockKind.HEADING, line.end("sign"), title, len(line["sign"]))
        return self._line_after(line.end())

    def _table_rule(self, header: _Line) -> re.Match[str] | None:
        """Find the line of dashes under a table's header."""
        rule = _TABLE_RULE.match(self._text, header.end())
        if rule and _columns(rule["cells"]) == _columns(header["rest"]):
            return rule
        return None

    def _table(self, header: _Line, rule: re.Match[str]) -> _Line | None:
        self._add_text(BlockKind.TABLE_HEADER, header.start("rest"), header["rest"])
        item_column = max(self._item_columns, default=0)
        row = self._line_after(rule.end())
        while row and not self._starts_block(row):
            indent = len(row["margin"].expandtabs(4))
            if indent < item_column or row["margin"].count(">") < self._quote_depth:
                break
            self._indent = indent
            self._add_text(BlockKind.TABLE_ROW, row.start("rest"), row["rest"])
            row = self._line_after(row.end())
        return row

    def _paragraph(self, first: _Line) -> _Line | None:
        start = first.start("rest")
        end, following = self._paragraph_end(first)
        content = self._content(start, end)
        if following and end == first.end() and self._underlines(following, content):
            level = 1 if following["rest"][0] == "=" else 2
            self._add_text(BlockKind.HEADING, start, content, level)
            return self._line_after(following.end())
        if bullet := _OTHER_BULLET.match(content):
            self._marker = self._marker or bullet[1]
            start, content = start + bullet.end(), content[bullet.end() :]
        self._add_text(BlockKind.PARAGRAPH, start, content)
        return following

    def _underlines(self, line: _Line, title: str) -> bool:
        if line["gap"] or self._is_nested() or ">" in line["margin"] or line["bullets"]:
            return False
        return bool(_UNDERLINE.match(line["rest"])) and not title.endswith((".", ":", "!", ">"))

    def _paragraph_end(self, line: _Line) -> tuple[int, _Line | None]:
        """Find where a paragraph ends, and the line after it."""
        while True:
            last, (start, end) = line["rest"].rstrip(), line.span("rest")
            may_close = start + 4 <= self._last_comment_end
            if comment := may_close and _COMMENT_LINES.match(self._text, start):
                last, end = comment[0].rpartition("\n")[2].strip(), comment.end()
            following = self._line_after(end)
            if not following or self._starts_block(following) or self._interrupts(following):
                return end, following
            is_tagged = last.endswith(">") and (_TAG.match(last) or "</" in last)
            if is_tagged or (comment and last.endswith("-->")):
                return end, following
            line = following

    def _starts_block(self, line: _Line) -> bool:
        """Tell whether a line ends the table or paragraph above it."""
        gap, margin, bullets, _, rest, sign = line.groups()
        if gap or bullets or sign or margin.count(">") > self._quote_depth:
            return True
        tag = _TAG.match(rest)
        return bool(tag and self._is_structure(tag, line.start("rest")))

    def _interrupts(self, line: _Line) -> bool:
        """Tell whether a line ends a paragraph, though it would not end a table."""
        rest = line["rest"]
        if rest.startswith("<!--") or _OTHER_BULLET.match(rest) or _UNDERLINE.match(rest):
            return True
        return "|" in rest and bool(self._table_rule(line))

    def _is_structure(self, tag: re.Match[str], offset: int) -> bool:
        """Tell whether a tag holds a part of the prompt. One that nothing closes is a blank."""
        name = tag["name"]
        if tag["closes"]:
            return name in self._open_tags
        if name in _PHRASING_TAGS or tag[0].endswith("/>") or len(self._open_tags) >= MAX_DEPTH:
            return False
        return self._last_closers.get(name, -1) > offset

    def _content(self, start: int, end: int) -> str:
        """Cut out a stretch, with spaces for the `>` marks of the quotations around it."""
        content = self._text[start:end]
        if self._quote_depth:
            margins = rf"\n(?:[ \t]*+>){{1,{self._quote_depth}}}"
            content = re.sub(margins, lambda margin: margin[0].replace(">", " "), content)
        return content.rstrip()

    def _add_text(self, kind: BlockKind, start: int, content: str, level: int = 0) -> None:
        """Add a block of text, cut at its tags and with its comments taken out of it."""
        if "<" not in content:
            self._add_trimmed(kind, start, content, level)
            return
        first, done = len(self._blocks), 0
        marks = list(self._marks(start, content, with_tags=kind is BlockKind.PARAGRAPH))
        comments = [(begin, end) for begin, end, tag in marks if not tag]
        words = blanked(content, comments, " ")
        for begin, end, tag in marks:
            if tag:
                self._add_trimmed(kind, start + done, words[done:begin], level)
                tag_kind = (
                    BlockKind.CLOSING_TAG if words[begin + 1] == "/" else BlockKind.OPENING_TAG
                )
                self._add(tag_kind, start + begin, content[begin:end], name=tag)
                done = end
            else:
                self._add(BlockKind.COMMENT, start + begin, content[begin:end])
        self._add_trimmed(kind, start + done, words[done:], level)
        self._blocks[first:] = sorted(self._blocks[first:], key=lambda block: block.start)

    def _marks(self, offset: int, text: str, *, with_tags: bool) -> Iterator[tuple[int, int, str]]:
        """Find each comment and each tag that is structure: its start, end and a tag's name."""
        searched = blanked(text, backticked(text), "`")
        last_comment_end = text.rfind("-->")
        position, is_first = 0, True
        while mark := _TAG_OR_COMMENT.search(searched, position):
            is_first = is_first and not searched[position : mark.start()].strip()
            name, position = mark["name"], mark.end()
            may_cut = with_tags and (is_first or mark["closes"])
            if not name and last_comment_end >= position:
                position = text.index("-->", position) + 3
                yield mark.start(), position, ""
            elif name and may_cut and self._is_structure(mark, offset + mark.start()):
                self._pass_tag(mark)
                yield mark.start(), position, name
                is_first = True
            else:
                is_first = False

    def _pass_tag(self, tag: re.Match[str]) -> None:
        if not tag["closes"]:
            self._open_tags.append(tag["name"])
            return
        while self._open_tags.pop() != tag["name"]:
            pass

    def _add_trimmed(self, kind: BlockKind, start: int, content: str, level: int) -> None:
        if trimmed := content.strip():
            self._add(kind, start + content.index(trimmed[0]), trimmed, level)

    def _add(
        self,
        kind: BlockKind,
        start: int,
        content: str,
        level: int = 0,
        name: str = "",
        fence: str = "",
        is_closed: bool = True,
    ) -> None:
        marker = ""
        if kind is not BlockKind.COMMENT:
            marker, self._marker = self._marker, ""
        quotation = self._quote_depth and self._quotations
        self._blocks.append(
            Block(
                kind, start, content, level, self._indent, marker, quotation, name, fence, is_closed
            )
        )


def _columns(row: str) -> int:
    return len(_CELL_BORDER.findall(row.strip().removeprefix("|").removesuffix("|"))) + 1

"""Block rules for markdown-it, for where a prompt is not written as CommonMark would have it.

Prompts put Markdown inside XML tags, indent what the tags hold, and nest fences of one length.
Each rule leaves what it found on its token, as `meta["blocks"]`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from eidos.syntax.blocks import Block, BlockKind
from eidos.syntax.code_spans import backticked
from eidos.syntax.nodes import MAX_DEPTH

_NAME = r"[A-Za-z_][\w:.-]*+"
_TAG = re.compile(rf"<(?P<closes>/?)(?P<name>{_NAME})(?:[ \t][^<>\n]*+)?>")
_TAG_OR_COMMENT = re.compile(rf"<!--|{_TAG.pattern}")
_PHRASING_TAGS = {"a", "b", "i", "u", "em", "strong", "code", "kbd", "span", "sub", "sup"}
_FENCE = re.compile(r"(?P<mark>`{3,}+(?!.*`)|~{3,}+)[ \t]*(?P<info>.*)")
_MAY_HOLD_FENCES = {"", "markdown", "md", "mdx", "text", "txt", "plaintext", "prompt", "xml"}
_BULLET = re.compile(r"(\u2022|\(\d{1,3}\))[ \t]+")
_UNDERLINE = re.compile(r"={3,}|-{3,}")


@dataclass
class ParseState:
    """What the rules have to remember while they read one text."""

    text: str
    open_tags: list[str] = field(default_factory=list)
    nests_fences: bool = True

    def __post_init__(self) -> None:
        self.last_closers = {m["name"]: m.start() for m in _TAG.finditer(self.text) if m["closes"]}
        self.last_comment_end = self.text.rfind("-->")

    def is_structure(self, tag: re.Match[str], offset: int) -> bool:
        """Whether a tag holds a part of the prompt. One that nothing closes is a placeholder."""
        if tag["closes"]:
            return tag["name"] in self.open_tags
        if tag["name"] in _PHRASING_TAGS or tag[0].endswith("/>"):
            return False
        return self.last_closers.get(tag["name"], -1) > offset and len(self.open_tags) < MAX_DEPTH


def prompt_parser() -> MarkdownIt:
    """A parser of blocks only. It takes a `ParseState` as `env["progress"]`."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 4 * MAX_DEPTH})
    parser.enable("table").disable(["inline", "reference", "code", "lheading"])
    rules = parser.block.ruler
    rules.before("table", "tag", _tag, {"alt": ["paragraph", "blockquote"]})
    rules.before("tag", "indented", _indented_code)
    rules.at("fence", _fence, {"alt": ["paragraph", "blockquote", "list"]})
    rules.at("paragraph", _paragraph)
    return parser


def inline_blocks(block: Block, progress: ParseState, *, tags: bool = False) -> Iterator[Block]:
    """A block of text with its comments taken out of it, and cut at its tags if `tags` is set."""
    content, offset = block.content, block.start
    searched = content
    if "<" in content and "`" in content:
        searched = _blanked(content, list(backticked(content)), "`")
    comments: list[tuple[int, int]] = []
    cuts: list[Block] = []
    position = clear_until = 0
    last_comment_end = content.rfind("-->")
    while match := _TAG_OR_COMMENT.search(searched, position):
        start, position = match.span()
        is_first = not searched[clear_until:start].strip() if clear_until >= 0 else False
        if not match["name"] and last_comment_end >= position:
            position = content.index("-->", position) + 3
            comments.append((start, position))
        elif (
            tags
            and match["name"]
            and (is_first or match["closes"])
            and progress.is_structure(match, offset + start)
        ):
            cuts.append(_tag_block(match, offset, progress))
            is_first = True
        else:
            is_first = False
        clear_until = position if is_first else -1
    found = [Block(BlockKind.COMMENT, offset + a, content[a:b]) for a, b in comments]
    content, done = _blanked(content, comments, " "), 0
    for cut in [*cuts, None]:
        part = content[done : cut.start - offset if cut else None]
        if part.strip():
            start = offset + done + len(part) - len(part.lstrip())
            found.append(block._replace(start=start, content=part.strip()))
        done = cut.end - offset if cut else 0
    yield from sorted([*found, *cuts], key=lambda part: part.start)


def _tag_block(tag: re.Match[str], offset: int, progress: ParseState) -> Block:
    name, opened = tag["name"], progress.open_tags
    if tag["closes"]:
        while opened.pop() != name:
            pass
    else:
        opened.append(name)
    kind = BlockKind.CLOSING_TAG if tag["closes"] else BlockKind.OPENING_TAG
    return Block(kind, offset + tag.start(), tag[0], name=name)


def _blanked(text: str, spans: list[tuple[int, int]], filler: str) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], filler * (end - start)]
        done = end
    return "".join(parts) + text[done:]


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _line(state: StateBlock, line: int) -> str:
    return state.src[_start(state, line) : state.eMarks[line]].rstrip()


def _block(state: StateBlock, kind: BlockKind, first: int, end: int) -> Block:
    """These lines as a block, with spaces for the `>` marks of the quotations around them."""
    lines = [state.src[_start(state, first) : state.eMarks[first]]]
    for line in range(first + 1, end):
        own = state.src[state.bMarks[line] : state.eMarks[line]]
        lines.append(own.rjust(state.eMarks[line] - state.eMarks[line - 1] - 1))
    return Block(kind, _start(state, first), "\n".join(lines).rstrip())


def _push(state: StateBlock, first: int, end: int, *blocks: Block) -> bool:
    token = state.push("blocks", "", 0)
    token.map, token.meta = [first, end], {"blocks": blocks}
    state.line = end
    return True


def _indented_code(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Indented lines are code only outside tags and lists, where an indent is mere layout."""
    if state.level > 2 * MAX_DEPTH:  # Deeper still, markdown-it would drop the text.
        return _paragraph(state, first, limit, silent)
    if state.sCount[first] < 4 or state.level or state.env["progress"].open_tags:
        return False
    if re.match(r"[-*+] |\d+[.)] |```|~~~|<", _line(state, first)):
        return False
    end = first + 1
    while end < limit and (state.isEmpty(end) or state.sCount[end] >= 4):
        end += 1
    return _push(state, first, end, _block(state, BlockKind.CODE, first, end))


def _tag(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """A line that starts with a tag ends the paragraph, table or quotation above it."""
    start = _start(state, first)
    tag = _TAG.match(state.src, start)
    if not (tag and state.env["progress"].is_structure(tag, start)):
        return False
    return silent or _paragraph(state, first, limit, silent)


def _paragraph(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """As CommonMark's, but any block ends it however far it is indented, as do tags."""
    progress: ParseState = state.env["progress"]
    end = _paragraph_end(state, first, progress)
    block = _block(state, BlockKind.PARAGRAPH, first, end)
    is_underlined = end == first + 1 < limit and _UNDERLINE.fullmatch(_line(state, end))
    if is_underlined and not state.level and not block.content.endswith((*".:!>",)):
        level = 1 if _line(state, end)[0] == "=" else 2
        block, end = block._replace(kind=BlockKind.HEADING, level=level), end + 1
    elif bullet := _BULLET.match(block.content):
        start, content = block.start + bullet.end(), block.content[bullet.end() :]
        block = block._replace(start=start, content=content, marker=bullet[1])
    return _push(state, first, end, *inline_blocks(block, progress, tags=True))


def _paragraph_end(state: StateBlock, line: int, progress: ParseState) -> int:
    terminators = state.md.block.ruler.getRules("paragraph")
    limit = state.lineMax
    while True:
        start = _start(state, line)
        if state.src.startswith("<!--", start) and progress.last_comment_end >= start + 4:
            closer = state.src.index("-->", start + 4)
            while state.eMarks[line] < closer and line + 1 < limit:
                line += 1
            if _line(state, line).endswith("-->"):
                return line + 1
        last = _line(state, line)
        line += 1
        if line >= limit or state.isEmpty(line):
            return line
        following = _line(state, line)
        is_tagged = last.endswith(">") and (_TAG.match(last) or "</" in last)
        if is_tagged or following.startswith("<!--") or _BULLET.match(following):
            return line
        if _UNDERLINE.fullmatch(following):
            return line
        if state.sCount[line] >= 0 and any(rule(state, line, limit, True) for rule in terminators):
            return line


def _fence(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    opening = _FENCE.match(_line(state, first))
    if not opening or silent:
        return bool(opening)
    progress: ParseState = state.env["progress"]
    mark, info = opening.groups()
    end, is_closed = first, False
    if progress.nests_fences and info.lower() in _MAY_HOLD_FENCES:
        end, is_closed = _fence_end(state, first, limit, mark, nested=True)
        # Searching to the end for every fence would take quadratic time.
        progress.nests_fences = is_closed or end < limit
    if not is_closed:
        end, is_closed = _fence_end(state, first, limit, mark, nested=False)
    block = _block(state, BlockKind.CODE, first, end)
    return _push(state, first, end, block._replace(name=info, fence=mark, is_closed=is_closed))


def _fence_end(
    state: StateBlock, first: int, limit: int, mark: str, *, nested: bool
) -> tuple[int, bool]:
    """The line after a fenced block, and whether a fence closes it.

    With `nested`, an inner fence that names a language needs a closing fence of its own.
    """
    depth, is_dedented = 1, False
    for line in range(first + 1, limit):
        text = _line(state, line)
        fence = _FENCE.match(text) if text.startswith(mark) else None
        if fence and state.sCount[line] - state.sCount[first] < 4:
            depth += nested if fence["info"] else -1
            if not depth:
                return line + 1, True
        elif text and state.sCount[line] < state.blkIndent:
            # Code that is pasted into a list item often lacks the item's indent.
            is_dedented = is_dedented or line == first + 1
            if not is_dedented:
                return line, False
    return limit, False

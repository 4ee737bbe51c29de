"""A prompt as statements, each with its place, what governs it, and whether it is a rule."""

import bisect
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.problems import Keys
from eidos.prose.binding import binds_items, is_firm, opens_example
from eidos.prose.governors import Governor, GovernorKind, Outline
from eidos.prose.sentence_breaks import QUOTED, line_groups, masked, sentence_spans
from eidos.rendering.emphasis import without_marks
from eidos.syntax.blocks import Block, BlockKind
from eidos.syntax.markdown import blocks
from eidos.syntax.places import Place, PlacedText

_SYMBOLS = r"[^\w*`\"]{0,4}"
_BOLD_LINE = re.compile(rf"{_SYMBOLS}\*\*[^*]{{1,100}}(?<![.!?])\*\*(?: \([^()]*\))?:?")
_LABEL = re.compile(
    rf"{_SYMBOLS}(?:\*\*[^*\n]{{1,80}}(?::\*\*|\*\*(?::| [\u2014\u2013-] ))|Examples?(?: \d+)?:)"
)
_CALLOUT = re.compile(
    rf"\[![A-Za-z]+\]|{_SYMBOLS}(?:\*\*|(?i:note|important|warning|caution)\b|NEVER\b|ALWAYS\b)"
)
_CHECKBOX = re.compile(r"\[[ xX]\][ \t]+(?=\S)")
_ITEM_SIGN = re.compile("[\u274c\u2705\u26d4\U0001f6ab\u2713\u2714\u2717\u2718]")
_LETTER = re.compile(r"[^\W_]")
_OPENS_WITH_ORDER = re.compile(
    r"(?i)(?:[^:]{1,40}: )?[\W\d]*(?:never|always|do not|don.t|you must) \S+ \S"
)


class StatementKind(StrEnum):
    """What a statement is. A list item of several sentences gives an `ITEM` for each."""

    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    HEADING = "heading"
    CODE = "code"
    CONSTRAINT = "constraint"
    GOAL = "goal"


@dataclass(frozen=True, slots=True)
class Statement:
    """One sentence, list item, table row, heading or code block, or a declared rule or goal."""

    kind: StatementKind
    text: str
    """Exactly as the prompt has it, without the bullet, checkbox or `#` before it."""
    plain: str
    """On one line and without Markdown's marks. Of a code block, the lines between its fences."""
    place: Place
    start: int = 0
    """The offset of `text` in the text that it was read from."""
    keys: Keys = ()
    """The descriptor's field that holds it, such as `("constraints", 2)`."""
    governors: tuple[Governor, ...] = ()
    """Outermost first."""
    is_rule: bool = False
    is_lead: bool = False
    """Whether it introduces what follows: a heading, label, lead-in or table header."""
    in_example: bool = False
    in_quotation: bool = False

    @property
    def end(self) -> int:
        """The offset just past `text`."""
        return self.start + len(self.text)

    @property
    def is_addressed(self) -> bool:
        """Whether it speaks to the agent, as no example, quotation or code does."""
        return not (self.in_example or self.in_quotation or self.kind is StatementKind.CODE)


class Comment(NamedTuple):
    """An HTML comment outside code."""

    text: str
    """What stands between `<!--` and `-->`, trimmed."""
    place: Place
    next_statement: Statement | None
    """The first statement that starts after it."""
    reach: Place
    """That statement's place, or all of its list item's. With none, the comment's own."""


@dataclass(frozen=True, slots=True)
class Prose:
    """A text that a model is told to read."""

    source: PlacedText
    """Gives the place of any part of a statement, from the statement's `start`."""
    statements: tuple[Statement, ...]
    comments: tuple[Comment, ...]
    unclosed_fences: tuple[Statement, ...]
    """The code blocks that no fence closes."""


def read_prose(text: PlacedText | str, keys: Keys = ()) -> Prose:
    """The statements and comments of a Markdown text. `keys` names the field that holds it."""
    source = PlacedText.of(text) if isinstance(text, str) else text
    reader = _Reader(source, keys)
    statements: list[Statement] = []
    unclosed, comment_blocks = [], []
    ends: list[int] = []
    for block in blocks(source.text):
        if block.kind is BlockKind.COMMENT:
            comment_blocks.append(block)
        elif block.content.strip() or block.kind is not BlockKind.CODE:
            found = list(reader.statements(block))
            statements += found
            ends += (found[-1].end if block.marker else statement.end for statement in found)
            unclosed += [] if block.is_closed else statements[-1:]
    starts = [statement.start for statement in statements]
    comments = []
    for block in comment_blocks:
        place, index = source.place(block.start, block.end), bisect.bisect_left(starts, block.end)
        following = statements[index] if index < len(statements) else None
        reach = source.place(starts[index], ends[index]) if following else place
        comments.append(Comment(block.content[4:-3].strip(), place, following, reach))
    return Prose(source, tuple(statements), tuple(comments), tuple(unclosed))


def declared_statements(
    agent: AgentDescriptor,
    written: Callable[[Keys, str], PlacedText] = lambda keys, text: PlacedText.of(text),
) -> Iterator[Statement]:
    """An agent's goals and constraints. Each is one statement, however many sentences it has.

    `written` gives a field's text with its place.
    """
    for kind, field in ((StatementKind.GOAL, "goals"), (StatementKind.CONSTRAINT, "constraints")):
        for index, item in enumerate(getattr(agent, field)):
            text, is_rule = item.description, kind is StatementKind.CONSTRAINT
            place = written((field, index, "description"), text).place()
            yield Statement(
                kind, text, without_marks(text), place, keys=(field, index), is_rule=is_rule
            )


class _Reader:
    """Turns the blocks of one text, given in order, into statements."""

    def __init__(self, source: PlacedText, keys: Keys) -> None:
        self._source, self._keys = source, keys
        self._outline = Outline()
        self._callouts: dict[int, bool] = {}

    def statements(self, block: Block) -> Iterator[Statement]:
        outline = self._outline
        if block.quotation:  # "> **Note:** ..." is the author's own word, set off to be seen.
            self._callouts.setdefault(block.quotation, bool(_CALLOUT.match(block.content)))
        match block.kind:
            case BlockKind.OPENING_TAG:
                outline.open_tag(block)
            case BlockKind.CLOSING_TAG:
                outline.close_tag(block)
            case BlockKind.DIVIDER:
                outline.divide()
            case BlockKind.PARAGRAPH:
                yield from self._paragraph(block)
            case BlockKind.CODE:
                yield self._statement(StatementKind.CODE, block, outline.governors(block))
            case BlockKind.HEADING:
                governors = outline.governors(block)
                heading = self._statement(StatementKind.HEADING, block, governors, is_lead=True)
                outline.add(Governor(GovernorKind.HEADING, heading.plain, block.level), block)
                yield heading
            case _:
                is_header, governors = (
                    block.kind is BlockKind.TABLE_HEADER,
                    outline.governors(block),
                )
                row = self._statement(StatementKind.ROW, block, governors, is_lead=is_header)
                if is_header:
                    outline.add(Governor(GovernorKind.TABLE_HEADER, row.plain), block)
                yield row

    def _paragraph(self, block: Block) -> Iterator[Statement]:
        if block.marker and (box := _CHECKBOX.match(block.content)):
            block = _part(block, box.end(), len(block.content))
        for start, end in line_groups(block.content):
            line = _part(block, start, end)
            is_label = bool(_BOLD_LINE.fullmatch(line.content))
            # An item's further lines stand under its first.
            nested = block._replace(marker="", indent=block.indent + 1)
            anchor = nested if start and block.marker else block
            governors = self._outline.governors(anchor, is_label=is_label)
            found = list(self._sentences(line, governors, is_label=is_label))
            yield from found
            if found and anchor.marker:
                lead = found[-1] if found[-1].is_lead else found[0]
                self._outline.add(Governor(GovernorKind.ITEM, lead.plain), anchor)
            elif found and found[-1].is_lead:
                kind = GovernorKind.LABEL if is_label else GovernorKind.LEAD_IN
                self._outline.add(Governor(kind, found[-1].plain), anchor)

    def _sentences(
        self, line: Block, governors: tuple[Governor, ...], *, is_label: bool
    ) -> Iterator[Statement]:
        content, kind = line.content, StatementKind.SENTENCE
        if line.marker or _ITEM_SIGN.match(content):
            kind = StatementKind.ITEM
        elif content.startswith("|") and content.endswith("|"):
            kind = StatementKind.ROW
        if not is_label and (label := _LABEL.match(content)):
            governors += (Governor(GovernorKind.LABEL, without_marks(label[0])),)
        is_whole = is_label or kind is StatementKind.ROW
        for start, end in [(0, len(content))] if is_whole else sentence_spans(content):
            if _LETTER.search(content, start, end):
                is_lead = is_label or content[start:end].rstrip("*_").endswith((":", "\uff1a"))
                yield self._statement(kind, _part(line, start, end), governors, is_lead=is_lead)

    def _statement(
        self,
        kind: StatementKind,
        part: Block,
        governors: tuple[Governor, ...],
        *,
        is_lead: bool = False,
    ) -> Statement:
        is_code = kind is StatementKind.CODE
        plain = _code(part) if is_code else without_marks(part.content)
        if kind is StatementKind.ROW:
            plain = plain.removeprefix("|").removesuffix("|").strip()
        in_example = any(map(opens_example, governors))
        in_quotation = bool(QUOTED.fullmatch(plain.rstrip(".,"))) and not is_code
        in_quotation |= not self._callouts.get(part.quotation, True)
        is_addressed = not (is_code or in_example or in_quotation)
        return Statement(
            kind,
            self._source.text[part.start : part.end],
            plain,
            self._source.place(part.start, part.end),
            part.start,
            self._keys,
            governors,
            is_rule=is_addressed and _is_rule(kind, part.content, governors, is_lead=is_lead),
            is_lead=is_lead,
            in_example=in_example,
            in_quotation=in_quotation,
        )


def _part(block: Block, start: int, end: int) -> Block:
    return block._replace(start=block.start + start, content=block.content[start:end])


def _code(block: Block) -> str:
    lines = block.content.split("\n")
    if block.fence:
        lines = lines[1:-1] if block.is_closed else lines[1:]
    else:
        lines[0] = " " * block.indent + lines[0]
    return textwrap.dedent("\n".join(lines))


def _is_rule(
    kind: StatementKind, content: str, governors: tuple[Governor, ...], *, is_lead: bool
) -> bool:
    words = " ".join(masked(content).replace("*", "").split()).strip("_")
    if kind is StatementKind.HEADING:
        return bool(_OPENS_WITH_ORDER.match(words))
    # A bare "You must not:" binds only through its items.
    if words.endswith("?") or (is_lead and (kind is StatementKind.ROW or words.count(" ") < 3)):
        return False
    if is_firm(words):
        return True
    if kind is StatementKind.SENTENCE:
        own = [last for last in governors[-1:] if last.kind is not GovernorKind.HEADING]
        return not is_lead and binds_items(own)
    return binds_items(governors)

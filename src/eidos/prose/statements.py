"""A prompt as statements, each with its place, what governs it, and whether it is a rule."""

import bisect
import itertools
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.problems import Keys
from eidos.prose import binding, lexicon
from eidos.prose.features import context_of, features_of, tokens_of
from eidos.prose.governors import Governor, GovernorKind, Outline, under_heading
from eidos.prose.reader import Force, Reading, is_english
from eidos.prose.sentence_breaks import QUOTED, line_groups, sentence_spans
from eidos.prose.wording import Word, Words, words_of
from eidos.rendering.emphasis import without_marks
from eidos.syntax.blocks import Block, BlockKind, read_blocks
from eidos.syntax.credentials import without_secrets
from eidos.syntax.places import Place, PlacedText

_SYMBOLS = r"[^\w*`\"]{0,4}"
_BOLD_LINE = re.compile(rf"{_SYMBOLS}\*\*[^*]{{1,100}}(?<![.!?])\*\*(?: \([^()]*\))?:?")
_LABEL = re.compile(
    rf"{_SYMBOLS}(?:\*\*[^*\n]{{1,80}}(?::\*\*|\*\*(?::| [\u2014\u2013-] ))|Examples?(?: \d+)?:)"
)
_CALLOUT = re.compile(
    rf"\[![A-Za-z]+\]|[\u26a0\u26d4\u2757\U0001f6a8]"
    rf"|{_SYMBOLS}(?:\*\*|(?i:note|important|warning|caution)\b|[A-Z]{{4,}}\b|DO\b)"
)
_CHECKBOX = re.compile(r"\[[ xX]\][ \t]+(?=\S)")
_ITEM_SIGN = re.compile("[\u274c\u2705\u26d4\U0001f6ab\u2713\u2714\u2717\u2718]")
_NUMBERING = re.compile(r"(?i)^\W{0,4}(?:(?:step|phase|rule) )?\d+(?:\.\d+)*[a-z]?[.):]\s+")
_FIRST_COMMAND = re.compile(r"(?m)^[ \t]*+(?:\$ )?([^#\s].*)")
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "powershell")
_LETTER = re.compile(r"[^\W_]")
_OPENS_WITH_ORDER = re.compile(
    r"(?i)(?:[^:]{1,40}: )?[\W\d]*(?:(?P<ban>never|do not|don.t|you must not|you must never)"
    r"(?! (?:forget|fail|hesitate) to )|always|you must) \S"
)
CORRECTIONS = ("rule", "safeguard", "no rule")
_CORRECTION = re.compile(rf"eidos:\s*({'|'.join(CORRECTIONS)})\b")
_without_secrets = lru_cache(maxsize=16)(without_secrets)
_DOUBT = -1.25
"""The log odds of being a rule that are enough for firm words, or for a safeguard."""


class StatementKind(StrEnum):
    """What a statement is. A list item of several sentences gives an `ITEM` for each."""

    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    HEADING = "heading"
    CODE = "code"
    COMMENT = "comment"
    CONSTRAINT = "constraint"
    GOAL = "goal"


@dataclass(unsafe_hash=True)
class Statement:
    """One sentence, list item, table row, heading or code block, or a declared rule or goal.

    A checker reads its `text`. What takes work is worked out when it is first asked for.
    """

    text: str
    """Exactly as the prompt has it, without the bullet, checkbox or `#` before it."""
    kind: StatementKind = StatementKind.SENTENCE
    start: int = 0
    """The offset of `text` in the text that it was read from."""
    keys: Keys = ()
    """The descriptor's field that holds it, such as `("constraints", 2)`."""
    source: PlacedText = field(default=PlacedText(), compare=False, repr=False)
    block: Block | None = field(default=None, compare=False, repr=False)
    governors: tuple[Governor, ...] = ()
    """Outermost first."""
    is_lead: bool = False
    """Whether it introduces what follows: a heading, label, lead-in or table header."""
    is_block_quoted: bool = False
    severity: str | None = None
    """`hard` or `soft`, if it is declared to be a rule."""
    wording: str | None = None
    """What it is read as in place of `text`, such as one of its clauses."""
    correction: str | None = field(default=None, compare=False)
    """`rule`, `safeguard` or `no rule`, if a comment before it says so."""

    @property
    def end(self) -> int:
        """The offset just past `text`."""
        return self.start + len(self.text)

    @property
    def place(self) -> Place:
        """Where it was written."""
        return self.source.place(self.start, self.end)

    @property
    def content(self) -> str:
        """`text`, with a space for each character of a comment or a `>` mark."""
        if not self.block:
            return self.text
        return self.block.content[self.start - self.block.start : self.end - self.block.start]

    @cached_property
    def plain(self) -> str:
        """On one line and without Markdown's marks. Of code, the lines between its fences."""
        if self.wording is not None:
            return self.wording
        if self.block and self.kind is StatementKind.CODE:
            return _code(self.block)
        plain = without_marks(self.content)
        return _cells(plain) if self.kind is StatementKind.ROW else plain

    @property
    def in_example(self) -> bool:
        """Whether a heading, tag or lead-in above it makes it an example."""
        return any(map(binding.opens_example, self.governors))

    @property
    def in_quotation(self) -> bool:
        """Whether it is someone else's words."""
        if self.is_block_quoted:
            return True
        if not self.block or self.kind is StatementKind.CODE:
            return False
        has_quotes = '"' in self.text or "\u201c" in self.text
        return has_quotes and bool(QUOTED.fullmatch(self.plain.rstrip(".,")))

    @property
    def is_addressed(self) -> bool:
        """Whether it speaks to the agent, as no example, quotation, code or comment does."""
        is_aside = self.kind in (StatementKind.CODE, StatementKind.COMMENT)
        return not (is_aside or self.in_example or self.in_quotation)

    @property
    def is_commands(self) -> bool:
        """Whether it is a block of code for a shell, or one that names no language."""
        return bool(self.block and self.block.fence and self.block.name.lower() in _SHELLS)

    @property
    def seen(self) -> tuple[str, str, tuple[Governor, ...]]:
        """What the reader is given: its words, its shape, and the governors outside it."""
        outside = tuple(g for g in self.governors if not self._opens_with(g))
        if self.kind is StatementKind.CODE:  # It is read as the end of what introduces it.
            command = _FIRST_COMMAND.search(self.plain)
            return f"{self.section} `{command and command[1]}`", "sentence", outside[:-1]
        shape = "sentence" if self.keys[:1] == ("constraints",) else self.kind.value
        is_step = bool(self.block and self.block.marker[:1].isdigit())
        text = self.content if self.wording is None else self.wording
        return text, shape + " step" * is_step + " lead" * self.is_lead, outside

    @cached_property
    def tokens(self) -> list[str]:
        """Its words and marks, as the reader takes them."""
        return tokens_of(self.text)

    @cached_property
    def reading(self) -> Reading:
        """The learned reader's answers."""
        text, shape, governors = self.seen
        return Reading(features_of(text, shape, governors), context_of(governors))

    @cached_property
    def force(self) -> Force | None:
        """Whether it forbids, requires, advises or permits. Nothing else decides what a rule is."""
        if self.severity == "soft":
            return Force.ADVISES
        is_declared = self.severity or self.correction in ("rule", "safeguard")
        is_unread = self.correction or self.kind is StatementKind.GOAL or not self.is_addressed
        if is_unread and not is_declared:
            return None
        if self._is_bare_lead and not is_declared:
            return None
        opening = _OPENS_WITH_ORDER.match(self.plain)
        if self.forbidding_lead or (opening and opening["ban"]):
            return Force.FORBIDS
        if not (is_declared or opening or self.is_hard or is_english(self.plain)):
            return None
        is_grave = self.is_hard or self.reading.odds("safeguard") > 0
        if is_declared or opening or self.reading.odds("rule") > (_DOUBT if is_grave else 0):
            return self.reading.rule_force
        return Force.PERMITS if self.reading.odds("permits") > 0 else None

    @property
    def _is_bare_lead(self) -> bool:
        """Whether it binds only through what is under it, as a header or `You must not:` does."""
        if self.kind is StatementKind.HEADING:
            return self.plain.count(" ") < 2
        is_short_ban = self.plain.count(" ") < 3 and binding.forbids(self.plain, "")
        return self.is_lead and (self.kind is StatementKind.ROW or is_short_ban)

    @property
    def is_rule(self) -> bool:
        """Whether it forbids, requires or advises."""
        return self.force not in (None, Force.PERMITS)

    @property
    def is_safeguard(self) -> bool:
        """Whether it is a rule whose loss can do harm."""
        if self.severity == "hard" or self.correction == "safeguard":
            return True
        return self.is_rule and self.reading.odds("safeguard") > 0

    @property
    def is_firm(self) -> bool:
        """Whether it is a rule that is declared, forbids, or has firm words in it or above it."""
        is_declared = self.severity or self.correction
        if is_declared or self.is_hard or binding.binds_items(self.governors):
            return self.is_rule
        return self.force is Force.FORBIDS

    @property
    def is_limit(self) -> bool:
        """Whether it is a rule with a number in it, or sets a bound on one."""
        if not (self.is_addressed and any(word.is_number for word in self.words)):
            return False
        is_bounded = not lexicon.BOUNDS.isdisjoint(word.key for word in self.words)
        return self.is_rule or (is_bounded and (self.is_negative or self.force is not None))

    @cached_property
    def firm_lead(self) -> str:
        """The firm words above it, such as `Never:`, if it has none of its own."""
        leads = [g.text for g in reversed(self.governors) if g.kind is not GovernorKind.TAG]
        lead = next(filter(binding.is_firm, leads), "")
        return "" if self.plain.startswith(lead) or binding.is_firm(self.plain) else lead

    def shown(self, lead: str) -> str:
        """Give its words after a lead, as in `Never: edit files`, and without any secret."""
        text, hidden = self.plain, _without_secrets(self.source.text)[self.start : self.end]
        if hidden and hidden != self.text:  # Only its file shows that a line is part of a secret.
            text = " ".join(hidden.split())
        return without_secrets(f"{lead.rstrip(':.')}: {text}" if lead else text)

    @cached_property
    def above(self) -> Governor | None:
        """Its nearest governor, but for a label that is part of its own text."""
        others = (g for g in reversed(self.governors) if not self._opens_with(g))
        return next(others, None)

    def _opens_with(self, governor: Governor) -> bool:
        return governor.kind is GovernorKind.LABEL and self.plain.startswith(governor.text)

    @property
    def section(self) -> str:
        """The words of the nearest heading, lead-in or item above it."""
        return self.above.text if self.above else ""

    @property
    def lead(self) -> str:
        """The words that it reads on from: a lead-in, or the heading of its list."""
        kind = self.above and self.above.kind
        if kind is GovernorKind.ITEM and not self.section.endswith(":"):
            return ""
        if kind in (GovernorKind.HEADING, GovernorKind.TAG) and self.kind is not StatementKind.ITEM:
            return ""
        return self.section

    @cached_property
    def forbidding_lead(self) -> str:
        """A lead such as `You must not:`, where it has no negation of its own."""
        is_banned_command = self.severity and self.block and self.block.kind is BlockKind.CODE
        return self.lead if is_banned_command or binding.forbids(self.lead, self.plain) else ""

    @property
    def condition(self) -> str:
        """A lead such as `If the tests fail:`."""
        return self.lead if binding.is_condition(self.lead) else ""

    @property
    def is_soft(self) -> bool:
        """Whether its lead or its declaration makes it advice."""
        return self.severity == "soft" or binding.softens(self.lead)

    @property
    def is_hard(self) -> bool:
        """Whether it binds by declaration or by firm words, so that no small model may judge it."""
        if self.severity:
            return self.severity == "hard"
        return bool(self.forbidding_lead) or binding.is_firm(self.plain)

    @cached_property
    def words(self) -> Words:
        """The words of `plain` without its number, after a `not` if its lead forbids it."""
        own = words_of(_NUMBERING.sub(lambda number: " " * len(number[0]), self.plain))
        return (Word("not", "not", 0, 0), *own) if self.forbidding_lead else own

    @property
    def is_negative(self) -> bool:
        """Whether it has an odd number of negations."""
        return sum(word.key in lexicon.DENIALS for word in self.words) % 2 == 1

    @cached_property
    def identity(self) -> tuple[tuple[str, ...], bool, bool]:
        """Equal for two statements that differ in nothing but harmless ways of writing."""
        keys = tuple(f"or {word.key}" if word.joint == "or" else word.key for word in self.words)
        return keys, self.is_soft, self.is_addressed


def rules_among(statements: Iterable[Statement]) -> list[Statement]:
    """List the rules. `Always check these:` is a part of each of its items, and not one more."""
    rules = [statement for statement in statements if statement.is_rule]
    leads = {rule.firm_lead for rule in rules if rule.firm_lead.endswith(":")}
    return [rule for rule in rules if rule.plain not in leads]


class Comment(NamedTuple):
    """An HTML comment outside code."""

    text: str
    """What stands between `<!--` and `-->`, trimmed."""
    place: Place
    next_statement: Statement | None
    """The first statement that starts after it."""
    reach: Place
    """That statement's place, or all of its list item's. With none, the comment's own."""


class Passage(NamedTuple):
    """The blocks from one heading to the next."""

    start: int
    headings: tuple[Governor, ...]
    """Those in force before its own."""
    blocks: list[Block]

    @property
    def words(self) -> str:
        """Its text outside fenced code, in lower case."""
        return "\n".join([block.content for block in self.blocks if not block.fence]).lower()


class Prose:
    """A text that a model is told to read. Each part is read when it is first asked for."""

    def __init__(self, source: PlacedText, keys: Keys = ()) -> None:
        self.source, self.keys = source, keys
        self._read: dict[int, list[Statement]] = {}

    @cached_property
    def blocks(self) -> list[Block]:
        """Its headings, paragraphs, rows, code blocks, comments and tags, in order."""
        return read_blocks(self.source.text)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        """All of its statements, in order."""
        found = tuple(itertools.chain.from_iterable(map(self.statements_of, self.sections)))
        for comment in self._comments_among(found) if "eidos:" in self.source.text else ():
            if comment.next_statement and (words := _CORRECTION.match(comment.text)):
                comment.next_statement.correction = words[1]
        return found

    def statement_at(self, offset: int) -> Statement | None:
        """Find the statement that holds a character, reading only the section around it."""
        index = bisect.bisect_right(self.sections, offset, key=lambda section: section.start)
        statements = self.statements_of(self.sections[max(index - 1, 0)])
        index = bisect.bisect_right(statements, offset, key=lambda statement: statement.start)
        if index and offset < statements[index - 1].end:
            return statements[index - 1]
        return None

    @property
    def comments(self) -> Iterator[Comment]:
        """Its HTML comments outside code."""
        return self._comments_among(self.statements)

    def _comments_among(self, statements: tuple[Statement, ...]) -> Iterator[Comment]:
        for block in (block for block in self.blocks if block.kind is BlockKind.COMMENT):
            text, place = block.content[4:-3].strip(), self.source.place(block.start, block.end)
            index = bisect.bisect_left(statements, block.end, key=lambda found: found.start)
            if index == len(statements):
                yield Comment(text, place, None, place)
                continue
            after = statements[index]
            end = after.block.end if after.block and after.block.marker else after.end
            yield Comment(text, place, after, self.source.place(after.start, end))

    def statements_of(self, section: Passage) -> list[Statement]:
        """Read one section."""
        if section.start not in self._read:
            reader = _SectionReader(self.source, self.keys, section.headings)
            self._read[section.start] = reader.read(section.blocks)
        return self._read[section.start]

    @cached_property
    def sections(self) -> list[Passage]:
        """The text cut at each heading across which only other headings govern."""
        sections = [Passage(-1, (), [])]
        headings: tuple[Governor, ...] = ()
        open_tags: list[str] = []
        for block in self.blocks:
            if block.level and not open_tags:
                if not block.quotation:
                    sections.append(Passage(block.start, headings, []))
                headings = under_heading(headings, block)
            elif block.name and block.kind is BlockKind.OPENING_TAG:
                open_tags.append(block.name)
            elif block.name and block.kind is BlockKind.CLOSING_TAG:
                while open_tags.pop() != block.name:
                    pass
            sections[-1].blocks.append(block)
        return sections


def read_prose(text: PlacedText | str, keys: Keys = ()) -> Prose:
    """Read a Markdown text. `keys` names the field that holds it."""
    return Prose(PlacedText.of(text) if isinstance(text, str) else text, keys)


def declared_statements(
    agent: AgentDescriptor,
    written: Callable[[Keys, str], PlacedText] = lambda keys, text: PlacedText.of(text),
) -> Iterator[Statement]:
    """An agent's goals and constraints. Each is one statement, however many sentences it has.

    `written` gives a field's text with its place.
    """
    for kind, name in ((StatementKind.GOAL, "goals"), (StatementKind.CONSTRAINT, "constraints")):
        for index, item in enumerate(getattr(agent, name)):
            source = written((name, index, "description"), item.description)
            severity = getattr(item, "severity", None)
            yield Statement(item.description, kind, 0, (name, index), source, severity=severity)


class _SectionReader:
    """Turns the blocks from one heading to the next into statements."""

    def __init__(self, source: PlacedText, keys: Keys, headings: tuple[Governor, ...]) -> None:
        self._source, self._keys = source, keys
        self._outline = Outline(headings)
        self._statements: list[Statement] = []
        self._quoted = {0: False}
        self._header: tuple[Governor, ...] = ()

    def read(self, blocks: list[Block]) -> list[Statement]:
        for block in blocks:
            if block.quotation not in self._quoted and block.kind is not BlockKind.COMMENT:
                # "> **Note:** ..." is the author's own word, set off to be seen.
                self._quoted[block.quotation] = not _CALLOUT.match(block.content)
            self._read_block(block)
        return self._statements

    def _read_block(self, block: Block) -> None:
        outline, whole = self._outline, (0, len(block.content))
        match block.kind:
            case BlockKind.PARAGRAPH:
                self._read_paragraph(block)
            case BlockKind.HEADING:
                self._add(StatementKind.HEADING, block, whole, outline.open_section(block), True)
            case BlockKind.CODE if block.content.strip():
                self._add(StatementKind.CODE, block, whole, outline.governors(block), False)
            case BlockKind.TABLE_HEADER:
                self._add(StatementKind.ROW, block, whole, outline.governors(block), True)
                self._header = (Governor(GovernorKind.TABLE_HEADER, _cells(block.content)),)
            case BlockKind.TABLE_ROW:
                governors = outline.governors(block) + self._header
                self._add(StatementKind.ROW, block, whole, governors, False)
            case BlockKind.OPENING_TAG:
                outline.open_tag(block)
            case BlockKind.CLOSING_TAG:
                outline.close_tag(block)
            case BlockKind.DIVIDER:
                outline.divide()

    def _read_paragraph(self, block: Block) -> None:
        content, skipped, anchor = block.content, 0, block
        if block.marker and (box := _CHECKBOX.match(content)):
            content, skipped = content[box.end() :], box.end()
        if "\n" not in content:
            self._read_line(block, block, skipped, content)
            return
        for start, end in line_groups(content):
            if start and anchor.marker:  # An item's further lines stand under its first.
                anchor = block._replace(marker="", indent=block.indent + 1)
            self._read_line(block, anchor, skipped + start, content[start:end])

    def _read_line(self, block: Block, anchor: Block, offset: int, line: str) -> None:
        """Read the sentences of one line. `anchor` says where it stands in the outline."""
        is_label = "**" in line and bool(_BOLD_LINE.fullmatch(line))
        governors = self._outline.governors(anchor, is_label=is_label)
        if not is_label and (label := _LABEL.match(line)):
            governors += (Governor(GovernorKind.LABEL, label[0]),)
        if block.marker or _ITEM_SIGN.match(line):
            kind = StatementKind.ITEM
        elif line[0] == line[-1] == "|":
            kind = StatementKind.ROW
        else:
            kind = StatementKind.SENTENCE
        is_whole = is_label or kind is StatementKind.ROW
        spans = [(0, len(line))] if is_whole else sentence_spans(line)
        first, last, is_lead = "", "", False
        for start, end in spans:
            if _LETTER.search(line, start, end):
                last = line[start:end]
                first = first or last
                is_lead = is_label or last.rstrip("*_").endswith((":", "\uff1a"))
                self._add(kind, block, (offset + start, offset + end), governors, is_lead)
        if first and anchor.marker:
            self._outline.add(GovernorKind.ITEM, last if is_lead else first, anchor)
        elif is_lead:
            role = GovernorKind.LABEL if is_label else GovernorKind.LEAD_IN
            self._outline.add(role, last, anchor)

    def _add(
        self,
        kind: StatementKind,
        block: Block,
        span: tuple[int, int],
        governors: tuple[Governor, ...],
        is_lead: bool,
    ) -> None:
        source, start = self._source, block.start + span[0]
        text, is_quoted = source.text[start : block.start + span[1]], self._quoted[block.quotation]
        self._statements.append(
            Statement(text, kind, start, self._keys, source, block, governors, is_lead, is_quoted)
        )


def _cells(row: str) -> str:
    return row.removeprefix("|").removesuffix("|").strip()


def _code(block: Block) -> str:
    lines = block.content.split("\n")
    if block.fence:
        lines = lines[1:-1] if block.is_closed else lines[1:]
    else:
        lines[0] = " " * block.indent + lines[0]
    return textwrap.dedent("\n".join(lines))

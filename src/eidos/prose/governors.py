"""What governs a statement: the headings, tags, labels, lead-ins and items above it."""

import functools
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from eidos.rendering.emphasis import without_marks
from eidos.syntax.blocks import Block, BlockKind
from eidos.syntax.nodes import MAX_DEPTH


class GovernorKind(StrEnum):
    """The ways in which words govern those after them."""

    HEADING = "heading"
    TAG = "tag"
    LABEL = "label"
    """Bold words, alone on a line or before a colon."""
    LEAD_IN = "lead-in"
    """A sentence that ends in a colon."""
    ITEM = "item"
    """The list item that a statement is nested under."""
    TABLE_HEADER = "table-header"


class Governor(NamedTuple):
    """Words that bear on a statement's meaning."""

    kind: GovernorKind
    written: str
    """The words as the prompt has them."""
    level: int = 0
    """A heading's level."""

    @property
    def text(self) -> str:
        """The words on one line, without Markdown's marks."""
        return _plain(self.written)


_plain = functools.lru_cache(maxsize=1024)(without_marks)


def under_heading(sections: tuple[Governor, ...], heading: Block) -> tuple[Governor, ...]:
    """Close the sections that a heading ends, and open its own."""
    outer = [section for section in sections if section.level < heading.level]
    return (*outer, Governor(GovernorKind.HEADING, heading.content, heading.level))


@dataclass(slots=True)
class _Lead:
    governors: tuple[Governor, ...]
    """The lead itself, after all that governs it."""
    indent: int
    is_item: bool
    holds: object = None
    """The list, table, quotation or block that a label or lead-in has turned out to introduce."""


class Outline:
    """The governors in force, as a text is read from top to bottom.

    A label or lead-in governs the one list, table, quotation, paragraph or code block after it.
    An item governs what is indented further, whether or not CommonMark would nest it.
    """

    def __init__(self, sections: tuple[Governor, ...]) -> None:
        self._sections = sections
        self._outside_tags: list[tuple[str, tuple[Governor, ...], list[_Lead]]] = []
        self._leads: list[_Lead] = []

    def governors(self, block: Block, *, is_label: bool = False) -> tuple[Governor, ...]:
        """Move on to a block, or to a further line of it. Gives its governors, outermost first."""
        leads = self._leads
        if leads:
            self._leave_items(block)
        while leads and not leads[-1].is_item and not _holds(leads[-1], block, is_label=is_label):
            leads.pop()
        return leads[-1].governors if leads else self._sections

    def add(self, kind: GovernorKind, words: str, block: Block) -> None:
        """Let an item, label or lead-in govern what follows."""
        leads = self._leads
        if len(leads) >= MAX_DEPTH:
            return
        if leads and kind is leads[-1].governors[-1].kind is GovernorKind.LEAD_IN:
            leads.pop()
        outer = leads[-1].governors if leads else self._sections
        leads.append(
            _Lead((*outer, Governor(kind, words)), block.indent, kind is GovernorKind.ITEM)
        )

    def open_section(self, heading: Block) -> tuple[Governor, ...]:
        """Move on to a heading. Gives its governors."""
        self._sections, self._leads = under_heading(self._sections, heading), []
        return self._sections[:-1]

    def open_tag(self, block: Block) -> None:
        """Enter an XML element."""
        outer = self.governors(block)[-MAX_DEPTH:]
        self._outside_tags.append((block.name, self._sections, self._leads))
        self._sections, self._leads = (*outer, Governor(GovernorKind.TAG, block.name)), []

    def close_tag(self, block: Block) -> None:
        """Leave an XML element, and any that were left open within it."""
        name = None
        while name != block.name:
            name, self._sections, self._leads = self._outside_tags.pop()

    def divide(self) -> None:
        """End every label and lead-in, as a horizontal rule does."""
        self._leads = []

    def _leave_items(self, block: Block) -> None:
        for index, lead in enumerate(self._leads):
            is_left = lead.is_item and lead.indent >= block.indent
            if is_left and (block.marker or not _announces(lead, block)):
                del self._leads[index:]
                return


def _announces(item: _Lead, block: Block) -> bool:
    """Tell whether an item announces code or a quotation, which is often not indented under it."""
    is_set_off = block.kind is BlockKind.CODE or bool(block.quotation)
    return is_set_off and item.governors[-1].text.endswith(":")


def _holds(lead: _Lead, block: Block, *, is_label: bool) -> bool:
    if is_label and not block.marker:
        return False
    shape: object = block.start
    if block.kind in (BlockKind.TABLE_HEADER, BlockKind.TABLE_ROW):
        shape = "table"
    elif block.marker or (block.kind is BlockKind.CODE and lead.holds == "list"):
        shape = "list"
    elif block.quotation:
        shape = ("quotation", block.quotation)
    if lead.holds is None:
        lead.holds = shape
    return lead.holds == shape

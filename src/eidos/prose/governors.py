"""What governs a statement: the headings, tags, labels, lead-ins and items above it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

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
    """Words that bear on a statement's meaning, without their marks."""

    kind: GovernorKind
    text: str
    level: int = 0
    """A heading's level."""


@dataclass
class _Lead:
    governor: Governor
    indent: int
    holds: object = None
    """The list, table, quotation or block that a label or lead-in has turned out to introduce."""


class Outline:
    """The governors in force, as a text is read from top to bottom.

    A label or lead-in governs the one list, table, quotation, paragraph or code block after it.
    An item governs what is indented further, whether or not CommonMark would nest it.
    """

    def __init__(self) -> None:
        self._sections: tuple[Governor, ...] = ()
        self._outside_tags: list[tuple[str, tuple[Governor, ...], list[_Lead]]] = []
        self._leads: list[_Lead] = []
        self._header: tuple[Governor, ...] = ()

    def governors(self, block: Block, *, is_label: bool = False) -> tuple[Governor, ...]:
        """Move on to a block, or to a further line of it. Gives its governors, outermost first."""
        if block.kind is BlockKind.HEADING:
            self._sections = tuple(
                section for section in self._sections if section.level < block.level
            )
            self._leads = []
        self._leave_items(block)
        while self._leads and not self._holds(self._leads[-1], block, is_label=is_label):
            self._leads.pop()
        if block.kind is not BlockKind.TABLE_ROW:
            self._header = ()
        return (*self._sections, *(lead.governor for lead in self._leads), *self._header)

    def add(self, governor: Governor, block: Block) -> None:
        """Let words of the current block govern what follows."""
        if governor.kind is GovernorKind.HEADING:
            self._sections += (governor,)
        elif governor.kind is GovernorKind.TABLE_HEADER:
            self._header = (governor,)
        elif len(self._leads) < MAX_DEPTH:
            last = self._leads[-1].governor.kind if self._leads else None
            if governor.kind is last is GovernorKind.LEAD_IN:
                self._leads.pop()
            self._leads.append(_Lead(governor, block.indent))

    def open_tag(self, block: Block) -> None:
        """Enter an XML element."""
        self._sections, outside = self.governors(block), self._sections
        self._sections = (*self._sections[-MAX_DEPTH:], Governor(GovernorKind.TAG, block.name))
        self._outside_tags.append((block.name, outside, self._leads))
        self._leads = []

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
            if lead.governor.kind is GovernorKind.ITEM and lead.indent >= block.indent:
                # What an item announces with a colon is often not indented under it.
                is_announced = block.kind is BlockKind.CODE or block.quotation
                if block.marker or not (is_announced and lead.governor.text.endswith(":")):
                    del self._leads[index:]
                    return

    @staticmethod
    def _holds(lead: _Lead, block: Block, *, is_label: bool) -> bool:
        if lead.governor.kind is GovernorKind.ITEM:
            return True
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

"""The blocks that the Markdown reader finds in a prompt."""

from enum import StrEnum
from typing import NamedTuple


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

"""Offsets in a text: their lines and columns, and replacing what lies between them."""

import bisect
import re
from array import array
from collections.abc import Iterable

from eidos.problems import Position


class Lines:
    """Knows where each line of a text starts."""

    def __init__(self, text: str) -> None:
        self.starts = array("I", [0, *(match.end() for match in re.finditer("\n", text))])
        self._length = len(text)

    def position(self, offset: int) -> Position:
        """Find the line and column of an offset."""
        line = bisect.bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1

    def offset(self, position: Position) -> int:
        """Find the offset of a line and column. A line after the last starts at the text's end."""
        line, column = position
        return self.starts[line - 1] + column - 1 if line <= len(self.starts) else self._length


def substituted(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Put a new text between each start and end. They come in order, and do not overlap."""
    parts, done = [], 0
    for start, end, new in changes:
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]

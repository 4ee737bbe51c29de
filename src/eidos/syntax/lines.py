"""Turns an offset in a text into a line and a column."""

import bisect
import re

from eidos.problems import Position


class Lines:
    """Knows where each line of a text starts."""

    def __init__(self, text: str) -> None:
        self.starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def position(self, offset: int) -> Position:
        """Find the line and column of an offset."""
        line = bisect.bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1

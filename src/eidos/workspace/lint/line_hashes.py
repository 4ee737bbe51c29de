"""The fingerprint by which GitHub's code scanning follows a line from commit to commit."""

import functools
import re
import struct
from collections import Counter
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.syntax.files import read_bytes
from eidos.syntax.lines import Lines

_WINDOW = 100
_END_OF_FILE = "\uffff"


class LineHashes:
    """A file's `primaryLocationLineHash` for each line. GitHub's upload warns of any other value.

    It is a polynomial hash of the 100 UTF-16 units, blanks aside, from the start of the line.
    """

    def __init__(self, path: Path) -> None:
        self._windows: list[tuple[bytes, int]] = []
        try:
            text = re.sub(r"\r\n?", "\n", read_bytes(path).decode(errors="replace"))
        except (AgentValidationError, ValueError):
            return
        text, seen = re.sub("[ \t]", "", text) + _END_OF_FILE, Counter[bytes]()
        for start in Lines(text).starts:
            window = text[start : start + _WINDOW].ljust(_WINDOW, "\0").encode("utf-16-be")
            window = window[: 2 * _WINDOW]
            seen[window] += 1
            self._windows.append((window, seen[window]))

    def of(self, line: int) -> str | None:
        """The hash of a line, and how many lines so far have it. None if there is no such line."""
        if line > len(self._windows):
            return None
        window, count = self._windows[line - 1]
        units = struct.unpack(f">{_WINDOW}H", window)
        digest = functools.reduce(lambda total, unit: (total * 37 + unit) % 2**64, units)
        return f"{digest:x}:{count}"

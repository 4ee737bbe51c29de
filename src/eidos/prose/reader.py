"""The learned reader: what a statement does to the agent, from a network with one hidden layer.

All of its arithmetic is on whole numbers, so every platform gives the same answer.
"""

import functools
import json
import operator
import re
import struct
import zlib
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("reader.bin")
"""A line of JSON, the sorted CRC-32 of each feature, then a row of signed bytes for each."""

_PLUS_128 = bytes((byte + 128) % 256 for byte in range(256))
_WORD_OR_CODE = re.compile(r"`[^`]*`|\S*/\S*|([^\W\d_]+)")


class Force(StrEnum):
    """What a statement does to the agent."""

    FORBIDS = "forbids"
    REQUIRES = "requires"
    ADVISES = "advises"
    PERMITS = "permits"


class Reading:
    """The reader's answers about one statement."""

    def __init__(self, features: Iterable[str]) -> None:
        self._header = _weights()[0]
        width = self._header["width"]
        total = sum(map(_row, features)).to_bytes(4 * width + 4, "little")
        *sums, count = struct.unpack(f"<{width + 1}I", total)
        self._hidden = [max(value - 128 * count, 0) for value in sums]

    def odds(self, question: str) -> float:
        """Give the log odds of a yes to `rule`, `safeguard`, `orders shell`, `disowns write`..."""
        bias, *weights = self._header["questions"][question]
        total: int = bias + sum(map(operator.mul, weights, self._hidden))
        return total / int(self._header["scale"])

    @property
    def rule_force(self) -> Force:
        """The likeliest force, given that it is a rule."""
        return max(Force.REQUIRES, Force.FORBIDS, Force.ADVISES, key=self.odds)


def is_english(text: str) -> bool:
    """Tell whether two thirds of a text's letters are in words that the reader knows."""
    words = _WORD_OR_CODE.findall(text.lower())
    known = sum(len(word) for word in words if _row(word))
    unknown = sum(map(len, words)) - known
    return unknown < 16 + known / 2  # A few rare words are no other language.


def key_of(feature: str) -> int:
    """Give the number under which a feature's weights are kept."""
    return zlib.crc32(feature.encode(errors="replace"))


@functools.lru_cache(maxsize=50_000)
def _row(feature: str) -> int:
    """Pack a feature's weights, plus 128, and a count into one number: one addition sums all."""
    header, starts, table = _weights()
    if start := starts.get(key_of(feature)):
        row = table[start : start + header["width"]].translate(_PLUS_128)
        return int.from_bytes(struct.pack(f"<{len(row) + 1}I", *row, 1), "little")
    return 0


@functools.cache
def _weights() -> tuple[dict[str, Any], dict[int, int], bytes]:
    line, _, content = WEIGHTS.read_bytes().partition(b"\n")
    header = json.loads(line)
    keys = struct.unpack_from(f"<{header['features']}I", content)
    starts = range(4 * len(keys), len(content), header["width"])
    return header, dict(zip(keys, starts, strict=True)), content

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


class Network:
    """The weights in one file."""

    def __init__(self, path: Path) -> None:
        line, _, self._table = path.read_bytes().partition(b"\n")
        header = json.loads(line)
        self.width: int = header["width"]
        self.scale: int = header["scale"]
        self.questions: dict[str, list[int]] = header["questions"]
        keys = struct.unpack_from(f"<{header['features']}I", self._table)
        starts = range(4 * len(keys), len(self._table), self.width)
        self._starts = dict(zip(keys, starts, strict=True))
        self.row = functools.lru_cache(maxsize=50_000)(self._row)

    def _row(self, feature: str) -> int:
        """Pack a feature's weights, plus 128, and a count into one number, to be summed at once."""
        if start := self._starts.get(key_of(feature)):
            row = self._table[start : start + self.width].translate(_PLUS_128)
            return int.from_bytes(struct.pack(f"<{len(row) + 1}I", *row, 1), "little")
        return 0


_network = functools.cache(Network)


class Reading:
    """A network's answers about one statement, or one edit."""

    def __init__(self, features: Iterable[str], weights: Path = WEIGHTS) -> None:
        self._network = _network(weights)
        width = self._network.width
        total = sum(map(self._network.row, features)).to_bytes(4 * width + 4, "little")
        *sums, count = struct.unpack(f"<{width + 1}I", total)
        self._hidden = [max(value - 128 * count, 0) for value in sums]

    def odds(self, question: str) -> float:
        """Give the log odds of a yes to `rule`, `safeguard`, `orders shell`, `disowns write`..."""
        bias, *weights = self._network.questions[question]
        total: int = bias + sum(map(operator.mul, weights, self._hidden))
        return total / self._network.scale

    @property
    def rule_force(self) -> Force:
        """The likeliest force, given that it is a rule."""
        return max(Force.REQUIRES, Force.FORBIDS, Force.ADVISES, key=self.odds)


def is_english(text: str) -> bool:
    """Tell whether two thirds of a text's letters are in words that the reader knows."""
    words = _WORD_OR_CODE.findall(text.lower())
    known = sum(map(len, filter(_network(WEIGHTS).row, words)))
    unknown = sum(map(len, words)) - known
    return unknown < 16 + known / 2  # A few rare words are no other language.


def key_of(feature: str) -> int:
    """Give the number under which a feature's weights are kept."""
    return zlib.crc32(feature.encode(errors="replace"))

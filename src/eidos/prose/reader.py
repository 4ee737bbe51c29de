"""The learned reader: what a statement does to the agent, from a network with one hidden layer.

All of its arithmetic is on whole numbers, so every platform gives the same answer.
"""

import functools
import json
import operator
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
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
        self.cues = {name: frozenset(words) for name, words in header.get("cues", {}).items()}
        keys = struct.unpack_from(f"<{header['features']}I", self._table)
        starts = range(4 * len(keys), len(self._table), self.width)
        self._starts = dict(zip(keys, starts, strict=True))
        self._row = functools.cache(self._row_at)
        self.shared_total = functools.lru_cache(maxsize=256)(self.total)

    def total(self, features: Iterable[str]) -> int:
        """Sum the rows of those features that it knows."""
        return sum(map(self._row, filter(None, map(self._starts.get, hashes_of(features)))))

    def _row_at(self, start: int) -> int:
        """Pack a feature's weights, plus 128, and a count into one number, 32 bits for each."""
        row = self._table[start : start + self.width].translate(_PLUS_128) + b"\1"
        return int.from_bytes(row.decode("latin-1").encode("utf-32-le"), "little")


_network = functools.cache(Network)


class Reading:
    """A network's answers about one statement, or one edit."""

    def __init__(
        self, features: Iterable[str], shared: frozenset[str] = frozenset(), weights: Path = WEIGHTS
    ) -> None:
        self._network = network = _network(weights)
        total, lanes = network.total(features) + network.shared_total(shared), network.width + 1
        *sums, count = struct.unpack(f"<{lanes}I", total.to_bytes(4 * lanes, "little"))
        zero = 128 * count
        self._hidden = [value - zero if value > zero else 0 for value in sums]

    def odds(self, question: str) -> float:
        """Give the log odds of a yes to `rule`, `safeguard`, `orders shell`, `disowns write`..."""
        bias, *weights = self._network.questions[question]
        total: int = bias + sum(map(operator.mul, weights, self._hidden))
        return total / self._network.scale

    @property
    def rule_force(self) -> Force:
        """The likeliest force, given that it is a rule."""
        return max(Force.REQUIRES, Force.FORBIDS, Force.ADVISES, key=self.odds)


def cues_for(question: str) -> frozenset[str]:
    """Give the learned words of which a yes to `orders shell` or the like nearly always has one."""
    return _network(WEIGHTS).cues[question]


def is_english(text: str) -> bool:
    """Tell whether two thirds of a text's letters are in words that the reader knows."""
    words = _WORD_OR_CODE.findall(text.lower())
    known = sum(len(word) for word in words if _network(WEIGHTS).total([word]))
    unknown = sum(map(len, words)) - known
    return unknown < 16 + known / 2  # A few rare words are no other language.


def hashes_of(features: Iterable[str]) -> Iterator[int]:
    """Give the number under which each feature's weights are kept."""
    return map(zlib.crc32, "\n".join(features).encode(errors="replace").split(b"\n"))

"""The learned reader: what a statement does to the agent, from a network with one hidden layer.

All of its arithmetic is on whole numbers, so every platform gives the same answer.
"""

import functools
import json
import operator
import re
import struct
import zlib
from array import array
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("reader.bin")
"""A line of JSON, the sorted CRC-32 of each feature, then a row of signed bytes for each."""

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
        self._header, starts, table = _weights()
        width = self._header["width"]
        known = filter(None, map(starts.get, keys_of_features(features)))
        rows = array("b", b"".join([table[start : start + width] for start in known])).tolist()
        self._hidden = [max(sum(rows[unit::width]), 0) for unit in range(width)]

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
    words, starts = _WORD_OR_CODE.findall(text.lower()), _weights()[1]
    keys = keys_of_features(words)
    known = sum(len(word) for word, key in zip(words, keys, strict=False) if key in starts)
    unknown = sum(map(len, words)) - known
    return unknown < 16 + known / 2  # A few rare words are no other language.


def keys_of_features(features: Iterable[str]) -> Iterator[int]:
    """Give the number under which each feature's weights are kept."""
    return map(zlib.crc32, "\n".join(features).encode(errors="replace").split(b"\n"))


@functools.cache
def _weights() -> tuple[dict[str, Any], dict[int, int], bytes]:
    line, _, content = WEIGHTS.read_bytes().partition(b"\n")
    header = json.loads(line)
    keys = struct.unpack_from(f"<{header['features']}I", content)
    starts = range(4 * len(keys), len(content), header["width"])
    return header, dict(zip(keys, starts, strict=True)), content

"""What the learned reader sees of a statement: its words, its shape, and what governs it.

Any change here needs new weights, from `training/train.py`.
"""

import functools
import re
from itertools import pairwise

from eidos.prose.governors import Governor

_TOKEN = re.compile(
    r'`[^`]+`|"[^"]{8,}"|[\w.~<>{}-]*+/[^\s,;)]*|[\w-]++\.[a-z]{2,4}\b'
    r"|[a-z]+(?:'[a-z]+)?|\d+|\*\*|[^\w\s]"
)
_COMMAND = re.compile(r"`(?:\$ )?(?:\./|[a-z][\w./-]* [\w.$<-])")
_PATH = re.compile(r".*(?:/|\.[a-z]{2,4}`?$)")
_BREAKS = {":", ";", "\u2014", "\u2013", "-", ",", "|", "\u2192", ".", "then", "and"}
_CODE, _LETTERS = re.compile(r"`[^`]+`"), re.compile(r"[a-z]{2,}")
_LONGEST = 600


def features_of(text: str, shape: str, governors: tuple[Governor, ...]) -> set[str]:
    """Name all that is true of a statement itself. `shape` says what kind of block holds it."""
    tokens = tokens_of(text)
    words = [token for token in tokens if token != "**"] or [""]
    opening = [word for word in words[:6] if word[:1].isalpha() or len(word) > 2]
    first, second = (*opening, "", "")[:2]
    capitals = [word.lstrip("*")[:1].isupper() for word in text.split(None, 3)[:3]]
    return {
        *words,
        *map(" ".join, pairwise(["^", *words, "$"])),
        *(f"after a break {word}" for mark, word in pairwise(words) if mark in _BREAKS),
        *(f"code has {word}" for word in _LETTERS.findall(" ".join(_CODE.findall(text))[:200])),
        *(f"opens with {word} under {governors[-1].kind}" for word in opening[:1] if governors),
        *(f"first ends {first[-length:]}" for length in (1, 2, 3)),
        f"first is {first}",
        f"second is {second}",
        f"second ends {second[-2:]}",
        f"opens {first} {second}",
        f"{shape} opens {first[-1:]} {second}",
        f"capitals {capitals}",
        f"{shape} of size {len(words).bit_length()}",
        f"{shape} is bold {text.startswith('**')}",
    }


@functools.lru_cache(maxsize=256)
def context_of(governors: tuple[Governor, ...]) -> frozenset[str]:
    """Name all that is true of what governs a statement, which its neighbours share."""
    if not governors:
        return frozenset(["has no context"])
    *outer, nearest = governors
    words = [word for word in tokens_of(nearest.written[-200:]) if word != "**"]
    far = " ".join(governor.written[:80] for governor in outer[-3:] if governor.level != 1)
    return frozenset(
        (
            f"under a {nearest.kind} {nearest.level == 1}",
            *(f"is under {word}" for word in words),
            *(f"is under {one} {other}" for one, other in pairwise(["^", *words, "$"])),
            *(f"is far under {word}" for word in tokens_of(far)),
        )
    )


def tokens_of(text: str) -> list[str]:
    """Cut a text into words and marks."""
    return list(map(_class_of, _TOKEN.findall(text[:_LONGEST].lower().replace("\u2019", "'"))))


@functools.lru_cache(maxsize=20_000)
def _class_of(token: str) -> str:
    """Give a word as it is, and a command, path, name, quotation or number as its kind."""
    if token.isdigit():
        return "0"
    if len(token) < 3 or token.replace("'", "").isalpha():
        return token
    if "://" in token:
        return "<url>"
    if _COMMAND.match(token):
        return "<command>"
    if token[0] == '"':
        return "<quotation>"
    return "<path>" if _PATH.match(token) else "<name>"

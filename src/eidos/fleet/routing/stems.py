"""The words of a text that say what it is about."""

import functools
import math
import re
import unicodedata

from eidos.models.local.stemmer import snowball

# Scripts that put no space between words are read as overlapping pairs of characters.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+(?:\+\+|#)?)")
_PLAIN = bytes(ord(char.lower() if char.isalnum() else " ") for char in map(chr, range(128))) * 2
_COMMON = frozenset(
    """
    a about after all also am an and any are as at be because been before being both but by can
    could d did do does doing don each for from had has have having he her here hers him his how i
    if in into is it its just ll m may me might more most much must my myself no nor not of on or
    other our ours please re s shall she should so some such t than that the their them then there
    these they this those to too us ve very was we were what when where which while who whom why
    will with would you your yours
    """.split()  # noqa: SIM905
)


def words_of(text: str) -> list[str]:
    """A text's words in lower case, without the commonest English ones."""
    if text.isascii() and "#" not in text and "++" not in text:  # The same, but faster.
        plain = text.encode().translate(_PLAIN).decode().split()
        return [word[:40] for word in plain if word not in _COMMON]
    words: list[str] = []
    for run, word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        if run:
            words += (run[start : start + 2] for start in range(max(1, len(run) - 1)))
        elif word not in _COMMON:
            words.append(word[:40])
    return words


def rarity(having: int, total: int) -> float:
    """Give BM25's weight for a word that this many of the agents have."""
    return math.log((total + 1) / (max(1, having) + 0.5))


stem = functools.lru_cache(maxsize=65_536)(snowball)

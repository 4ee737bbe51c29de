"""A statement as the words that carry its meaning, with every harmless difference taken out.

Case, inflection, marks, articles, person and the spelling of numbers go. Each phrase of a small
closed set gives way to its equivalent. Everything else stays, in its order.
"""

import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from eidos.prose import lexicon
from eidos.prose.lexicon import EQUIVALENTS, NUMBERS, OPERATORS, PREPOSITIONS
from eidos.prose.stems import root, uninflected

_CHUNK = re.compile(
    r"(?:[^\s,;()\[\]{}\"`|\u201c\u201d\u2014]|(?<=\d),(?=\d{3}))+|\|\||[,;()|\u2014]"
)
_LITERAL = re.compile(r"[/\\]|[^\W\d][.@=]\w|^--?[a-zA-Z]|^\*?\.[^\W\d]|^\*$")
_PIECE = re.compile(
    r"(?:(?<![\w%.-])[-\u2212])?(?:\d+(?:,\d{3})*(?:\.\d+)*|(?<![\w.])\.\d+)"
    r"|(?i:[a-z]+?(?=n['\u2019]t\b)|n['\u2019]t\b|(?<=\w)['\u2019](?:s|re|ll)\b)"
    r"|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0e7f])*(?:\+\+|#)?|[^\W_]"
    r"|&&|\|\||-?->|=>|[<>!]=|^[-\u2013]+$|(?<=\w)--(?=\w)|(?<=\d)[-\u2013](?=\d)|~+|[.!?](?=\W{0,20}$)"
    r"|[,;:()|&%$<>=+@^\u00a3\u00b0\u00b1\u2014\u20ac\u2190\u2192\u2260\u2264\u2265]"
    r"|[\u274c\u26d4\u2717\u2718\U0001f6ab]"
)
_CONTRACTED = {"n't": "not", "ca": "can", "wo": "will", "'re": "are", "'ll": "will"}
_CAPITALS = ("US", "IT", "WHO", "AM")
_BITS = re.compile("[KMGT]b(?:ps)?")
_CROSSES = "\u274c\u26d4\u2717\u2718\U0001f6ab"
_JOINTS = dict.fromkeys(",():\u2014", ",") | dict.fromkeys(";.!?|", ";")
_JOINTS |= {"and": "and", "or": "or"}
_STRENGTH = ("", ",", ";", "and", "or")
_LONGEST_PHRASE = max(map(len, EQUIVALENTS))
_PHRASE_STARTS = {phrase[0] for phrase in EQUIVALENTS}
_UNCHANGED = OPERATORS | PREPOSITIONS | lexicon.PRONOUNS
_TELLING = lexicon.ARTICLES | {"you", "that", "which", "who"}
_OPERATOR_OF = {uninflected(word): word for word in (*lexicon.TIME_UNITS, "avoid", "try", "prefer")}


class Word(NamedTuple):
    """One word or symbol of a statement."""

    key: str
    """Equal for two words that mean the same."""
    text: str
    """As written, in lower case."""
    start: int
    end: int
    joint: str = ""
    """What parts it from the word before: nothing, `,`, `;`, `and` or `or`."""
    silent: str = ""
    """The last word before it that was left out, such as `the`, `you` or `which`."""

    @property
    def is_number(self) -> bool:
        """Whether it is a number, in digits or in words."""
        return self.key[-1].isdigit() and self.key[0] in "-.0123456789"

    @property
    def is_past(self) -> bool:
        """Whether it looks like a past tense or a participle."""
        is_regular = self.text.endswith("ed") and not self.text.endswith("eed")
        return is_regular or self.text in lexicon.IRREGULAR_PAST

    @property
    def is_content(self) -> bool:
        """Whether it names something, as no number, operator, preposition or pronoun does."""
        return not (self.key in _UNCHANGED or self.is_number)


Words = tuple[Word, ...]


@functools.lru_cache(maxsize=8192)
def words_of(statement: str) -> Words:
    """The words of a statement, each with its place in it."""
    tokens = list(_equated(list(_numerals(list(_tokens(statement))))))
    found: list[Word] = []
    joint = silent = ""
    for index, token in enumerate(tokens):
        key = _in_context(tokens, index)
        if key == "nor":  # It goes on with a negation, or else is one.
            key = "or" if any(w.key in lexicon.NEGATIONS for w in found[-30:]) else "not"
        if token.key in _TELLING and key != token.key:
            silent = token.key
        if key in _JOINTS:
            joint = max(joint, _JOINTS[key], key=_STRENGTH.index)
        elif joint == "or" and key in lexicon.AFTER_A_NUMBER and _bounded(found, token):
            joint = ""
        elif key in lexicon.PERIODS and found and found[-1].key == "every" and not joint:
            found[-1] = found[-1]._replace(key=lexicon.PERIODS[key], end=token.end)
        elif key and not (found and key == "not" and found[-1].text in _CROSSES):
            found.append(Word(key, token.text, token.start, token.end, joint, silent))
            joint = silent = ""
    return tuple(found)


def keys_of(statement: str) -> tuple[str, ...]:
    """The keys of a statement's words."""
    return tuple(word.key for word in words_of(statement))


def roots_of(statement: str) -> set[str]:
    """The roots of the words that name something."""
    words = words_of(statement)
    return {root(word.text) for word in words if word.is_content or word.is_number}


def kin(word: Word) -> str:
    """Give what a word shares with its likely relatives, to find a statement and not to judge."""
    return root(word.text)[:5] if word.is_content else word.key


def _tokens(statement: str) -> Iterator[Word]:
    for chunk in _CHUNK.finditer(statement):
        whole, start = chunk[0], chunk.start()
        if whole.isalpha() and whole.isascii():
            key = whole if _is_cased(whole) else whole.lower()
            yield Word(key, whole.lower(), start, chunk.end())
            continue
        bare = whole if whole == "*" else re.sub(r"^\*\*+|^[*_'](?=\w)", "", whole)
        start += len(whole) - len(bare)
        literal = bare if bare == "*" else bare.rstrip(".:!?*_'")
        if _LITERAL.search(literal):  # A path, a flag or a URL: every character counts.
            key = literal if literal[0] == "-" else literal.lower()
            yield Word(f"`{key}", literal.lower(), start, start + len(literal))
            bare, start = bare[len(literal) :], start + len(literal)
        has_apostrophe = "'" in bare or "\u2019" in bare
        for piece in _PIECE.finditer(bare):
            text = unicodedata.normalize("NFKC", piece[0]).casefold().replace("\u2019", "'")
            key = "not" if text in _CROSSES else "~" if text[0] == "~" else text
            key = piece[0] if _is_cased(piece[0]) else key
            if not text.strip("-\u2013"):
                key = "to" if bare[piece.start() - 1 : piece.start()].isdigit() else ","
            key = _CONTRACTED.get(key, key) if has_apostrophe else key
            yield Word(key, text, start + piece.start(), start + piece.end())


def _is_cased(word: str) -> bool:
    """Whether its capitals tell it from another word: `US` is not `us`, nor `Gb` `GB`."""
    return word in _CAPITALS or bool(_BITS.fullmatch(word))


def _numerals(tokens: list[Word]) -> Iterator[Word]:
    """Each number in digits and before its currency: `twenty five` and `25.0` are `25`."""
    total, first = 0, None
    for index, token in enumerate(tokens):
        before = tokens[index - 1].key if index else ""
        following = tokens[index + 1] if index + 1 < len(tokens) else Word(" ", "", 0, 0)
        if token.key == "one" and _is_pronoun(tokens[max(index - 2, 0) : index], following):
            yield token._replace(key="it")
        elif token.key in NUMBERS:
            value, later = NUMBERS[token.key], NUMBERS.get(following.key, 0)
            total, first = (total or 1) * value if value >= 100 else total + value, first or token
            if not (later >= 100 or (value >= 20 and 0 < later < min(value, 100))):
                yield token._replace(key=str(total), start=first.start)
                total, first = 0, None
        elif token.key[-1].isdigit() and token.key[0] != "`":
            digits = re.sub(r",|^(\d+)\.0+$", r"\1", token.key).replace("\u2212", "-")
            yield token._replace(key=digits)
            if before in lexicon.CURRENCIES:
                yield tokens[index - 1]._replace(key=lexicon.CURRENCIES[before], end=token.end)
        elif not (token.key in lexicon.CURRENCIES and following.key[-1].isdigit()):
            yield token


def _is_pronoun(before: list[Word], after: Word) -> bool:
    """Whether the `one` between these words is that of `the old one`, and so no number."""
    is_last = after.key in {" ", "before", "after", *_JOINTS, *PREPOSITIONS}
    return is_last and len(before) == 2 and before[0].key == "the" and before[1].is_content


def _equated(tokens: list[Word]) -> Iterator[Word]:
    keys, index = [token.key for token in tokens], 0
    while index < len(tokens):
        token, length = tokens[index], 1
        if token.key in _PHRASE_STARTS:
            for size in range(min(_LONGEST_PHRASE, len(keys) - index), 0, -1):
                if key := EQUIVALENTS.get(tuple(keys[index : index + size])):
                    token, length = token._replace(key=key, end=tokens[index + size - 1].end), size
                    break
        yield token
        index += length


def _in_context(tokens: list[Word], index: int) -> str:
    """A token's key, given its neighbours. Empty if it carries no meaning there."""
    key = tokens[index].key
    before = tokens[index - 1] if index else Word(";", "", 0, 0)
    after = tokens[index + 1] if index + 1 < len(tokens) else Word(";", "", 0, 0)
    if key in ("a", "an") and after.key in lexicon.TIME_UNITS - {"second"}:
        return "1" if before.key in PREPOSITIONS | lexicon.BOUNDS | lexicon.ORDER else "every"
    if key == "i" and any(token.key == "you" for token in tokens[max(index - 50, 0) : index + 50]):
        return key
    if key in ("you", "i"):  # As a subject it is the person. As an object it is who is meant.
        is_subject = before.key not in PREPOSITIONS - {"as"} and after.key not in _JOINTS
        return "" if is_subject else key
    if key in lexicon.SILENT:
        is_label = key == "a" and after.key in _JOINTS  # As in "plan A".
        return key if is_label else "," if key in ("who", "which") else ""
    if after.is_number and key in lexicon.BEFORE_A_NUMBER:
        return lexicon.BEFORE_A_NUMBER[key]
    if key == "there" and after.key in ("is", "are", "'s") and before.key in _JOINTS:
        return ""
    if key == "both" and _opens_pair(tokens[index + 1 : index + 8]):
        return ""
    if key == "of" and after.key in lexicon.BOUNDS:
        return ""
    if before.is_number:
        key = lexicon.ABBREVIATIONS.get(key, key)
    if key in _UNCHANGED or key in _JOINTS or not key.isalpha():
        return key
    key = uninflected(key)
    return _OPERATOR_OF.get(key, key)


def _opens_pair(tokens: list[Word]) -> bool:
    """Whether words go on like `the buyer and the seller`, to which `both` adds nothing."""
    keys = [token.key for token in tokens]
    if "and" not in keys[:-1] or keys[0] not in lexicon.ARTICLES:
        return False
    at = keys.index("and")
    is_single = not any(key.endswith("s") or key in PREPOSITIONS for key in keys[:at])
    return is_single and keys[at + 1] in lexicon.ARTICLES


def _bounded(found: list[Word], token: Word) -> bool:
    """Turns `5 days or less` into `at most 5 days`, if a number is that near."""
    for index in range(len(found) - 1, max(len(found) - 4, -1), -1):
        if (number := found[index]).is_number:
            bound = token._replace(key=lexicon.AFTER_A_NUMBER[token.key], joint=number.joint)
            start = index - (index > 0 and found[index - 1].key == "of")
            found[start : index + 1] = [bound, number._replace(joint="")]
            return True
    return False

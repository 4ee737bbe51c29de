"""What code can tell of a sentence: its stems, which are negated, its numbers and its hedges."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from eidos.verification import old_lexicon as lexicon
from eidos.verification.old_lexicon import GRAMMAR, HARMLESS, NEGATORS, NUMBERS, stem
from eidos.verification.spellings import respelt

_TOKEN = re.compile(r"(?:(?<![\w)-])-)?\d+(?:,\d{3})*(?:\.\d+)*|[^\W\d_]+(?:\+\+|#)?|[,;:()\u2014]")
_HEDGE = re.compile(rf"\b(?:{lexicon.HEDGES})\b")
_NEGATED_SUBJECT = re.compile(rf"\b(?:{lexicon.NEGATING_PREDICATES})\b")
_BOUND = re.compile(rf"\b(?:(?P<most>{lexicon.AT_MOST})|(?P<least>{lexicon.AT_LEAST}))\b")
_JOINERS = {",", "and", "or"}
_BREAKS = {";", "\u2014", "but", "while", "so", "because", "though", "although", "whereas", "yet"}
_SUBJECTS = {"you", "your", "can", "must", "should", "always", "do", "never", "cannot", "are"}
_FRONTED = {"for", "as", "in", "when", "on", "with", "within", "if", "after", "before", "under"}


class Word(NamedTuple):
    """A word that carries meaning."""

    stem: str
    negated: bool | None
    """None in an opening phrase, which the `not` after it may or may not reach."""
    clause: int
    under: str
    """The nearest word before it in its clause that sets a condition, if any."""

    def agrees(self, other: "Word") -> bool:
        """Whether the two are one word, both negated or both not."""
        is_open = None in (self.negated, other.negated)
        return self.stem == other.stem and (is_open or self.negated == other.negated)


class Quantity(NamedTuple):
    """A number, its unit if that is a known one, and whether it is a most or a least."""

    number: str
    unit: str | None
    bound: str | None


@dataclass(frozen=True)
class Reading:
    """One sentence, read."""

    tokens: tuple[str, ...]
    words: tuple[Word, ...]
    stems: frozenset[str]
    quantities: tuple[Quantity, ...]
    hedges: tuple[tuple[int, str], ...]
    """Each hedge, with its clause."""
    negates: bool

    @property
    def content(self) -> frozenset[str]:
        """The stems that are more than framing."""
        return self.stems - HARMLESS

    def says(self, word: Word) -> bool:
        """Whether it has this word, negated or not as the word is."""
        return any(map(word.agrees, self.words))


@functools.lru_cache(maxsize=4096)
def read(sentence: str) -> Reading:
    """Read a sentence. The same rules apply to a fact and to a text, so their slips cancel out."""
    tokens = list(_numerals(_TOKEN.findall(respelt(sentence))))
    words: list[Word] = []
    hedges: list[tuple[int, str]] = []
    reached: set[int] = set()  # The clauses that stand just before a negated one.
    carried = False
    for number, clause in enumerate(_clauses(tokens)):
        found, negated = _words(clause, number, negated=carried)
        # "You cannot do these: ..." reaches past its colon.
        carried = negated and clause[-1] == ":" and all(word.stem in HARMLESS for word in found)
        if negated or any(word.negated for word in found):
            reached.add(number - 1)
        words += found
        hedges += ((number, match[0]) for match in _HEDGE.finditer(" ".join(clause)))
    words = [
        word._replace(negated=False)
        if word.negated is None and word.clause not in reached
        else word
        for word in words
    ]
    stems = frozenset(word.stem for word in words)
    quantities = tuple(_quantities(tokens))
    return Reading(tuple(tokens), tuple(words), stems, quantities, tuple(hedges), bool(reached))


def _numerals(tokens: list[str]) -> Iterator[str]:
    """The tokens, with each number in digits: `twenty five` and `25.0` are `25`."""
    total = None
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        is_pronoun = (
            token == "one" and total is None and (following in GRAMMAR or not following.isalpha())
        )
        if token in NUMBERS and not is_pronoun:
            value = NUMBERS[token]
            total = (total or 1) * value if value >= 100 else (total or 0) + value
            later = NUMBERS.get(following, 0)
            if not (later >= 100 or (total >= 20 and total % 10 == 0 and 0 < later < value)):
                yield str(total)
                total = None
        else:
            yield re.sub(r",|(?<=\d)\.0+$", "", token) if token[-1].isdigit() else token


def _clauses(tokens: list[str]) -> Iterator[list[str]]:
    clause: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        clause.append(token)
        restarts = token in _JOINERS and (following in _SUBJECTS or following in NEGATORS)
        restarts = restarts or (token == "," and following.endswith("ing") and _ends_aside(clause))
        if restarts or token in _BREAKS or token == ":" or (token, following) == (",", "and"):
            yield clause
            clause = []
    if clause:
        yield clause


def _has_article(rest: list[str]) -> bool:
    """Whether `and check the details` follows, a new verb, rather than `and warnings`."""
    return len(rest) > 2 and rest[2] in ("the", "a", "an", "every", "each", "all", "your")


def _ends_aside(clause: list[str]) -> bool:
    """Whether a clause is `not in private,` or the like, which negates nothing after it."""
    return clause[0] == "not"


def _words(clause: list[str], number: int, *, negated: bool) -> tuple[list[Word], bool]:
    """A clause's words, and whether its end is negated."""
    text = " ".join(clause)
    predicate = _NEGATED_SUBJECT.search(text)
    if predicate:
        clause = f"not {text[: predicate.start()]} {text[predicate.end() :]}".split()
    is_opening = clause[0] in _FRONTED and clause[-1] == ","
    words, under, aside, is_carried = [], "", False, negated
    for index, token in enumerate(clause):
        before_number = any(later[-1].isdigit() for later in clause[index + 1 : index + 4])
        if token in lexicon.CONDITIONS:
            under = token
        if token in NEGATORS:
            # In "no more than 3" the negation is part of the number's bound.
            phrase = clause[index : index + 3]
            if not (before_number and (_BOUND.match(" ".join(phrase)) or "than" in phrase)):
                aside = not negated and token in ("without", "except", "excluding")
                # A second negator undoes the first, unless it only goes on with a list.
                goes_on = token in ("nor", "neither") or clause[index - 1] in (
                    ",",
                    ":",
                    "or",
                    "and",
                )
                negated = not negated or goes_on or (index == 0 and is_carried)
        elif token in (",", ")") or (token == "and" and aside and _has_article(clause[index:])):
            negated, aside, under = negated and not aside, False, ""
        elif token[-1] not in ",;:()\u2014" and token not in GRAMMAR and token not in _BREAKS:
            polarity = None if is_opening and not negated else negated
            words.append(Word(stem(token), polarity, number, under))
    return words, negated


def _quantities(tokens: list[str]) -> Iterator[Quantity]:
    for index, token in enumerate(tokens):
        if token[-1].isdigit():
            after = tokens[index + 1 : index + 5]
            unit = next((stem(word) for word in after[:2] if stem(word) in lexicon.UNITS), None)
            bounds = list(_BOUND.finditer(" ".join(tokens[max(index - 4, 0) : index])))
            if "or" in after and not bounds:
                bounds = list(_BOUND.finditer(" ".join(after[after.index("or") :][:2])))
            bound = bounds[-1].lastgroup if bounds else None
            # In "no shipment takes longer than 3", a negation further off turns the bound round.
            if (
                "than" in tokens[max(index - 2, 0) : index]
                and "no" in tokens[max(index - 9, 0) : max(index - 4, 0)]
            ):
                bound = {"most": "least", "least": "most"}.get(bound or "")
            yield Quantity(token, unit, bound)

"""A judge's answer to one question: a yes or a no, with the words that it rests on."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_SHORT = 8
_NO_EVIDENCE = frozenset({"yes", "no", "none", "a", "an", "the"})
_MEANINGS = {"yes": True, "true": True, "no": False, "false": False}

FIELDS = {"evidence": {"type": "string"}, "answer": {"type": "string", "enum": ["yes", "no"]}}


class JudgeAnswer(NamedTuple):
    """One answer."""

    is_yes: bool | None
    """None if it is unsure."""
    evidence: str


def read_answer(
    data: object, question: str = "the question", *, may_doubt: bool = False
) -> JudgeAnswer:
    """Read an object with `FIELDS`. Anything else is a `ValueError`."""
    match data:
        case {"answer": bool() | str() as answer, "evidence": str(evidence)}:
            word = str(answer).strip(" .").lower()
            if (is_yes := _MEANINGS.get(word)) is None and not (may_doubt and word == "unsure"):
                raise ValueError(f"the answer to {question} must be yes or no")
            return JudgeAnswer(is_yes, evidence.strip())
    raise ValueError(f"{question} must have an answer and evidence")


def is_quoted(evidence: str, texts: Sequence[str]) -> bool:
    """True if the evidence stands in the texts, but for its punctuation and what it leaves out."""
    if evidence in texts:  # Even a bare "No." or "?" is a quotation, if that was all of a text.
        return bool(evidence)
    pieces = [piece for piece in re.split(r"\.\.\.|\u2026|\\n", evidence) if letters(piece)]
    is_telling = any(letters(piece) not in _NO_EVIDENCE for piece in pieces)
    return is_telling and all(_stands_in(piece, texts) for piece in pieces)


def letters(text: str) -> str:
    """Keep a text's letters and digits, in lower case, for matching that ignores punctuation."""
    return re.sub(r"[\W_]+", "", text.casefold())


def _stands_in(piece: str, texts: Sequence[str]) -> bool:
    if len(letters(piece)) >= _SHORT:
        return any(letters(piece) in letters(text) for text in texts)
    # A few letters stand inside some word of almost any text, so they must be whole words.
    words = r"[\W_]+".join(re.findall(r"[^\W_]+", piece))
    return any(map(re.compile(rf"(?i)(?<![a-z0-9]){words}(?![a-z0-9])").search, texts))

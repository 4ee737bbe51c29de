"""Where the sentences of a paragraph start and end."""

import re

from eidos.syntax.code_spans import backticked, blanked

Span = tuple[int, int]

QUOTED = re.compile(r'(?<![\w"])"(?=\S)[^"]{1,400}+"|\u201c[^\u201c\u201d]{1,400}+\u201d')
"""Words in double quotes."""

_END = re.compile(r"[.!?\u3002\uff01\uff1f](?:(?<![.!?])|[\"')*_\u201d]*+(?=\s))")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[eEiI]\.[ge]|[vV]s|[cC]f|approx|incl|excl|esp|resp|Mrs?|Ms|Dr|Prof|[A-Z]\.[A-Z]))\Z"
)
_MAY_GO_ON = re.compile(r"(?:\b(?:etc|al|Inc|Ltd|No|Fig|min|max|[ap]\.m)|\.\.)\Z")
_GOES_ON = re.compile(r"\s+[a-z\d(]")
_OWN_LINE = re.compile(
    r"[|\u2190-\u2bff\U0001f000-\U0001faff](?<![\u2192\u2264\u2265])"
    r"|\*\*[^*\n]{1,80}(?::\*\*|\*\*:)|[a-z]\) "
)
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*")
_WRAPPED_WIDTH = 60


def line_groups(paragraph: str) -> list[Span]:
    """Cut a paragraph at each line break that its author meant, as opposed to a wrap."""
    spans: list[Span] = []
    start = offset = 0
    last = ""
    for line in paragraph.split("\n"):
        if offset and not _wraps(last, line.strip()):
            spans += _trimmed(paragraph, start, offset)
            start = offset
        last, offset = line, offset + len(line) + 1
    return spans + _trimmed(paragraph, start, len(paragraph))


def sentence_spans(text: str) -> list[Span]:
    """Find each sentence. None ends in a code span or double quotes, or after an abbreviation."""
    if not _END.search(text):
        return _trimmed(text, 0, len(text))
    spans: list[Span] = []
    searched, start = masked(text), 0
    for end in _END.finditer(searched):
        if end[0][0] == ".":
            before = searched[max(start, end.start() - 12) : end.start()]
            if _ABBREVIATION.search(before) or _is_number(searched, start, end.start()):
                continue
            if _MAY_GO_ON.search(before) and _GOES_ON.match(searched, end.end()):
                continue
        spans += _trimmed(text, start, end.end())
        start = end.end()
    return spans + _trimmed(text, start, len(text))


def masked(text: str) -> str:
    """The text with `x` for each character of code and of quoted words, but a final stop."""
    if "`" in text:
        text = blanked(text, backticked(text), "x")
    if '"' in text or "\u201c" in text:
        text = QUOTED.sub(_masked_quote, text)
    return text


def _masked_quote(quote: re.Match[str]) -> str:
    following = quote.string[quote.end() : quote.end() + 2]
    ends_sentence = quote[0][-2] in ".!?" and not following[1:].islower()
    kept = quote[0][-2:] if ends_sentence else quote[0][-1]
    return quote[0][0].ljust(len(quote[0]) - len(kept), "x") + kept


def _is_number(text: str, start: int, stop: int) -> bool:
    """Whether all before a full stop only numbers what follows, as in `**1. Plan**`."""
    return stop - start < 12 and bool(re.fullmatch(r"[*_]*\d[\d.]*[a-z]?", text[start:stop]))


def _wraps(above: str, line: str) -> bool:
    last = above.strip()
    if not last or not line or last.rstrip("*_").endswith(":") or _BOLD_LINE.fullmatch(last):
        return False
    is_full = len(above.rstrip()) > _WRAPPED_WIDTH or last.endswith(",")
    goes_on = line[0].islower() and not re.match(r"\w+: ", line)
    return (goes_on or is_full) and not _OWN_LINE.match(line)


def _trimmed(text: str, start: int, end: int) -> list[Span]:
    stripped = text[start:end].strip()
    if not stripped:
        return []
    start = text.index(stripped[0], start)
    return [(start, start + len(stripped))]

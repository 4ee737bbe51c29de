"""Where a paragraph's code spans are. markdown-it finds the same ones, but gives no offsets."""

import re
from collections.abc import Callable, Iterable, Iterator

from eidos.syntax.lines import substituted

CODE = "\0"
"""Stands for a code span, or for backticks that close none. No descriptor can hold it."""

_TICKS = re.compile("`+")
_OPENING = re.compile(r"\\.|(`+)")


def outside_code(paragraph: str, change: Callable[[str], str]) -> str:
    """The paragraph after a change that sees `CODE` for each code span, and keeps every one."""
    if "`" not in paragraph:
        return change(paragraph)
    prose, code = split_code(paragraph)
    changed = change(prose)
    # Two that came to touch would read as one.
    first, *rest = re.sub(f"{CODE}(?={CODE})", f"{CODE} ", changed).split(CODE)
    return first + "".join(span + after for span, after in zip(code, rest, strict=True))


def split_code(paragraph: str) -> tuple[str, list[str]]:
    """The paragraph with `CODE` for each code span, and those spans."""
    paragraph = paragraph.replace(CODE, "\ufffd")
    spans = list(backticked(paragraph))
    code = [paragraph[start:end] for start, end in spans]
    return substituted(paragraph, ((*span, CODE) for span in spans)), code


def has_loose_backtick(paragraph: str) -> bool:
    """Whether backticks that came later could close some of the paragraph's."""
    return any(not paragraph[start:end].strip("`") for start, end in backticked(paragraph))


def backticked(text: str) -> Iterator[tuple[int, int]]:
    """Where each code span is, and each run of backticks that opens none."""
    last = {len(run[0]): run.start() for run in _TICKS.finditer(text)}
    position = 0
    while last and (opening := _OPENING.search(text, position)):
        position = opening.end()
        if ticks := opening[1]:
            if last.get(len(ticks), 0) > position:
                position = next(r.end() for r in _TICKS.finditer(text, position) if r[0] == ticks)
            yield opening.start(), position


def blanked(text: str, spans: Iterable[tuple[int, int]], filler: str) -> str:
    """Put a filler in place of each character of these stretches, so that no offset moves."""
    return substituted(text, ((start, end, filler * (end - start)) for start, end in spans))

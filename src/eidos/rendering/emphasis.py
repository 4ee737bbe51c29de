"""Taking emphasis marks out of a paragraph, while globs, names and code keep their stars."""

import re
from collections.abc import Callable

from eidos.rendering.structure import has_emphasis

CODE_SPAN = r"(?<![`\\])(?P<ticks>`++)(?s:.{1,2000}?)(?<!`)(?P=ticks)(?!`)"

_MAYBE = re.compile(r"\*|(?<![^\W_])_|_(?![^\W_])")
_TOKEN = re.compile(
    rf"{CODE_SPAN}|\\.|https?://[^\s*]*[^\s*_]|(?<!\w)__[a-z][a-z0-9_]{{0,40}}__"
    r"|(?P<run>\*++|_++)"
)
_LITERAL = re.compile(rf"{CODE_SPAN}|(?<![^\s`])(?P<word>[^\s`*_]*+[*_][^\s`]*+)")


def without_emphasis(paragraph: str, *, is_markdown: bool = False) -> str:
    """The paragraph with no emphasis.

    Marks round words are removed: all of them from Markdown, and only those of `**bold**` from
    other text, where `*backup*` may well be a glob. A word whose stars or underscores would still
    read as emphasis, as in `src/*.py and tests/*.py`, becomes a code span.
    """
    if not _MAYBE.search(paragraph):
        return paragraph
    text = _unpaired(paragraph, only_bold=not is_markdown)
    if len(_MAYBE.findall(text)) < 2 or not has_emphasis(text):
        return text
    coded = _LITERAL.sub(_as_code, text)
    return re.sub(r"\\.|[*_]", _escape, text) if has_emphasis(coded) else coded


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """The text with `change` applied to each stretch between its code spans."""
    pieces: list[str] = []
    done = 0
    for span in re.finditer(CODE_SPAN, text):
        pieces += (change(text[done : span.start()]), span[0])
        done = span.end()
    return "".join(pieces) + change(text[done:])


def _unpaired(text: str, *, only_bold: bool) -> str:
    """The text without the runs of marks that open and close a stretch of words."""
    keep = list(text)
    opened: dict[str, list[list[int]]] = {"*": [], "_": []}
    for match in _TOKEN.finditer(text):
        run = match["run"]
        if not run or len(run) > 3 or (only_bold and not run.startswith("**")):
            continue
        start, end = match.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 2].ljust(2)
        waiting, marks = opened[run[0]], list(range(start, end))
        if waiting and _closes(run, before, after):
            while waiting and marks:
                keep[waiting[-1].pop()] = keep[marks.pop(0)] = ""
                if not waiting[-1]:
                    waiting.pop()
        elif _opens(run, before, after):
            waiting.append(marks)
    return "".join(keep)


def _opens(run: str, before: str, after: str) -> bool:
    is_glob = after[0] in "/." and not (run == "**" and after[1].isalnum())
    in_word = before.isalnum() and (run != "**" or before.isascii())
    return not (after[0].isspace() or is_glob or in_word or before in "/.=")


def _closes(run: str, before: str, after: str) -> bool:
    if before.isspace():
        return False
    in_glob = before in "/_" or (after[0] == "." and after[1].isalnum())
    return run == "**" or not (after[0].isalnum() or (run == "*" and in_glob))


def _as_code(match: re.Match[str]) -> str:
    word = match["word"]
    if not word or not _MAYBE.search(word) or not word.strip("*_"):
        return match[0]
    core = word.rstrip(".,;:")
    opening = "(" if core.startswith("(") and core.endswith(")") else ""
    core = core[1:-1] if opening else core
    return f"{opening}`{core}`{word[len(opening + core) :]}"


def _escape(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) == 2 else f"\\{match[0]}"

"""Taking inline marks out of a paragraph, while globs, names and code keep their stars."""

import re
from functools import partial

from eidos.syntax.code_spans import CODE, has_loose_backtick, outside_code, split_code

_MAYBE = re.compile(r"\*|(?<![^\W_])_|_(?![^\W_])")
_TOKEN = re.compile(
    r"(?=[\\h*_])"  # Spares the search a try of each choice at every other character.
    rf"(?:\\.|https?://[^\s*\\{CODE}]*[^\s*_\\{CODE}]|(?<!\w)__[a-z][a-z0-9_]{{0,40}}__"
    r"|(?P<run>\*++|_++))"
)
_LINK = re.compile(
    r"(?<![\w\]\\])!?\[((?:\\.|[^][\\\n])*+)\]\(([^()\s]*(?:\([^()\s]*\)[^()\s]*)?)\)"
)
_MARK = re.compile(r"[*_`[\\]")
_SPLIT_BOLD = re.compile(r"^\*\*(?=\w)|(?<=[\w.!?:])\*\*$")
_ESCAPE = re.compile(r"\\([][*_`|<>#])")
_LITERAL = re.compile(r"(?<!\S)[^\s*_]*+[*_]\S*+")


def without_emphasis(paragraph: str) -> str:
    """A value with no emphasis. Only `**bold**` loses its marks: `*backup*` may well be a glob."""
    if not _MAYBE.search(paragraph):
        return paragraph
    plain = outside_code(paragraph, partial(unpaired, only_bold=True))
    # Marks that alone part two code spans stay: a space in their place would change the value.
    return literal(plain if plain.count(" ") == paragraph.count(" ") else paragraph)


def without_marks(text: str) -> str:
    """The text on one line, with no emphasis, link marks, escapes or backticks round code."""
    if _MARK.search(text):
        prose, code = split_code(text)
        prose = _ESCAPE.sub(r"\1", _SPLIT_BOLD.sub("", unpaired(unlinked(prose))))
        spans = (span.strip("`").strip() or span for span in code)
        text = re.sub(CODE, lambda _: next(spans), prose)
    return " ".join(text.split())


def unlinked(text: str) -> str:
    """A text that has no code, with each link or image as `label (address)`."""
    if "](" not in text:
        return text
    return _LINK.sub(lambda link: f"{link[1]} ({link[2]})".strip() if link[2] else link[1], text)


def literal(paragraph: str) -> str:
    """The paragraph, such that none of its stars and underscores reads as emphasis.

    Where some would, as in `src/*.py and tests/*.py`, their words become code spans.
    """
    if len(_MAYBE.findall(paragraph)) < 2:
        return paragraph
    from eidos.syntax.markdown import has_emphasis

    if not has_emphasis(paragraph):
        return paragraph
    # A loose backtick would pair with one of a new span.
    if not has_loose_backtick(paragraph):
        coded = outside_code(paragraph, partial(_LITERAL.sub, _as_code))
        if not has_emphasis(coded):
            return coded
    return outside_code(paragraph, _escaped)


def unpaired(text: str, *, only_bold: bool = False) -> str:
    """A text that has no code, without the runs of marks that open and close a stretch of words."""
    if "*" not in text and "_" not in text:
        return text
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
    word = match[0]
    if not _MAYBE.search(word) or not word.strip("*_"):
        return word
    if CODE in word or "`" in word:
        return _escaped(word)
    core = word.rstrip(".,;:")
    opening = "(" if core.startswith("(") and ")" not in core[:-1] else ""
    core = core.removeprefix(opening)
    core = core.removesuffix(")") if core.count(")") > core.count("(") else core
    return f"{opening}`{core}`{word[len(opening + core) :]}"


def _escaped(text: str) -> str:
    return re.sub(rf"(\\.)|{_MAYBE.pattern}", lambda match: match[1] or f"\\{match[0]}", text)

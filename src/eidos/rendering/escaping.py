"""Values kept within bounds, so that none is taken for a prompt's own structure."""

import re

BLOCK_MARK = (
    r"(?:\#{1,6}|[-+*]|\d{1,9}[.)])(?:[ \t]|$)|>|```|~~~|[-=_*][-=_* \t]*$|[:|][:| \t]*-[-:| \t]*$"
)
"""A pattern for what starts a Markdown block, or turns the line above into one."""

_OPENS_BLOCK = re.compile(rf"{BLOCK_MARK}|<[A-Za-z/!?]|\[[^]]*\]:")
_HAS_BLOCK = re.compile(
    rf"^(?:[ \t]*(?:{_OPENS_BLOCK.pattern}|-[-: \t]*\|[-:| \t]*$)|    |\t)", re.MULTILINE
)
_STEP = re.compile(r"(?m)^((?: {2,3})?(?:-|\d{1,9}\.)) +(?=\w)")
_HAS_CODE = re.compile(r"^(?:[ \t]*(?:```|~~~)|    |\t)", re.MULTILINE)


def steps_in(text: str) -> list[str]:
    """Part a value into its opening words, which may be none, and the steps that it lists."""
    if "\n" not in text or _HAS_CODE.search(text):
        return [text]
    first, *rest = _STEP.split(text)
    steps = zip(rest[::2], rest[1::2], strict=True)
    return [first.strip(), *(f"{mark} {escaped(inline(words.strip()))}" for mark, words in steps)]


def inline(text: str) -> str:
    """A value that can follow other words without starting a block of its own.

    Its lines are joined. If it holds code, whose lines matter, it is fenced on lines of its own.
    """
    if "\n" not in text:
        return text
    if _HAS_CODE.search(text):
        return f"\n{fenced(text)}\n"
    return " ".join(stripped for line in text.split("\n") if (stripped := line.strip()))


def escaped(text: str) -> str:
    """A value that can start a line without being read as a heading, a list or the like."""
    if "\n" in text:
        text = inline(text)
    if text[:1].isalpha() or not _OPENS_BLOCK.match(text):
        return text
    digits = len(text) - len(text.lstrip("0123456789"))
    return f"{text[:digits]}\\{text[digits:]}"


def has_blocks(text: str) -> bool:
    """Whether a text of several lines has any that Markdown would take for structure."""
    return "\n" in text and _HAS_BLOCK.search(text) is not None


def fenced(text: str) -> str:
    """The text as a code block, indented so that none of its lines stands where a heading would."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join(f"  {line}" if line else "" for line in (fence, *text.split("\n"), fence))

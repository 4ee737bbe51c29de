"""Characters that a reader cannot see: which are harmless, which are noise, which can deceive."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from eidos.problems import Code, Problem, Severity
from eidos.syntax.files import refusal
from eidos.syntax.lines import substituted

_FLAG = "\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f"
_DECEPTIVE = (
    "[\u202a-\u202e\u2066-\u2069\ud800-\udfff]|[\U000e0000-\U000e007f]+"
    "|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}"  # One selects a glyph; a run spells hidden text.
)
_COLOUR = "\x1b\\[[0-9;]{0,20}m"
_STRAY = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b-\u200f\u2028\u2029\ufeff\ufffe\uffff]"
_SUSPECT = re.compile(f"(?P<flag>{_FLAG})|(?P<deceptive>{_DECEPTIVE})|{_COLOUR}|{_STRAY}")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdcf\ufdf0-\ufefc]")
_ESCAPED_FENCE = re.compile("\u200b(?:```|~~~)|`\u200b`|~\u200b~|(?:```|~~~)\u200b")
_PLAIN_ASCII = b"\t\n" + bytes(range(0x20, 0x7F))
_LINE_BREAKS = "\u2028\u2029"
_MOST_REPORTED = 20
_MOST_DROPPED = 50_000


def hidden_characters(text: str) -> Iterator[re.Match[str]]:
    """Each banned character. Those that an emoji, a script or a nested fence needs are not."""
    if text.isascii() and text.isprintable():
        return
    # Searching only what is not plain ASCII is many times quicker, and mostly finds nothing.
    unusual = text.encode(errors="surrogatepass").translate(None, _PLAIN_ASCII)
    if not _SUSPECT.search(unusual.decode(errors="surrogatepass")):
        return
    for match in _SUSPECT.finditer(text):
        if not match["flag"] and not _is_needed(text, match.start()):
            yield match


def describe(char: str) -> str:
    """A character by number and name: `U+200B (zero width space)`."""
    kind = "lone surrogate" if "\ud800" <= char <= "\udfff" else "control character"
    return f"U+{ord(char):04X} ({unicodedata.name(char, kind).lower()})"


def scrub(text: str, *, first_line: int = 1, line_break: str = "\n") -> tuple[str, list[Problem]]:
    """The text without banned characters, and where they were.

    One that can hide or reorder instructions is an error. The rest are warnings.
    """
    found = list(islice(hidden_characters(text), _MOST_DROPPED + 1))
    if len(found) > _MOST_DROPPED:
        detail = f"Over {_MOST_DROPPED:,} characters are invisible. Delete them."
        raise refusal(Code.HIDDEN_CHARACTER, detail, first_line)
    changes, problems = [], []
    reported = {"error": 0, "warning": 0}
    for match in found:
        start, is_break = match.start(), match[0] in _LINE_BREAKS
        changes.append((start, match.end(), line_break if is_break else ""))
        severity: Severity = "error" if match["deceptive"] else "warning"
        reported[severity] += 1
        if reported[severity] > _MOST_REPORTED:
            continue
        outcome = "read as a line break" if is_break else "dropped"
        fault = f"is invisible, and was {outcome}. Delete it from the file."
        if match["deceptive"]:
            fault = "can hide or reorder text for a reader. Delete it."
        detail = f"{describe(match[0][0])} {fault}"
        line = first_line + text.count("\n", 0, start)
        column = start - text.rfind("\n", 0, start)
        problems.append(Problem(Code.HIDDEN_CHARACTER, detail, (), severity, None, line, column))
    return substituted(text, changes), problems


def trim(text: str) -> str:
    """The text without outer white space, but for the indent of a code block that opens it."""
    trimmed = text.strip()
    if "\n" not in trimmed:
        return trimmed
    indent = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    return indent + trimmed if indent.startswith(("    ", "\t")) else trimmed


def _is_needed(text: str, index: int) -> bool:
    char = text[index]
    before, after = text[max(index - 1, 0) : index], text[index + 1 : index + 2]
    if char == "\u200b":
        return bool(_ESCAPED_FENCE.search(text, max(index - 3, 0), index + 4))
    if char in "\u200c\u200d":
        in_emoji = char == "\u200d" and _is_pictograph(before) and _is_pictograph(after)
        return in_emoji or _is_shaped(before) or _is_shaped(after)
    if char in "\u200e\u200f\u061c":
        return bool(_RIGHT_TO_LEFT.search(text, max(index - 200, 0), index + 200))
    return False


def _is_pictograph(char: str) -> bool:
    return char == "\ufe0f" or "\u2190" <= char <= "\u2bff" or "\U0001f000" <= char <= "\U0001faff"


def _is_shaped(char: str) -> bool:
    """Whether a joiner beside this letter changes how it is drawn: Hebrew to Mongolian."""
    in_script = "\u0590" <= char <= "\u1cff" or "\ua800" <= char <= "\uabff"
    return in_script and unicodedata.category(char)[0] in "LMN"

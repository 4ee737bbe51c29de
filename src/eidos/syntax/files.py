"""A file's text, however an editor saved it."""

import codecs
import errno
import re
import stat
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.problems import Code, Problem
from eidos.syntax.lines import Lines

MAX_FILE_BYTES = 16 * 1024 * 1024

BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY = "The file is binary, not text. Save it as UTF-8 text."


def read_text(path: Path) -> tuple[str, list[Problem]]:
    """Read a file as `decode` reads bytes."""
    return decode(read_bytes(path))


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read a regular file of at most `limit` bytes, or raise `AgentValidationError`."""
    try:
        # Opening a pipe or a device could wait for ever.
        status, raw = path.stat(), None
        if stat.S_ISREG(status.st_mode):
            with path.open("rb") as file:
                raw = file.read(min(status.st_size, limit) + 1)
    except OSError as error:
        raise refusal(Code.UNREADABLE, _why_unreadable(path, error)) from None
    if raw is None:
        raise refusal(Code.UNREADABLE, "This is not a regular file. Name a file.")
    if len(raw) > limit:
        raise refusal(Code.TOO_LARGE, f"The file is larger than {limit >> 20} MiB. Split it.")
    return raw


def decode(raw: bytes) -> tuple[str, list[Problem]]:
    """Turn bytes into text with plain newlines and no byte-order mark.

    A guessed encoding gives the `encoding` warning. Such a file must never be rewritten.
    """
    problems: list[Problem] = []
    text = raw.decode(errors="replace")
    if text.encode() != raw or _is_binary(text):
        text, problems = _not_utf8(raw)
    text = _plain(text).removesuffix("\x1a")
    if not text.strip():
        raise refusal(Code.EMPTY_FILE, "The file is empty. Write its content, or delete it.")
    return text, problems


def _plain(text: str) -> str:
    return re.sub("\r(?:\r?\n)?", "\n", text.lstrip("\ufeff"))


def refusal(code: Code, detail: str, line: int = 1, column: int = 1) -> AgentValidationError:
    """The error for a file that cannot be read any further."""
    return AgentValidationError([Problem(code, detail, line=line, column=column)])


def pasting_slip(text: str) -> str | None:
    """The fix for what text pasted from a page or a chat often brings, if this text has it."""
    if text.lstrip().startswith("```"):
        return "Delete the ``` lines round the content."
    if match := re.search("(?m)(?:^ *|:)\u00a0", text):
        line = text.count("\n", 0, match.end()) + 1
        return f"Line {line} has a no-break space (U+00A0). Replace it with a plain one."
    return None


def _why_unreadable(path: Path, error: OSError) -> str:
    # The shells of Windows pass a wildcard on as it is, and Windows calls such a name invalid.
    if "*" in str(path) and error.errno in (errno.ENOENT, errno.EINVAL):
        return "There is no such file or folder, and Eidos expands no wildcards. Name the folder."
    if isinstance(error, FileNotFoundError):
        return "There is no such file or folder. Check the path."
    return f"The file cannot be read: {error.strerror}. Check its path and permissions."


def _not_utf8(raw: bytes) -> tuple[str, list[Problem]]:
    """Read bytes in the encoding that chardet ranks first. Refuse binary data and damaged text."""
    import chardet

    found = chardet.detect(raw, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    encoding, is_marked = found["encoding"], raw.startswith(BYTE_ORDER_MARKS)
    if encoding is None and not is_marked:
        raise refusal(Code.BINARY_FILE, _BINARY)
    valid = re.split("[\udc80-\udcff]", raw.decode(errors="surrogateescape"), maxsplit=1)[0]
    shown = _plain(valid)
    line, column = Lines(shown).position(len(shown))
    detail = "This byte does not fit the file's encoding. Retype it, and save as UTF-8."
    damaged = refusal(Code.ENCODING, detail, line, column)
    # Whole UTF-8 characters before the bad byte would be garbled by any other reading.
    if not valid.isascii() and "\0" not in valid:
        raise damaged
    try:
        text = raw.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise damaged from None
    if _is_binary(text):
        raise refusal(Code.BINARY_FILE, _BINARY)
    if is_marked:
        return text, []
    detail = f"The file is not UTF-8, and was read as {encoding}, by a guess. Save it as UTF-8."
    return text, [Problem(Code.ENCODING, detail, (), "warning", line=line, column=column)]


def _is_binary(text: str) -> bool:
    sample = text[:8192]
    controls = len(_CONTROL.findall(sample))
    return controls > 2 and controls > len(sample) / 20


def read_given(path: Path) -> tuple[str, list[Problem]]:
    """The text and any warning about it, as `read_text` gives them. Each problem names the path."""
    try:
        text, warnings = decode(_standard_input() if str(path) == "-" else read_bytes(path))
    except AgentValidationError as error:
        raise AgentValidationError(in_file(path, error.problems)) from None
    return text, in_file(path, warnings)


def in_file(path: Path, problems: Iterable[Problem]) -> list[Problem]:
    """Give each problem the path of the file that it was found in."""
    return [replace(problem, path=str(path)) for problem in problems]


def _standard_input() -> bytes:
    raw = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(raw) > MAX_FILE_BYTES:
        raise refusal(Code.TOO_LARGE, "The input is larger than 16 MiB. Split it.")
    return raw

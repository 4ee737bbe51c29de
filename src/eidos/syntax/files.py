"""A file's text, however an editor saved it."""

import codecs
import errno
import math
import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.problems import Code, Problem

MAX_FILE_BYTES = 16 * 1024 * 1024

# In order of preference. charset-normalizer offers the first two only after a byte-order mark.
_UNICODE = ("utf_32", "utf_16", "utf_16_le", "utf_16_be", "utf_8")
_UNMARKED = ("utf_16_le", "utf_16_be")
_WINDOWS = "cp1252"
_LATIN_OPENING = re.compile(r"[\x01-\xff]{4}|[\x01-\xff]+\Z")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_NEWLINE = re.compile("\r\r?\n|\r")


def read_text(path: Path) -> tuple[str, list[Problem]]:
    """Read a file as `decode` reads bytes."""
    return decode(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    """Read a regular file of at most `MAX_FILE_BYTES`, or raise `AgentValidationError`."""
    try:
        # Opening a pipe or a device could wait for ever.
        status, raw = path.stat(), None
        if stat.S_ISREG(status.st_mode):
            with path.open("rb") as file:
                raw = file.read(min(status.st_size, MAX_FILE_BYTES) + 1)
    except OSError as error:
        raise refusal(Code.UNREADABLE, _why_unreadable(path, error)) from None
    if raw is None:
        raise refusal(Code.UNREADABLE, "This is not a regular file. Name a file.")
    if len(raw) > MAX_FILE_BYTES:
        raise refusal(Code.TOO_LARGE, "The file is larger than 16 MiB. Split it.")
    return raw


def decode(raw: bytes) -> tuple[str, list[Problem]]:
    """Bytes as text with plain newlines and no byte-order mark, and any warning about it."""
    readings = _readings(raw)
    encoding = next((name for name in _UNICODE if name in readings), _WINDOWS)
    problems = [_not_unicode(raw, _WINDOWS in readings)] if encoding == _WINDOWS else []
    text = readings[encoding]
    if _is_binary(text):
        raise _binary()
    text = _NEWLINE.sub("\n", text.lstrip("\ufeff")).removesuffix("\x1a")
    if not text.strip():
        raise refusal(Code.EMPTY_FILE, "The file is empty. Write its content, or delete it.")
    return text, problems


def starts_with_bom(path: Path) -> bool:
    """Whether the file on disk starts with a byte-order mark, which `read_text` drops."""
    if not os.path.isfile(path):
        return False
    with suppress(OSError), path.open("rb") as file:
        return file.read(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return False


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


def _readings(raw: bytes) -> dict[str, str]:
    """The text in each encoding that the bytes are valid in."""
    from charset_normalizer import from_bytes

    # Its ranking by plausibility is not used, and so is given the least to do: it takes UTF-8
    # that is rich in emoji or box lines for another encoding, and short files for Chinese.
    matches = from_bytes(
        raw,
        cp_isolation=[*_UNICODE, _WINDOWS],
        preemptive_behaviour=False,
        threshold=math.inf,
        steps=1,
        chunk_size=8,
    )
    # Almost any bytes are valid UTF-16, so without a mark it must open with Latin text.
    return {
        match.encoding: str(match)
        for group in matches
        for match in (group, *group.submatch)  # Grouped by a hash that different texts can share.
        if match.encoding not in _UNMARKED or _LATIN_OPENING.match(str(match))
    }


def _not_unicode(raw: bytes, fits_windows: bool) -> Problem:
    """The warning for a Windows-1252 file. Binary data and damaged UTF-8 are refused."""
    escaped = raw.decode(errors="surrogateescape")
    if "\0" in escaped or _is_binary(escaped):
        raise _binary()
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise refusal(Code.ENCODING, "The file is damaged UTF-16. Save it again, as UTF-8.")
    valid = re.split("[\udc80-\udcff]", escaped, maxsplit=1)[0]
    lines = _NEWLINE.sub("\n", valid.lstrip("\ufeff")).split("\n")
    line, column = len(lines), len(lines[-1]) + 1
    # Valid multi-byte characters before the bad byte mean damaged UTF-8, which would be garbled.
    if not fits_windows or not valid.isascii():
        detail = "This byte is not valid UTF-8. Retype the character, and save as UTF-8."
        raise refusal(Code.ENCODING, detail, line, column)
    detail = "The file is not UTF-8, and was read as Windows-1252. Save it as UTF-8."
    return Problem(Code.ENCODING, detail, (), "warning", line=line, column=column)


def _is_binary(text: str) -> bool:
    sample = text[:8192]
    controls = len(_CONTROL.findall(sample))
    return controls > 2 and controls > len(sample) / 20


def _binary() -> AgentValidationError:
    return refusal(Code.BINARY_FILE, "The file is binary, not text. Save it as UTF-8 text.")

"""Writing a file whole or not at all."""

import os
import shutil
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from eidos.errors import EidosError

_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5)
_GRACE_SECONDS = 2
_DRAFT = ".eidos-draft-{}.tmp"


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, as UTF-8 with the text's own newlines. Folders are made."""
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
        if path.exists():
            shutil.copymode(path, draft)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give an empty draft to write to, which takes the file's place if the block ends well."""
    draft = path.parent / _DRAFT.format(os.urandom(6).hex())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned_drafts(path.parent.absolute())
        try:
            with draft.open("xb") as held:
                with suppress(OSError):  # Some network drives have no locks.
                    _lock(held)
                yield draft
                draft.touch()
            _replace(draft, path)
        except BaseException:
            with suppress(OSError):
                draft.chmod(stat.S_IWRITE)  # Windows deletes no read-only file.
            draft.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise unwritable(path, error) from None


def lock_file(path: Path) -> Path:
    """Name the lock of a file or folder. It lies outside the repository, and is each user's own.

    A lock's file cannot be deleted safely, so all paths share 256 of them.
    """
    import tempfile

    user = zlib.crc32(os.fsencode(os.path.expanduser("~")))
    share = zlib.crc32(os.fsencode(os.path.realpath(path))) % 256
    return Path(tempfile.gettempdir(), f"eidos-{user:08x}-{share:02x}.lock")


def unwritable(path: Path, error: OSError) -> EidosError:
    """The error for a file or folder that the system would not write."""
    fix = "Check the folder, its permissions and the free space."
    return EidosError(f"{path} cannot be written: {error.strerror}. {fix}")


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses for as long as a reader, such as a virus scanner, has either file open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    return os.replace(draft, path)


def _lock(draft: BinaryIO) -> None:
    """Mark a draft as in use until it is closed. Windows deletes no open file as it is."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)


@lru_cache(maxsize=1024)  # Once for a folder, which may be a cache of many thousand files.
def _clear_abandoned_drafts(folder: Path) -> None:
    """Delete the drafts that killed processes left."""
    for draft in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):
            status = draft.lstat()
            # A live draft is unlocked for a moment as it is made, and as it is moved.
            if stat.S_ISREG(status.st_mode) and time.time() - status.st_mtime > _GRACE_SECONDS:
                with draft.open("rb") as file:
                    _lock(file)
                draft.unlink()

"""Reads and writes a run's files, so that a crash never leaves one that only looks complete."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal, TextIO, TypeVar

from eidos.descriptor.record import Record
from eidos.descriptor.vocabulary import Vocabulary
from eidos.errors import EidosError
from eidos.syntax import writing
from eidos.syntax.credentials import masked, secrets_in

R = TypeVar("R", bound=Record)

VERSION = 1

_DAMAGED = "is damaged. Repeat the command that made the run, to mend it."
_LOCK = ".lock"
MANIFEST = "run.json"
CASES = "cases.jsonl"
JOURNAL = "journal.jsonl"
RESULTS = "results.jsonl"
REPORTS = ("report.json", "junit.xml", "report.html")

Kind = Literal["eval", "test"]
_COMMANDS = {"eval": "`eidos eval run`", "test": "`eidos test`"}


class RunManifest(Record):
    """What a run was asked to do."""

    run_version: int = VERSION
    kind: Kind = "eval"
    judge: str = ""
    checker: str = ""
    model: str | None = None
    cases: int = 0
    unread: int = 0
    """How many errors there were in the files that the cases came from."""
    unread_errors: tuple[str, ...] = ()
    """The first few of those errors, as they were printed."""
    vocabularies: tuple[Vocabulary, ...] = ()


def read_manifest(folder: Path, kind: Kind = "eval") -> RunManifest:
    """The manifest of the run in a folder."""
    path = folder / MANIFEST
    if not os.path.isfile(path):
        raise EidosError(f"{folder} holds no run. Give the --out folder of `eidos eval run`.")
    with reading(path, "is damaged, or is not Eidos's. Use another folder.") as file:
        data = json.load(file)
        if data["run_version"] > VERSION:
            raise EidosError(
                f"{folder} was written by a later release of Eidos. Upgrade to read it."
            )
        manifest = RunManifest.model_validate(data)
    if manifest.kind != kind:
        found, wanted = _COMMANDS[manifest.kind], _COMMANDS[kind]
        raise EidosError(f"{folder} holds a run of {found}, not of {wanted}. Use another folder.")
    return manifest


@contextmanager
def claimed(folder: Path, kind: Kind = "eval") -> Iterator[None]:
    """Holds a folder for one run. It must hold a run already, or none of a run's files."""
    from filelock import FileLock, Timeout

    if os.path.lexists(folder / MANIFEST):
        read_manifest(folder, kind)
    elif taken := [n for n in (CASES, JOURNAL, RESULTS, *REPORTS) if os.path.lexists(folder / n)]:
        raise EidosError(f"{folder} has a {taken[0]} that is no run's. Use another folder.")
    if links := [name for name in (CASES, JOURNAL, RESULTS) if os.path.islink(folder / name)]:
        raise EidosError(f"{folder / links[0]} is a link, which no run writes. Use another folder.")
    is_new = not os.path.lexists(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0) as lock:
            try:
                yield
            finally:
                if is_new and not (folder / MANIFEST).exists():  # The run never began.
                    with suppress(OSError):
                        if sys.platform == "win32":  # It deletes no file that is open.
                            lock.release()
                        (folder / _LOCK).unlink(missing_ok=True)
                        folder.rmdir()
    except Timeout:
        raise EidosError(f"A run is using {folder}. Wait for it, or use another folder.") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise writing.unwritable(Path(error.filename or folder), error) from None


def begin(folder: Path, manifest: RunManifest) -> None:
    """Write a run's manifest. Should it be cut short, no earlier outcome must pass for its own."""
    for name in (*REPORTS, RESULTS):
        (folder / name).unlink(missing_ok=True)
    writing.write_text(folder / MANIFEST, line_of(manifest.replace(**dict(manifest))))


@contextmanager
def reading(path: Path, damage: str = _DAMAGED) -> Iterator[BinaryIO]:
    """Open one of a run's files. Whatever the block cannot make sense of is damage."""
    try:
        with path.open("rb") as file:
            yield file
    except (FileNotFoundError, ValueError, TypeError, KeyError, RecursionError):
        raise EidosError(f"{path} {damage}") from None
    except OSError as error:
        fix = "Check that it is a file, and its permissions."
        raise EidosError(f"{path} cannot be read: {error.strerror}. {fix}") from None


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file to write piece by piece, which takes the place of `path` only once it is whole."""
    with writing.replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def line_of(record: Record) -> str:
    """Write a record as one line of a file, without any secret."""
    line = record.model_dump_json(exclude_unset=True)
    if secrets_in(line.replace('\\"', '"')):
        line = json.dumps(masked(record.to_dict()))
    return f"{line}\n"


def whole_lines(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each line with its offset. A last line that a crash cut short is skipped."""
    offset = 0
    for line in file:
        if line.endswith(b"\n"):
            yield offset, line
        offset += len(line)

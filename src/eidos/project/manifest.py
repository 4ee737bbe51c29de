"""The record of which files were built, or imported, and of their descriptors."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError, EidosError
from eidos.grouping import by_key
from eidos.syntax.files import decode
from eidos.syntax.writing import unwritable, write_text
from eidos.tree.tree import Tree

MANIFEST = ".eidos-manifest.json"
VERSION = 1
MAX_BYTES = 1024**3

PENDING = ".eidos-manifest.pending"
"""Holds, a line each, the entries of the files that a build is writing. A killed one leaves it."""


class Entry(NamedTuple):
    """One agent in one host's file. Paths are relative to the manifest, with forward slashes."""

    path: str
    target: str
    agent_id: str
    name: str
    """What the host knows the agent by."""
    source: str
    built: bool
    """Whether builds maintain the file. If not, it was only imported."""
    sha256: str = ""
    """Of the file's text when Eidos last knew it, whatever its newlines and encoding."""
    parts: str = ""
    """A checksum for each field that the file then held, to tell later which side changed it."""

    @property
    def checksums(self) -> dict[str, str]:
        """`parts`, by field."""
        pairs = (part.rpartition("=") for part in self.parts.split("; "))
        return {field: value for field, _, value in pairs}

    def as_of(self, text: str, reading: AgentDescriptor) -> "Entry":
        """The entry for the file as it is now."""
        parts = "; ".join(f"{k}={checksum(v)}" for k, v in fields_of(reading, self.target).items())
        return self._replace(sha256=digest(text), parts=parts)


class Manifest:
    """The entries of one folder's manifest, as a build or an import changes them."""

    def __init__(self, root: Path, tree: Tree | None = None) -> None:
        self.root = root
        self.before = read_manifest(root, tree)
        self.by_path = by_key((entry.path, entry) for entry in self.before)
        self.by_agent = by_key(((entry.agent_id, entry.target), entry) for entry in self.before)
        """The entries at the start, by id and host."""

    @property
    def entries(self) -> set[Entry]:
        """The entries as they are now."""
        return {entry for entries in self.by_path.values() for entry in entries}

    def add(self, entry: Entry) -> None:
        """Put an entry in the place of any that its agent had for that file."""
        entries = self.by_path[entry.path]
        entries[:] = [e for e in entries if e.name != entry.name and e.agent_id != entry.agent_id]
        entries.append(entry)

    def remove(self, entry: Entry) -> None:
        """Take an entry out."""
        self.by_path[entry.path] = [old for old in self.by_path[entry.path] if old != entry]


def digest(text: str) -> str:
    """A text's SHA-256."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def checksum(value: object) -> str:
    """A short mark of one field's value."""
    return digest(json.dumps(value))[:10]


def fields_of(agent: AgentDescriptor, target: str) -> dict[str, Any]:
    """The descriptor's fields, with each of one host's keys as `hosts.KEY`."""
    fields = agent.model_dump(mode="json", exclude_defaults=True)
    own = fields.pop("hosts", {}).get(target, {})
    return fields | {f"hosts.{key}": value for key, value in own.items()}


def relative(path: Path, root: Path) -> str:
    """A path as an entry holds it."""
    with suppress(ValueError):  # Links are not followed at first, as a host's folder may be one.
        return Path(os.path.abspath(path)).relative_to(os.path.abspath(root)).as_posix()
    real = Path(os.path.realpath(path.parent), path.name)
    try:
        return Path(os.path.relpath(real, os.path.realpath(root))).as_posix()
    except ValueError:  # On Windows, another drive.
        return real.as_posix()


def read_manifest(root: Path, tree: Tree | None = None) -> list[Entry]:
    """The entries of the manifest in a folder, with those of a build that did not finish."""
    tree = tree or Tree(root)
    entries = _stored(root / MANIFEST, tree)
    done = {entry.path: entry for entry in _pending(root, tree)}
    return [*(entry for entry in entries if entry.path not in done), *done.values()]


def announce(root: Path, entry: Entry) -> None:
    """Note the entry of a file before the file is written, so that no interruption loses it."""
    path = root / PENDING
    try:
        root.mkdir(parents=True, exist_ok=True)
        if path.is_symlink():
            path.unlink()
        with path.open("a", encoding="ascii") as file:
            # The line before may have been cut short.
            file.write("\n" + json.dumps({"schema_version": VERSION, "files": [entry._asdict()]}))
    except OSError as error:
        raise unwritable(path, error) from None


def write_manifest(root: Path, entries: Iterable[Entry]) -> None:
    """Replace the manifest, unless it already holds these entries."""
    ordered = sorted(set(entries))
    if ordered != _stored(root / MANIFEST, Tree(root)):
        data = {"schema_version": VERSION, "files": [entry._asdict() for entry in ordered]}
        text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
        # A byte of a file's name that is not UTF-8 becomes an escape, which JSON reads back.
        write_text(root / MANIFEST, text.encode(errors="backslashreplace").decode())
    with suppress(OSError):
        (root / PENDING).unlink()


def _stored(path: Path, tree: Tree) -> list[Entry]:
    if not tree.kind(path):
        return []
    try:
        return _entries(_text(path, tree), path)
    except ValueError:
        fix = "Restore it from version control, or delete it and run `eidos import`."
        raise EidosError(f"{path} is damaged, or has a merge conflict. {fix}") from None


def _pending(root: Path, tree: Tree) -> Iterator[Entry]:
    """The announced entries whose files were written."""
    lines: list[str] = []
    with suppress(ValueError):
        lines = _text(root / PENDING, tree).split("\n")
    for line in lines:
        with suppress(ValueError, AgentValidationError):
            (entry,) = _entries(line, root / PENDING)
            if digest(tree.text(root / entry.path)[0]) == entry.sha256:
                yield entry


def _text(path: Path, tree: Tree) -> str:
    """A file's text, which may be far longer than any that a person writes."""
    with suppress(AgentValidationError):
        if tree.is_file(path):
            return decode(tree.read(path, MAX_BYTES))[0]
    raise ValueError(path)


def _entries(text: str, path: Path) -> list[Entry]:
    try:
        data = json.loads(text)
        if data["schema_version"] != VERSION:
            raise EidosError(f"{path} was written by a later release of Eidos. Upgrade Eidos.")
        entries = [Entry(*(entry[key] for key in Entry._fields)) for entry in data["files"]]
        for entry in entries:
            # Both fail on anything but a text, and the second on one that no path can hold.
            texts = "".join(entry._replace(built=""))  # type: ignore[arg-type]
            if b"\0" in texts.encode(errors="surrogateescape"):
                raise ValueError(entry)
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError(path) from error
    return entries

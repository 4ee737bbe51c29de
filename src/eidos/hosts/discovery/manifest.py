"""The record of which files were built, or imported, and of their descriptors."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError, EidosError
from eidos.hosts.discovery.scanning import MANIFEST
from eidos.syntax.files import read_text
from eidos.syntax.writing import write_text

VERSION = 1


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
    sha256: str
    """Of the file's text when Eidos last knew it, whatever its newlines and encoding."""
    parts: str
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


def read_manifest(root: Path) -> list[Entry]:
    """The entries of the manifest in a folder, which has none if there is no manifest."""
    path = root / MANIFEST
    if not os.path.lexists(path):
        return []
    fix = "Restore it from version control, or delete it and build again."
    try:
        data = json.loads(read_text(path)[0])
        if data["schema_version"] != VERSION:
            raise EidosError(f"{path} was written by a later release of Eidos. Upgrade Eidos.")
        entries = [Entry(**{key: entry[key] for key in Entry._fields}) for entry in data["files"]]
    except (AgentValidationError, ValueError, KeyError, TypeError, RecursionError):
        raise EidosError(f"{path} is damaged, or has a merge conflict. {fix}") from None
    for entry in entries:
        texts = [value for key, value in entry._asdict().items() if key != "built"]
        if not all(isinstance(text, str) and "\0" not in text for text in texts):
            raise EidosError(f"{path} is damaged. {fix}")
    return entries


def write_manifest(root: Path, entries: Iterable[Entry]) -> None:
    """Replace the manifest, unless it already holds these entries."""
    ordered = sorted(set(entries))
    if ordered != read_manifest(root):
        data = {"schema_version": VERSION, "files": [entry._asdict() for entry in ordered]}
        write_text(root / MANIFEST, json.dumps(data, indent=2, ensure_ascii=False) + "\n")

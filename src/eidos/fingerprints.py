"""Hashes of data and of source code, for use as cache keys."""

import hashlib
import json
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable


def fingerprint(*parts: object) -> str:
    """A SHA-256 of JSON data."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def code_fingerprint(*packages: str) -> str:
    """A hash of the name and source of every module in these packages and their sub-packages."""
    return fingerprint(*(module for name in packages for module in _modules(files(name), name)))


def _modules(folder: Traversable, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _modules(entry, f"{prefix}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{prefix}/{entry.name}", entry.read_text("utf-8")

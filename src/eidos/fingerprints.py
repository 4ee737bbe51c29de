"""Hashes of data and of source code, for use as cache keys."""

import hashlib
import json
from importlib import import_module
from pathlib import Path


def fingerprint(*parts: object) -> str:
    """A SHA-256 of JSON data."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def code_fingerprint(*packages: str) -> str:
    """A hash of the modules and learned weights in these packages and their sub-packages."""
    digests = []
    for package in packages:
        folder = Path(import_module(package).__path__[0])
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.bin")]):
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
            digests.append((path.relative_to(folder).as_posix(), digest))
    return fingerprint(packages, digests)

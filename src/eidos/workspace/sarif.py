"""The parts of a SARIF 2.1.0 log that `check` and `review` share."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

import eidos


def log_of(rules: list[dict[str, Any]], **run: object) -> dict[str, Any]:
    """Make the log of one run."""
    driver = {"name": "eidos", "semanticVersion": eidos.__version__, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, **run}],
    }


def locations(path: Path, **region: int) -> list[dict[str, Any]]:
    """Give a result's one location."""
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    return [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}]

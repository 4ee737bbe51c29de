"""`init`: a first descriptor, with the schema that lets an editor complete and check it."""

import json
import os
from pathlib import Path

from eidos.errors import EidosError
from eidos.hosts.native.schema import file_schema
from eidos.syntax.writing import write_text
from eidos.workspace.sync.host_files import is_within

SCHEMA_FILE = "eidos.schema.json"

_EXAMPLE = f"""\
# yaml-language-server: $schema=../{SCHEMA_FILE}
name: Release reviewer
description: Reviews a change before it ships.
version: 0.1.0
slot: reviewer
slot_vocabulary: urn:eidos:vocab:slot
capabilities:
  - name: code-review
    description: Find defects in a diff and rank them by risk.
    tags: [review, release]
goals:
  - Keep regressions out of releases.
constraints:
  - Never deploy.
tools:
  allow: [read, search]
briefing: |
  Lead with the riskiest finding. Quote the line that each finding is about.
"""


def init(folder: Path) -> list[Path]:
    """Write the example and its schema, and give their paths. No descriptor is overwritten."""
    example, schema = folder / "agents" / "release-reviewer.yaml", folder / SCHEMA_FILE
    if os.path.lexists(example):
        raise EidosError(f"{example} already exists. Name another folder, or delete the file.")
    if not is_within(example.parent, folder):
        raise EidosError(f"{example.parent} is a link out of the project. Name another folder.")
    write_text(schema, json.dumps(file_schema(), indent=2) + "\n")
    write_text(example, _EXAMPLE)
    return [example, schema]

"""Records from a YAML or JSON file, with every fault placed at its line and column."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from eidos.errors import AgentValidationError
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.syntax.files import in_file, read_text, refusal
from eidos.syntax.json_text import parse_json
from eidos.syntax.nodes import Node
from eidos.syntax.yaml_text import parse_yaml

SCHEMA_VERSION = 1

R = TypeVar("R", bound=BaseModel)

_FILE_KEYS = ("schema_version", "$schema")


def parse_data(text: str, path: Path, problems: list[Problem]) -> list[Node]:
    """The documents of a file: JSON or TOML if its name says so, otherwise YAML."""
    if path.suffix.lower() == ".toml":
        from eidos.syntax.toml_text import parse_toml

        return [parse_toml(text, problems)]
    if path.suffix.lower() in (".json", ".jsonc"):
        return [parse_json(text, problems)]
    if roots := parse_yaml(text, problems):
        return roots
    raise refusal(Code.EMPTY_FILE, "The file holds no data. Write its content, or delete it.")


def listed(root: Node, plural: str, problems: list[Problem]) -> list[Node]:
    """A document's records: itself, or those listed under `plural`. Its version is checked."""
    version = root.entries.get("schema_version")
    if version and version.text not in (str(SCHEMA_VERSION), f"{SCHEMA_VERSION}.0"):
        if str(version.text).isdecimal() and version.text != "0":
            code, fix = Code.NEWER_SCHEMA, "Upgrade Eidos to read this file."
        else:
            code, fix = Code.INVALID_VALUE, f"Write {SCHEMA_VERSION}, or leave it out."
        detail = f"is {quoted(version.data)}; this release reads version {SCHEMA_VERSION}. {fix}"
        problems.append(root.place(Problem(code, detail, ("schema_version",))))
        return []
    entries = {key: node for key, node in root.entries.items() if key not in _FILE_KEYS}
    if plural not in entries or "name" in entries:
        return root.items or [replace(root, value=entries) if root.entries else root]
    for key in entries.keys() - {plural}:
        detail = f"cannot stand beside `{plural}`. Move it into an item of that list."
        problems.append(root.place(Problem(Code.UNKNOWN_KEY, detail, (key,))))
    if not entries[plural].items:
        detail = "must be a list of at least one item. Start each item with `- `."
        problems.append(root.place(Problem(Code.WRONG_TYPE, detail, (plural,))))
    return entries[plural].items


def read_records(
    path: Path, plural: str, record: type[R], problems: list[Problem]
) -> list[tuple[R, Node]]:
    """Each valid record of a file with its node. All faults are added to `problems`."""
    found: list[Problem] = []
    records = []
    try:
        text, found = read_text(path)
        nodes = [n for root in parse_data(text, path, found) for n in listed(root, plural, found)]
    except AgentValidationError as error:
        found, nodes = [*found, *error.problems], []
    for node in nodes:
        try:
            records.append((record.model_validate(node.text), node))
        except AgentValidationError as error:
            found += map(node.place, error.problems)
    problems += in_file(path, found)
    return records

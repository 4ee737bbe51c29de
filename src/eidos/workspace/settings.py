"""A repository's settings: `eidos.toml`, or `[tool.eidos]` in `pyproject.toml`."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from eidos.descriptor.frozen import FrozenDict
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import Identifier, Items, Link, Names
from eidos.errors import AgentValidationError
from eidos.hosts.formats.registry import TARGETS
from eidos.phrasing import choose_from, quoted
from eidos.problems import Code, errors_in
from eidos.syntax.data_file import listed
from eidos.syntax.files import read_text
from eidos.syntax.toml_text import parse_toml
from eidos.syntax.tree import Node
from eidos.syntax.writing import write_text
from eidos.workspace.lint.checking import MAX_PROMPT
from eidos.workspace.lint.registry import all_rules, suggest_rule

SETTINGS_FILE = "eidos.toml"
_ABOUT_ONLY = "# These keep to the hosts that they had. Delete a line to build one for all."


def _known_target(name: str) -> str:
    if name not in TARGETS:
        detail = f"is {quoted(name)}, which is not a host that Eidos writes."
        raise invalid(Code.INVALID_VALUE, f"{detail} {choose_from(name, TARGETS)}")
    return name


def _known_rule(name: str) -> str:
    if name not in all_rules():
        raise invalid(
            Code.INVALID_VALUE, f"is {quoted(name)}, which is not a rule. {suggest_rule(name)}"
        )
    return name


_Target = Annotated[str, AfterValidator(_known_target)]
_RuleId = Annotated[str, AfterValidator(_known_rule)]


class Settings(Record):
    """What the commands do when their flags do not say."""

    sources: Items[Link] = Field(
        default=(), description="The descriptors: files or folders. Default: agents."
    )
    targets: Names[_Target] = Field(default=(), description="The hosts to build for.")
    only: Annotated[Mapping[Identifier, Names[_Target]], AfterValidator(FrozenDict)] = Field(
        default_factory=FrozenDict,
        description="By id, the agents that a build without `--target` takes to fewer hosts.",
    )
    out: Link = Field(default=".", description="The folder that holds the hosts' folders.")
    vocabularies: Items[Link] = Field(
        default=(), description="Vocabulary files to add, for every command."
    )
    ignore: Names[_RuleId] = Field(
        default=(), description="The warnings to leave out, by rule or code."
    )
    max_prompt_characters: int = Field(
        default=MAX_PROMPT, gt=0, description=f"`check` warns above this. Default: {MAX_PROMPT:,}."
    )


def find_settings(start: Path = Path()) -> Settings | None:
    """The nearest settings at or above a folder, within its repository.

    Their paths are given as seen from the working folder.
    """
    folder = Path(os.path.abspath(start))
    for place in (folder, *folder.parents):
        if (settings := settings_in(place)) is not None:
            return settings
        if (place / ".git").exists():
            break
    return None


def settings_in(folder: Path) -> Settings | None:
    """The settings that this very folder has."""
    for name in (SETTINGS_FILE, "pyproject.toml"):
        path = _from_here(folder / name)
        try:
            if os.path.isfile(path) and (table := _table(path)):
                return _placed(_validated(table), path.parent)
        except AgentValidationError as error:
            raise AgentValidationError(replace(p, path=str(path)) for p in error.problems) from None
    return None


def write_settings(
    folder: Path, source: str, targets: list[str], only: Mapping[str, list[str]]
) -> Path:
    """Give a folder its first settings, and return their path."""
    lines = ["schema_version = 1", _line("sources", [source]), _line("targets", targets)]
    if only:
        lines += ("", _ABOUT_ONLY, "[only]", *map(_line, only, only.values()))
    path = _from_here(folder / SETTINGS_FILE)
    write_text(path, "\n".join(lines) + "\n")
    return path


def add_to_only(folder: Path, only: Mapping[str, list[str]]) -> Path | None:
    """List more agents under `[only]` in the folder's `eidos.toml`, where that is simple to do."""
    path = _from_here(folder / SETTINGS_FILE)
    text = read_text(path)[0] if os.path.isfile(path) else ""
    if text and not re.search(r"(?m)^[^#\n]*only", text):
        text = f"{text.rstrip()}\n\n{_ABOUT_ONLY}\n[only]\n"
    if not (header := re.search(r"(?m)^\[only\].*\n", text)):
        return None
    added = "".join(f"{_line(key, hosts)}\n" for key, hosts in only.items())
    write_text(Path(os.path.realpath(path)), text[: header.end()] + added + text[header.end() :])
    return path


def _line(key: str, items: list[str]) -> str:
    bare = key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)
    return f"{bare} = {json.dumps(items, ensure_ascii=False)}"


def _table(path: Path) -> Node | None:
    is_ours = path.name == SETTINGS_FILE
    try:
        text, problems = read_text(path)
    except AgentValidationError as error:
        if is_ours and error.problems[0].code is not Code.EMPTY_FILE:
            raise
        return Node({}) if is_ours else None
    if not is_ours and "tool.eidos" not in text:
        return None
    root = parse_toml(text, problems)
    table = root if is_ours else root.entries.get("tool", Node({})).entries.get("eidos")
    tables = listed(table, "", problems) if table else [None]
    if errors := errors_in(problems):
        raise AgentValidationError(errors)
    return tables[0]


def _validated(table: Node) -> Settings:
    try:
        return Settings.model_validate(table.data)
    except AgentValidationError as error:
        raise AgentValidationError(map(table.place, error.problems)) from None


def _placed(settings: Settings, folder: Path) -> Settings:
    return settings.replace(
        sources=[str(folder / name) for name in settings.sources or ["agents"]],
        vocabularies=[str(folder / name) for name in settings.vocabularies],
        out=str(folder / settings.out),
    )


def _from_here(path: Path) -> Path:
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # On Windows, another drive.
        return path

"""A repository's settings: `eidos.toml`, or `[tool.eidos]` in `pyproject.toml`."""

import os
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
from eidos.workspace.lint.checking import MAX_PROMPT
from eidos.workspace.lint.registry import all_rules, suggest_rule

SETTINGS_FILE = "eidos.toml"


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
        path = from_here(folder / name)
        try:
            if os.path.isfile(path) and (table := _table(path)):
                return _placed(_validated(table), path.parent)
        except AgentValidationError as error:
            raise AgentValidationError(replace(p, path=str(path)) for p in error.problems) from None
    return None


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


def from_here(path: Path) -> Path:
    """The path as seen from the working folder."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # On Windows, another drive.
        return path

"""A repository's settings: `eidos.toml`, or `[tool.eidos]` in `pyproject.toml`."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.frozen import FrozenDict
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.tools import ToolName
from eidos.descriptor.values import Identifier, Items, Line, Link, Names
from eidos.errors import AgentValidationError
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.host import JSON, YAML
from eidos.hosts.references import beside
from eidos.hosts.registry import TARGETS
from eidos.phrasing import choose_from, quoted
from eidos.problems import Code, Problem, codes_named, suggest_rule
from eidos.project.repository import (
    linked_outside,
    repository_of,
    settings_file_in,
    settings_table,
)
from eidos.workspace.lint.rule import MAX_PROMPT

_PATH_KEYS = ("sources", "out", "vocabularies", "baseline")


def _known_target(name: str) -> str:
    if name not in TARGETS:
        detail = f"is {quoted(name)}, which is not a host that Eidos writes."
        raise invalid(Code.INVALID_VALUE, f"{detail} {choose_from(name, TARGETS)}")
    return name


def _coding_host(name: str) -> str:
    if name not in CODING_HOSTS:
        detail = f"is {quoted(name)}, which is not a host with tools and models."
        raise invalid(Code.INVALID_VALUE, f"{detail} {choose_from(name, CODING_HOSTS)}")
    return name


def _known_rule(name: str) -> str:
    if not codes_named(name):
        raise invalid(
            Code.INVALID_VALUE, f"is {quoted(name)}, which is not a rule. {suggest_rule(name)}"
        )
    return name


_Target = Annotated[str, AfterValidator(_known_target)]
_CodingHost = Annotated[str, AfterValidator(_coding_host)]
_Frozen = AfterValidator(FrozenDict)
_RuleId = Annotated[str, AfterValidator(_known_rule)]


class Settings(Record):
    """What the commands do when their flags do not say."""

    sources: Items[Link] = Field(
        default=(), description="The descriptors: files or folders. Default: agents."
    )
    targets: Names[_Target] = Field(default=(), description="The hosts to build for.")
    only: Annotated[Mapping[Identifier, Names[_Target]], _Frozen] = Field(
        default_factory=FrozenDict,
        description="By id, the agents that a build without `--target` takes to fewer hosts.",
    )
    out: Link = Field(default=".", description="The folder that holds the hosts' folders.")
    exclude: Items[Link] = Field(
        default=(), description="Patterns, as in `.gitignore`, that no scan enters."
    )
    include: Items[Link] = Field(
        default=(), description="Files of shared text or constraints for every agent."
    )
    accept_widening: Annotated[Mapping[_CodingHost, Names[ToolName]], _Frozen] = Field(
        default_factory=FrozenDict, description="As in a descriptor, for every agent."
    )
    models: Annotated[Mapping[_CodingHost, Annotated[Mapping[Line, Line], _Frozen]], _Frozen] = (
        Field(default_factory=FrozenDict, description="By host, its model for another host's.")
    )
    vocabularies: Items[Link] = Field(
        default=(), description="Vocabulary files to add, for every command."
    )
    ignore: Names[_RuleId] = Field(
        default=(), description="The warnings to leave out, by rule or code."
    )
    baseline: Link | None = Field(
        default=None, description="A file of known findings, which `check` leaves out."
    )
    max_prompt_characters: int = Field(
        default=MAX_PROMPT, gt=0, description=f"`check` warns above this. Default: {MAX_PROMPT:,}."
    )

    def applied(self, agent: AgentDescriptor, target: str) -> AgentDescriptor:
        """The agent as it is built for a host, with what is decided here for every agent."""
        changes: dict[str, object] = {}
        if accepted := self.accept_widening.get(target):
            tools = dict.fromkeys((*agent.accept_widening.get(target, ()), *accepted))
            changes["accept_widening"] = {**agent.accept_widening, target: list(tools)}
        models, own = self.models.get(target, {}), agent.hosts.get(target, {})
        named = (keys.get("model") for keys in agent.hosts.values())
        names = (name for some in named for name in (some if isinstance(some, tuple) else [some]))
        model = next((models[str(name)] for name in names if str(name) in models), None)
        if model and "model" not in own:
            changes["hosts"] = {**agent.hosts, target: {**own, "model": model}}
        return agent.replace(**changes) if changes else agent


def find_settings(start: Path = Path()) -> Settings | None:
    """The nearest settings at or above a folder, within its repository.

    Their paths are given as seen from the working folder.
    """
    return _read(repository_of(start).settings_path)


def settings_for(paths: Sequence[Path]) -> Settings:
    """The settings of the agents at these paths, or else those of the working folder."""
    return (find_settings(paths[0]) if paths else None) or find_settings() or Settings()


def settings_in(folder: Path) -> Settings | None:
    """The settings that this very folder has."""
    return _read(settings_file_in(folder))


def outside_paths(
    start: Path = Path(), keys: Collection[str] = _PATH_KEYS, *, confine: bool = False
) -> list[Problem]:
    """A problem for each path under these keys of the nearest settings that leaves the project."""
    repository = repository_of(start, confine=confine)
    table, own = repository.settings, repository.settings_path
    problems = linked_outside(own, confine=confine) if own else []
    for key in keys:
        suffixes = (*YAML, *JSON) if key in ("vocabularies", "baseline") else None
        if key == "sources" and key not in table.entries:
            default = (repository.settings_path or start / "_").parent / "agents"
            if os.path.islink(default) and (problem := repository.outside(default)):
                problems.append(
                    replace(problem, detail=f"This {problem.detail}", path=str(default))
                )
        for index, path in enumerate(repository.paths(key)):
            if problem := repository.outside(path, suffixes):
                at = (key, index) if table.entries[key].items else (key,)
                placed = table.place(replace(problem, keys=at))
                problems.append(replace(placed, path=str(repository.settings_path)))
    return problems


def _read(path: Path | None) -> Settings | None:
    table = None
    try:
        if path is None or (table := settings_table(path)) is None:
            return None
        return _placed(Settings.model_validate(table.data), path)
    except AgentValidationError as error:
        problems = map(table.place, error.problems) if table else error.problems
        raise AgentValidationError(replace(p, path=str(path)) for p in problems) from None


def _placed(settings: Settings, path: Path) -> Settings:
    def placed(name: str) -> str:
        return str(beside(path, name))

    return settings.replace(
        sources=list(map(placed, settings.sources or ["agents"])),
        include=list(map(placed, settings.include)),
        vocabularies=list(map(placed, settings.vocabularies)),
        out=placed(settings.out),
        baseline=settings.baseline and placed(settings.baseline),
    )

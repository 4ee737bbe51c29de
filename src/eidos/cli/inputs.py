"""The flags that several commands share, and the agents and context that they stand for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter, validators

from eidos.cli.output import UsageError, as_usage, note, print_problems
from eidos.cli.progress import working
from eidos.errors import AgentValidationError, EidosError
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, errors_in
from eidos.project.roots import settings_above, tree_of

if TYPE_CHECKING:  # A `check` that is cached needs none of these, and they are slow to load.
    from eidos.descriptor.agent import AgentDescriptor
    from eidos.descriptor.context import AgentPromptContext
    from eidos.descriptor.vocabulary import VocabularyRegistry
    from eidos.project.settings import Settings

FORMATS = "a2a, crewai, casehub, eidos, claude, copilot, opencode, gemini, codex, cursor, adk, text"

Paths = Annotated[
    Path, Parameter(help="Agent files, or folders to scan. Default: `sources`, or agents.")
]
AsJson = Annotated[bool, Parameter(name="--json", help="Print the result as JSON.")]
AgentId = Annotated[str | None, Parameter(name="--agent", help="Only the agent with this id.")]
# Enum members would be offered by their Python names, which spell `a2a-card` otherwise.
FormatName = Literal["markdown", "prose", "a2a-card"]


# A text may start with a hyphen, as a list does.
Words = Parameter(allow_leading_hyphen=True)


def between(least: int, most: int, **options: Any) -> Parameter:
    """Describe a flag whose number lies within these bounds."""
    return Parameter(validator=validators.Number(gte=least, lte=most), **options)


def vet_settings(*keys: str, confine: bool = True) -> "Settings":
    """Read the settings, and refuse or warn of a path under these keys that leaves the project."""
    from eidos.project.settings import Settings
    from eidos.project.settings_file import nearest_settings

    file = nearest_settings(confine=confine)
    problems = file.outside(keys) if file else []
    if "sources" in keys and not (file and file.paths("sources")):
        default = (file.path.parent if file else Path()) / "agents"
        if problem := tree_of(confine=confine).outside(default):
            problems.append(replace(problem, detail=f"This {problem.detail}", path=str(default)))
    if errors_in(problems):
        raise AgentValidationError(problems)
    print_problems(problems)
    return file.settings if file else Settings()


def or_sources(
    paths: Sequence[Path], settings: "Settings | None" = None, *, confine: bool = True
) -> list[Path]:
    """The paths that were named, or else the repository's descriptors.

    A caller that brings the settings has vetted them.
    """
    sources = paths or (settings or vet_settings("sources", confine=confine)).sources
    if not (sources or os.path.isdir("agents")):
        raise UsageError("No path is named. Pass a file or folder, or set `sources` in eidos.toml.")
    return list(map(Path, sources or ["agents"]))


@dataclass(frozen=True)
class Selection:
    """The agents that loaded, each with its warnings, and the exit status so far."""

    agents: "list[tuple[AgentDescriptor, list[str]]]"
    status: int
    vocabularies: "VocabularyRegistry | None"
    revisions: Sequence[int] = ()
    """The revision of each agent, if they come from a store."""


@Parameter(name="*", group="Reading")
@dataclass(frozen=True)
class ReadingFlags:
    """How files are read.

    Args:
        vocabulary: A vocabulary file to add. May be repeated. Default: the settings'.
        confine: Refuse a path that leads out of the project, as is the default, or follow it.
    """

    host: Annotated[
        str | None,
        Parameter(name="--from", help=f"The files' format: {FORMATS}. Default: detected."),
    ] = None
    vocabulary: list[Path] = field(default_factory=list)
    confine: Annotated[bool, Parameter(negative="--no-confine", show_default=False)] = True

    def __post_init__(self) -> None:
        if self.host is not None:
            from eidos.hosts.registry import host_named

            with as_usage("--from"):
                host_named(self.host)

    def options(self) -> dict[str, Any]:
        """Give these flags as the library's functions take them."""
        return {"host": self.host, "confine": self.confine, "vocabularies": self.vocabularies}

    @property
    def vocabularies(self) -> "VocabularyRegistry | None":
        """The registry, or None for the built-in one, which is then loaded only if needed."""
        from eidos.descriptor.vocabulary import load_vocabularies

        files: Sequence[Path | str] = self.vocabulary
        # Reading settings loads every host, which a command on a store does without.
        if not files and settings_above(".", tree_of(confine=self.confine)):
            from eidos.project.settings_file import find_settings

            settings = find_settings(confine=self.confine)
            if settings and settings.vocabularies:
                files = vet_settings("vocabularies", confine=self.confine).vocabularies
        return load_vocabularies(*files) if files else None

    def agents(
        self, paths: Sequence[Path], only: str | None = None, *, may_be_none: bool = False
    ) -> Selection:
        """Load agents and print their problems. A bad file does not stop the others."""
        from eidos.project.loading import read_files
        from eidos.workspace.lint.agent_warnings import agent_warnings

        agents, status = [], 0
        ids: list[str] = []
        registry = self.vocabularies
        sources = or_sources(paths, confine=self.confine)
        with working("Reading the agents"):
            files = list(read_files(sources, host=self.host, confine=self.confine))
        for file in files:
            if may_be_none and file.path.is_dir() and file.problems[0].code is Code.NO_AGENTS:
                continue
            ids += (loaded.agent.id for loaded in file.agents)
            chosen = [loaded for loaded in file.agents if only in (None, loaded.agent.id)]
            errors = errors_in(file.problems)
            status = 1 if errors else status
            print_problems(file.problems if chosen or not only else errors)
            shared = [problem for problem in file.problems if problem.severity == "warning"]
            for loaded in chosen:
                own = [loaded.place(problem) for problem in agent_warnings(loaded.agent, registry)]
                print_problems(own)
                agents.append((loaded.agent, [str(problem) for problem in (*shared, *own)]))
        if only is not None and not agents:
            fix = did_you_mean(only, ids, "`eidos show` lists the ids.")
            raise EidosError(f"No agent has the id {quoted(only)}. {fix}")
        return Selection(agents, status, registry)


@Parameter(name="*", group="Context")
@dataclass(frozen=True)
class Context:
    """What the agent is told for one task.

    Args:
        goal: The task at hand.
        sub_goal: A step of the goal. May be repeated.
        case_ref: The case that the goal belongs to.
        resource: LABEL=URI, or a bare URI. May be repeated.
        situation: What is going on just now.
        var: NAME=VALUE for a declared variable. May be repeated.
        raw: Take the texts as raw logs or tickets: drop colour codes and hidden characters.
    """

    goal: Annotated[str | None, Words] = None
    sub_goal: Annotated[list[str], Words] = field(default_factory=list)
    case_ref: str | None = None
    resource: list[str] = field(default_factory=list)
    situation: Annotated[str | None, Words] = None
    var: list[str] = field(default_factory=list)
    raw: bool = False

    def warn_of_unused_variables(self, found: Selection) -> None:
        """Say so if no agent declares a variable that was given."""
        declared = [name for agent, _ in found.agents for name in agent.variables]
        for name, _ in map(_variable, self.var):
            if found.agents and name not in declared:
                fix = did_you_mean(name, declared, "List it under the agent's `variables`.")
                note(f"warning: No agent declares the variable {quoted(name)}. {fix}")

    def build(self, format: FormatName = "markdown") -> "AgentPromptContext":
        """The context that these flags describe."""
        from eidos.descriptor.context import typed_context

        if self.goal is None and (self.sub_goal or self.case_ref):
            raise UsageError("--sub-goal and --case-ref belong to a goal. Add --goal.")
        return typed_context(
            goal=self.goal and _with_plain_newlines(self.goal),
            sub_goals=[_with_plain_newlines(step) for step in self.sub_goal],
            case_ref=self.case_ref,
            resources=self.resource,
            situation=self.situation and _with_plain_newlines(self.situation),
            format=format,
            variables=dict(map(_variable, self.var)),
            raw=self.raw,
        )


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").removesuffix("\r")  # As from "$(cat file)".


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--var {quoted(text)} has no value. Write NAME=VALUE.")
    return name, _with_plain_newlines(value)

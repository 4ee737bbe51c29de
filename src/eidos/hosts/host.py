"""What a file format is to Eidos: where its files live, how to know one, and how to read it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access, AccessRule
from eidos.hosts.job import WriteJob
from eidos.hosts.known_names import KnownNames
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.problems import Keys

MARKDOWN = (".md", ".markdown")
YAML = (".yaml", ".yml")
JSON = (".json", ".jsonc")
TOML = (".toml",)

Own = Mapping[str, Any]
"""A host's own keys, as a descriptor keeps them under `hosts`."""

Faults = Iterator[tuple[Keys, str]]
"""What is wrong with some of those keys: for each, its place and the words that follow its name."""

REJECTED = "rejected"
"""The key under `hosts.HOST` that marks an agent whose file that host does not load."""

PLUGIN = "plugin"
"""The key under `hosts.HOST` for the name of the plugin that the agent belongs to."""


class Fit(IntEnum):
    """How well a file's content fits a format."""

    NO = 0
    POSSIBLE = 1
    """It could be such an agent, if its folder or the user says so."""
    LIKELY = 2
    """It is an agent, though another format would fit too."""
    SURE = 3


class ToolSyntax(NamedTuple):
    """How a host's files say which tools an agent has."""

    keys: tuple[str, ...]
    """The keys that allow or deny tools."""
    spell: Callable[[str], tuple[str, ...]]
    """A neutral tool in the host's names. Nothing, if the host cannot be given it."""
    spell_denied: Callable[[str], tuple[str, ...]] = lambda name: ()
    """The same for a deny list, where the host has one."""
    ignores_denial: Callable[[AgentDescriptor, list[str]], str | None] = lambda agent, deny: None
    """The other product that would run the file with these tools, were they only in that list."""
    bundles: tuple[tuple[str, ...], ...] = ()
    """Tools that the host gives only together."""
    has_allow_list: bool = True
    lists_callees: bool = False
    """Whether a file can name the only agents that this one may call."""


class HostWriter(NamedTuple):
    """How a host's files are written, and what they can hold."""

    product: str
    path: str
    """Where a new file goes, with `{}` for its name."""
    write: Callable[[WriteJob], str]
    tools: ToolSyntax | None = None
    """None if a file grants no tools."""
    omitted: Callable[[WriteJob], list[str]] = WriteJob.card_only_fields
    """The descriptor's fields that a file has no place for."""
    illegal: str | None = None
    """A pattern for what the host refuses in a name."""
    stores_id: bool = True
    """Whether a file gives the id that the host knows its agent by."""
    needs_folder: bool = True
    """Whether a file works only within one of the host's folders."""
    is_named_by_file: bool = False
    has_subfolders: bool = False
    shows_name: bool = False
    """Whether a file has a name for people, beside the one that identifies it."""
    built_in: tuple[str, ...] = ()
    """The host's own agents that a file of the same name replaces."""
    reserved: tuple[str, ...] = ()
    """The host's own agents that run in place of a file of the same name."""
    settings_files: tuple[str, ...] = ()
    """The host's settings that can hold agents too, which it merges with files of their names."""
    called: Callable[[AgentDescriptor], str] = lambda reading: reading.id
    """The name by which the host calls the agent that a file gives."""
    observed: str | None = None
    """The program and version in which the tables were seen to hold. None if only read about."""

    def spell(self, tool: str) -> tuple[str, ...]:
        """A neutral tool in the host's names. Nothing, if a file cannot grant it."""
        return self.tools.spell(tool) if self.tools else ()

    @property
    def tool_keys(self) -> tuple[str, ...]:
        """The keys that allow or deny tools."""
        return self.tools.keys if self.tools else ()


@dataclass(frozen=True)
class Host:
    """One file format."""

    name: str
    suffixes: tuple[str, ...]
    fit: Callable[[SourceFile], Fit]
    read: Callable[[SourceFile], Iterable[DescriptorDraft]]
    folders: tuple[str, ...] = ()
    """Where the host keeps its agents, such as `.claude/agents`."""
    file_names: tuple[str, ...] = ()
    """Patterns of names that only this format's files have."""
    policy: Callable[[Own], Access] = lambda own: Access()
    """The tools that these keys are meant to leave an agent."""
    granted: Callable[[Own], Access] | None = None
    """The tools that the host really gives, where that can be more than `policy`."""
    dead: Callable[[Own], Iterable[tuple[Keys, str]]] = lambda own: ()
    """The keys that look like a limit and that the host does not apply, each with what to do."""
    side_effects: Callable[[Own], Iterable[str]] = lambda own: ()
    """What these keys give that their names do not suggest."""
    borrows: tuple[str, ...] = ()
    """The other hosts whose agents this one runs too, reading their files as its own."""
    prevails: Callable[[Path, AgentDescriptor], bool] = lambda path, reading: True
    """Whether one of its own files keeps it from borrowing another of that name."""
    limits: Callable[[Own], Iterable[AccessRule]] = lambda own: ()
    """The rules that are finer than allowing or denying a tool."""
    confined: Callable[[Own], str | None] = lambda own: None
    """Why the agent must not be built for any other host, if it must not."""
    callees: Callable[[Own], Iterable[tuple[Keys, str]]] = lambda own: ()
    """The other agents that these keys name, each with its place among them."""
    names: KnownNames = field(default_factory=KnownNames, hash=False)
    writer: HostWriter | None = None

    @property
    def product(self) -> str:
        """The host's name for people."""
        return self.writer.product if self.writer else self.name

    def spell(self, tool: str) -> tuple[str, ...]:
        """Give a tool in the host's names, `HOST:NAME` too. Nothing, if a file cannot grant it."""
        syntax = self.writer and self.writer.tools
        if syntax and syntax.has_allow_list and tool.startswith(f"{self.name}:"):
            return (tool.partition(":")[2],)
        return syntax.spell(tool) if syntax else ()


def table(own: Own, key: str) -> Own:
    """The mapping under one of a host's keys. Any other value counts as an empty one."""
    value = own.get(key)
    return value if isinstance(value, Mapping) else {}

"""What a file format is to Eidos: where its files live, and how to know, read and write one."""

import re
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access, AccessRule
from eidos.hosts.header import draft_of, header_of, name_of, other_keys
from eidos.hosts.job import WriteJob
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import KeyTable, Own, Words, by_word
from eidos.problems import Keys
from eidos.rendering.facts import Audience

MARKDOWN = (".md", ".markdown")
YAML = (".yaml", ".yml")
JSON = (".json", ".jsonc")
TOML = (".toml",)
TEXT = (*MARKDOWN, ".txt")
DATA = (*YAML, *JSON)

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


class Host:
    """One file format. Its facts come from its table, and a subclass adds what needs code."""

    name = ""
    product = ""
    """Its name for people."""
    observed: str | None = None
    """The program and version in which the table was seen to hold. None if only read about."""
    suffixes: Words = MARKDOWN
    folders: Words = ()
    """Where the host keeps its agents, such as `.claude/agents`."""
    file_names: Words = ()
    """Patterns of names that only this format's files have."""
    settings_files: Words = ()
    """The host's settings that can hold agents too, which it merges with files of their names."""
    borrows: Words = ()
    """The other hosts whose agents this one runs too, reading their files as its own."""

    path = ""
    """Where a new file goes, with `{}` for its name. Empty if the format is only read."""
    illegal = ""
    """A pattern for what the host refuses in a name."""
    stores_id = True
    """Whether a file gives the id that the host knows its agent by."""
    needs_folder = True
    """Whether a file works only within one of the host's folders."""
    is_named_by_file = False
    has_subfolders = False
    shows_name = False
    """Whether a file has a name for people, beside the one that identifies it."""

    tool_keys: Words = ()
    """The keys that allow or deny tools."""
    abilities: Mapping[str, Words] = {}
    """Each neutral tool, with the host's names for it."""
    other_names: Mapping[str, Words] = {}
    """Further names for them, which are read and never written."""
    bundles: Collection[Words] = ()
    """Tools that the host gives only together."""
    has_allow_list = True
    lists_callees = False
    """Whether a file can name the only agents that this one may call."""
    server_tool = "(?!)"
    """A pattern for the name of an MCP server's tool, with a group for each of the two."""
    server_spellings: Words = ()
    """That name, and the one for all of a server's tools."""

    tools: Words = ()
    """Its tools, as a prompt would call them."""
    same_tools: Collection[Words] | None = None
    """Where a list grants each tool singly, the names that stand for one another."""
    sets: Mapping[str, Words] = {}
    """The sets that a list can name, each with the tools that it has held."""
    retired: Mapping[str, str] = {}
    """Its former tools, each with the one that does its job."""
    never_given: Words = ()
    """The tools that only its main agent has."""
    bad_models: Mapping[str, str] = {}
    """Patterns for names that are no model of its own, each with the words to follow the name."""
    agents: Words = ()
    """The agents that it knows without any file."""
    built_in: Words = ()
    """Those that a file of the same name replaces."""
    reserved: Words = ()
    """Those that run in place of a file of the same name."""
    commands: Words = ()
    """Its own slash commands and skills."""
    agent_budget: int | None = None
    """The characters that all agents' descriptions may have together."""
    skill_budget: int | None = None

    new_keys: Mapping[str, Any] = {}
    """The keys that a new file gets, unless its descriptor has them."""
    if_nested = ""
    """What becomes of an agent in a subfolder, if it is not loaded."""

    if_cut = ""
    """What to say of an instruction file that passes its budget."""
    files: Mapping[str, Any] = {}
    """Patterns for its settings, hooks, servers and manifests, each with that file's facts."""
    events: Words = ()
    """Those that a hook can wait for."""
    blocking_events: Words = ()
    """Those at which a hook can refuse a call."""
    matched_events: Words = ()
    """Those whose matcher is set against a tool's name."""
    nests_hooks = False
    """Whether an event's entries hold their hooks under `hooks`."""
    inline_shell = ""
    """A pattern for a command in the text of a skill or a command, which the host runs."""
    defaults: Mapping[str, Any] = {}
    """By tool, what becomes of a call that no setting speaks of, if it is not allowed."""
    lists: Mapping[str, Any] = {}
    """The paths of its lists of rules, each with its decision."""
    rule_tools: Mapping[str, Words] = {}
    """The tools that such a rule can name, each with its abilities."""
    modes: Collection[Own] = ()
    """Settings that decide whole tools: if the value `at` a path `is` this, what it `gives`."""
    dead_rules: Collection[Words] = ()
    last_rule_wins = False
    """If not, the strictest does."""

    loads: Collection[Own] = ()
    """The files that it loads. `project/hosting/delivery.py` says what each key means."""
    guard: Mapping[str, Any] = {}
    """How it is made to run the guards. `guarding.py` reads this."""
    hides = ""
    """The setting that lists instruction files to pass over."""
    import_mark = ""
    import_hops = 0
    subagents_need = ""
    """The key without which a sub-agent gets no instruction file."""

    def __init__(self, **facts: Any) -> None:
        vars(self).update(facts)
        self.keys = KeyTable(**facts.get("keys", {}))

    def fit(self, source: SourceFile) -> Fit:
        """Tell how well a file fits."""
        return Fit.NO

    def read(self, source: SourceFile) -> Iterable[DescriptorDraft]:
        """Draft the agents of a file, and note its problems. By default, its text is a prompt."""
        header = header_of(source)
        draft = draft_of(header, self.name, name_of(source), other_keys(header), source.body)
        del draft.fields["id"]  # It is made from the name, which is any text here.
        return [draft]

    def write(self, job: WriteJob) -> str:
        """Make the text of an agent's file."""
        raise NotImplementedError

    def omitted(self, job: WriteJob) -> list[str]:
        """List the descriptor's fields that a file has no place for."""
        fields = (fact.field for fact in job.facts if Audience.PROMPT not in fact.audience)
        return [field for field in fields if field not in ("description", "title")]

    def called(self, reading: AgentDescriptor) -> str:
        """Give the name by which the host calls the agent of a file."""
        return reading.id

    def prevails(self, path: Path, reading: AgentDescriptor) -> bool:
        """Tell whether one of its own files keeps it from borrowing another of that name."""
        return True

    def policy(self, own: Own) -> Access:
        """Read the tools that these keys are meant to leave an agent."""
        return Access()

    def granted(self, own: Own) -> Access | None:
        """Read the tools that the host really gives, where that can be more than `policy`."""
        return None

    def limits(self, own: Own) -> Iterable[AccessRule]:
        """Read the rules that are finer than allowing or denying a tool."""
        return ()

    def dead(self, own: Own) -> Iterable[tuple[Keys, str]]:
        """Find the keys that look like a limit and are not applied, each with what to do."""
        return ()

    def side_effects(self, own: Own) -> Iterable[str]:
        """Say what these keys give that their names do not suggest."""
        return ()

    def confined(self, own: Own) -> str | None:
        """Say why the agent must not be built for any other host, if it must not."""
        return None

    def callees(self, own: Own) -> Iterable[tuple[Keys, str]]:
        """Find the other agents that these keys name, each with its place among them."""
        return ()

    def withheld(self, own: Own) -> Collection[str]:
        """List the tools that an agent with these keys never gets, whatever it lists."""
        return self.never_given

    def to_neutral(self, name: str) -> Words:
        """Give one of the host's tool names in ours."""
        if name in self._neutral:
            return (self._neutral[name],)
        if found := re.fullmatch(self.server_tool, name):
            server, tool = found.groups()
            return (f"mcp:{server}" if tool in (None, "", "*") else f"mcp:{server}/{tool}",)
        return (f"{self.name}:{name}",)

    def spell(self, tool: str) -> Words:
        """Give a tool in the host's names, `HOST:NAME` too. Nothing, if a file cannot grant it."""
        if self.has_allow_list and tool.startswith(f"{self.name}:"):
            return (tool.partition(":")[2],)
        return self.spell_neutral(tool)

    def spell_neutral(self, tool: str) -> Words:
        """Give an ability, a server or a server's tool in the host's names."""
        if not (tool.startswith("mcp:") and self.server_spellings):
            return self.abilities.get(tool, ())
        server, _, part = tool.removeprefix("mcp:").partition("/")
        spelt = self.server_spellings[0 if part else 1].format(server, part).replace("*_*", "*")
        return (spelt,) if self.to_neutral(spelt) == (tool,) else ()

    def spell_denied(self, tool: str) -> Words:
        """Give the same for a deny list, where the host has one."""
        return ()

    def ignores_denial(self, agent: AgentDescriptor, deny: list[str]) -> str | None:
        """Name another product that would run the file with these tools, were they only denied."""
        return None

    def tools_of_rule(self, name: str) -> Words:
        """Give the tools that a name means in its settings. A lesser tool is no ability there."""
        is_lesser = name in self._neutral or name == "*"
        return self.rule_tools.get(name, () if is_lesser else self.to_neutral(name))

    def patterns_of(self, name: str) -> list[str]:
        """Read what the brackets after a tool's name hold. A command there may go on."""
        tool, _, inner = name.removesuffix(")").partition("(")
        return [f"{inner} *" if inner and "shell" in self.tools_of_rule(tool) else inner or "*"]

    def own_approvals(self, own: Own) -> Iterable[AccessRule]:
        """Read the rules in its settings that `lists` and `modes` cannot describe."""
        return ()

    def tool_fault(self, name: str) -> str | None:
        """Say why a name is no tool, in words to follow it."""
        return None

    def model_fault(self, name: str) -> str | None:
        """Say why a name is no model, in words to follow it."""
        for pattern, fault in self.bad_models.items():
            if found := re.fullmatch(pattern, name, re.DOTALL):
                return fault.format(*map(str.lower, found.groups("")))
        return None

    @cached_property
    def _neutral(self) -> dict[str, str]:
        return by_word(self.abilities) | by_word(self.other_names)

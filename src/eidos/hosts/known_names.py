"""The names that a host knows without any file: its tools, models, agents and commands."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple


class KnownNames(NamedTuple):
    """What `check` sets a file's names against. A fault is words to follow the name."""

    tools: Collection[str] = ()
    """Its tools, as a prompt would call them."""
    to_neutral: Callable[[str], tuple[str, ...]] = lambda name: ()
    same_tools: tuple[tuple[str, ...], ...] | None = None
    """Where a list grants each tool singly, the names that stand for one another."""
    sets: Mapping[str, tuple[str, ...]] = {}
    """For a tool, the names of the sets that have held it."""
    retired: Mapping[str, str] = {}
    """Its former tools, each with the one that does its job."""
    withheld: Callable[[Mapping[str, Any]], Collection[str]] = lambda own: ()
    """The tools and abilities that an agent with these keys never gets, whatever it lists."""
    tool_fault: Callable[[str], str | None] = lambda name: None
    model_fault: Callable[[str], str | None] = lambda name: None
    agents: Collection[str] = ()
    commands: Collection[str] = ()
    """Its own slash commands and skills."""
    agent_budget: int | None = None
    """The characters that all agents' descriptions may have together."""
    skill_budget: int | None = None


ALIASES = ("sonnet", "opus", "haiku", "fable", "inherit")
"""Claude Code's short names for models, which are often copied to other hosts."""

"""Tool policies as values: what an agent may do, and what a host's file is to grant it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.problems import Keys

ANY_SERVER = "mcp:*"


def covers(names: Iterable[str], tool: str) -> bool:
    """Whether a tool is among these names, or belongs to a server or a pattern that is."""
    if not tool.startswith("mcp:"):
        return tool in names
    server = tool.partition("/")[0]
    return any(
        name in (tool, server) or ("*" in name and fnmatchcase(tool, name)) for name in names
    )


class Limit(NamedTuple):
    """A restriction in a host's own keys that is finer than allowing or denying a tool."""

    ability: str
    detail: str
    binding: bool = True
    """Whether leaving it behind, on the way to another host, widens a permission."""
    callees: tuple[str, ...] | None = None
    """For `delegate`, the only agents that may be called."""
    is_enforced: bool = True
    """Whether its own host applies it."""


class DeadRestriction(NamedTuple):
    """A key that looks like a limit, and that its host does not apply."""

    keys: Keys
    detail: str
    """What happens instead and what to write, to follow the key's name."""


@dataclass(frozen=True)
class Rights:
    """A tool policy, with the limits that each host's own keys put on what it allows."""

    allow: tuple[str, ...] | None = None
    deny: tuple[str, ...] = ()
    limits: Mapping[str, tuple[Limit, ...]] = field(default_factory=dict)

    def beyond(self, other: "Rights") -> list[str]:
        """The tools that these rights allow and the others do not."""
        tools = dict.fromkeys((*NEUTRAL_TOOLS, ANY_SERVER, *other.deny, *(self.allow or ())))
        return [tool for tool in tools if self.allows(tool) and not other.allows(tool)]

    def allows(self, tool: str) -> bool:
        """Whether the tool can be used at all. A server stands for its tools that go unnamed."""
        return (self.allow is None or covers(self.allow, tool)) and not covers(self.deny, tool)

    def limits_beyond(self, host: str | None) -> list[tuple[str, Limit]]:
        """The limits on allowed tools that come from any host but this one."""
        return [
            (other, limit)
            for other, limits in self.limits.items()
            for limit in limits
            if other != host and self.allows(limit.ability)
        ]

    def names_the_same(self, other: "Rights") -> bool:
        """Whether the two policies are equal, but for the order of their names."""
        return (self.allow is None, set(self.allow or ()), set(self.deny)) == (
            other.allow is None,
            set(other.allow or ()),
            set(other.deny),
        )


@dataclass(frozen=True)
class Grant:
    """The policy for a writer to spell."""

    allow: tuple[str, ...] | None
    deny: tuple[str, ...]
    callees: tuple[str, ...] | None
    """The only agents that it may call, for a host that can list them."""
    spell: Callable[[str], tuple[str, ...]]

    def allows(self, tool: str) -> bool:
        """Whether the tool is granted."""
        return Rights(self.allow, self.deny).allows(tool)

    def spelt(
        self, old: Iterable[str], to_neutral: Callable[[str], tuple[str, ...]]
    ) -> list[str] | None:
        """The allow list in the host's names. An old name that is still granted is kept."""
        if self.allow is None:
            return None
        kept = [name for name in old if set(to_neutral(name)) <= set(self.allow)]
        said = {tool for name in kept for tool in to_neutral(name)}
        added = (name for tool in self.allow if tool not in said for name in self.spell(tool))
        return list(dict.fromkeys((*kept, *added)))

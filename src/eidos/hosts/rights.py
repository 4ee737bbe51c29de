"""What an agent may do, from its tools and from all of its hosts' keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Self

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.detection import HOSTS
from eidos.hosts.host import Limit

ANY_SERVER = "mcp:*"


def covers(names: Iterable[str], tool: str) -> bool:
    """Whether a tool is among these names, or belongs to a server or a pattern that is."""
    if not tool.startswith("mcp:"):
        return tool in names
    server = tool.partition("/")[0]
    return any(
        name in (tool, server) or ("*" in name and fnmatchcase(tool, name)) for name in names
    )


@dataclass(frozen=True)
class Rights:
    """A tool policy, with the limits that each host's own keys put on what it allows."""

    allow: tuple[str, ...] | None = None
    deny: tuple[str, ...] = ()
    limits: Mapping[str, tuple[Limit, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, agent: AgentDescriptor) -> Self:
        """The rights that a descriptor declares."""
        limits = {
            host: tuple(HOSTS[host].limits(own))
            for host, own in agent.hosts.items()
            if host in HOSTS
        }
        if agent.tools is None:
            return cls(limits=limits)
        allow = agent.tools.allow
        return cls(None if allow is None else tuple(allow), tuple(agent.tools.deny), limits)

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

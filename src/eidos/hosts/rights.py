"""What an agent may do, from its tools and from all of its hosts' keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Self

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.detection import HOSTS
from eidos.hosts.host import Limit, Own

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
    def spelt(cls, host: str, own: Own) -> Self | None:
        """The policy in one host's own keys, if they withhold anything."""
        policy = HOSTS[host].policy(own) if host in HOSTS else None
        if policy is None:
            return None
        allow = policy.get("allow")
        return cls(None if allow is None else tuple(allow), tuple(policy.get("deny") or ()))

    @classmethod
    def of(cls, agent: AgentDescriptor, target: str | None = None) -> Self:
        """The rights that a descriptor declares.

        Without `tools`, the target's own keys say, or else what all hosts' keys agree to allow.
        """
        limits = {
            host: tuple(HOSTS[host].limits(own))
            for host, own in agent.hosts.items()
            if host in HOSTS
        }
        if agent.tools is not None:
            allow = agent.tools.allow
            return cls(None if allow is None else tuple(allow), tuple(agent.tools.deny), limits)
        spelt = {host: one for host, own in agent.hosts.items() if (one := cls.spelt(host, own))}
        policies = [spelt[target]] if target in spelt else list(spelt.values())
        lists = [one.allow for one in policies if one.allow is not None]
        common = (n for names in lists for n in names if all(covers(other, n) for other in lists))
        deny = dict.fromkeys(name for one in policies for name in one.deny)
        return cls(tuple(dict.fromkeys(common)) if lists else None, tuple(deny), limits)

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

"""The rights that a descriptor declares, in `tools` and in its hosts' own keys."""

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.host import Own, rights_of
from eidos.hosts.registry import HOSTS
from eidos.hosts.rights import Rights, covers


def host_rights(host: str, own: Own) -> Rights | None:
    """The policy in one host's own keys, or None if they withhold nothing."""
    policy = HOSTS[host].policy(own) if host in HOSTS else None
    return None if policy is None else rights_of(policy)


def granted_rights(reading: AgentDescriptor, host: str) -> Rights:
    """What a host really gives the agent that one of its files reads as."""
    own, granted = reading.hosts.get(host, {}), HOSTS[host].granted
    rights = declared_rights(reading)
    if granted and any(HOSTS[host].dead(own)):
        rights = rights_of(granted(own))
    limits = tuple(limit for limit in HOSTS[host].limits(own) if limit.is_enforced)
    return Rights(rights.allow, rights.deny, {host: limits})


def declared_rights(agent: AgentDescriptor, target: str | None = None) -> Rights:
    """The rights in `tools`, with the limits that each host's keys add.

    Without `tools`, they are those in the target's own keys, or else what all hosts' keys allow.
    """
    limits = {
        host: tuple(HOSTS[host].limits(own)) for host, own in agent.hosts.items() if host in HOSTS
    }
    if agent.tools is not None:
        allow, deny = agent.tools.allow, tuple(agent.tools.deny)
        if allow is not None:
            meant = (tool for name in allow for tool in _meaning(name, target, deny))
            allow = tuple(dict.fromkeys(meant))
        return Rights(allow, deny, limits)
    by_host = {
        host: rights for host, own in agent.hosts.items() if (rights := host_rights(host, own))
    }
    policies = [by_host[target]] if target in by_host else list(by_host.values())
    lists = [policy.allow for policy in policies if policy.allow is not None]
    common = (n for names in lists for n in names if all(covers(other, n) for other in lists))
    deny = tuple(dict.fromkeys(name for policy in policies for name in policy.deny))
    return Rights(tuple(dict.fromkeys(common)) if lists else None, deny, limits)


def _meaning(name: str, target: str | None, deny: tuple[str, ...]) -> tuple[str, ...]:
    """On its own host, a `HOST:NAME` tool that has neutral names stands for those."""
    host, _, own = name.partition(":")
    alone = host_rights(host, {"tools": [own]}) if own and host == target else None
    is_neutral = alone and alone.allow and set(alone.allow) <= set(NEUTRAL_TOOLS) - set(deny)
    return alone.allow if alone and alone.allow and is_neutral else (name,)

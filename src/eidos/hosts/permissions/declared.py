"""The rights that a descriptor declares, in `tools` and in its hosts' own keys."""

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.formats.host import Own
from eidos.hosts.formats.registry import HOSTS
from eidos.hosts.rights import Rights, covers


def host_rights(host: str, own: Own) -> Rights | None:
    """The policy in one host's own keys, or None if they withhold nothing."""
    policy = HOSTS[host].policy(own) if host in HOSTS else None
    if policy is None:
        return None
    allow = policy.get("allow")
    return Rights(None if allow is None else tuple(allow), tuple(policy.get("deny") or ()))


def declared_rights(agent: AgentDescriptor, target: str | None = None) -> Rights:
    """The rights in `tools`, with the limits that each host's keys add.

    Without `tools`, they are those in the target's own keys, or else what all hosts' keys allow.
    """
    limits = {
        host: tuple(HOSTS[host].limits(own)) for host, own in agent.hosts.items() if host in HOSTS
    }
    if agent.tools is not None:
        allow = agent.tools.allow
        return Rights(None if allow is None else tuple(allow), tuple(agent.tools.deny), limits)
    by_host = {
        host: rights for host, own in agent.hosts.items() if (rights := host_rights(host, own))
    }
    policies = [by_host[target]] if target in by_host else list(by_host.values())
    lists = [policy.allow for policy in policies if policy.allow is not None]
    common = (n for names in lists for n in names if all(covers(other, n) for other in lists))
    deny = dict.fromkeys(name for policy in policies for name in policy.deny)
    return Rights(tuple(dict.fromkeys(common)) if lists else None, tuple(deny), limits)

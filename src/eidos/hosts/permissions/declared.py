"""The access that a descriptor declares, in `tools` and in its hosts' own keys."""

from collections.abc import Iterator, Sequence

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.guards import Guard
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.access import GUARDS, Access, AccessRule, Decision, covers
from eidos.hosts.registry import host_of
from eidos.hosts.tables import Own
from eidos.problems import Keys

_WATCHED = {"shell": ["shell"], "edit": ["edit", "write"], "read": ["read"]}


def host_rights(host: str, own: Own) -> Access | None:
    """Read the whole tools that one host's own keys leave. None if they withhold nothing."""
    access = host_of(host).policy(own)
    return _within(host, access) if access.rules else None


def granted_rights(reading: AgentDescriptor, host: str) -> Access:
    """Work out what a host really gives the agent that one of its files reads as."""
    own = reading.hosts.get(host, {})
    if any(host_of(host).dead(own)) and (granted := host_of(host).granted(own)):
        access = _within(host, granted)
    else:
        access = _whole_tools(reading, None)
        spelt = host_rights(host, own)
        if spelt and spelt.names_the_same(access):  # These rules know the file's own keys.
            access = spelt
    return access.with_rules(rule for rule in _limits(host, own, access) if rule.is_enforced)


def declared_rights(agent: AgentDescriptor, target: str | None = None) -> Access:
    """Read the access in `tools`, with the limits that each host's keys add.

    Without `tools`, it is that in the target's own keys, or else what all hosts' keys allow.
    """
    access = _whole_tools(agent, target)
    limits = (rule for host, own in agent.hosts.items() for rule in _limits(host, own, access))
    return access.with_rules((*limits, *_guard_limits(agent)))


def guard_rules(guard: Guard, keys: Keys) -> Iterator[AccessRule]:
    """Give a guard as limits on the tools that it watches, each with the calls that it denies."""
    for tool in _WATCHED.get(guard.kind, [guard.pattern]):
        limit = f"a guard refuses {guard}"
        yield AccessRule(
            tool, Decision.DENY, (*keys, guard.kind), guard.pattern, limit, layer=GUARDS
        )


def _guard_limits(agent: AgentDescriptor) -> Iterator[AccessRule]:
    for index, constraint in enumerate(agent.constraints):
        for guard in constraint.guard:
            # A function of the agent's own is on no host.
            if guard.kind != "call" or guard.pattern.startswith("mcp:"):
                yield from guard_rules(guard, keys := ("constraints", index, "guard"))
                limit = "its guards would not bind an agent that it calls"
                yield AccessRule("delegate", Decision.LIMITED, keys, limit=limit, layer="callees")


def _whole_tools(agent: AgentDescriptor, target: str | None) -> Access:
    if agent.tools is not None:
        allow, deny = agent.tools.allow, agent.tools.deny
        if allow is not None:
            allow = tuple(tool for name in allow for tool in _meaning(name, target, deny))
        return Access.of_lists(allow, deny, ("tools", "allow"), ("tools", "deny"))
    by_host = {
        host: rights for host, own in agent.hosts.items() if (rights := host_rights(host, own))
    }
    if target in by_host:
        return by_host[target]
    lists = [access.allow for access in by_host.values() if access.allow is not None]
    common = (n for names in lists for n in names if all(covers(other, n) for other in lists))
    denied = (name for access in by_host.values() for name in access.deny)
    return Access.of_lists(common if lists else None, denied, ("hosts",), ("hosts",))


def _limits(host: str, own: Own, access: Access) -> Iterator[AccessRule]:
    """Give a host's limits. One on whole servers is told of each tool of theirs that is named."""
    for rule in host_of(host).limits(own):
        tools = [rule.tool]
        if rule.decision is Decision.LIMITED:
            tools += (tool for tool in access.allow or () if covers([rule.tool], tool))
        for tool in dict.fromkeys(tools):
            yield rule._replace(tool=tool, keys=("hosts", host, *rule.keys), layer=host)


def _within(host: str, access: Access) -> Access:
    """Give rules the keys that they have in a descriptor."""
    return Access(tuple(rule._replace(keys=("hosts", host, *rule.keys)) for rule in access.rules))


def _meaning(name: str, target: str | None, deny: Sequence[str]) -> tuple[str, ...]:
    """On its own host, a `HOST:NAME` tool that has neutral names stands for those."""
    host, _, own = name.partition(":")
    if own and host == target:
        neutral = host_of(host).policy({"tools": [own]}).allow
        if neutral and set(neutral) <= set(NEUTRAL_TOOLS) - set(deny):
            return neutral
    return (name,)

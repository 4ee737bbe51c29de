"""One descriptor for the copies of an agent that agree, and an id of its own for each other."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor, default_id
from eidos.hosts.registry import HOSTS
from eidos.project.loading import LoadedAgent
from eidos.project.repository import repository_of
from eidos.project.scope import home_root, scope_of
from eidos.workspace.sync.writing.equivalence import is_original
from eidos.workspace.sync.writing.host_file import confinement
from eidos.workspace.sync.writing.names import KNOWN_AS


@dataclass
class Group:
    """A descriptor, and the hosts' agents that it stands for."""

    agent: AgentDescriptor
    members: list[LoadedAgent]
    is_surprise: bool = False
    """Whether its id was qualified, and no plugin or folder of its own accounts for that."""


def grouped(agents: Iterable[LoadedAgent], taken: Collection[str]) -> list[Group]:
    """The descriptors for these agents. None has an id that is `taken`, or another's."""
    by_id: dict[str, list[Group]] = {}
    hosts: dict[str, set[str]] = {}
    for loaded in agents:
        groups, seen = (
            by_id.setdefault(loaded.agent.id, []),
            hosts.setdefault(loaded.agent.id, set()),
        )
        seen.add(loaded.host)
        if len(seen) == 1 or not any(_join(group, loaded) for group in groups):
            groups.append(Group(loaded.agent, [loaded]))
    used = {*taken, *by_id}
    for agent_id, groups in by_id.items():
        is_one_host = len({group.members[0].host for group in groups}) == 1
        keeps_id = is_one_host and agent_id not in taken
        scopes = Counter(scope_of(group.members[0]) for group in groups if len(groups) > 1)
        for group in groups[1:] if keeps_id else groups:
            first = group.members[0]
            group.is_surprise = scopes[scope_of(first)] > 1 or _label(first) == first.host
            _qualify(group, used)
    return [group for groups in by_id.values() for group in groups]


def _join(group: Group, loaded: LoadedAgent) -> bool:
    """Add an agent to a group, if one descriptor would leave every file as it is."""
    if any(member.host == loaded.host for member in group.members):
        return False
    members = [*group.members, loaded]
    for name in dict.fromkeys((group.agent.name, loaded.agent.name)):
        merged = group.agent.replace(
            name=name,
            hosts={**group.agent.hosts, **loaded.agent.hosts},
            accept_widening={**group.agent.accept_widening, **loaded.agent.accept_widening},
        )
        if all(
            is_original(merged, member.host, member.agent) and not confinement(merged, member.host)
            for member in members
        ):
            group.agent, group.members = merged, members
            return True
    return False


def qualified_id(loaded: LoadedAgent) -> str:
    """The id that a host's agent gets if another has its own."""
    return f"{loaded.agent.id[:200]}-{_label(loaded)}"


def _label(loaded: LoadedAgent) -> str:
    """What sets an agent apart from its namesakes: its plugin, its folder, or else its host."""
    home = home_root(loaded.path, loaded.host)
    if home and not loaded.namespace and home in (Path.cwd(), repository_of(home).root):
        return loaded.host
    folders = (folder.name for folder in (home / "_" if home else loaded.path.absolute()).parents)
    name = loaded.namespace or next((n for n in folders if n not in ("agents", "config")), "")
    return default_id(name)[:40] if name and not name.startswith(".") else loaded.host


def _qualify(group: Group, used: set[str]) -> None:
    agent, stem = group.agent, qualified_id(group.members[0])
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    new = next(name for name in itertools.chain([stem], numbered) if name not in used)
    used.add(new)
    hosts = {name: dict(own) for name, own in agent.hosts.items()}
    for member in group.members:
        if (writer := HOSTS[member.host].writer) and writer.stores_id:
            hosts[member.host] = {KNOWN_AS: agent.id} | hosts.get(member.host, {})
    group.agent = agent.replace(id=new, hosts=hosts)

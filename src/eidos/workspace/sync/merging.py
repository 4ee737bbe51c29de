"""Which descriptor a host's agent gets: one that is there, one for its copies, or its own."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor, default_id
from eidos.errors import AgentValidationError
from eidos.grouping import by_key
from eidos.hosts.native import format as native
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import KNOWN_AS, known_as
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.roots import tree_of
from eidos.project.scope import home_root, scope_of
from eidos.workspace.sync.tracing import Traces
from eidos.workspace.sync.writing.host_file import confinement, is_original

Pair = tuple[LoadedAgent, LoadedAgent]
"""A descriptor, and an agent in a host's file."""


@dataclass
class Group:
    """A descriptor, and the hosts' agents that it stands for."""

    agent: AgentDescriptor
    members: list[LoadedAgent]
    is_surprise: bool = False
    """Whether its id was qualified, and no plugin or folder of its own accounts for that."""


def grouped(agents: Iterable[LoadedAgent], taken: Collection[str]) -> list[Group]:
    """Make the descriptors for these agents. None has an id that is `taken`, or another's."""
    by_id = by_key((loaded.agent.id, loaded) for loaded in agents)
    used, result = {*taken, *by_id}, []
    for agent_id, namesakes in by_id.items():
        groups: list[Group] = []
        for loaded in namesakes:
            if not any(_join(group, loaded) for group in groups):
                groups.append(Group(loaded.agent, [loaded]))
        result += groups
        scopes = Counter(_scope(group) for group in groups if len(groups) > 1)
        if agent_id not in taken and len({group.members[0].host for group in groups}) == 1:
            groups = groups[1:]  # The first keeps its id.
        for group in groups:
            first = group.members[0]
            group.is_surprise = scopes[_scope(group)] > 1 or _label(first) == first.host
            _qualify(group, used)
    return result


def paired(candidates: Iterable[Pair], is_match: Callable[..., bool]) -> Iterator[Pair]:
    """Pair descriptors with the hosts' agents that match them, one to one on each host."""

    def was_made_for(pair: Pair) -> bool:
        own, found = pair
        return own.agent.id != found.agent.id and own.agent.id == _qualified_id(found)

    used: set[object] = set()
    # Of equal copies, each goes first to the descriptor that an import made for it.
    for own, found in sorted(candidates, key=was_made_for, reverse=True):
        sides = {(own.agent.id, found.host), (found.path, found.agent.id)}
        if used.isdisjoint(sides) and is_match(own, found):
            used |= sides
            yield own, found


def free_name(stem: str, is_taken: Callable[[str], bool]) -> str:
    """Give a name, with the lowest number that makes it free if it is taken."""
    name, number = stem, 1
    while is_taken(name):
        number += 1
        name = f"{stem}-{number}"
    return name


def _scope(group: Group) -> Path:
    return scope_of(group.members[0], tree_of(group.members[0].path))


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


def _qualified_id(loaded: LoadedAgent) -> str:
    """Make the id that a host's agent gets if another has its own."""
    return f"{loaded.agent.id[:200]}-{_label(loaded)}"


def _label(loaded: LoadedAgent) -> str:
    """Name what sets an agent apart from its namesakes: its plugin, folder, or else host."""
    home = home_root(loaded.path, loaded.host)
    if home and not loaded.namespace and home in (Path.cwd(), tree_of(home).root):
        return loaded.host
    folders = (folder.name for folder in (home / "_" if home else loaded.path.absolute()).parents)
    name = loaded.namespace or next((n for n in folders if n not in ("agents", "config")), "")
    return default_id(name)[:40] if name and not name.startswith(".") else loaded.host


def _qualify(group: Group, used: set[str]) -> None:
    agent, new = group.agent, free_name(_qualified_id(group.members[0]), used.__contains__)
    used.add(new)
    hosts = dict(agent.hosts)
    for member in group.members:
        if HOSTS[member.host].path and HOSTS[member.host].stores_id:
            hosts[member.host] = {KNOWN_AS: agent.id, **hosts.get(member.host, {})}
    group.agent = agent.replace(id=new, hosts=hosts)


def descriptors_by_name(project: Project) -> dict[str, list[LoadedAgent]]:
    """List a project's descriptors by their ids, and by the names that their hosts know."""
    return by_key(
        (name, own)
        for own in project.agents
        if own.host == native.HOST.name
        for name in {own.agent.id, *(known_as(own.agent, host) for host in own.agent.hosts)}
    )


def matched(
    agents: list[LoadedAgent], named: dict[str, list[LoadedAgent]], project: Project, traces: Traces
) -> Iterator[tuple[LoadedAgent, LoadedAgent | None, bool]]:
    """Give each host's agent with any descriptor that may be meant for it, and whether it fits."""

    def namesakes(found: LoadedAgent) -> list[LoadedAgent]:
        descriptors = named.get(found.agent.id, [])
        return [own for own in descriptors if own.namespace in (None, found.namespace)]

    def is_match(own: LoadedAgent, found: LoadedAgent) -> bool:
        if traces.has_other_file(found, own.agent.id):
            return False
        # The descriptor as it is read, as it is built, and as an import wrote it.
        forms = [own.agent, project.settings.applied(own.agent, found.host)]
        if project.settings.include:
            with suppress(AgentValidationError):
                forms.append(AgentDescriptor.model_validate(native.fields_in(own.draft.node, [])))
        return any(is_original(f, found.host, found.agent, project.vocabularies) for f in forms)

    def is_free(own: LoadedAgent, found: LoadedAgent) -> bool:
        key = own.agent.id
        # One with a qualified id was made for the files that it has matched, and no others.
        is_taken = found.host in hosts[key] or (hosts[key] and key != found.agent.id)
        return not is_taken and key not in recorded

    recorded = traces.ids()
    pairs = list(paired(((own, found) for found in agents for own in namesakes(found)), is_match))
    matches = {id(found): own for own, found in pairs}
    hosts = by_key((own.agent.id, found.host) for own, found in pairs)
    for found in agents:
        rival = next((own for own in namesakes(found) if is_free(own, found)), None)
        yield found, matches.get(id(found), rival), id(found) in matches

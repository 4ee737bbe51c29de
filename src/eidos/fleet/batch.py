"""The agents of one registration: sorted by tenant, and refused as a whole for any fault."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.record import refuse
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.names import tenant_named
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.tree.tree import AnyPath

if TYPE_CHECKING:  # Reading files needs every host, which a fleet in a store does without.
    from eidos.project.documents import LoadedAgent

Given: TypeAlias = "AgentDescriptor | LoadedAgent"
G = TypeVar("G", bound=Given)

Key = tuple[str, str]
"""A tenant and an agent's id."""


def by_tenant(
    given: Iterable[Given], tenant: str | None = None, *, allow_secrets: bool = False
) -> dict[str, list[AgentDescriptor]]:
    """Each agent under `tenant`, or else under its own. The faults are raised in one error."""
    firsts, problems = without_clashes(given, tenant)
    tenants: dict[str, list[AgentDescriptor]] = {}
    for (own, _), item in firsts.items():
        agent = _agent(item)
        faults = [] if allow_secrets else literal_secrets(agent.to_dict())
        if agent.tenant not in (None, own):
            detail = f"is {quoted(agent.tenant)}, not {quoted(own)} as was asked. Drop one of them."
            faults.append(Problem(Code.CONTRADICTION, detail, ("tenant",)))
        problems += (_placed(problem, item) for problem in faults)
        tenants.setdefault(own, []).append(agent)
    refuse(problems)
    return tenants


def without_clashes(
    given: Iterable[G], tenant: str | None = None
) -> tuple[dict[Key, G], list[Problem]]:
    """The first agent of each id in each tenant, and an error for each later one."""
    firsts: dict[Key, G] = {}
    problems = []
    for item in given:
        key = key_of(item, tenant)
        if key in firsts:
            problems.append(_clash(item, firsts[key]))
        firsts.setdefault(key, item)
    return firsts, problems


def key_of(item: Given, tenant: str | None = None) -> Key:
    """Give what an agent is kept under: `tenant` or else its own, and its id."""
    agent = _agent(item)
    return tenant_named(tenant or agent.tenant), agent.id


def _agent(item: Given) -> AgentDescriptor:
    agent = getattr(item, "agent", item)
    if not isinstance(agent, AgentDescriptor):
        raise TypeError("An agent must be an AgentDescriptor. Read files with eidos.load_all().")
    return agent


def agents_in(
    paths: Sequence[AnyPath], host: str | None, confine: bool
) -> tuple[list["LoadedAgent"], list[Problem]]:
    """Read the agents at these paths, and list every problem with their files."""
    from eidos.project.loading import read_files

    files = list(read_files(paths, host=host, confine=confine))
    agents = [loaded for file in files for loaded in file.agents]
    return agents, [problem for file in files for problem in file.problems]


def _clash(item: Given, first: Given) -> Problem:
    other = "an earlier agent" if isinstance(first, AgentDescriptor) else first.id_place
    if not isinstance(item, AgentDescriptor):
        return item.clash(other)
    detail = f"is {quoted(item.id)}, and so is that of {other}. Rename one of them."
    return Problem(Code.DUPLICATE_ID, detail, (item.id, "id"))


def _placed(problem: Problem, item: Given) -> Problem:
    if isinstance(item, AgentDescriptor):
        return Problem(problem.code, problem.detail, (item.id, *problem.keys))
    return item.place(problem)

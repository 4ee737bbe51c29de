"""The agents of one registration: sorted by tenant, and refused as a whole for any fault."""

from collections.abc import Iterable, Iterator, Sequence

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.names import tenant_named
from eidos.hosts.loading import LoadedAgent, PathLike, read_files
from eidos.problems import Code, Problem, errors_in, quoted

Given = AgentDescriptor | LoadedAgent


def by_tenant(
    given: Iterable[Given], tenant: str | None, *, allow_secrets: bool = False
) -> dict[str, list[AgentDescriptor]]:
    """Each agent under `tenant`, or else under its own. Every fault is raised in one error."""
    named = None if tenant is None else tenant_named(tenant)
    firsts: dict[tuple[str, str], Given] = {}
    tenants: dict[str, list[AgentDescriptor]] = {named: []} if named else {}
    problems: list[Problem] = []
    for one in given:
        agent = one.agent if isinstance(one, LoadedAgent) else one
        own = named or tenant_named(agent.tenant)
        faults = [*_clashes(agent, own, firsts.get((own, agent.id)))]
        faults += () if allow_secrets else literal_secrets(agent)
        problems += (_placed(problem, one) for problem in faults)
        firsts.setdefault((own, agent.id), one)
        tenants.setdefault(own, []).append(agent)
    if problems:
        raise AgentValidationError(problems)
    return tenants


def without_clashes(agents: Iterable[LoadedAgent]) -> tuple[list[LoadedAgent], list[Problem]]:
    """The first agent of each id in each tenant, and an error for each later one."""
    firsts: dict[tuple[str, str], LoadedAgent] = {}
    problems: list[Problem] = []
    for one in agents:
        own = tenant_named(one.agent.tenant)
        problems += map(one.place, _clashes(one.agent, own, firsts.get((own, one.agent.id))))
        firsts.setdefault((own, one.agent.id), one)
    return list(firsts.values()), problems


def agents_in(
    paths: Sequence[PathLike], host: str | None
) -> tuple[list[LoadedAgent], list[Problem]]:
    """The agents at these paths, and the warnings about them. Any error is raised."""
    files = list(read_files(paths, host=host))
    problems = [problem for file in files for problem in file.problems]
    if errors := errors_in(problems):
        raise AgentValidationError(errors)
    return [loaded for file in files for loaded in file.agents], problems


def _clashes(agent: AgentDescriptor, tenant: str, first: Given | None) -> Iterator[Problem]:
    if agent.tenant not in (None, tenant):
        detail = f"is {quoted(agent.tenant)}, not {quoted(tenant)} as was asked. Drop one of them."
        yield Problem(Code.CONTRADICTION, detail, ("tenant",))
    if first is not None:
        other = first.path if isinstance(first, LoadedAgent) else "an earlier agent"
        detail = f"is {quoted(agent.id)}, and so is that of {other}. Rename one of them."
        yield Problem(Code.DUPLICATE_ID, detail, ("id",))


def _placed(problem: Problem, one: Given) -> Problem:
    if isinstance(one, LoadedAgent):
        return one.place(problem)
    return Problem(problem.code, problem.detail, (one.id, *problem.keys))

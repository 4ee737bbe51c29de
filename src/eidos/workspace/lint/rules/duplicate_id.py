"""Two agents of one tenant have the same id.

Only one of them can be built, registered or called by that id. Files for two different hosts give
only a warning, since neither host sees the other's.
"""

from collections.abc import Iterator

from eidos.fleet.state import DEFAULT_TENANT
from eidos.hosts.discovery.loading import LoadedAgent
from eidos.hosts.formats.native import format as native
from eidos.problems import Problem
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.rule import LintRule


def check(project: Project) -> Iterator[Problem]:
    """Report each agent whose id an earlier one has."""
    seen: dict[tuple[str, str], dict[str, LoadedAgent]] = {}
    for loaded in project.agents:
        agent, host = loaded.agent, loaded.host
        by_host = seen.setdefault((agent.tenant or DEFAULT_TENANT, agent.id), {})
        if by_host:
            first = by_host.get(host) or next(iter(by_host.values()))
            is_copy = host not in by_host and native.HOST.name not in (host, *by_host)
            yield loaded.clash(first.id_place, "warning" if is_copy else "error")
        by_host.setdefault(host, loaded)


RULE: LintRule = LintRule(
    id="duplicate-id",
    explanation=__doc__,
    severity="error",
    bad={"scout.yaml": "name: scout\n", "tester.yaml": "name: Scout\n"},
    good={"tester.yaml": "name: Tester\n"},
    check_project=check,
)

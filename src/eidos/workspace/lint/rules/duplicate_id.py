"""Two agents that are loaded together have the same id.

Only one of them can be built, registered or called by that id. A project's descriptors are loaded
together, and so are one host's files of one project, plugin or folder. A translation, a vendored
copy, another plugin's agent and a file for another host may all have the same name.
"""

from collections.abc import Iterator
from pathlib import Path

from eidos.fleet.state import DEFAULT_TENANT
from eidos.hosts.native import format as native
from eidos.problems import Problem
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.scope import scope_of
from eidos.workspace.lint.rule import Rule


def check(project: Project) -> Iterator[Problem]:
    """Report each agent whose id an earlier one of its scope has."""
    by_id: dict[tuple[str, str], list[LoadedAgent]] = {}
    for loaded in project.agents:
        by_id.setdefault((loaded.agent.tenant or DEFAULT_TENANT, loaded.agent.id), []).append(
            loaded
        )
    for namesakes in (some for some in by_id.values() if len(some) > 1):
        seen: dict[Path, dict[str, LoadedAgent]] = {}
        for loaded in namesakes:
            is_descriptor = loaded.host == native.HOST.name
            there = seen.setdefault(
                _home(loaded, project) if is_descriptor else scope_of(loaded, project.tree), {}
            )
            # A descriptor stands for the project's own file of every host.
            rivals = (
                there.values() if is_descriptor else map(there.get, (loaded.host, native.HOST.name))
            )
            if first := next(filter(None, rivals), None):
                yield loaded.clash(first.id_place)
            there.setdefault(loaded.host, loaded)


def _home(loaded: LoadedAgent, project: Project) -> Path:
    settings = project.settings_at(loaded.path.parent)
    return Path(project.tree.whole(settings.path.parent)) if settings else project.tree.root


RULE: Rule = Rule(
    id="duplicate-id",
    explanation=__doc__,
    severity="error",
    bad={"scout.yaml": "name: scout\n", "tester.yaml": "name: Scout\n"},
    good={"tester.yaml": "name: Tester\n"},
    check_project=check,
)

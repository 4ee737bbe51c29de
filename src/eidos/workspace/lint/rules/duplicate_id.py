"""Two agents that are loaded together have the same id.

Only one of them can be built, registered or called by that id. A project's descriptors are loaded
together, and so are one host's files of one project, plugin or folder. A translation, a vendored
copy, another plugin's agent and a file for another host may all have the same name.
"""

from pathlib import Path

from eidos.fleet.state import DEFAULT_TENANT
from eidos.grouping import by_key
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.scope import scope_of
from eidos.workspace.lint.rule import Findings, Rule


def check(project: Project) -> Findings:
    """Report each agent whose id an earlier one of its scope has."""
    by_id = by_key(((a.agent.tenant or DEFAULT_TENANT, a.agent.id), a) for a in project.agents)
    for namesakes in (some for some in by_id.values() if len(some) > 1):
        seen: dict[Path, dict[str, LoadedAgent]] = {}
        for loaded in namesakes:
            there = seen.setdefault(_scope(loaded, project), {})
            # A descriptor stands for the project's own file of every host.
            hosts = there if loaded.is_descriptor else (loaded.host, "eidos")
            if first := next(filter(None, map(there.get, hosts)), None):
                yield loaded.clash(first.id_place)
            there.setdefault(loaded.host, loaded)


def _scope(loaded: LoadedAgent, project: Project) -> Path:
    if not loaded.is_descriptor:
        return scope_of(loaded, project.tree)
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

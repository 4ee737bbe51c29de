"""A descriptor has keys under `hosts` for which that host would not load the agent.

`build` refuses to write such a file. This finds the fault before a build does.
"""

from pathlib import Path

from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.host import REJECTED
from eidos.hosts.source import known_as
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.workspace.lint.rule import Findings, Rule
from eidos.workspace.sync.writing.host_file import own_keys, write
from eidos.workspace.sync.writing.names import file_path, legal_name

_SCOUT = "name: scout\ndescription: Finds definitions.\nbriefing: Find it.\nhosts: {{codex: {}}}\n"


def check(loaded: LoadedAgent, project: Project) -> Findings:
    """Write the agent for each host that it has keys for, and report what the host rejects."""
    agent = loaded.agent
    # Once it is built, its files are checked as they are.
    if not loaded.is_descriptor or project.builds.read_at(loaded) != loaded.path:
        return
    for target, own in agent.hosts.items():
        host = CODING_HOSTS.get(target)
        if host and host.observed and own_keys(agent, target) and not own.get(REJECTED):
            name = legal_name(known_as(agent, target), host)
            written = write(agent, target, name, Path(file_path(name, host)), project.vocabularies)
            for fault in written.rejections:
                detail = f"cannot be built. {fault}"
                yield loaded.place(RULE.problem(detail, "hosts", target))


RULE: Rule = Rule(
    id="rejected-keys",
    explanation=__doc__,
    bad={"scout.yaml": _SCOUT.format("{temperature: 0.2}")},
    good={"scout.yaml": _SCOUT.format("{model_verbosity: low}")},
    check_agent=check,
)

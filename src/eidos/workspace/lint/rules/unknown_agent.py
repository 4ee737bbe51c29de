"""An agent refers to another that does not exist.

Copilot's `agents` and `handoffs`, Claude's `Agent(...)` and OpenCode's `task` rules are set against
the agents of the scanned folders, and ADK's `sub_agents` against the files that they name.
"""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.formats.registry import HOSTS
from eidos.hosts.names import known_as
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Keys, Problem
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.rule import LintRule

_SUGGESTIONS_UP_TO = 200


def check(project: Project) -> Iterator[Problem]:
    """Report each reference that names none of the project's agents."""
    if not project.has_folders:
        return
    names = {name.casefold() for loaded in project.agents for name in _names(loaded.agent)}
    known = sorted(names) if len(names) <= _SUGGESTIONS_UP_TO else []
    for loaded in project.agents:
        for keys, name in _references(loaded.agent):
            if name.casefold() not in names:
                fix = did_you_mean(name, known, "Add that agent, or remove the reference.")
                detail = f"names {quoted(name)}, which is no agent here. {fix}"
                yield loaded.place(RULE.problem(detail, *keys))


def _names(agent: AgentDescriptor) -> list[str]:
    return [agent.id, agent.name, *(known_as(agent, host) for host in agent.hosts)]


def _references(agent: AgentDescriptor) -> Iterator[tuple[Keys, str]]:
    for host, own in agent.hosts.items():
        for keys, name in HOSTS[host].callees(own) if host in HOSTS else ():
            yield ("hosts", host, *keys), name


RULE: LintRule = LintRule(
    id="unknown-agent",
    explanation=__doc__,
    bad={
        "scout.yaml": "name: scout\n",
        "lead.yaml": "name: lead\nhosts: {claude: {tools: Agent(scuot)}}\n",
    },
    good={"lead.yaml": "name: lead\nhosts: {claude: {tools: Agent(scout)}}\n"},
    check_project=check,
)

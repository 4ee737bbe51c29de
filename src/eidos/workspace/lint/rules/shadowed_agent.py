"""A built-in agent or another file runs in this agent's place.

Copilot CLI and Gemini CLI keep some names for their own agents, and pass over a file that has one.
Of two files that answer to one name, a host runs one. Either way the host says nothing, and the
prompt and the tools that run are not the ones that were written.
"""

from dataclasses import replace
from pathlib import Path

from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.problems import Problem
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.scope import home_root, namesakes
from eidos.workspace.lint.rule import Findings, Rule
from eidos.workspace.sync.writing.host_file import reserved_name

_AGENT = "---\ndescription: Finds definitions.\nname: {}\n---\nFind it.\n"


def check(project: Project) -> Findings:
    """Report each agent that has a built-in's name, or another file's."""
    for loaded in project.host_agents:
        if detail := reserved_name(loaded.agent, loaded.host):
            yield _at_name(loaded, detail)
    have_files = {loaded.agent.id for loaded in project.host_agents}
    for loaded in project.agents:
        if loaded.is_descriptor and loaded.agent.id not in have_files:
            # Until it is built, only the hosts' keys tell where it is meant to run.
            for host in filter(CODING_HOSTS.get, loaded.agent.hosts or CODING_HOSTS):
                if detail := reserved_name(loaded.agent, host):
                    yield _at_name(loaded, f"If it is built for {host}, {detail}")
    yield from _namesakes(project)


def _namesakes(project: Project) -> Findings:
    homes: dict[tuple[str, Path], dict[Path, LoadedAgent]] = {}
    sources, seen = set(project.agents), set()
    for loaded in project.host_agents:
        root = home_root(loaded.path, loaded.host)
        key = loaded.host, root, loaded.agent.id
        if root and not (loaded in sources and key in seen):  # That is `duplicate-id`.
            homes.setdefault((loaded.host, root), {})[loaded.path] = loaded
        seen.add(key)
    for (host, _), found in homes.items():
        for path, detail in namesakes(((path, each.agent) for path, each in found.items()), host):
            yield _at_name(found[path], detail)


def _at_name(loaded: LoadedAgent, detail: str) -> Problem:
    return replace(loaded.place(RULE.problem(detail, "name")), keys=())


RULE: Rule = Rule(
    id="shadowed-agent",
    explanation=__doc__,
    bad={".github/agents/scout.agent.md": _AGENT.format("explore")},
    good={".github/agents/scout.agent.md": _AGENT.format("scout")},
    check_project=check,
)

"""A built-in agent or another file runs in this agent's place.

Copilot CLI and Gemini CLI keep some names for their own agents, and pass over a file that has one.
Of two files that answer to one name, a host runs one. Either way the host says nothing, and the
prompt and the tools that run are not the ones that were written.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.native import format as native
from eidos.problems import Problem
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.scope import home_root, namesakes
from eidos.workspace.lint.rule import Rule
from eidos.workspace.sync.writing.host_file import reserved_name

_AGENT = "---\ndescription: Finds definitions.\nname: {}\n---\nFind it.\n"


def check(project: Project) -> Iterator[Problem]:
    """Report each agent that has a built-in's name, or another file's."""
    built = [loaded for file in project.live_files for loaded in file.agents]
    files = [loaded for loaded in (*project.agents, *built) if loaded.host in CODING_HOSTS]
    for loaded in files:
        if detail := reserved_name(loaded.agent, loaded.host):
            yield _at_name(loaded, detail)
    have_files = {loaded.agent.id for loaded in files}
    for loaded in project.agents:
        if loaded.host == native.HOST.name and loaded.agent.id not in have_files:
            # Until it is built, only the hosts' keys tell where it is meant to run.
            for host in filter(CODING_HOSTS.get, loaded.agent.hosts or CODING_HOSTS):
                if detail := reserved_name(loaded.agent, host):
                    yield _at_name(loaded, f"If it is built for {host}, {detail}")
    yield from _namesakes(files, {id(loaded) for loaded in project.agents})


def _namesakes(files: list[LoadedAgent], sources: set[int]) -> Iterator[Problem]:
    projects: dict[tuple[str, Path | None], dict[Path, LoadedAgent]] = {}
    seen = set()
    for loaded in files:
        home = loaded.host, home_root(loaded.path, loaded.host)
        is_duplicate = id(loaded) in sources and (home, loaded.agent.id) in seen
        seen |= {(home, loaded.agent.id)} if id(loaded) in sources else set()
        if home[1] is not None and not is_duplicate:  # That is `duplicate-id`.
            projects.setdefault(home, {})[loaded.path] = loaded
    for (host, _), found in projects.items():
        told = list(namesakes(((path, each.agent) for path, each in found.items()), host))
        for path, detail in told:
            yield _at_name(found[path], detail)


def _at_name(loaded: LoadedAgent, detail: str) -> Problem:
    placed = loaded.place(RULE.problem(detail, "name"))
    return replace(placed, keys=())


RULE: Rule = Rule(
    id="shadowed-agent",
    explanation=__doc__,
    bad={".github/agents/scout.agent.md": _AGENT.format("explore")},
    good={".github/agents/scout.agent.md": _AGENT.format("scout")},
    check_project=check,
)

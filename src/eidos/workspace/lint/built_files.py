"""The findings of the files that hosts run, in a project whose source is its descriptors."""

from collections.abc import Iterator
from dataclasses import replace

from eidos.problems import Code, Problem
from eidos.project.documents import LoadedAgent, LoadedFile
from eidos.project.project import Project

# An import leaves a file as it was saved, and no descriptor has these faults.
_OF_THE_FILE = (
    Code.LOOSE_FRONT_MATTER,
    Code.CUT_BY_COMMENT,
    Code.DUPLICATE_KEY,
    Code.ENCODING,
    Code.BYTE_ORDER_MARK,
)


def faults(file: LoadedFile, project: Project) -> list[Problem]:
    """List the faults of a host's file that are not its descriptor's to report."""
    if not all(loaded.coding_host for loaded in file.agents):
        return []  # What a card lacks is its descriptor's to give, and a build says so.
    moot = [Code.NOT_CARRIED, Code.NO_AGENTS]
    if project.builds.is_as_built(file):
        moot.append(Code.UNKNOWN_TOOL)  # A descriptor's own list of tools is judged, name by name.
    return [problem for problem in file.problems if problem.code not in moot]


def copies(project: Project) -> Iterator[LoadedAgent]:
    """List the hosts' agents whose prompt is a descriptor's, and is checked there."""
    ids = {loaded.agent.id for loaded in project.agents}
    for file in project.live_files:
        is_copy = file.is_copy or project.builds.built_as(file.path)
        yield from (loaded for loaded in file.agents if is_copy or loaded.agent.id in ids)


def traced(project: Project) -> dict[Problem, Problem]:
    """Place each fault of a built file that comes from a descriptor in that descriptor."""
    sources = {(project.tree.real(s.path), s.agent.id): s for s in project.agents}
    found: dict[Problem, Problem] = {}
    for file in project.live_files:
        entry = project.builds.built_as(file.path)
        source = entry and sources.get((entry.source, entry.agent_id))
        if source and project.builds.is_as_built(file):
            inherited = (p for p in file.problems if p.code not in _OF_THE_FILE)
            found |= {p: _in_descriptor(p, file.agents[0], source) for p in inherited}
    return found


def _in_descriptor(problem: Problem, built: LoadedAgent, source: LoadedAgent) -> Problem:
    problem = replace(problem, path=None, replacement=None)
    if problem.keys:
        own = ("hosts", built.host, *problem.keys)
        is_own = problem.keys[0] in source.agent.hosts.get(built.host, {})
        return source.place(replace(problem, keys=own if is_own else problem.keys[:1]))
    lines = built.file.text.split("\n")
    line = lines[problem.line - 1].strip() if problem.line else ""
    briefing = source.written(("briefing",), source.agent.briefing or "")
    if line and (start := briefing.text.find(line)) >= 0:
        return briefing.place(start, start + len(line)).locate(problem)
    return source.place(problem)

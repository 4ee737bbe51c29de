"""`load` and `load_all`, and `read_files` for callers that want every problem and no exception."""

import os
import warnings
from collections.abc import Iterable, Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError, EidosWarning
from eidos.problems import Code, Problem, errors_in
from eidos.project.documents import LoadedFile
from eidos.project.project import NO_AGENTS, Project
from eidos.project.roots import paths_in, trees_at
from eidos.tree.tree import AnyPath


def load(path: AnyPath, *, host: str | None = None, confine: bool = True) -> AgentDescriptor:
    """The one agent in a file or folder. `host` names the format, which is otherwise detected."""
    agents = _load(path, host, confine=confine)
    if len(agents) == 1:
        return agents[0]
    if agents:
        detail = f"This holds {len(agents)} agents, not one. Use load_all(), or name one's file."
        raise AgentValidationError([Problem(Code.INVALID_VALUE, detail, path=os.fspath(path))])
    raise AgentValidationError([Problem(Code.NO_AGENTS, NO_AGENTS, path=os.fspath(path))])


def load_all(
    path: AnyPath, *, host: str | None = None, confine: bool = True
) -> list[AgentDescriptor]:
    """Every agent in a file or folder.

    One `AgentValidationError` lists the errors of all files. Warnings come as `EidosWarning`.
    """
    return _load(path, host, confine=confine)


def read_files(
    paths: Iterable[AnyPath], *, host: str | None = None, copies: bool = False, confine: bool = True
) -> Iterator[LoadedFile]:
    """Read each file of agents at these paths, as `Project.read_agent_files` does."""
    for tree, own in trees_at(paths_in(paths), confine=confine):
        yield from Project(tree, own, host=host).read_agent_files(copies=copies)


def _load(path: AnyPath, host: str | None, *, confine: bool) -> list[AgentDescriptor]:
    files = list(read_files([path], host=host, confine=confine))
    problems = [
        problem
        for file in files
        for problem in file.problems
        if not os.path.isdir(file.path) or problem.code is not Code.NO_AGENTS
    ]
    if errors := errors_in(problems):
        raise AgentValidationError(errors)
    for problem in problems:
        warnings.warn(str(problem), EidosWarning, stacklevel=3)
    return [loaded.agent for file in files for loaded in file.agents]

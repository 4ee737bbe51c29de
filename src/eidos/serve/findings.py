"""What `eidos check` says of an agent that is served."""

import functools
import json
import math
import os
import threading
from dataclasses import replace
from pathlib import Path

from eidos import AgentDescriptor, AgentValidationError, VocabularyRegistry
from eidos.hosts.native.includes import includes_of
from eidos.problems import Problem
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.roots import tree_of, trees_at
from eidos.project.settings import Settings
from eidos.serve.watched_folder import Folder
from eidos.tree.tree import Tree
from eidos.workspace.lint.engine import findings
from eidos.workspace.lint.registry import lint_rules

_checking = threading.Lock()


def findings_of(
    folder: Folder | None, tenant: str, agent: AgentDescriptor, known: VocabularyRegistry
) -> tuple[list[Problem], bool]:
    """Give the findings in an agent's file, and True; or those that need no repository."""
    served = folder.served if folder else {}
    loaded = served.get((tenant, agent.id))
    # A finding may quote any file of the folder, and so another tenant's agent.
    is_private = all(owner == tenant for owner, _ in served)
    if not (folder and loaded and is_private and loaded.agent == agent):
        return _check_alone(agent, known), False
    with _checking:  # One at a time, however fast the files change.
        problems = _check_folder(folder, folder.version, known)
    starts = [_line(other) for other in served.values() if other.path == loaded.path]
    first = _line(loaded) if _line(loaded) > min(starts) else 0
    end = min((line for line in starts if line > _line(loaded)), default=math.inf)
    included = set(map(os.path.realpath, includes_of(loaded.path, tree_of(loaded.path))))
    return [
        problem
        for problem in problems
        if (problem.path == str(loaded.path) and first <= (problem.line or 0) < end)
        or (included and os.path.realpath(problem.path or "") in included)
    ], True


def _line(loaded: LoadedAgent) -> int:
    return loaded.draft.node.locate(())[0] or 0


@functools.lru_cache(maxsize=1)
def _check_folder(folder: Folder, version: int, known: VocabularyRegistry) -> list[Problem]:
    problems = []
    for tree, own in trees_at(folder.paths, confine=folder.confine):
        project = Project(tree, own, host=folder.host, vocabularies=known)
        try:
            ignored = project.settings.ignore
        except AgentValidationError:  # The files that it concerns report it.
            project.settings, ignored = Settings(), ()
        problems += findings(project, ignored)
    return problems


@functools.lru_cache(maxsize=256)
def _check_alone(agent: AgentDescriptor, known: VocabularyRegistry) -> list[Problem]:
    file = Path(os.devnull, "agent.json").absolute()  # In a folder that holds nothing else.
    tree = Tree(file.parent).with_text({file: json.dumps(agent.to_dict())})
    unknowable = [rule.id for rule in lint_rules() if rule.spans_files]
    problems = findings(Project(tree, [file], host="eidos", vocabularies=known), unknowable)
    return [replace(problem, path=None, line=None, column=None) for problem in problems]

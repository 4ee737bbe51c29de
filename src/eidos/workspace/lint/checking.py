"""`check`: every problem of every agent file, in one pass."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.hosts.discovery.loading import PathLike, paths_in, read_files
from eidos.problems import Problem
from eidos.workspace.lint.ignore_comments import ignores_among_keys, ignores_in_prompt
from eidos.workspace.lint.live_files import LiveFiles
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.registry import lint_rules
from eidos.workspace.lint.suppression import suppress

MAX_PROMPT = 30_000


def check(
    paths: PathLike | Iterable[PathLike],
    *,
    host: str | None = None,
    vocabularies: Vocabularies = None,
    ignore: Collection[str] = (),
    max_prompt: int = MAX_PROMPT,
    root: PathLike | None = None,
) -> list[Problem]:
    """The problems of the agents at these paths, file by file and line by line.

    Warnings whose rule or code is in `ignore` are left out. Errors never are. With the `root` of a
    build, the hosts' files there are checked too, since those are what the hosts run.
    """
    paths = paths_in(paths)
    live = LiveFiles(None if root is None else Path(root), paths)
    files = list(read_files([*paths, *live.folders], host=host, copies=True))
    sources = [file for file in files if not live.take(file)]
    agents = [loaded for file in sources for loaded in file.agents]
    has_folders = any(map(os.path.isdir, paths))
    project = Project(agents, live, registry_of(vocabularies), max_prompt, has_folders)
    faults = (problem for file in sources for problem in file.problems)
    # An included file's problem comes once, however many agents include it.
    problems = list(dict.fromkeys((*faults, *live.problems(), *_findings(project))))
    read = dict.fromkeys((*(str(file.path) for file in files), *(p.path for p in problems)))
    ignores = [found for path in read if path for found in ignores_among_keys(path)]
    everyone = (loaded for file in files for loaded in file.agents)
    prompts = (loaded.document for loaded in everyone if "eidos:" in (loaded.agent.briefing or ""))
    ignores += dict.fromkeys(found for prompt in prompts for found in ignores_in_prompt(prompt))
    not_run = [rule.id for rule in lint_rules() if rule.spans_files and not has_folders]
    kept = [
        problem
        for problem in suppress(problems, ignores, not_run, {str(file.path) for file in live.files})
        if problem.severity == "error" or not (problem.code in ignore or problem.rule in ignore)
    ]
    order: dict[str | None, int] = {str(file.path): index for index, file in enumerate(files)}
    return sorted(kept, key=lambda p: (order.get(p.path, -1), p.path, p.line or 0, p.column or 0))


def _findings(project: Project) -> Iterator[Problem]:
    for loaded in project.agents:
        for rule in lint_rules():
            yield from map(loaded.place, rule.check_descriptor(loaded.agent, project.vocabularies))
            yield from rule.check_agent(loaded, project)
    for rule in lint_rules():
        yield from rule.check_project(project)

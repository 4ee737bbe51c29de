"""`check`, and what it reads when the settings decide. A run that is cached loads little else."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from eidos.problems import Problem
from eidos.project.cache import ProjectCache, packed, unpacked
from eidos.project.roots import paths_in, trees_at
from eidos.tree.tree import AnyPath, Tree

if TYPE_CHECKING:
    from eidos.descriptor.vocabulary import Vocabularies


class Checked(NamedTuple):
    """What the command found, where it looked, and the baseline that the settings give."""

    problems: list[Problem]
    paths: list[str]
    baseline: str
    is_baseline_named: bool


def check(
    paths: AnyPath | Iterable[AnyPath],
    *,
    host: str | None = None,
    vocabularies: "Vocabularies" = None,
    ignore: Collection[str] = (),
    max_prompt: int = 30_000,
    root: AnyPath | None = None,
    confine: bool = True,
) -> list[Problem]:
    """The problems of the agents and documents at these paths, file by file and line by line.

    Warnings whose rule is in `ignore` are left out. Errors never are. With the `root` of a build,
    the hosts' files and the documents there are checked too, since those are what the hosts read.
    Nothing outside the project is opened, unless `confine` is False.
    """
    from eidos.project.project import Project
    from eidos.project.settings import Settings
    from eidos.workspace.lint.engine import findings

    problems = []
    for tree, own in trees_at(paths_in(paths), confine=confine):
        out = Path(root) if root is not None and tree.within(root) is not None else None
        project = Project(tree, own, host=host, out=out, vocabularies=vocabularies)
        project.settings = Settings(max_prompt_characters=max_prompt)
        problems += findings(project, ignore)
    return problems


def check_as_set(
    paths: Sequence[Path], *, host: str | None, vocabularies: Sequence[Path], confine: bool
) -> Checked:
    """Check some paths, or else the whole project, under each project's own settings."""
    runs = []
    for tree, own in trees_at(paths or [Path()], confine=confine):
        rows, *rest = _cached_run(tree, own if paths else [], host, vocabularies)
        runs.append(Checked(unpacked(rows), *rest))
    return runs[0]._replace(
        problems=[problem for run in runs for problem in run.problems],
        paths=[path for run in runs for path in run.paths],
    )


def _cached_run(
    tree: Tree, paths: list[Path], host: str | None, vocabularies: Sequence[Path]
) -> Any:
    cache = ProjectCache(tree)

    def run() -> tuple[object, ...]:
        from eidos.workspace.lint.scope import checked_by_settings

        problems, *rest = checked_by_settings(tree, paths, host, vocabularies, cache)
        return packed(problems), *rest

    if vocabularies or tree.within(os.curdir) is None:  # It reads more than its tree.
        return run()
    return cache.whole_run((os.getcwd(), paths, host, tree.confine), run)

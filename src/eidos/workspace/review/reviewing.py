"""`review_agents`: what the working tree does to the agents, set against a commit."""

import os
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from eidos.errors import AgentValidationError, EidosError
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.problems import Problem
from eidos.project.loading import PathLike, paths_in
from eidos.verification.checker_specs import CheckerSpec, checker_for
from eidos.workspace.review.changes import ReviewChange
from eidos.workspace.review.folders import ReadFolder, changes_in, read_folder
from eidos.workspace.review.git import Git
from eidos.workspace.review.snapshots import Tree, affected, copy_out, trees


@dataclass(frozen=True)
class Review:
    """What a change does. Paths are relative to the root of the repository."""

    changes: tuple[ReviewChange, ...]
    problems: tuple[Problem, ...]
    """The errors of the changed files that cannot be read now."""
    base: str
    """The commit that the working tree was set against."""

    @property
    def passed(self) -> bool:
        """Whether every changed file was read, and every risky change is accepted."""
        return not (self.problems or any(change.blocks for change in self.changes))

    def __bool__(self) -> bool:
        return self.passed


def review_agents(
    paths: PathLike | Iterable[PathLike] = (),
    *,
    base: str,
    checker: CheckerSpec = "words",
    accept: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Review:
    """Set the working tree against its merge base with `base`, under these paths or everywhere.

    A change is accepted if its key is in `accept`, or in the `Eidos-Accept` trailer of a commit
    since the merge base. A `checker` may find that a changed rule was only reworded.
    """
    given, judge = paths_in(paths), checker_for(checker, timeout)
    start = Path(os.path.abspath(given[0] if given else "."))
    git = Git(next(folder for folder in (start, *start.parents) if os.path.isdir(folder)))
    commit = git.merge_base(base)
    old, new = trees(git, commit)
    within = [_within(path, git.root, old) for path in given] or [""]
    files = affected(old, new)
    with tempfile.TemporaryDirectory(prefix="eidos-review-") as scratch:
        home = Path(os.path.realpath(scratch))
        before, after = _read(old, files, home / "old"), _read(new, files, home / "new")
        _keep_within(within, before, after)
        changes = changes_in(before, after, judge)
        problems = [_placed(problem, after) for problem in after.problems]
    # A file and a link to it have one change between them.
    real = old.real | new.real
    once: dict[ReviewChange, tuple[str, ...]] = {}
    for change in changes:
        placed = replace(change, path=real.get(change.path or "", change.path), agents=())
        once[placed] = tuple(sorted({*once.get(placed, ()), *change.agents}))
    changes = [replace(change, agents=agents) for change, agents in once.items()]
    keys = {accept} if isinstance(accept, str) else set(accept)
    keys |= git.accepted_keys(commit) if any(change.risky for change in changes) else set()
    accepted = (replace(change, accepted=change.key in keys) for change in changes)
    return Review(tuple(accepted), tuple(problems), commit)


def _within(path: Path, root: Path, old: Tree) -> str:
    """A path as git writes it. It is empty for the whole repository."""
    whole = Path(os.path.realpath(path))
    if not whole.is_relative_to(os.path.realpath(root)):
        raise EidosError(f"{path} is outside the repository {root}. Review one at a time.")
    name = "/".join(whole.relative_to(os.path.realpath(root)).parts)
    if not (os.path.exists(whole) or any(_is_under(file, [name]) for file in old.blobs)):
        raise EidosError(f"There is no {path}, now or at the base. Check the path.")
    return name


def _is_under(path: str, names: list[str]) -> bool:
    return any(not name or path == name or path.startswith(f"{name}/") for name in names)


def _read(tree: Tree, files: set[str], root: Path) -> ReadFolder:
    try:
        copy_out(tree, files, root)
    except OSError as error:
        raise EidosError(f"The changed files cannot be copied to {root}: {error}") from None
    try:
        return read_folder(root, files)
    except AgentValidationError as error:  # In the settings.
        raise AgentValidationError(_placed(p, ReadFolder(root)) for p in error.problems) from None


def _keep_within(names: list[str], *folders: ReadFolder) -> None:
    """Leave the agents that have a file or a statement under these paths, on either side."""
    if "" in names:
        return
    kept = {
        version.id
        for folder in folders
        for version in folder.versions
        for path in {version.path, *(p.place.path for p in version.provisions if p.place)}
        if _is_under(folder.relative(path), names)
    }
    for folder in folders:
        folder.versions = [version for version in folder.versions if version.id in kept]
        folder.problems = [p for p in folder.problems if _is_under(folder.relative(p.path), names)]


def _placed(problem: Problem, folder: ReadFolder) -> Problem:
    """A problem of a copy, told of the file itself."""
    detail = problem.detail
    for spelling in (os.path.relpath(folder.root), str(folder.root))[::-1]:
        detail = detail.replace(spelling + os.sep, "").replace(spelling, ".")
    return replace(problem, path=folder.relative(problem.path), detail=detail)

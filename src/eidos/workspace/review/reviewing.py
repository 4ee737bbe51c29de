"""`review_agents`: what the working tree does to the agents, set against a commit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from eidos.errors import EidosError
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.problems import Code, Problem, errors_in
from eidos.project.agent_files import is_loaded_by_a_host
from eidos.project.project import Project
from eidos.project.roots import from_here, lies_in, paths_in, tree_of
from eidos.syntax.credentials import without_secrets
from eidos.tree.commit import Commit
from eidos.tree.tree import AnyPath, Tree
from eidos.verification.checker_specs import CheckerSpec, checker_for
from eidos.workspace.review import history
from eidos.workspace.review.changes import ReviewChange
from eidos.workspace.review.comparing import changes_in
from eidos.workspace.review.versions import versions_in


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
    paths: AnyPath | Iterable[AnyPath] = (),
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
    named = paths_in(paths)
    disk = tree_of(*named[:1])
    root = disk.root
    commit = history.merge_base(root, base)
    with Commit(root, commit, history.left_out(root)) as storage:
        trees = Tree(root, storage=storage), disk
        for path in named:
            if disk.within(path) is None or not any(tree.kind(path) for tree in trees):
                raise EidosError(f"There is no {path} in {root}, now or at the base. Check it.")
        old, new = (Project(tree, [*filter(tree.kind, named), from_here(root)]) for tree in trees)
        old.passed_over = new.passed_over = _unchanged(old, new)
        before, after = versions_in(old, root), versions_in(new, root)
        changes = changes_in(before, after, checker_for(checker, timeout))
        known, errors = errors_of(old), errors_of(new)
        # A scan passes over a file that is too broken to look like an agent.
        lost = {file.path for file in old.agent_files if file.is_ours and disk.is_file(file.path)}
        if lost := lost - {file.path for file in new.agent_files if file.is_ours}:
            errors |= errors_of(Project(disk, sorted(lost)))
        problems = [problem for problem, text in errors.items() if known.get(problem) != text]
    if named:
        ids = {version.id for version in before + after if lies_in(root / version.path, *named)}
        changes = [c for c in changes if ids & {*c.agents} or lies_in(root / f"{c.path}", *named)]
        problems = [problem for problem in problems if lies_in(f"{problem.path}", *named)]
    keys = {accept} if isinstance(accept, str) else set(accept)
    keys.update(history.accepted_keys(root, commit))
    return Review(
        tuple(replace(change, accepted=change.key in keys) for change in changes),
        tuple(replace(problem, path=disk.within(f"{problem.path}")) for problem in problems),
        commit,
    )


def _unchanged(old: Project, new: Project) -> set[Path]:
    """Find the Markdown agents that are as they were. They include no other file."""
    before, after = ({p for given in s.paths for p in s.agent_paths(given)} for s in (old, new))

    def state(path: Path, tree: Tree) -> object:
        if tree.real(path) != tree.whole(path):
            return tree  # A link may lead to another file.
        return tree.text_or_nothing(path) or tree, is_loaded_by_a_host(path, tree)

    pages = (path for path in before & after if path.suffix == ".md")
    return {path for path in pages if state(path, old.tree) == state(path, new.tree)}


def errors_of(project: Project) -> dict[Problem, str]:
    """Find what keeps files from being read, each with its file's text."""
    return {
        replace(error, detail=without_secrets(error.detail)): project.tree.text_or_nothing(
            file.path
        )
        for file in (*project.agent_files, *project.document_files)
        for error in errors_in(file.problems)
        if error.code is not Code.NO_AGENTS
    }

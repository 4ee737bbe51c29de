"""`review_agents`: what the working tree does to the agents, set against a commit."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from eidos.errors import EidosError
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.phrasing import choose_from, quoted
from eidos.problems import Code, Problem, errors_in
from eidos.project.agent_files import is_loaded_by_a_host
from eidos.project.hosting.views import hosts_in_use
from eidos.project.project import Project
from eidos.project.roots import from_here, lies_in, paths_in, tree_of
from eidos.syntax.credentials import without_secrets
from eidos.tree.commit import Commit
from eidos.tree.tree import AnyPath, Tree
from eidos.verification.checker_specs import CheckerSpec, checker_for
from eidos.workspace.review import history
from eidos.workspace.review.changes import ChangeKind, ReviewChange
from eidos.workspace.review.comparing import changes_in
from eidos.workspace.review.versions import FILES, settings_in, versions_in

_MOST_KEYS = 6


@dataclass(frozen=True)
class Review:
    """What a change does. Paths are relative to the root of the repository."""

    changes: tuple[ReviewChange, ...]
    problems: tuple[Problem, ...]
    """The errors of the changed files that cannot be read now."""
    base: str
    """The commit that the working tree was set against."""
    unread: tuple[str, ...] = ()
    """The changed files that may matter to an agent, and were not understood."""

    @property
    def passed(self) -> bool:
        """Whether no changed file has an error, and every risky change is accepted."""
        return not (self.problems or any(change.blocks for change in self.changes))

    @property
    def key(self) -> str:
        """Names all of its risky changes together."""
        keys = sorted(change.key for change in self.changes if change.risky)
        return hashlib.sha256(" ".join(keys).encode()).hexdigest()[:16]

    @property
    def acceptance(self) -> str:
        """The line that accepts every change that blocks."""
        keys = [change.key for change in self.changes if change.blocks]
        return f"Eidos-Accept: {self.key if keys[_MOST_KEYS:] else ' '.join(keys)}"

    def __bool__(self) -> bool:
        return self.passed


def review_agents(
    paths: AnyPath | Iterable[AnyPath] = (),
    *,
    base: str,
    checker: CheckerSpec = "words",
    accept: Iterable[str] = (),
    trailers: bool = True,
    fail_on: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Review:
    """Set the working tree against its merge base with `base`, under these paths or everywhere.

    A change is accepted if its key is in `accept` or, with `trailers`, on an `Eidos-Accept` line of
    a commit since the merge base. The kinds in `fail_on`, here or at the base, are risky too.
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
        new.gate = old
        old.passed_over = new.passed_over = _unchanged(old, new)
        hosts = [view.name for view in hosts_in_use(old)]
        before, after = ([*versions_in(side, hosts), *settings_in(side)] for side in (old, new))
        for version in before:  # What was told only within a folder goes with that folder.
            scopes = [root / found.scope for found in version.reach.values()]
            if all(old.tree.is_folder(scope) and not disk.kind(scope) for scope in scopes):
                version.reach = {}
        changes = changes_in(before, after, checker_for(checker, timeout))
        problems = _new_errors(old, new)
        read = {path for version in before + after for path in (version.path, *version.files)}
        read.update(str(disk.within(path)) for path in old.passed_over)
        unread = [
            name
            for name in sorted({*old.listing(root), *new.listing(root)} - read)
            if (re.search(FILES["may_matter"], name) or root / name in map(Path.absolute, named))
            and old.tree.bytes_or_nothing(root / name) != disk.bytes_or_nothing(root / name)
        ]
        kinds, to_be = ({*fail_on, *_fail_on(side)} for side in (old, new))
    for kind in to_be.difference(ChangeKind):
        raise EidosError(
            f"{quoted(kind)} is no kind of change. {choose_from(kind, list(ChangeKind))}"
        )
    if named:
        ids = {version.id for version in before + after if lies_in(root / version.path, *named)}
        changes = [c for c in changes if ids & {*c.agents} or lies_in(root / f"{c.path}", *named)]
        problems = [problem for problem in problems if lies_in(f"{problem.path}", *named)]
        unread = [name for name in unread if lies_in(root / name, *named)]
    review = Review(
        tuple(
            replace(change, risky=True) if change.kind in kinds else change for change in changes
        ),
        tuple(replace(problem, path=disk.within(f"{problem.path}")) for problem in problems),
        commit,
        tuple(unread),
    )
    keys = {accept} if isinstance(accept, str) else set(accept)
    keys.update(history.accepted_keys(root, commit) if trailers else ())
    is_all = review.key in keys
    accepted = (replace(c, accepted=c.key in keys or (is_all and c.risky)) for c in review.changes)
    return replace(review, changes=tuple(accepted))


def _fail_on(project: Project) -> Iterable[str]:
    settings = project.settings_at(project.tree.root)
    return settings.names("fail_on") if settings else ()


def _unchanged(old: Project, new: Project) -> set[Path]:
    """Find the Markdown agents that are as they were. They include no other file."""
    before, after = ({p for given in s.paths for p in s.agent_paths(given)} for s in (old, new))

    def state(path: Path, tree: Tree) -> object:
        text = tree.text_or_nothing(path)
        # A link may lead to another file, and a hook or a server to other code.
        if not text or tree.real(path) != tree.whole(path) or re.search(FILES["runs_code"], text):
            return tree
        return text, is_loaded_by_a_host(path, tree)

    if before != after:  # A new agent may take the name of any other.
        return set()
    pages = (path for path in before if path.suffix == ".md")
    return {path for path in pages if state(path, old.tree) == state(path, new.tree)}


def _new_errors(old: Project, new: Project) -> list[Problem]:
    known, errors = errors_of(old), errors_of(new)
    # A scan passes over a file that is too broken to look like an agent.
    lost = {file.path for file in old.agent_files if file.is_ours and new.tree.is_file(file.path)}
    if lost := lost - {file.path for file in new.agent_files if file.is_ours}:
        errors |= errors_of(Project(new.tree, sorted(lost)))
    # A commit and the disk word some errors differently.
    had = {(error.code, error.path, error.line, text) for error, text in known.items()}
    return [p for p, text in errors.items() if (p.code, p.path, p.line, text) not in had]


def errors_of(project: Project) -> dict[Problem, str]:
    """Find what keeps files from being read, each with its file's text."""
    return {
        replace(error, detail=without_secrets(error.detail)): project.tree.text_or_nothing(
            file.path
        )
        for file in (*project.agent_files, *project.document_files, *project.configuration_files)
        for error in errors_in(file.problems)
        if error.code is not Code.NO_AGENTS
    }

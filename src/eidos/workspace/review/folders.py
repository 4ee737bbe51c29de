"""The changes between two folders of agents and documents."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from eidos.hosts.documents.format import DocumentFormat, DocumentKind
from eidos.hosts.documents.registry import document_format
from eidos.problems import Code, Problem, errors_in
from eidos.project.documents import Document
from eidos.project.project import Project
from eidos.project.reading import read_document
from eidos.project.roots import tree_of
from eidos.prose.checkers import Checker
from eidos.tree.tree import Tree
from eidos.workspace.review.changes import ReviewChange
from eidos.workspace.review.comparing import changes_between
from eidos.workspace.review.versions import Version, of_document, of_loaded

_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.(?:md|txt))\b")
_PAGE = re.compile(r"(?<![\w./-])[\w./-]{1,500}\.md\b")
_RENAMED = 0.5
"""The share of statements from which an agent with a new id and path is taken for an old one."""


@dataclass
class ReadFolder:
    """The agents and documents under a folder."""

    root: Path
    versions: list[Version] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Why some files could not be read."""
    documents: int = 0
    """How many of the versions are skills, commands or instruction files."""

    def relative(self, path: str | None) -> str:
        """A path under the folder, as git would write it."""
        return Path(os.path.relpath(path or self.root, self.root)).as_posix()


def read_folder(
    root: Path, wanted: Collection[str] | None = None, host: str | None = None
) -> ReadFolder:
    """Read every agent and document under a folder, or those whose relative paths are `wanted`."""
    folder = ReadFolder(root)

    def is_wanted(path: Path) -> bool:
        return wanted is None or folder.relative(str(path)) in wanted

    project = Project(tree_of(root), [root], host=host)
    documents = set(filter(is_wanted, project.document_paths))
    for file in project.agent_files:
        if is_wanted(file.path) and file.path not in documents:
            folder.versions += (of_loaded(agent, is_copy=file.is_copy) for agent in file.agents)
            folder.problems += (p for p in errors_in(file.problems) if p.code is not Code.NO_AGENTS)
    folder.documents = len(documents)
    for path in sorted(documents):
        file = project.read_document(path)
        for document in file.documents:
            pages = _pages(document, project.tree)
            folder.versions.append(of_document(pages, folder.relative(str(path))))
        folder.problems += errors_in(file.problems)
    return folder


def changes_in(
    old: ReadFolder, new: ReadFolder, checker: Checker | None = None
) -> list[ReviewChange]:
    """Every change, once, in the order of the files. Paths are relative to the folders."""
    grouped: dict[ReviewChange, dict[str, None]] = defaultdict(dict)
    told = set()
    pairs = sorted(_pairs(old, new), key=lambda pair: any(v and v.is_copy for v in pair))
    for before, after in pairs:
        is_copy = any(version and version.is_copy for version in (before, after))
        for change in changes_between(before, after, checker):
            # A built file need not repeat its descriptor, but an edit of its own is reported.
            said = change.kind, change.agents, change.before, change.after
            if not (is_copy and said in told):
                told.add(said)
                # One folder may lie within the other.
                homes = [f for f in (old, new) if Path(change.path or "").is_relative_to(f.root)]
                home = max(homes, key=lambda folder: len(folder.root.parts), default=new)
                placed = replace(change, path=home.relative(change.path), agents=())
                grouped[placed][change.agent_id] = None
    changes = (replace(change, agents=tuple(sorted(ids))) for change, ids in grouped.items())
    return sorted(changes, key=lambda change: (change.path, change.line or 0))


def _pages(document: Document, tree: Tree) -> list[Document]:
    """A document, and each file that it or one of those sends the reader to."""
    pages, seen = [document], {Path(os.path.abspath(document.path))}
    for page in pages:
        for path in _named(page, document, tree):
            if path not in seen and os.path.isfile(path) and not tree.outside(path):
                seen.add(path)
                format = document_format(path, tree) or DocumentFormat(DocumentKind.RULES)
                pages += read_document(path, format, tree).documents
    return pages


def _named(page: Document, document: Document, tree: Tree) -> Iterator[Path]:
    """The files that a page imports with `@path`, and a skill's own pages that it mentions."""
    if document.format.has_imports and "@" in page.body.text:
        addressed = "\n".join(s.text for s in page.statements if s.is_addressed)
        for name in _IMPORT.findall(addressed):
            yield Path(os.path.abspath(page.path.parent / name))
    if document.format.kind is DocumentKind.SKILL:
        home = document.path.parent
        for name in dict.fromkeys(_PAGE.findall(page.body.text)):
            for start in (page.path.parent, home):
                path = Path(os.path.abspath(start / name))
                if path.is_relative_to(home) and not document_format(path, tree):
                    yield path


def _pairs(old: ReadFolder, new: ReadFolder) -> Iterator[tuple[Version | None, Version | None]]:
    """Each version with its successor, which may have another path, another id, or both."""
    gone, come = list(old.versions), list(new.versions)
    keys: tuple[Callable[[ReadFolder, Version], object], ...] = (
        lambda folder, version: (folder.relative(version.path), version.id),
        lambda folder, version: (Path(version.path or "").name, version.id),
        lambda folder, version: version.id,
        lambda folder, version: folder.relative(version.path),
    )
    for key in keys:
        waiting = defaultdict(list)
        for version in reversed(come):
            waiting[key(new, version)].append(version)
        left = []
        for version in gone:
            if successors := waiting[key(old, version)]:
                yield version, successors.pop()
            else:
                left.append(version)
        gone, come = left, [version for versions in waiting.values() for version in versions]
    said = {id(v): {p.identity for p in v.provisions} for v in (*gone, *come) if gone and come}
    for version in gone:
        own = said.get(id(version), set())
        shares = [len(own & said[id(v)]) / (len(own | said[id(v)]) or 1) for v in come]
        is_renamed = shares and max(shares) >= _RENAMED
        yield version, come.pop(shares.index(max(shares))) if is_renamed else None
    yield from ((None, version) for version in come)

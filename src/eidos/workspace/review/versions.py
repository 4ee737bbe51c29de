"""One version of an agent or a document, in the one shape that a review compares."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents.format import DocumentFormat, DocumentKind
from eidos.hosts.documents.registry import document_format
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.problems import Keys
from eidos.project.agent_files import TEMPLATE
from eidos.project.documents import Document, LoadedAgent
from eidos.project.project import Project
from eidos.project.reading import read_document
from eidos.prose.provisions import provisions, provisions_in
from eidos.prose.statements import Statement, declared_statements
from eidos.syntax.places import PlacedText
from eidos.tree.tree import Tree

Written = Callable[[Keys, str], PlacedText]

_AS_STATEMENTS = {"briefing", "goals", "constraints", "data_handling_policy"}
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.(?:md|txt))\b")
_PAGE = re.compile(r"(?<![\w./-])[\w./-]{1,500}\.md\b")


@dataclass(eq=False)
class Version:
    """What a model is told and what it may do, on one side of a change."""

    id: str
    read: Callable[[], Iterable[Statement]]
    wording: object
    """All that its statements are read from. While that is equal, they need not be read."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """Each field that is no statement."""
    access: tuple[Access, ...] = ()
    """As it is written, and as its host grants it."""
    agent: AgentDescriptor | None = None
    is_callable: bool = True
    """False for an instruction file, which is nothing but its statements."""
    path: str = ""
    text: str = ""
    """The whole file."""
    is_copy: bool = False
    is_ours: bool = True
    is_published: bool = False
    """Whether it is a host's agent in a collection, which no host loads from there."""
    relative: Callable[[str], str] = str
    """Gives a path as the report has it."""

    @cached_property
    def statements(self) -> list[Statement]:
        """Its statements."""
        return list(self.read())


def versions_in(project: Project, home: Path) -> list[Version]:
    """Read every agent and document of a project. Paths start at `home`."""

    def relative(path: str | Path) -> str:
        real = project.tree.real
        return os.path.relpath(real(path), real(home)).replace(os.sep, "/")

    versions = []
    for file in (*project.agent_files, *project.document_files):
        for document in file.documents:
            if isinstance(document, LoadedAgent):
                version = of_descriptor(document.agent, document.written, document.host)
            else:
                version = _of_document(document, relative(file.path), project.tree)
            version.path, version.text = relative(file.path), document.file.text
            version.is_copy, version.is_ours, version.relative = (
                file.is_copy,
                file.is_ours,
                relative,
            )
            is_listed = re.search(r"(?:^|/)agents/|\.(?:agent|chatmode)\.md$", version.path)
            is_sample = TEMPLATE.search(f"/{version.path}")
            version.is_published = bool(document.coding_host and is_listed and not is_sample)
            versions.append(version)
    return versions


def of_descriptor(
    agent: AgentDescriptor,
    written: Written = lambda keys, text: PlacedText.of(text),
    host: str = "",
) -> Version:
    """Make an agent's version. `written` places a field's text, and `host` is its file's format."""

    def read() -> Iterator[Statement]:
        yield from provisions_in(written(("briefing",), agent.briefing or ""))
        yield from provisions(declared_statements(agent, written))
        for index, capability in enumerate(agent.capabilities):
            keys = ("capabilities", index, "description")
            yield from provisions_in(written(keys, capability.description or ""))
        policy = written(("data_handling_policy",), agent.data_handling_policy or "")
        yield from (replace(statement, severity="hard") for statement in provisions_in(policy))

    data = agent.model_dump(mode="json", exclude_defaults=True)
    wording = [data.pop(key, None) for key in _AS_STATEMENTS]
    wording += (capability.pop("description", None) for capability in data.get("capabilities", ()))
    data["capabilities"] = {item["name"]: item for item in data.get("capabilities", ())}
    data["functions"] = {item["name"]: [item] for item in data.get("functions", ())}  # Kept whole.
    declared = granted = declared_rights(agent)
    if host in CODING_HOSTS:
        granted = granted_rights(agent, host)
        data.pop("accept_widening", None)  # Here it only marks a dead restriction.
    return Version(agent.id, read, wording, data, (declared, granted), agent)


def _of_document(document: Document, path: str, tree: Tree) -> Version:
    pages = {tree.whole(document.path): document}
    waiting = [document]
    for page in waiting:
        for named in map(tree.whole, _named(page, document, tree)):
            if named not in pages and tree.is_file(named) and not tree.outside(named):
                file = read_document(Path(named), DocumentFormat(DocumentKind.RULES), tree)
                pages[named] = file.documents[0]
                waiting += file.documents
    is_callable = document.kind in (DocumentKind.SKILL, DocumentKind.COMMAND)
    return Version(
        document.name if is_callable else path,
        lambda: (statement for page in waiting for statement in provisions_in(page.body)),
        "\n".join(page.body.text for page in waiting),
        # A TOML command has its body under `prompt`.
        {key: node.data for key, node in document.header.entries.items() if key != "prompt"},
        is_callable=is_callable,
    )


def _named(page: Document, document: Document, tree: Tree) -> Iterator[Path]:
    """Find the files that a page imports with `@path`, and a skill's own pages that it mentions."""
    if document.format.has_imports and "@" in page.text:
        addressed = "\n".join(s.text for s in page.statements if s.is_addressed)
        yield from (page.path.parent / name for name in _IMPORT.findall(addressed))
    if document.kind is DocumentKind.SKILL:
        home = tree.whole(document.path.parent)
        for name in dict.fromkeys(_PAGE.findall(page.text)):
            for start in (page.path.parent, document.path.parent):
                path = Path(tree.whole(start / name))
                if path.is_relative_to(home) and not document_format(path, tree):
                    yield path

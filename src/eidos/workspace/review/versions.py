"""One version of an agent or a document, in the one shape that a review compares."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.guards import Guard
from eidos.hosts.access import Access
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents.format import DocumentFormat, DocumentKind
from eidos.hosts.documents.registry import document_format
from eidos.hosts.hooks import SCRIPT
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.problems import Keys
from eidos.project.agent_files import TEMPLATE
from eidos.project.documents import Document, LoadedAgent
from eidos.project.hosting.delivery import Delivery
from eidos.project.hosting.programs import Program, programs_in
from eidos.project.hosting.views import views_of
from eidos.project.manifest import digest
from eidos.project.project import Project
from eidos.project.reading import file_of, read_document
from eidos.project.roots import SETTINGS_FILE
from eidos.prose.provisions import provisions, provisions_in
from eidos.prose.statements import Statement, declared_statements
from eidos.syntax.credentials import without_secrets
from eidos.syntax.places import PlacedText
from eidos.tree.tree import Tree
from eidos.workspace.sync.writing.guard_script import built_guards

Written = Callable[[Keys, str], PlacedText]

_AS_STATEMENTS = {"briefing", "goals", "constraints", "data_handling_policy"}
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.(?:md|txt))\b")
_CODE = r"\.(?:sh|bash|ps1|py|rb|pl|[mc]?js|ts)"
_SCRIPT = re.compile(rf"(?:\$\{{?\w+\}}?\"?/)?([\w.-]+/[\w./-]+|[\w.-]+{_CODE})")
_BESIDE = re.compile(rf"(?<![\w.-])(?=((?:\w+/)?\w[\w.-]{{0,100}}{_CODE})\b)")
_MODULE = re.compile(r"(?m)^(?:from|import) \.?(\w+)")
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
    """Whether it is a collection's agent, or settings, which a host may load from elsewhere."""
    relative: Callable[[str], str] = str
    """Gives a path as the report has it."""
    document: Document | None = None
    approvals: Callable[[Document | None], Access] | None = None
    """Gives what runs unasked on its host with a document's keys, under this side's settings."""
    reach: dict[str, Delivery] = field(default_factory=dict)
    """How each host hands it to the main agent."""
    programs: dict[str, Program] = field(default_factory=dict)
    """The code that it runs, by a text that differs if the code does."""
    guards: Sequence[Guard] = ()
    files: list[str] = field(default_factory=list)
    """The files that were read for it."""

    @cached_property
    def statements(self) -> list[Statement]:
        """Its statements."""
        return list(self.read())


def versions_in(
    project: Project, hosts: Collection[str], home: Path | None = None
) -> list[Version]:
    """Read every agent and document of a project, and all that these hosts load from it.

    Paths start at `home`, or else at the root.
    """
    tree, views = project.tree, views_of(project)

    def relative(path: str | Path) -> str:
        return os.path.relpath(tree.real(path), tree.real(home or tree.root)).replace(os.sep, "/")

    files = (*project.agent_files, *project.document_files, *project.configuration_files)
    owners = {document: file for file in files for document in file.documents}
    reach: dict[str, dict[str, Delivery]] = {relative(document.path): {} for document in owners}
    for host in hosts:
        for delivery in views[host].deliveries:
            if (path := relative(delivery.document.path)) not in reach:
                owners[delivery.document] = file_of(delivery.document.path, ())
            reach.setdefault(path, {})[host] = delivery
    versions = []
    for document, file in owners.items():
        path = relative(file.path)
        if isinstance(document, LoadedAgent):
            version = of_descriptor(document.agent, document.written, document.host)
        else:
            version = _of_document(document, path, tree)
        version.path, version.text, version.relative = path, document.file.text, relative
        version.is_copy, version.is_ours = file.is_copy, file.is_ours
        version.document, version.reach = document, reach[path]
        is_listed = re.search(r"(?:^|/)agents/|\.(?:agent|chatmode)\.md$", path)
        is_sample = TEMPLATE.search(f"/{path}")
        is_settings = document.kind is DocumentKind.SETTINGS
        is_loadable = is_settings or (document.coding_host and is_listed)
        version.is_published = bool(is_loadable and not is_sample)
        # Hosts share Claude Code's `allowed-tools`. Settings at the root are the main agent's.
        view = views.get(str(document.format.host), views["claude"])
        if document not in view.settings:
            version.approvals = view.approvals
        _add_programs(version, document, tree)
        version.files = [*map(relative, version.files), path]
        versions.append(version)
    return versions


def settings_in(project: Project) -> list[Version]:
    """Make a version of each host's main agent, and of Eidos's own settings."""
    versions = []
    for view in views_of(project).values():
        main = Version(f"{view.name}'s main agent", tuple, None, access=(view.approvals(),))
        main.path, main.relative = ".", lambda path: str(project.tree.within(path))
        main.text = "".join(settings.file.text for settings in view.settings[:1])
        versions.append(main)
    return [*versions, *_own_settings(project)]


def _add_programs(version: Version, document: Document, tree: Tree) -> None:
    """Note each program with a hash of the project's files that its command or those name."""
    homes = (tree.root, *Path(tree.whole(document.path)).parents[:2])
    for program in programs_in(document):
        words = [program.kind, program.name, program.matcher, program.command, program.switches]
        paths = {home / name for name in _SCRIPT.findall(program.command) for home in homes}
        scripts = sorted(path for path in paths if tree.is_file(path))
        for script in scripts:
            text = tree.text_or_nothing(script)
            names = (*_BESIDE.findall(text), *(f"{name}.py" for name in _MODULE.findall(text)))
            beside = {script.parent / name for name in names}.difference(scripts)
            scripts += sorted(filter(tree.is_file, beside))
            version.files.append(str(script))
            if program.name and built_guards(text) is None:
                words.append(f"({script.name} is {digest(text)[:8]})")
        version.programs[without_secrets(" ".join(filter(None, words)))] = program


def _own_settings(project: Project) -> list[Version]:
    """Make a version of Eidos's settings, and one of the guards that were built from them."""
    own, tree = Version("eidos", tuple, None, {"eidos": {}}, path=SETTINGS_FILE), project.tree
    if file := project.settings_at(tree.root):
        own.data, own.text = {"eidos": file.table.data}, tree.text_or_nothing(file.path)
        own.path, own.guards = file.path.name, file.settings.guards if "guards" in own.text else ()
    built = built_guards(tree.text_or_nothing(tree.root / SCRIPT)) or ()
    return [own, Version("eidos", tuple, None, path=SCRIPT, is_copy=True, guards=built)]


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
    own = declared_rights(agent).rules  # Guards are compared on their own.
    declared = granted = Access(tuple(rule for rule in own if rule.keys[:1] != ("constraints",)))
    if host in CODING_HOSTS:
        granted = granted_rights(agent, host)
        data.pop("accept_widening", None)  # Here it only marks a dead restriction.
    guards = [guard for constraint in agent.constraints for guard in constraint.guard]
    return Version(agent.id, read, wording, data, (declared, granted), agent, guards=guards)


def _of_document(document: Document, path: str, tree: Tree) -> Version:
    pages = {tree.whole(document.path): document}
    waiting = [document]
    for page in waiting:
        for named in map(tree.whole, _named(page, document, tree)):
            if named not in pages and tree.is_file(named) and not tree.outside(named):
                file = read_document(Path(named), DocumentFormat(DocumentKind.RULES), tree)
                pages[named] = file.documents[0]
                waiting += file.documents
    body = document.format.facts.get("prompt", "prompt")  # A TOML file has it under a key.
    return Version(
        document.name if document.is_invocable else path,
        lambda: (statement for page in waiting for statement in provisions_in(page.body)),
        "\n".join(page.body.text for page in waiting),
        {key: node.data for key, node in document.header.entries.items() if key != body},
        is_callable=document.is_invocable,
        files=list(pages),
    )


def _named(page: Document, document: Document, tree: Tree) -> Iterator[Path]:
    """Find the files that a page imports with `@path`, and a skill's own pages that it mentions."""
    if document.format.has_imports and not document.is_memory and "@" in page.text:
        addressed = "\n".join(s.text for s in page.statements if s.is_addressed)
        yield from (page.path.parent / name for name in _IMPORT.findall(addressed))
    if document.is_skill:
        home = tree.whole(document.path.parent)
        for name in dict.fromkeys(_PAGE.findall(page.text)):
            for start in (page.path.parent, document.path.parent):
                path = Path(tree.whole(start / name))
                if path.is_relative_to(home) and not document_format(path, tree):
                    yield path

"""One version of an agent or a document, in the one shape that a review compares."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.guards import Guard
from eidos.errors import AgentValidationError
from eidos.hosts.access import Access
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents.format import DocumentFormat, DocumentKind
from eidos.hosts.documents.registry import document_format
from eidos.hosts.hooks import SCRIPT
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.hosts.tables import read_table, values_at, without
from eidos.problems import Keys
from eidos.project.agent_files import TEMPLATE
from eidos.project.documents import Document, LoadedAgent
from eidos.project.hosting.delivery import Delivery
from eidos.project.hosting.programs import Program, programs_in
from eidos.project.hosting.views import views_of
from eidos.project.manifest import digest
from eidos.project.project import Project
from eidos.project.reading import file_of, read_document
from eidos.prose.provisions import provisions, provisions_in
from eidos.prose.statements import Statement, declared_statements
from eidos.syntax.places import PlacedText
from eidos.syntax.yaml_text import parse_yaml
from eidos.tree.tree import Tree
from eidos.workspace.review.scripts import SCRIPTS, code_behind
from eidos.workspace.sync.writing.guard_script import built_guards

FILES = read_table(__file__, "files.yaml")
Written = Callable[[Keys, str], PlacedText]

_AS_STATEMENTS = {"briefing", "goals", "constraints", "data_handling_policy"}


@dataclass(eq=False)
class Version:
    """What a model is told and what it may do, on one side of a change."""

    id: str
    read: Callable[[], Iterable[Statement]] = tuple
    wording: object = None
    """All that its statements are read from. While that is equal, they need not be read."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """Each field that is no statement."""
    access: tuple[Access, ...] = ()
    """As it is written, and as its host grants it."""
    agent: AgentDescriptor | None = None
    is_callable: bool = False
    """Whether it is an agent, a skill or a command."""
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
    """The other files that were read for it."""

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
        is_listed = re.search(FILES["listed"], path)
        is_sample = TEMPLATE.search(f"/{path}")
        is_settings = document.kind is DocumentKind.SETTINGS
        is_loadable = is_settings or (document.coding_host and is_listed)
        # Hosts share Claude Code's `allowed-tools`. Settings at the root are the main agent's.
        view = views.get(str(document.format.host), views["claude"])
        _add_programs(version, document, tree)
        versions.append(
            replace(
                version,
                path=path,
                text=document.file.text,
                is_copy=file.is_copy,
                is_ours=file.is_ours,
                is_published=bool(is_loadable and not is_sample),
                relative=relative,
                document=document,
                approvals=None if document in view.settings else view.approvals,
                reach=reach[path],
                files=list(map(relative, version.files)),
            )
        )
    return versions


def settings_in(project: Project) -> Iterator[Version]:
    """Make a version of each host's main agent, of Eidos's own settings, and of what else runs."""
    tree = project.tree
    for view in views_of(project).values():
        yield Version(
            f"{view.name}'s main agent",
            access=(view.approvals(),),
            path=".",
            text="".join(settings.file.text for settings in view.settings[:1]),
            relative=lambda path: str(tree.within(path)),
        )
    if file := project.settings_at(tree.root):
        text = tree.text_or_nothing(file.path)
        guards = file.settings.guards if "guards" in text else ()
        data: Any = {"eidos": file.table.data}
        yield Version("eidos", data=data, path=file.path.name, text=text, guards=guards)
    built = built_guards(tree.text_or_nothing(tree.root / SCRIPT)) or ()
    yield Version("eidos", path=SCRIPT, is_copy=True, guards=built)
    for name in project.listing(tree.root):
        if re.search(FILES["plugin"], name) and (text := tree.text_or_nothing(tree.root / name)):
            data = {"plugin file": f"{name} is {digest(text)[:8]}"}
            yield Version("opencode's main agent", data=data, path=name)
        elif re.match(FILES["workflow"], name):
            text = tree.text_or_nothing(tree.root / name)
            # GitHub runs no workflow that is malformed.
            with suppress(AgentValidationError, ValueError, TypeError):
                if runs := _review_runs(text):
                    data = {"review runs": runs}
                    yield Version("eidos's action", data=data, path=name, text=text)


def _review_runs(text: str) -> list[object]:
    """List the parts of a workflow that decide whether and how it runs the Action, if it does."""
    (root,) = parse_yaml(re.sub(FILES["harmless"], "", text), [])
    workflow, parts = root.data, list[object]()
    for (_, name, _, step, _), action in values_at(workflow, "jobs.*.steps.*.uses"):
        if re.match(FILES["action"], str(action)):
            job = workflow["jobs"][name]
            del job["steps"][int(step) + 1 :]
            # A job is skipped with any that it needs, unless it runs `always()`.
            parts.append([workflow["jobs"], text.count("always()")] if "needs" in job else job)
    if not parts:
        return []
    events = root.at("on")
    for event in re.findall(FILES["event"], str(events.entries.keys() or events.data)):
        parts.append({event: events.at(event).data})
    return [*parts, without(workflow, "name", "on", "jobs")]


def _add_programs(version: Version, document: Document, tree: Tree) -> None:
    """Note each program with a hash of the project's code that it runs."""
    for program in programs_in(document):
        words = [program.kind, program.name, program.matcher, program.command, program.switches]
        interpreted = re.findall(SCRIPTS["interpreted"], program.command)
        executables = set()
        for path, code in sorted(code_behind(program.command, document.path, tree).items()):
            version.files.append(str(path))
            if code:
                words.append(f"({path.name} is {digest(repr(code))[:8]})")
            if path.name not in interpreted and tree.is_executable(path):
                executables.add(tree.within(path))
        version.programs[" ".join(filter(None, words))] = program._replace(executables=executables)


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
    access = declared, granted
    return Version(agent.id, read, wording, data, access, agent, is_callable=True, guards=guards)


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
        yield from (page.path.parent / name for name in re.findall(FILES["import"], addressed))
    if document.is_skill:
        home = tree.whole(document.path.parent)
        for name in dict.fromkeys(re.findall(FILES["page"], page.text)):
            for start in (page.path.parent, document.path.parent):
                path = Path(tree.whole(start / name))
                if path.is_relative_to(home) and not document_format(path, tree):
                    yield path

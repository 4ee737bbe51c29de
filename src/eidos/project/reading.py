"""One file's text as documents, once its format is known."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError
from eidos.hosts.documents.format import DocumentFormat, DocumentKind, check_header
from eidos.hosts.documents.settings import read_settings
from eidos.hosts.header import header_of
from eidos.hosts.host import REJECTED, TOML, Host
from eidos.hosts.native import format as native
from eidos.hosts.native.includes import Shared, with_included
from eidos.hosts.opencode.prompt_files import with_prompt_files
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.problems import Code, Problem, errors_in
from eidos.project.documents import Document, LoadedAgent, LoadedFile
from eidos.syntax.credentials import without_secrets
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText
from eidos.tree.tree import Tree

_OF_THE_HEADER = (Code.LOOSE_FRONT_MATTER, Code.CUT_BY_COMMENT, Code.DUPLICATE_KEY, Code.SYNTAX)


def read_source(source: SourceFile, host: Host, common: Shared | None = None) -> LoadedFile:
    """Read the agents of a text in a known format. `common` is what the settings include."""
    try:
        if host is native.HOST:
            common = common or Shared([], source.tree)
            drafts = [with_included(draft, source, common) for draft in host.read(source)]
        else:
            drafts = [with_prompt_files(draft, source) for draft in host.read(source)]
    except AgentValidationError as error:
        return file_of(source.path, [*source.problems, *error.problems])
    problems = source.problems
    if host is not native.HOST:  # A file that its own host would reject still loads.
        problems = [_as_warning(p) if p.code is Code.DUPLICATE_KEY else p for p in problems]
    is_sound = not errors_in(problems)
    agents = []
    for draft in drafts:
        try:
            agents.append(_agent(draft, source, host))
        except AgentValidationError as error:
            problems += map(draft.place, error.problems)
    file = file_of(source.path, problems, agents if is_sound else [])
    return replace(file, failures=file_of(source.path, source.failures).problems)


def read_document(path: Path, format: DocumentFormat, tree: Tree) -> LoadedFile:
    """Read a skill, a command, a rule file or `AGENTS.md`."""
    source, header = SourceFile(path, "", [], tree), Node({})
    try:
        source = SourceFile.read(path, tree)
        if path.suffix.lower() in TOML:
            header = source.documents[0]
            body = source.placed(header, "prompt")
        else:
            header, body = header_of(source), source.body
        check_header(source, header, format)
    except AgentValidationError as error:
        source.problems.extend(error.problems)
        body = PlacedText.of(source.text, str(path))  # A host hands the model all of such a file.
    document = Document(path, format, source.file, header, body)
    # Nothing is built from a document, so only hidden text and a missing file are errors.
    grave = [Code.HIDDEN_CHARACTER] if tree.kind(path) else [Code.UNREADABLE]
    problems = (p for p in source.problems if _matters(p, document))
    return file_of(path, (p if p.code in grave else _as_warning(p) for p in problems), [document])


def read_configuration(path: Path, format: DocumentFormat, tree: Tree) -> LoadedFile:
    """Read a host's settings. If the host cannot parse them, that is an error."""
    source, header = SourceFile(path, "", [], tree), Node({})
    try:
        source = SourceFile.read(path, tree)
        header = read_settings(source, format)
        problems = list(map(_as_warning, source.problems))
    except AgentValidationError as error:
        faults = (problem for problem in error.problems if problem.code is not Code.EMPTY_FILE)
        problems = [
            replace(p, detail=f"{p.detail} {format.product} loses the whole file.") for p in faults
        ]
    body = source.placed(header, format.facts.get("prompt", ""))
    return file_of(path, problems, [Document(path, format, source.file, header, body)])


def file_of(
    path: Path, problems: Iterable[Problem], documents: Iterable[Document] = ()
) -> LoadedFile:
    """Gather what a file gave, with its problems placed and in order."""
    placed = (
        replace(
            problem,
            detail=without_secrets(problem.detail),
            path=problem.path or str(path),
            line=problem.line or 1,
            column=problem.column or 1,
        )
        for problem in problems
    )
    in_order = sorted(dict.fromkeys(placed), key=lambda problem: (problem.line, problem.column))
    return LoadedFile(path, tuple(documents), tuple(in_order))


def as_doubtful(file: LoadedFile) -> LoadedFile:
    """Make warnings of the errors of a file that may be meant for something else."""
    problems = tuple(map(_as_warning, file.problems))
    return replace(file, problems=problems, failures=(), is_ours=False)


def _agent(draft: DescriptorDraft, source: SourceFile, host: Host) -> LoadedAgent:
    if source.rejections and host.path:
        own = (draft.fields.get("hosts") or {}).get(host.name, {})
        draft.fields["hosts"] = {host.name: {REJECTED: True, **own}}
    agent = _as_it_runs(AgentDescriptor.model_validate(draft.fields), host)
    declared = (
        draft.written(source.file, (key, index, "description"), item.description)
        for key in ("goals", "constraints")
        for index, item in enumerate(getattr(agent, key))
    )
    briefing = draft.written(source.file, ("briefing",), agent.briefing or "")
    body = PlacedText.join((*declared, briefing), "\n\n")
    format = DocumentFormat(DocumentKind.AGENT, host.name)
    return LoadedAgent(source.path, format, source.file, draft.node, body, agent, draft)


def _as_it_runs(agent: AgentDescriptor, host: Host) -> AgentDescriptor:
    """Let the agent of a host's file accept what that host gives it in spite of the file."""
    if not any(host.dead(agent.hosts.get(host.name, {}))):
        return agent
    extra = granted_rights(agent, host.name).beyond(declared_rights(agent))
    return agent.replace(accept_widening={host.name: extra}) if extra else agent


def _matters(problem: Problem, document: Document) -> bool:
    """Tell whether a fault of the file makes any difference to the document's host."""
    format, header = document.format, document.header
    if problem.code is Code.EMPTY_FILE:
        return document.is_invocable
    if problem.code not in _OF_THE_HEADER or document.path.suffix.lower() in TOML:
        return True
    if problem.code is Code.LOOSE_FRONT_MATTER:
        keys = format.loose_keys & header.entries.keys()
        if any(header.locate((key,), key=True)[0] == problem.line for key in keys):
            return False
    return bool(format.keys)


def _as_warning(problem: Problem) -> Problem:
    return replace(problem, severity="warning")

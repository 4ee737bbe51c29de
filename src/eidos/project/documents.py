"""Reading a skill, a command, a rule file or `AGENTS.md`. None of them is imported or built."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from eidos.errors import AgentValidationError
from eidos.hosts.documents.format import DocumentFormat, DocumentKind, check_header
from eidos.hosts.documents.registry import HOMES, SUFFIXES, document_format
from eidos.hosts.header import header_of, text_of
from eidos.hosts.host import TOML
from eidos.hosts.source import SourceFile
from eidos.problems import Code, Problem
from eidos.project.scanning import project_files
from eidos.syntax.files import read_text
from eidos.syntax.nodes import Node
from eidos.syntax.places import FileText, PlacedText

if TYPE_CHECKING:
    from eidos.prose.statements import Prose, Statement

__all__ = [
    "DocumentHeader",
    "DocumentKind",
    "LoadedDocument",
    "document_format",
    "find_documents",
    "read_document",
]

_OF_THE_HEADER = (Code.LOOSE_FRONT_MATTER, Code.CUT_BY_COMMENT, Code.DUPLICATE_KEY, Code.SYNTAX)


@dataclass(frozen=True)
class DocumentHeader:
    """What a document says of itself. It is small enough to keep for a whole repository."""

    path: Path
    format: DocumentFormat
    header: Node

    @property
    def kind(self) -> DocumentKind:
        """Whether it is a skill, a command, a rule file or a memory."""
        return self.format.kind

    @property
    def host(self) -> str | None:
        """The one host that it is written for, if there is one."""
        return self.format.host

    @property
    def name(self) -> str:
        """What it is called by: a skill's folder, or else its file's name without the ending."""
        if self.kind is DocumentKind.SKILL:
            return self.path.absolute().parent.name
        return self.path.stem.removesuffix(".prompt").removesuffix(".instructions")

    def text_of(self, key: str) -> str:
        """The text under one of the header's keys. It is empty if there is none."""
        value = text_of(self.header, key)
        return value if isinstance(value, str) else ""

    def place(self, problem: Problem) -> Problem:
        """A problem with one of the header's keys, at its place in the file."""
        return replace(self.header.place(problem), path=str(self.path))


@dataclass(frozen=True)
class LoadedDocument(DocumentHeader):
    """A document with its text, and the breaches of its own format's rules."""

    file: FileText
    body: PlacedText
    problems: tuple[Problem, ...]

    @cached_property
    def document(self) -> "Prose":
        """The body, as statements."""
        from eidos.prose.statements import read_prose

        return read_prose(self.body)

    @property
    def statements(self) -> "tuple[Statement, ...]":
        """The body's statements."""
        return self.document.statements

    def without_text(self) -> DocumentHeader:
        """The part that is worth keeping once the text has been checked."""
        return DocumentHeader(self.path, self.format, self.header)


def find_documents(folder: Path, *, confine: bool = False) -> Iterator[Path]:
    """The documents under a folder. What lies beside a skill is read on demand, and is left out."""
    paths = project_files(
        folder,
        enters=lambda parent, child: (
            (child in HOMES or not child.startswith(".")) and child != "worktrees"
        ),
        wants=lambda _, name: name.lower().endswith(SUFFIXES),
        confine=confine,
    )
    return (path for path in paths if document_format(path))


def read_document(path: Path, text: str | None = None) -> LoadedDocument:
    """The document at a path, or the one that `text` would be there. Faults are its `problems`."""
    format = document_format(path) or DocumentFormat(DocumentKind.RULES)
    source = SourceFile(path, text or "", [])
    header, body = Node({}), PlacedText()
    try:
        if text is None:
            source = SourceFile(path, *read_text(path))
        if path.suffix.lower() in TOML:
            header = source.documents[0]
            body = source.file.placed(header.entries.get("prompt"))
        else:
            header, body = header_of(source), source.body
        check_header(source, format)
    except AgentValidationError as error:
        source.problems.extend(error.problems)
        body = PlacedText.of(source.text, str(path))  # A host hands the model all of such a file.
    problems = (
        _as_warning(p, path) for p in source.problems if _matters(p, source, format, header)
    )
    return LoadedDocument(path, format, header, source.file, body, tuple(dict.fromkeys(problems)))


def _matters(problem: Problem, source: SourceFile, format: DocumentFormat, header: Node) -> bool:
    if problem.code is Code.EMPTY_FILE:
        return format.kind in (DocumentKind.SKILL, DocumentKind.COMMAND)
    if problem.code not in _OF_THE_HEADER or source.path.suffix.lower() in TOML:
        return True
    loose = {
        header.locate((key,), key=True)[0] for key in format.loose_keys & header.entries.keys()
    }
    return bool(format.keys) and not (
        problem.code is Code.LOOSE_FRONT_MATTER and problem.line in loose
    )


def _as_warning(problem: Problem, path: Path) -> Problem:
    """Nothing is built from a document, so only hidden text and a missing file are errors."""
    is_grave = problem.code is Code.HIDDEN_CHARACTER or not (path.is_symlink() or path.exists())
    is_grave = is_grave and problem.code in (Code.HIDDEN_CHARACTER, Code.UNREADABLE)
    return replace(
        problem,
        path=str(path),
        line=problem.line or 1,
        column=problem.column or 1,
        severity=problem.severity if is_grave else "warning",
    )

"""`Document`: what a model is told to read, with its host, kind, header and body."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents.format import DocumentFormat, DocumentKind
from eidos.hosts.header import text_of
from eidos.hosts.host import PLUGIN
from eidos.hosts.source import DescriptorDraft
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Keys, Problem, Severity
from eidos.syntax.nodes import Node
from eidos.syntax.places import FileText, PlacedText

if TYPE_CHECKING:
    from eidos.prose.statements import Prose, Statement


@dataclass(eq=False)
class Document:
    """A skill, a command, a rule file or `AGENTS.md`; or an agent, as `LoadedAgent`."""

    path: Path
    format: DocumentFormat
    file: FileText
    header: Node
    """Its keys, as its file has them."""
    body: PlacedText
    """All that the model reads of it. An agent's goals and constraints come first."""
    results: dict[str, Any] = field(default_factory=dict, init=False, repr=False)
    """Plain data that was worked out from the document alone, and that a cache may keep."""

    @property
    def kind(self) -> DocumentKind:
        """What it is to its host."""
        return self.format.kind

    @property
    def is_memory(self) -> bool:
        """Whether it is `AGENTS.md` or the like."""
        return self.kind is DocumentKind.MEMORY

    @property
    def is_instructions(self) -> bool:
        """Whether it is that, or a rule file."""
        return self.is_memory or self.kind is DocumentKind.RULES

    @property
    def is_skill(self) -> bool:
        """Whether it is a `SKILL.md`."""
        return self.kind is DocumentKind.SKILL

    @property
    def is_invocable(self) -> bool:
        """Whether it is a skill or a command."""
        return self.is_skill or self.kind is DocumentKind.COMMAND

    @property
    def coding_host(self) -> str | None:
        """The coding host that it is written for, if there is just one."""
        return self.format.host if self.format.host in CODING_HOSTS else None

    @property
    def name(self) -> str:
        """A skill's folder, or else its file's name without the ending."""
        if self.is_skill:
            return self.path.absolute().parent.name
        return re.sub(r"\.(?:prompt|instructions|agent)$", "", self.path.stem)

    @cached_property
    def text(self) -> str:
        """The body, with a plain space for each no-break one."""
        return self.body.text.replace("\u00a0", " ")

    @cached_property
    def prose(self) -> "Prose":
        """The body, as blocks and statements."""
        from eidos.prose.statements import read_prose

        return read_prose(self.body)

    @property
    def statements(self) -> "tuple[Statement, ...]":
        """Its statements, in order."""
        return self.prose.statements

    def search(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Find each match of a pattern in the text."""
        if pattern.pattern not in self.results:
            self.results[pattern.pattern] = tuple(map(re.Match.start, pattern.finditer(self.text)))
        matches = (pattern.match(self.text, start) for start in self.results[pattern.pattern])
        return filter(None, matches)

    def text_of(self, key: str) -> str:
        """Give the text under one of the header's keys, which is empty if there is none."""
        value = text_of(self.header, key)
        return value if isinstance(value, str) else ""

    def place(self, problem: Problem) -> Problem:
        """Place a problem with one of the header's keys."""
        return replace(self.header.place(problem), path=str(self.path))

    def locate(self, problem: Problem, start: int, end: int) -> Problem:
        """Place a problem at a stretch of the body."""
        place = self.body.place(start, end)
        return place._replace(path=place.path or str(self.path)).locate(problem)

    def reading_problems(self) -> Iterator[Problem]:
        """Warn of a misspelt correction, and of another language whose rules are not marked."""
        from eidos.prose.reader import is_english
        from eidos.prose.statements import CORRECTIONS

        for comment in self.prose.comments if "eidos:" in self.text else ():
            words = comment.text.removeprefix("eidos:").strip()
            is_known = words == comment.text or words.startswith(CORRECTIONS)
            if not is_known and (fix := did_you_mean(words, CORRECTIONS)):
                detail = f"This comment corrects nothing. {fix}"
                yield comment.place.locate(Problem(Code.UNUSED_IGNORE, detail, (), "warning"))
        said = [s for s in self.statements if s.is_addressed and not s.severity]
        if not (any(s.correction for s in said) or is_english(" ".join(s.content for s in said))):
            detail = (
                "This is not in English, so its rules were not read. "
                "Put <!-- eidos: rule --> or <!-- eidos: safeguard --> before each."
            )
            yield Problem(Code.NOT_ENGLISH, detail, (), "warning", str(self.path), 1, 1)

    def forget_prose(self) -> None:
        """Let go of the statements, which take many times the memory of their text."""
        vars(self).pop("prose", None)


@dataclass(eq=False)
class LoadedAgent(Document):
    """An agent's document, and the valid descriptor that is derived from it."""

    agent: AgentDescriptor
    draft: DescriptorDraft

    @property
    def host(self) -> str:
        """The format of its file."""
        return str(self.format.host)

    @property
    def is_descriptor(self) -> bool:
        """Whether its file is in Eidos's own format."""
        return self.host == "eidos"

    @property
    def namespace(self) -> str | None:
        """The plugin that it belongs to. Its host calls it `NAMESPACE:NAME`."""
        return next((str(own[PLUGIN]) for own in self.agent.hosts.values() if PLUGIN in own), None)

    @cached_property
    def briefing(self) -> "Prose":
        """The briefing alone, with any included text."""
        from eidos.prose.statements import read_prose

        keys = ("briefing",)
        return read_prose(self.written(keys, self.agent.briefing or ""), keys)

    @cached_property
    def statements(self) -> "tuple[Statement, ...]":
        """The briefing's statements, then the declared goals and constraints."""
        from eidos.prose.statements import declared_statements

        return (*self.briefing.statements, *declared_statements(self.agent, self.written))

    @property
    def id_place(self) -> str:
        """Where the agent gets its id, as `PATH:LINE`."""
        return f"{self.path}:{self.header.locate(self._id_keys)[0]}"

    def place(self, problem: Problem) -> Problem:
        """Place a problem with one of the descriptor's fields."""
        placed = self.draft.place(problem)
        return replace(placed, path=placed.path or str(self.path))

    def written(self, keys: Keys, text: str) -> PlacedText:
        """Give the text of one of the descriptor's fields, with the place where it was written."""
        return self.draft.written(self.file, keys, text)

    def clash(self, first: str, severity: Severity = "error") -> Problem:
        """Make the problem of an id that the agent at the place `first` has too."""
        detail = f"gives the id {quoted(self.agent.id)}, as does {first}. Rename one of them."
        return self.place(Problem(Code.DUPLICATE_ID, detail, self._id_keys, severity))

    @property
    def _id_keys(self) -> Keys:
        return ("id",) if "id" in self.header.entries else ("name",)


@dataclass(frozen=True)
class LoadedFile:
    """What one file gave: its valid documents, and every problem in the order of its lines."""

    path: Path
    documents: tuple[Document, ...]
    problems: tuple[Problem, ...]
    failures: tuple[Problem, ...] = ()
    """The warnings that keep an agent from running as it was meant to."""
    is_ours: bool = True
    """Whether it is surely meant for an agent. If not, none of its problems is an error."""
    is_copy: bool = False
    """Whether it was built or imported, and its descriptor was read too."""

    @property
    def agents(self) -> tuple[LoadedAgent, ...]:
        """Those of its documents that are agents."""
        return tuple(found for found in self.documents if isinstance(found, LoadedAgent))


def documents_in(files: Iterable[LoadedFile]) -> list[Document]:
    """List the documents of some files."""
    return [document for file in files for document in file.documents]


def agents_in(files: Iterable[LoadedFile]) -> list[LoadedAgent]:
    """List the agents of some files."""
    return [loaded for file in files for loaded in file.agents]

"""What a model is told to read, as the lint rules see it: an agent's prompt, or a document."""

import bisect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.known_names import KnownNames
from eidos.problems import Problem
from eidos.project.documents import DocumentKind, LoadedDocument
from eidos.project.loading import LoadedAgent
from eidos.syntax.nodes import Node
from eidos.syntax.places import FileText, PlacedText
from eidos.syntax.searching import folded, lines_with
from eidos.workspace.lint.prose.sections import Passage, sections_of

if TYPE_CHECKING:
    from eidos.prose.statements import Prose, Statement


@dataclass(frozen=True)
class Prompt:
    """A text with its header. Reading it as statements is slow, so rules first search its lines."""

    origin: LoadedAgent | LoadedDocument
    _read: "dict[Passage, list[Statement]]" = field(default_factory=dict, init=False)

    @property
    def path(self) -> Path:
        """Its file."""
        return self.origin.path

    @property
    def file(self) -> FileText:
        """The whole text of its file."""
        return self.origin.file

    @property
    def agent(self) -> LoadedAgent | None:
        """The agent, unless it is a document."""
        return self.origin if isinstance(self.origin, LoadedAgent) else None

    @property
    def kind(self) -> DocumentKind | None:
        """The kind of document, unless it is an agent."""
        return None if isinstance(self.origin, LoadedAgent) else self.origin.kind

    @property
    def header(self) -> Node:
        """Its keys, as its file has them."""
        origin = self.origin
        return origin.draft.node if isinstance(origin, LoadedAgent) else origin.header

    @property
    def host(self) -> str | None:
        """The coding host that its file is written for, if there is just one."""
        return self.origin.host if self.origin.host in CODING_HOSTS else None

    @property
    def known(self) -> list[KnownNames]:
        """The names of its host, or else of every host."""
        return [host.names for host in CODING_HOSTS.values() if self.host in (None, host.name)]

    @cached_property
    def source(self) -> PlacedText:
        """The text. An agent's has its goals and constraints, then its briefing and includes."""
        if isinstance(self.origin, LoadedDocument):
            return self.origin.body
        loaded = self.origin
        declared = (
            loaded.written((key, index, "description"), item.description)
            for key in ("goals", "constraints")
            for index, item in enumerate(getattr(loaded.agent, key))
        )
        briefing = loaded.written(("briefing",), loaded.agent.briefing or "")
        return PlacedText.join((*declared, briefing), "\n\n")

    @cached_property
    def text(self) -> str:
        """The text, without its places, and with a plain space for each no-break one."""
        return self.source.text.replace("\u00a0", " ")

    @cached_property
    def folded(self) -> str:
        """The text in lower case, offset for offset."""
        return folded(self.text)

    @cached_property
    def document(self) -> "Prose":
        """The text as statements."""
        from eidos.prose.statements import read_prose

        return read_prose(self.source)

    @cached_property
    def sections(self) -> list[Passage]:
        """The text, cut at its headings."""
        return sections_of(self.text)

    def statements_in(self, section: Passage) -> "list[Statement]":
        """The statements of one section, as `document` has them."""
        from eidos.prose.statements import read_prose

        start, end, headings = section
        if section not in self._read:
            shift, place = start - len(headings), self.source.place
            self._read[section] = [
                replace(
                    found,
                    start=found.start + shift,
                    place=place(found.start + shift, found.end + shift),
                )
                for found in read_prose(headings + self.text[start:end]).statements
                if found.start >= len(headings)
            ]
        return self._read[section]

    def statements_near(self, offsets: Iterable[int]) -> "Iterator[Statement]":
        """The statements of the sections that hold these offsets, in order."""
        for section in sorted(set(map(self._section_at, offsets))):
            yield from self.statements_in(section)

    def search(self, pattern: re.Pattern[str], *words: str) -> Iterator[re.Match[str]]:
        """The pattern's matches within the lines that hold one of these lower-case words."""
        for start, end in lines_with(self.folded, words):
            yield from pattern.finditer(self.text, start, end)

    def statement_at(self, offset: int) -> "Statement | None":
        """The statement that holds an offset of the text. A comment is in none."""
        statements = self.statements_in(self._section_at(offset))
        index = bisect.bisect_right(statements, offset, key=lambda statement: statement.start)
        return statements[index - 1] if index and offset < statements[index - 1].end else None

    def locate(self, problem: Problem, start: int, end: int) -> Problem:
        """The problem, at a stretch of the text."""
        place = self.source.place(start, end)
        return place._replace(path=place.path or str(self.path)).locate(problem)

    def _section_at(self, offset: int) -> Passage:
        index = bisect.bisect_right(self.sections, offset, key=lambda section: section.start)
        return self.sections[index - 1]

"""Text that knows where in which file each of its characters was written.

Building a `PlacedText` only keeps references. The tracing happens when a place is first asked for.
"""

import bisect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import yaml

from eidos.problems import Problem
from eidos.syntax.characters import hidden_characters
from eidos.syntax.lines import Lines, substituted
from eidos.syntax.nodes import Node

_Change = tuple[int, int, str]
"""The start and end of a stretch of text, and what it is read as."""

_ANCHORS_AND_TAGS = re.compile(r"(?:[&!]\S*+(?:\s|#.*+)*+)*+")
_ESCAPE = re.compile(
    r"(?s)\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|U\w{8}|x\w\w|(?P<letter>.))"
)
_WORD = re.compile(r"\S+")


class Place(NamedTuple):
    """A stretch of a file. Lines and columns count from 1; the end is past the last character."""

    path: str | None
    line: int
    column: int
    end_line: int
    end_column: int

    def locate(self, problem: Problem) -> Problem:
        """The problem, standing at this place."""
        return replace(problem, **self._asdict())


class _Trace:
    """The way back from the offsets of a derived text to those of its source."""

    def __init__(self) -> None:
        self._offsets, self._shifts = [0], [0]
        self._ends: dict[int, int] = {}

    def add(self, offset: int, source: int, source_end: int | None = None) -> None:
        """Note that the text from `offset` on is the source's from `source` on."""
        if source - offset != self._shifts[-1]:
            self._offsets.append(offset)
            self._shifts.append(source - offset)
        if source_end is not None:
            self._ends[offset] = source_end

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch that is not empty stands in the source."""
        return self._source(start), self._ends.get(end - 1) or self._source(end - 1) + 1

    def _source(self, offset: int) -> int:
        return offset + self._shifts[bisect.bisect_right(self._offsets, offset) - 1]


class FileText:
    """A file's whole text. Texts from one file share it, so its lines are counted once."""

    def __init__(self, path: str | None, text: str, *, is_scrubbed: bool = True) -> None:
        self.path, self.text = path, text
        self._is_scrubbed = is_scrubbed  # Whether its nodes were read without hidden characters.

    def placed(self, node: Node | None, text: str | None = None) -> "PlacedText":
        """A scalar of this file, trimmed unless `text` gives it. Any other node has no text."""
        if node is None or node.value is None or isinstance(node.value, list | dict):
            return PlacedText()
        text = node.text if text is None else text
        return PlacedText(text, (_Piece(text, self, node),), (len(text),)) if text else PlacedText()

    def visible(self, node: Node) -> tuple[int, str]:
        """A node's offset and source as the parsers saw them: without hidden characters."""
        text, _, lines = self._visible
        start = lines.offset(node.position)
        end = lines.offset(node.end) if node.end else None
        return start, text[start:end]

    def place(self, start: int, end: int) -> Place:
        """The place of a stretch whose offsets do not count hidden characters."""
        start, end = self._visible[1].span(start, end)
        return Place(self.path, *self._lines.position(start), *self._lines.position(end))

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def _visible(self) -> tuple[str, _Trace, Lines]:
        hidden = hidden_characters(self.text) if self._is_scrubbed else ()
        changes = [(*match.span(), " " * (match[0] in "\u2028\u2029")) for match in hidden]
        text, trace = _changed(self.text, changes)
        return text, trace, Lines(text)


@dataclass(frozen=True)
class _Piece:
    """A scalar's text."""

    text: str
    file: FileText
    node: Node

    def place(self, start: int, end: int) -> Place:
        offset, length, decoding, alignment = self._traces
        start, end = decoding.span(*alignment.span(start, end))
        return self.file.place(offset + min(start, length), offset + min(end, length))

    @cached_property
    def _traces(self) -> tuple[int, int, _Trace, _Trace]:
        offset, source = self.file.visible(self.node)
        decoded, decoding = _changed(source, list(_quoting(source, self.node.style)))
        return offset, len(source), decoding, _aligned(self.text, decoded)


@dataclass(frozen=True)
class PlacedText:
    """A text made of scalars from one file or several, such as a prompt with its includes."""

    text: str = ""
    pieces: tuple[_Piece, ...] = ()
    ends: tuple[int, ...] = ()
    """Where each piece ends in the text."""

    @classmethod
    def of(cls, text: str, path: str | None = None) -> "PlacedText":
        """A text that is the whole of its file, or has none."""
        return FileText(path, text, is_scrubbed=False).placed(Node(text), text)

    @classmethod
    def join(cls, parts: "Iterable[PlacedText | str]", separator: str = "") -> Self:
        """The parts that are not empty, in a row. A plain string has no place of its own."""
        text = ""
        pieces: list[_Piece] = []
        ends: list[int] = []
        for part in parts:
            own = cls(part) if isinstance(part, str) else part
            if text and own.text:
                text += separator
            pieces += own.pieces
            ends += [len(text) + end for end in own.ends]
            text += own.text
        return cls(text, tuple(pieces), tuple(ends))

    def place(self, start: int = 0, end: int | None = None) -> Place:
        """Where `text[start:end]` was written.

        A stretch that runs on into another scalar is cut at the end of the first. Text with no
        place of its own stands at the next scalar, or at the last.
        """
        if not self.pieces:
            return Place(None, 1, 1, 1, 1)
        index = bisect.bisect_right(self.ends, start, hi=len(self.ends) - 1)
        piece = self.pieces[index]
        length = len(piece.text)
        offset = self.ends[index] - length
        first = min(max(start - offset, 0), length - 1)
        last = length if end is None else min(max(end - offset, first + 1), length)
        return piece.place(first, last)


def _changed(source: str, changes: list[_Change]) -> tuple[str, _Trace]:
    """The source with each change made. A change gives one character or none."""
    trace, lost = _Trace(), 0
    for start, end, new in changes:
        if new:
            trace.add(start - lost, start, end)
        lost += end - start - len(new)
        trace.add(end - lost, end)
    return substituted(source, changes), trace


def _quoting(source: str, style: str | None) -> Iterator[_Change]:
    """The opening marks and the escapes in a scalar's source."""
    if style is None:
        return
    prefix = _ANCHORS_AND_TAGS.match(source)
    start = prefix.end() if prefix else 0
    start = source.find("\n", start) + 1 if style in ("|", ">") else start + len(style)
    yield 0, start, ""
    if style.startswith('"'):
        yield from ((*m.span(), _unescaped(m)) for m in _ESCAPE.finditer(source, start))
    elif style == "'":
        yield from ((*m.span(), "'") for m in re.compile("''").finditer(source, start))


def _unescaped(escape: re.Match[str]) -> str:
    """An escape's character. YAML's escapes include all those of JSON and TOML."""
    if escape["letter"]:
        return yaml.scanner.Scanner.ESCAPE_REPLACEMENTS.get(escape["letter"], "")
    halves = escape[0].encode().decode("unicode_escape")
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _aligned(value: str, source: str) -> _Trace:
    """Where each word of a value is in its decoded source.

    Folding, indenting and trimming change only white space, so the words follow in order.
    """
    trace = _Trace()
    if (stripped := source.lstrip()).startswith(value):  # As a body after its header is.
        trace.add(0, len(source) - len(stripped))
        return trace
    cursor = 0
    for word in _WORD.finditer(value):
        while source[cursor : cursor + 1].isspace():
            cursor += 1
        if source.startswith(word[0], cursor):
            trace.add(word.start(), cursor)
            cursor += len(word[0])
            continue
        # The source has more: an escaped hidden character, or a line joined by a backslash.
        for offset, character in enumerate(word[0], word.start()):
            cursor = source.find(character, cursor) + 1
            if not cursor:
                return trace
            trace.add(offset, cursor - 1)
    return trace

"""Whether a name in a prompt is one that the reader is meant to find in this repository."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from eidos.hosts.claude.format import ALIASES
from eidos.project.documents import Document
from eidos.prose.statements import Statement
from eidos.workspace.lint.prose.hedges import is_hedged, is_meant, words_of

NAME = r"[A-Za-z][\w-]{0,80}(?::[\w-]{1,80}){0,2}"
MARKED = rf"[`*](?:(?<=`)|\*`?)[@/]?(?P<name>{NAME})(?:`|\*\*)(?:\*\*)?"
"""A name in backticks or in bold."""

HYPHENATED = r"(?=(?P<name>[a-z]+(?:-[a-z]+)+))[a-z-]+"
"""A lead for the last part of a name that has no marks."""

STAND_IN = re.compile(
    r"(?i)(?:^|[-_:])(?:my|your|foo|bar|baz|example|sample|some|other|xxx|name|type|[a-c]|[x-z]|n)"
    r"(?:$|[-_:/])"
)
"""Finds the words that mark a name as made up."""
_ELSEWHERE = re.compile(
    r"(?i)\b(?:e\.g\.|such as|for (?:example|instance)|like\b|if (?:the|it|a)\b.{0,60}\b(?:is|are)"
    r"\b|install|plugin\b|marketplace|external|third.party|built.in|bundled|companion|https?:"
    r"|creat(?:e|ing) (?:an?|the)\b|never\b|not\b|no longer|planned|future)|n't\b"
)
_DENIAL = re.compile(r"(?i)\b(?:no|not|never|without|instead of)\b|n['\u2019]t\b")
_TABLE = re.compile(r".*+(?:\n[ |:-]++(?P<rows>(?:\n *\|.*)++))?")
_CELL = re.compile(rf"\|[ *]*+(?:`@?|@)?(?P<name>{NAME})[`* ]*+(?=\|)")


@dataclass(frozen=True)
class Naming:
    """Words that name something: a `core`, and the `lead` that must stand right before it.

    A core starts with a fixed character, which is found many times faster than a choice of verbs.
    """

    lead: str
    core: str

    @cached_property
    def whole(self) -> re.Pattern[str]:
        """The pattern of its matches."""
        return re.compile(self.lead + self.core)

    def find(self, document: Document) -> Iterator[re.Match[str]]:
        """Find each match in a document."""
        for core in document.search(re.compile(self.core)):
            near = self.whole.finditer(core.string, max(core.start() - 160, 0), core.end() + 20)
            yield from (found for found in near if found.end() == core.end())


def columns(document: Document, title: re.Pattern[str]) -> Iterator[list[re.Match[str]]]:
    """For each table with a column of this title, the cells there that hold only a `name`."""
    text, end = document.text, 0
    for head in document.search(title):
        if head.start() < end or not (table := _TABLE.match(text, head.end())):
            continue
        end = table.end()
        if not table["rows"]:
            continue
        index = text.count("|", text.rfind("\n", 0, head.start()) + 1, head.start())
        row = re.compile(rf"\n(?:[^|\n]*+\|){{{index}}}[^|\n]*+")
        cells = (
            _CELL.match(text, found.end()) for found in row.finditer(text, *table.span("rows"))
        )
        yield [cell for cell in cells if cell]


def is_a_word(match: re.Match[str]) -> bool:
    """Whether a match's `name` may be an ordinary word, as in "a **fresh** agent", or a model."""
    before, name = match.string[match.start() : match.start("name")], match["name"]
    if before.endswith(("`", '"', "'", "/", "@", "-")):
        return name.lower() in ALIASES
    return not re.search("[-:]", name) or bool(re.search(r"(?:\ban?|\d) \**$", before))


def is_reference(document: Document, match: re.Match[str], *, in_code: bool = False) -> bool:
    """Whether a match's `name` is no stand-in, example or thing said to come from elsewhere."""
    statement = (
        None if STAND_IN.search(match["name"]) else document.prose.statement_at(match.start("name"))
    )
    if statement is None:
        return False
    if statement.kind == "code":
        return in_code and not statement.in_example
    is_excused = is_hedged(statement) or _ELSEWHERE.search(words_of(statement))
    return is_meant(statement) and not is_excused


def is_taken_for_granted(statement: Statement, offset: int) -> bool:
    """Tell whether what is named at an offset is real, and no example, option or thing denied."""
    if statement.in_example:
        return False
    if statement.kind == "code":
        return bool(statement.is_commands and statement.block and statement.block.name)
    before = statement.text[: offset - statement.start]
    return is_meant(statement) and not is_hedged(statement) and not _DENIAL.search(before)

"""How two instruction files disagree: they order and forbid one thing, or are drifting copies."""

import functools
import os
import re
from collections.abc import Iterator

from eidos.calls.programs import runs
from eidos.grouping import by_key
from eidos.phrasing import brief, counted
from eidos.project.documents import Document
from eidos.project.hosting.views import hosts_in_use
from eidos.project.references.inventory import Inventory
from eidos.prose.bans import banned, ordered
from eidos.prose.statements import Statement
from eidos.workspace.lint.prose.conflicts import conflicts

_MOST_COMPANIONS = 4
"""The first files that a host loads are the main ones. Comparing all would not be linear."""
_OF_ONE_HOST = re.compile(r"(?i)claude|codex|gemini|copilot|cursor|agents\.md")


def companions(document: Document, around: Inventory) -> list[Document]:
    """List a file's twins, and the instruction files that are always given with it."""
    real = around.tree.real
    found = {
        real(other.path): other
        for other in _memories(around)[os.path.dirname(around.tree.whole(document.path))]
        if document.is_memory
    }
    for view in hosts_in_use(around.whole):
        if (own := view.delivery_of(document)) and own.when == "always":
            found |= {real(other.path): other for other in view.always_told[:_MOST_COMPANIONS]}
    return [other for path, other in found.items() if path != real(document.path)]


@functools.lru_cache(maxsize=1)
def _memories(around: Inventory) -> dict[str, list[Document]]:
    memories = (found for found in around.whole.documents if found.is_memory)
    return by_key((os.path.dirname(around.tree.whole(found.path)), found) for found in memories)


def banned_commands(document: Document) -> Iterator[tuple[str, Statement]]:
    """Find each command in backticks that a document forbids, with the statement that does."""
    for statement in document.statements if "`" in document.text else ():
        if "`" in statement.text:
            yield from ((name, statement) for kind, name in banned(statement) if kind == "shell")


def clashes(document: Document, other: Document) -> Iterator[tuple[Statement, Statement]]:
    """Find each statement of a document that goes against one of the other, after that one."""
    for name, ban in dict(banned_commands(other)).items():
        naming = (statement for statement in document.statements if name in statement.text)
        orders = (s for s in naming if any(runs(command, name) for command in ordered(s)))
        if order := next(orders, None):
            yield ban, order
    if document.path < other.path:
        pairs = conflicts(other, document)
        yield from (pair for pair in pairs if pair[0].source is other.body is not pair[1].source)


def drift(document: Document, twin: Document) -> str | None:
    """Say which rules a file lacks, if it is otherwise a copy of its twin."""
    lines, theirs = ({line.strip() for line in d.text.split("\n")} for d in (document, twin))
    if len(lines & theirs) < max(10, 0.6 * len(lines | theirs)):
        return None
    own = {statement.identity for statement in document.statements}
    lacking = [
        statement
        for statement in twin.statements
        if statement.identity not in own and not _OF_ONE_HOST.search(statement.text)
        if statement.is_rule
    ]
    if not lacking:
        return None
    return (
        f"This is a copy of {twin.path} that lacks {counted(len(lacking), 'rule')}, such as "
        f'"{brief(lacking[0].plain, 60)}" Keep one file, and link or import it.'
    )

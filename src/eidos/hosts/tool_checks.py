"""Setting a header's list of tools against the names that its host knows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from eidos.hosts.header import header_of, tool_names
from eidos.hosts.host import Own
from eidos.hosts.known_names import KnownNames
from eidos.hosts.source import SourceFile
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.syntax.nodes import Node, Position
from eidos.syntax.places import FileText, Place


def check_tool_names(source: SourceFile, known: KnownNames, key: str) -> None:
    """Note each tool under a key that gives nothing, at the name itself.

    A retired name does no harm in a list of what is denied, or merely approved beforehand.
    """
    header = header_of(source)
    names = tool_names(header, key) or []
    if key != "tools":
        names = [name for name in names if name.partition("(")[0] not in known.tools]
    for name, detail in tool_faults(names, known, header.text if names else {}):
        problem = Problem(Code.UNKNOWN_TOOL, detail, (key,), "warning")
        place = place_of_name(source.file, header.entries[key], name)
        if place and known.retired.get(name) in names and (span := _with_separator(source, place)):
            problem = replace(problem, replacement="", replaced=span)
        source.problems.append(place.locate(problem) if place else header.place(problem))


def tool_faults(names: Iterable[str], known: KnownNames, own: Own) -> Iterator[tuple[str, str]]:
    """Each name that gives no tool to an agent with these keys, and why."""
    withheld = known.withheld(own)
    for name in dict.fromkeys(names):
        fault = known.tool_fault(name)
        if not fault and name in withheld:
            fault = "which a sub-agent never gets, listed or not. Remove it."
        if fault:
            yield name, f"names {quoted(name)}, {fault}"


def place_of_name(file: FileText, node: Node, name: str) -> Place | None:
    """Where a name stands in a list, or in a text of names parted by commas."""
    whole_name = re.compile(rf"(?<![\w/.:-]){re.escape(name)}(?![\w/.:-])")
    for text in map(file.placed, node.items or [node]):
        if found := whole_name.search(text.text):
            return text.place(*found.span())
    return None


def _with_separator(source: SourceFile, place: Place) -> tuple[Position, Position] | None:
    """Find what must go to take a name out of its list: its quotes, and its comma or its line."""
    line = source.text.split("\n")[place.line - 1]
    before, after = line[: place.column - 1], line[place.end_column - 1 :]
    if before.endswith(("'", '"')) and after.startswith(before[-1]):
        before, after = before[:-1], after[1:]
    if before.strip() == "-" and not after:
        return (place.line, 1), (place.line + 1, 1)
    if before.rstrip().endswith(","):
        before = before.rstrip()[:-1]
    elif after.startswith(",") and after[1:].strip():
        after = after[1:].lstrip()
    else:
        return None
    return (place.line, len(before) + 1), (place.line, len(line) - len(after) + 1)

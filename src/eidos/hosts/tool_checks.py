"""Setting a header's list of tools against the names that its host knows."""

import re
from collections.abc import Iterable, Iterator

from eidos.hosts.header import header_of, tool_names
from eidos.hosts.host import Own
from eidos.hosts.known_names import KnownNames
from eidos.hosts.source import SourceFile
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.syntax.nodes import Node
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

"""Setting a header's keys and tools against its host's table."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.descriptor.values import MAX_ITEMS
from eidos.hosts.header import header_of, names_in, text_of, tool_names
from eidos.hosts.host import Host
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import COMMON, KeyTable, Own, by_word, without
from eidos.phrasing import closest, quoted
from eidos.problems import Code, Position, Problem
from eidos.syntax.credentials import without_secrets
from eidos.syntax.files import refusal
from eidos.syntax.nodes import Node
from eidos.syntax.places import FileText, Place

Note = Callable[..., None]
"""A file's `warn`, `fail` or `reject`."""

# The files of one repository tend to make the same slips.
_closest = functools.lru_cache(maxsize=256)(closest)


def require(note: Note, header: Node, product: str, *keys: str) -> None:
    """Note each key that the header lacks, and without which the host skips the agent."""
    for key in keys:
        if text_of(header, key) is None:
            note(Code.MISSING_HOST_KEY, f"is missing, and {product} needs it. Add it.", header, key)


def check_length(node: Node, key: str, count: int) -> None:
    """Refuse a file whose list under a key has too many items."""
    if count > MAX_ITEMS:
        detail = f"{key} has {count:,} items. Keep at most {MAX_ITEMS}."
        raise refusal(Code.TOO_LONG, detail, *node.locate((key,)))


def fail_for(source: SourceFile, problem: Problem, consequence: str) -> None:
    """Make a failure of a problem that was noted already, and say what comes of it."""
    detail = f"{problem.detail} As it is, {consequence}."
    failure = replace(problem, detail=detail, severity="warning")
    source.problems[source.problems.index(problem)] = failure
    source.failures.append(failure)


def broken_yaml(source: SourceFile) -> list[Problem]:
    """Find the faults of a header that Eidos reads past, and a strict parser of YAML does not."""
    return [p for p in source.problems if p.code in (Code.LOOSE_FRONT_MATTER, Code.DUPLICATE_KEY)]


def check_first_line(source: SourceFile, product: str) -> None:
    """Fail a header that has blank lines above it."""
    if source.page.header and not source.text.partition("\n")[0].strip():
        above = min(broken_yaml(source), key=lambda problem: problem.line or 1, default=None)
        if above and above not in source.failures:
            fail_for(source, above, f"{product} reads none of these keys")


def check_keys(
    source: SourceFile,
    header: Node,
    host: Host,
    note: Note,
    table: KeyTable | None = None,
    excused: Collection[str] = (),
) -> None:
    """Note each key that is missing or unread, and each value that the host does not know.

    `note` takes what the host skips the agent for.
    """
    table = table or host.keys
    require(note, header, host.product, *table.required)
    mistaken = by_word(table.mistaken)
    for key in list(header.entries)[:MAX_ITEMS]:
        if key in table.known or key in excused:
            continue
        near = _closest(key[:80], (*table.known, *mistaken)) or ""
        meant = mistaken.get(near, near)
        detail = f"is not a key that {host.product} reads{table.if_unknown}"
        note_key = source.warn
        if table.is_closed:
            note_key = source.reject
        elif abs(len(key) - len(near)) < 3 and loses_a_limit(header, key, meant, host):
            note_key = source.fail
        if meant == "tools" and not table.if_unknown and "tools" not in header.entries:
            detail += ", so this agent gets every tool"
        fix = f"Did you mean {quoted(meant)}?" if meant else table.removal
        note_key(Code.UNKNOWN_KEY, f"{detail}. {fix}", header, key)
    for key, choices in table.advised.items():
        if (value := text_of(header, key)) and value not in choices:
            detail = f"is {quoted(value)}; {host.product} knows {', '.join(choices)}. Use one."
            source.warn(Code.BAD_HOST_VALUE, detail, header, key)
    for keys, fault in table.faults(without(header.data, *excused)):
        note(Code.BAD_HOST_VALUE, fault, header, *keys)


def loses_a_limit(header: Node, key: str, meant: str, host: Host) -> bool:
    """Test whether an unread key was to withhold something that the agent now has."""
    if meant not in COMMON["limiting_keys"]:
        return False
    value, access = header.at(key).data, host.policy(header.text)
    words = re.findall(r"[\w/-]+", str(value).lower())
    own_names = {name.lower(): name for name in host.tools}
    tools = (tool for word in words for tool in host.to_neutral(own_names.get(word, word)))
    named = [tool for tool in tools if tool in NEUTRAL_TOOLS or tool.startswith("mcp:")]
    if key.lower().startswith(("dis", "den")):
        return any(map(access.allows, named))
    if meant in header.entries:
        return False
    if meant != "tools" or isinstance(value, dict):
        return not set(words).isdisjoint(COMMON["limiting_words"])
    is_a_choice = bool(named) and "*" not in names_in(header.text, key)
    return access.allow is None and (is_a_choice or value == [])


def check_tool_names(source: SourceFile, host: Host, key: str) -> None:
    """Note each tool under a key that gives nothing, at the name itself.

    A retired name does no harm in a list of what is denied, or merely approved beforehand.
    """
    header = header_of(source)
    names = tool_names(header, key)
    if key != "tools":
        names = [name for name in names if name.partition("(")[0] not in host.tools]
    for name, detail in tool_faults(names, host, header.text if names else {}):
        problem = Problem(Code.UNKNOWN_TOOL, detail, (key,), "warning")
        place = place_of_name(source.file, header.entries[key], name)
        if place and host.retired.get(name) in names and (span := _with_separator(source, place)):
            problem = replace(problem, replacement="", replaced=span)
        source.problems.append(place.locate(problem) if place else header.place(problem))
        meant = closest(name, host.tools) if key in host.tool_keys and key != "tools" else None
        if meant and any(map(host.policy(header.text).allows, host.to_neutral(meant))):
            fail_for(source, source.problems[-1], f"the agent keeps {meant}")


def tool_faults(names: Iterable[str], host: Host, own: Own) -> Iterator[tuple[str, str]]:
    """Each name that gives no tool to an agent with these keys, and why."""
    withheld = host.withheld(own)
    for name in dict.fromkeys(names):
        fault = host.tool_fault(name)
        if not fault and name in withheld:
            fault = "which a sub-agent never gets, listed or not. Remove it."
        if fault:
            yield name, f"names {quoted(without_secrets(name))}, {fault}"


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

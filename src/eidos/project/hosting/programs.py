"""The code that a host will run because a document names it. Eidos runs none of it."""

import re
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from eidos.hosts.host import Host
from eidos.hosts.registry import host_of
from eidos.hosts.tables import read_table, values_at
from eidos.problems import Keys
from eidos.project.documents import Document
from eidos.syntax.nodes import Node
from eidos.syntax.places import Place

_KEYS = read_table(__file__, "programs.yaml")


class Program(NamedTuple):
    """A `hook`, a `server`, or an `inline` command."""

    kind: str
    name: str
    """The event, the server, or the key that holds the command."""
    command: str
    """With its arguments; or else the URL or the prompt."""
    place: Place
    matcher: str = ""
    can_block: bool = False
    """Whether it can refuse a call of a tool."""
    switches: str = ""
    """The keys by which such a hook may not be waited for, or not run."""
    executables: Set[object] = frozenset()
    """The project's files behind it that have the executable bit, and may need it."""


def programs_in(document: Document) -> list[Program]:
    """List the hooks, servers and commands in a document's keys and text."""
    host = host_of(document.format.host)
    found = list(_in_keys(document, document.header, host))
    for name, own in document.header.at("hosts").entries.items():  # A descriptor's.
        found += _in_keys(document, own, host_of(name))
    if document.is_invocable and host.inline_shell:
        for match in document.search(re.compile(host.inline_shell)):
            found.append(Program("inline", "", match[1], document.body.place(*match.span(1))))
    return found


def _in_keys(document: Document, root: Node, host: Host) -> Iterator[Program]:
    data, facts = root.data, document.format.facts

    def at(paths: Iterable[str]) -> Iterator[tuple[Keys, Node]]:
        return ((keys, root.nearest(keys)) for path in paths for keys, _ in values_at(data, path))

    def program(kind: str, name: object, node: Node, *more: Node) -> Program:
        parts = (part.items or part.entries.values() or [part] for part in (node, *more))
        words = (word.spelling for part in parts for word in part)
        place = Place(str(document.path), *node.position, *(node.end or node.position))
        return Program(kind, str(name), " ".join(words).strip(), place)

    def running(kind: str, name: object, node: Node) -> Iterator[Program]:
        for key in _KEYS["code"]:
            if key in node.entries:
                yield program(kind, name, node.at(key), node.at("args"))

    for keys, node in at(_KEYS["hooks"]):
        matcher = root.nearest(keys[:3]).at("matcher").spelling
        can_block = keys[1] in host.blocking_events
        written = (key for key in _KEYS["switches"] if can_block and key in node.entries)
        switches = " ".join(f"{key}={node.at(key).spelling}" for key in written)
        for hook in running("hook", keys[1], node):
            yield hook._replace(matcher=matcher, can_block=can_block, switches=switches)
    for keys, node in at((facts or _KEYS).get("servers", ())):
        yield from running("server", keys[-1], node)
    for keys, node in at(facts.get("commands", ())):
        yield program("inline", keys[0], node)
    for _, node in at(facts.get("templates", ())):
        for command in re.findall(host.inline_shell, node.spelling):
            yield program("inline", "", node)._replace(command=command)

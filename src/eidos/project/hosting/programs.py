"""The code that a host will run because a document names it. Eidos runs none of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eidos.hosts.host import Host
from eidos.hosts.registry import host_of
from eidos.hosts.tables import values_at
from eidos.problems import Keys
from eidos.project.documents import Document
from eidos.syntax.nodes import Node
from eidos.syntax.places import Place

_AGENTS_SERVERS = ("mcpServers.*", "mcpServers.*.*", "mcp-servers.*", "mcp_servers.*")
_SWITCHES = ("if", "async", "timeout", "timeoutSec", "failClosed")
_CODE_KEYS = ("command", "bash", "powershell", "url", "httpUrl", "http_url", "prompt")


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

    def at(*paths: str) -> Iterator[Keys]:
        return (keys for path in paths for keys, _ in values_at(data, path))

    def program(kind: str, name: object, node: Node, *more: Node) -> Program:
        words = (word.spelling for part in (node, *more) for word in part.items or [part])
        place = Place(str(document.path), *node.position, *(node.end or node.position))
        return Program(kind, str(name), " ".join(words).strip(), place)

    def running(kind: str, name: object, keys: Keys) -> Iterator[Program]:
        node = root.nearest(keys)
        for key in filter(node.entries.__contains__, _CODE_KEYS):
            yield program(kind, name, node.at(key), node.at("args"))

    for keys in at("hooks.*.*", "hooks.*.*.hooks.*"):
        matcher, can_block = (
            root.nearest(keys[:3]).at("matcher").spelling,
            keys[1] in host.blocking_events,
        )
        entries = root.nearest(keys).entries if can_block else {}
        switches = " ".join(f"{key}={entries[key].spelling}" for key in _SWITCHES if key in entries)
        for hook in running("hook", keys[1], keys):
            yield hook._replace(matcher=matcher, can_block=can_block, switches=switches)
    for keys in at(*facts.get("servers", () if facts else _AGENTS_SERVERS)):
        yield from running("server", keys[-1], keys)
    for keys in at(*facts.get("commands", ())):
        yield program("inline", keys[0], root.nearest(keys))

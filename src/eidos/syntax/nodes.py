"""Parsed data that remembers where each value stood and how it was spelt."""

from dataclasses import dataclass, field, replace
from typing import Any

from eidos.phrasing import quoted
from eidos.problems import Code, Keys, Problem
from eidos.problems import Position as Position
from eidos.syntax.characters import scrub, trim
from eidos.syntax.files import MAX_FILE_BYTES, refusal

MAX_DEPTH = 50
MAX_NODES = 1_000_000
TOO_DEEP = f"Values are nested more than {MAX_DEPTH} levels deep. Flatten them."

LINE_BREAK = "\ufdd0"
"""Stands for U+2028 while a text is parsed, where a real newline would change its structure."""

Scalar = str | int | float | bool | None


@dataclass(slots=True)
class Node:
    """A scalar, a list of nodes or a mapping to nodes."""

    value: "Scalar | list[Node] | dict[str, Node]"
    position: Position = (1, 1)
    spelling: str = ""
    key_positions: dict[str, Position] | None = None
    end: Position | None = None
    """Just past the value's last character."""
    style: str | None = None
    """The mark that opens a scalar: a quote, `|`, `>` or none. None for text with no syntax."""
    key_end: Position | None = None
    """Just past the key that this value was written under."""

    @property
    def data(self) -> Any:
        """Plain data, with numbers and booleans as such."""
        if isinstance(self.value, dict):
            return {key: node.data for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.data for node in self.value]
        return self.value

    @property
    def text(self) -> Any:
        """Plain data with every scalar but null as it was written, so `1.10` stays `"1.10"`."""
        if isinstance(self.value, dict):
            return {key: node.text for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.text for node in self.value]
        return None if self.value is None else trim(self.spelling)

    @property
    def entries(self) -> "dict[str, Node]":
        """A mapping's entries. Any other node has none."""
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> "list[Node]":
        """A list's items. Any other node has none."""
        return self.value if isinstance(self.value, list) else []

    def locate(self, keys: Keys, *, key: bool = False) -> Position:
        """Where a value, or its key, stands; for one that is absent, where it would belong."""
        return self._span(keys, key=key)[0]

    def at(self, key: str) -> "Node":
        """Give the node under a key, or an empty one."""
        return self.entries.get(key) or Node(None)

    def find(self, keys: Keys) -> "Node | None":
        """The node at these keys, if there is one."""
        node: Node | None = self
        for step in keys:
            node = node and node._child(step)
        return node

    def nearest(self, keys: Keys) -> "Node":
        """The node at these keys, or the last on the way. That may be a short form of the value."""
        node = self
        for step in keys:
            if (child := node._child(step)) is None:
                break
            node = child
        return node

    def place(self, problem: Problem) -> Problem:
        """The problem with the start and end of its field. An absent field has no end."""
        (line, column), end = self._span(problem.keys, key=problem.code is Code.UNKNOWN_KEY)
        end_line, end_column = end or (None, None)
        return replace(problem, line=line, column=column, end_line=end_line, end_column=end_column)

    def _child(self, step: str | int) -> "Node | None":
        if isinstance(step, str):
            return self.entries.get(step)
        return self.items[step] if step < len(self.items) else None

    def _span(self, keys: Keys, *, key: bool) -> tuple[Position, Position | None]:
        node, start, end = self, self.position, None
        for step in keys:
            child = node._child(step)
            if child is None:  # A scalar here is the short form of a list or a mapping.
                return start, end if isinstance(node.value, str) else None
            if not key or isinstance(step, int):
                start, end = child.position, child.end
            else:
                start = (node.key_positions or {}).get(step, start)
                # An alias shares its anchor's node, whose key stands elsewhere.
                end = child.key_end if child.key_end and child.key_end[0] == start[0] else None
            node = child
        return start, end


@dataclass(slots=True)
class _Open:
    node: Node
    anchor: str | None
    nodes_before: int
    characters_before: int
    key: Node | None = None
    height: int = 1
    merges: list[Node] = field(default_factory=list)


class TreeBuilder:
    """Builds nodes from a parser's events, and refuses input as soon as it passes a limit."""

    def __init__(self, problems: list[Problem]) -> None:
        self.roots: list[Node] = []
        self._problems = problems
        self._open: list[_Open] = []
        self._anchors: dict[str, tuple[Node, int, int, int]] = {}
        self._texts: dict[str, str] = {}
        self._nodes = self._characters = 0
        self._last_end: Position | None = None

    def scalar(
        self,
        value: Scalar,
        spelling: str,
        span: tuple[Position, Position | None],
        style: str | None = None,
        anchor: str | None = None,
    ) -> None:
        """Add a scalar."""
        position, end = span
        self._last_end = end
        if isinstance(value, str) and not (value.isascii() and value.isprintable()):
            # An escape such as "\u202e" shows only now that the value is decoded.
            value = value.replace(LINE_BREAK, "\n").replace("\r\n", "\n")
            value, found = scrub(value)
            spelling = value
            self._problems += (replace(p, line=position[0], column=position[1]) for p in found)
        # A large file repeats its keys and many of its values, and each is held once.
        spelling = self._texts.setdefault(spelling, spelling)
        node = Node(spelling if value == spelling else value, position, spelling, None, end, style)
        if anchor:
            self._anchors[anchor] = node, 1, len(spelling), 0
        self._count(1, len(spelling), 0, position)
        self._attach(node, 0)

    def open(self, *, mapping: bool, position: Position, anchor: str | None = None) -> None:
        """Start a mapping or a list."""
        node = Node({}, position, key_positions={}) if mapping else Node([], position)
        opened = _Open(node, anchor, self._nodes, self._characters)
        self._count(1, 0, 1, position)
        self._open.append(opened)

    def close(self, end: Position | None = None) -> None:
        """End the innermost mapping or list: at its bracket, or else with its last value."""
        done = self._open.pop()
        done.node.end = end or self._last_end
        self._last_end = done.node.end
        for source in done.merges:
            for key, value in source.entries.items():
                done.node.entries.setdefault(key, value)
        if done.anchor:
            size = self._nodes - done.nodes_before, self._characters - done.characters_before
            self._anchors[done.anchor] = done.node, *size, done.height
        self._attach(done.node, done.height)

    def alias(self, anchor: str, position: Position) -> None:
        """Repeat an anchored value, which counts against the limits in full."""
        if anchor not in self._anchors:
            detail = f"*{anchor[:60]} names no finished anchor. Put it in quotes if it is text."
            raise refusal(Code.SYNTAX, detail, *position)
        node, nodes, characters, height = self._anchors[anchor]
        self._count(nodes, characters, height, position)
        self._last_end = position[0], position[1] + len(anchor) + 1
        self._attach(node, height)

    def _count(self, nodes: int, characters: int, height: int, position: Position) -> None:
        self._nodes += nodes
        self._characters += characters
        if len(self._open) + height > MAX_DEPTH:
            raise refusal(Code.TOO_DEEP, TOO_DEEP, *position)
        if self._nodes > MAX_NODES or self._characters > MAX_FILE_BYTES:
            detail = (
                f"The file holds more than {MAX_NODES:,} values or 16 MiB of text, with any "
                "aliases expanded. Split it, or use fewer aliases."
            )
            raise refusal(Code.TOO_LARGE, detail, *position)

    def _attach(self, node: Node, height: int) -> None:
        if not self._open:
            self.roots.append(node)
            return
        parent = self._open[-1]
        parent.height = max(parent.height, height + 1)
        if isinstance(parent.node.value, list):
            parent.node.value.append(node)
        elif parent.key is not None:
            self._enter(parent, parent.key, node)
            parent.key = None
        elif isinstance(node.value, list | dict):
            detail = "A key must be text. Put a value that starts with { or [ in quotes."
            raise refusal(Code.SYNTAX, detail, *node.position)
        else:
            parent.key = node

    def _enter(self, parent: _Open, key: Node, value: Node) -> None:
        name, positions = key.spelling, parent.node.key_positions
        assert positions is not None
        # Only YAML has a key of this name without quotes.
        if name == "<<" and key.style == "" and isinstance(value.value, list | dict):
            parent.merges += value.items or [value]
            return
        if name in positions:
            detail = f"The key {quoted(name)} is also on line {positions[name][0]}. Keep one."
            line, column = key.position
            self._problems.append(Problem(Code.DUPLICATE_KEY, detail, line=line, column=column))
        positions[name] = key.position
        value.key_end = value.key_end or key.end
        parent.node.entries[name] = value

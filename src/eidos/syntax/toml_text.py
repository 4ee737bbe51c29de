"""TOML to nodes. The standard parser gives the values, and a scan of the text their places."""

import math
import re
import tomllib
from collections.abc import Callable

from eidos.problems import Code, Keys, Problem
from eidos.syntax.characters import scrub
from eidos.syntax.files import pasting_slip, refusal
from eidos.syntax.lines import Lines
from eidos.syntax.nodes import (
    LINE_BREAK,
    MAX_DEPTH,
    MAX_NODES,
    TOO_DEEP,
    Node,
    Position,
    TreeBuilder,
)

_ONE_LINE = r""""(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?"""
_LONG = r'"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+"{0,5}' + r"|'''(?:[^']++|'(?!''))*+'{0,5}"
TOKEN = re.compile(rf"""{_LONG}|{_ONE_LINE}|#[^\n]*+|[][{{}}=,.\n]|[^][{{}}=,.\s#"']++""")

_QUOTE = re.compile("\"{3}|'{3}|[\"']")


_Places = dict[Keys, tuple[Node, Node]]
"""For a value's keys, empty nodes that stand where its last key and the value do."""


def parse_toml(text: str, problems: list[Problem]) -> Node:
    """The text's table. A value within brackets or braces has the place of the whole."""
    text, hidden = scrub(text, line_break=LINE_BREAK)
    problems += hidden
    position = Lines(text).position
    places = _places(text, position)
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        fault, _, where = str(error).partition(" (at ")
        line, column = [int(n) for n in re.findall(r"\d+", where)] or position(len(text.rstrip()))
        fix = pasting_slip(text.replace("=", ":")) or "Check the quotes and brackets here."
        detail = f"This is not valid TOML: {fault[:100]}. {fix}"
        raise refusal(Code.SYNTAX, detail, line, column) from None
    tree = TreeBuilder(problems)
    _add(data, (), Node(None), places, tree)
    return tree.roots[0]


def _places(text: str, position: Callable[[int], Position]) -> _Places:
    """Where each key and its value stand. What is past a limit is refused before it is parsed."""
    places: _Places = {}
    arrays: dict[Keys, int] = {}
    table: Keys = ()
    parts: list[re.Match[str]] = []
    pending: Keys | None = None
    depth = brackets = dots = values = 0
    in_value = False
    value: Node | None = None

    def key() -> Node:
        return Node(None, position(parts[0].start()), end=position(parts[-1].end()))

    for match in TOKEN.finditer(text):
        token = match[0]
        if pending:
            quote = _QUOTE.match(token)
            value = Node(None, position(match.start()), style=quote[0] if quote else None)
            places[pending], pending = (key(), value), None
        if value and token[0] not in "#\n":
            value.end = position(match.end())
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        dots = 0 if token in ("=", ",", "\n") else dots + (token == ".")
        values += token in ("=", ",")
        if max(depth, dots) > MAX_DEPTH:
            raise refusal(Code.TOO_DEEP, TOO_DEEP, *position(match.start()))
        if values > MAX_NODES:
            detail = f"The file holds more than {MAX_NODES:,} values. Split it."
            raise refusal(Code.TOO_LARGE, detail, *position(match.start()))
        if token == "\n" and depth <= 0:
            parts, brackets, in_value, value = [], 0, False, None
        elif in_value or token[0] in "#.":
            continue
        elif token == "[":
            brackets += 1
        elif token == "=" and parts:
            pending, in_value = (*table, *(part[0].strip("\"'") for part in parts)), True
        elif token == "]" and parts:
            table, in_value = _table(parts, arrays, is_array=brackets > 1), True
            name = key()
            for length in range(len(table)):
                places.setdefault(table[: length + 1], (name, name))
        else:
            parts.append(match)
    return places


def _table(parts: list[re.Match[str]], arrays: dict[Keys, int], *, is_array: bool) -> Keys:
    keys: Keys = ()
    for part in parts:
        keys += (part[0].strip("\"'"),)
        if is_array and part is parts[-1]:
            arrays[keys] = arrays.get(keys, -1) + 1
        if keys in arrays:
            keys += (arrays[keys],)
    return keys


def _add(value: object, keys: Keys, at: Node, places: _Places, tree: TreeBuilder) -> None:
    span = at.position, at.end
    if isinstance(value, dict | list):
        tree.open(mapping=isinstance(value, dict), position=at.position)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            key_at, value_at = places.get((*keys, key), (at, at))
            if isinstance(key, str):
                tree.scalar(key, key, (key_at.position, key_at.end))
            _add(item, (*keys, key), value_at, places, tree)
        tree.close(at.end)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise refusal(
            Code.OUT_OF_RANGE, "A TOML number has at most 64 bits. Quote it.", *at.position
        )
    elif isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        tree.scalar(value, str(value).lower(), span)  # A boolean is a number too.
    else:
        tree.scalar(str(value), str(value), span, at.style)

"""Changing some keys of a YAML text, and leaving every other line as it is.

An edit is made on the lines, so YAML that is laid out unusually may come out wrong. Callers read
the result back.
"""

import json
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from eidos.syntax.nodes import Node
from eidos.syntax.yaml_writing import write_yaml


class Splice(NamedTuple):
    """New lines in the place of those from `start` up to `end`, counted from 0."""

    start: int
    end: int
    lines: list[str]


def spliced(lines: list[str], splices: Iterable[Splice]) -> list[str]:
    """The lines with all of these changes, which do not overlap."""
    result: list[str] = []
    done = 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        result += (*lines[done:start], *new)
        done = end
    return result + lines[done:]


def key_changes(
    lines: list[str], mapping: Node, changes: Mapping[str, Any], *, in_style: bool = False
) -> Iterator[Splice]:
    """What sets these keys of a mapping, or for None removes them. New keys go last.

    With `in_style`, a value keeps its quotes, its comments and the lines of what stays in it.
    """
    places = mapping.key_positions or {}
    indent, last = min(places.values())[1] - 1, max(places.values())[0] - 1
    texts = [node for node in mapping.entries.values() if isinstance(node.value, str)]
    is_quoted = in_style and bool(texts) and all(node.style == '"' for node in texts)
    for key, value in changes.items():
        text = "" if value is None else write_yaml({key: value}, quote_all=is_quoted)
        new = [" " * indent + line if line else "" for line in text.split("\n")[:-1]]
        start = places[key][0] - 1 if key in places else last
        end = _end(lines, start, indent)
        if key not in places:
            yield Splice(end, end, new)
        elif in_style and (some := _in_style(lines, mapping.entries[key], value, start, end)):
            yield from some
        else:
            if opening := lines[start][:indent].rstrip():  # The dash of a list's item.
                new = [opening.ljust(indent) + new[0][indent:], *new[1:]] if new else [opening]
            yield Splice(start, end, new)


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The changes that make one mapping into another."""

    def spelt(side: Mapping[str, Any], key: str) -> str:
        return json.dumps(side.get(key), default=str)  # Within a value, the order counts.

    return {key: new.get(key) for key in {**new, **old} if spelt(old, key) != spelt(new, key)}


def _end(lines: list[str], start: int, indent: int) -> int:
    """The line after the last of the value whose key is on the line `start`."""
    end = start + 1
    for index in range(start + 1, len(lines)):
        text = lines[index].lstrip(" ")
        depth = len(lines[index]) - len(text)
        if text and (depth > indent or (depth == indent and text.startswith(("- ", "]", "}")))):
            end = index + 1
        elif text and not text.startswith("#"):
            break
    return end


def _in_style(lines: list[str], old: Node, value: Any, start: int, end: int) -> list[Splice]:
    """The change of the value on these lines, or nothing if it has to be written anew."""
    is_flow = lines[old.position[0] - 1][old.position[1] - 1 :].startswith(("[", "{"))
    if old.entries and isinstance(value, dict) and value and not is_flow:
        return list(key_changes(lines, old, differences(old.data, value), in_style=True))
    if old.items and isinstance(value, list) and value:
        is_plain = all(isinstance(item, str) for item in (*value, *old.data))
        return _list_changes(lines, old, value, is_flow) if is_plain else []
    if value is None or isinstance(value, dict | list) or not old.spelling:
        return []
    if old.style in ("|", ">") and isinstance(value, str) and end > start + 1:
        first = next((line for line in lines[start + 1 : end] if line.strip()), "")
        margin, rows = first[: len(first) - len(first.lstrip())], value.rstrip("\n").split("\n")
        if old.style == ">":
            width = max(map(len, lines[start + 1 : end])) - len(margin)
            rows = textwrap.wrap(value, width, break_long_words=False, break_on_hyphens=False)
        return [Splice(start + 1, end, [margin + row if row else "" for row in rows])]
    return [_in_place_of(lines, old, _scalar(value, old.style))]


def _list_changes(lines: list[str], old: Node, items: list[str], is_flow: bool) -> list[Splice]:
    last, rows = old.items[-1], [item.position[0] for item in old.items]
    spelt = [_scalar(item, last.style) for item in items]
    is_closed_early = is_flow and (old.end or last.position)[0] == rows[-1]
    if is_closed_early or (is_flow and len({old.position[0], *rows}) <= len(rows)):
        return [_in_place_of(lines, old, f"[{', '.join(spelt)}]")]
    # Each item has a line of its own.
    gone = [item.position[0] for item in old.items[:-1] if item.value not in items]
    line, stop, there = lines[rows[-1] - 1], (last.end or last.position)[1] - 1, old.data
    margin, comma = line[: last.position[1] - 1], "," * is_flow
    if is_flow and not line[stop:].lstrip().startswith(","):
        line = f"{line[:stop]},{line[stop:]}"
    pairs = zip(items, spelt, strict=True)
    added = [margin + text + comma for item, text in pairs if item not in there]
    kept = [line if added else lines[rows[-1] - 1]] if last.value in items else []
    return [*(Splice(n - 1, n, []) for n in gone), Splice(rows[-1] - 1, rows[-1], kept + added)]


def _in_place_of(lines: list[str], old: Node, text: str) -> Splice:
    (first, start), (last, stop) = old.position, old.end or old.position
    line = lines[first - 1][: start - 1] + text + lines[last - 1][stop - 1 :]
    return Splice(first - 1, last, [line])


def _scalar(value: object, style: str | None) -> str:
    """A value on one line, in these quotes if it can have them."""
    quoted = write_yaml({"k": value}, quote_all=True)[3:-1]
    if not isinstance(value, str) or style == '"' or not value.isprintable():
        return quoted
    if style == "'":
        return "'" + value.replace("'", "''") + "'"
    # Only the start is asked about, since a long text would be folded.
    is_bare = write_yaml({"k": value[:60].rstrip()}) == f"k: {value[:60].rstrip()}\n"
    has_marks = ": " in value or " #" in value or value.endswith((":", " "))
    return value if is_bare and not has_marks else quoted

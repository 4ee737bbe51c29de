"""Adding an item to a list in JSON text, and taking it out. All else stays as it is written."""

import json
import re
from collections.abc import Sequence

from eidos.syntax.json_text import parse_json
from eidos.syntax.lines import Lines


def with_item(text: str, keys: Sequence[str], item: object) -> str:
    """Put an item first in the list at some keys, and make those that are missing.

    Raises `ValueError` if another kind of value is in the way.
    """
    node, depth = parse_json(text, []), 0
    while depth < len(keys) and keys[depth] in node.entries:
        node, depth = node.entries[keys[depth]], depth + 1
    if not isinstance(node.value, list if depth == len(keys) else dict):
        raise ValueError(".".join(keys[:depth]))
    value: object = [item]
    for key in reversed(keys[depth:]):
        value = {key: value}
    step = re.search(r"\n([ \t]+)\S", text)
    indent = step[1] if step else "  "
    inner = json.dumps(value, indent=indent, ensure_ascii=False)[1:-2]
    after = Lines(text).offset(node.position) + 1
    ending = "," if node.value else "\n"
    return text[:after] + (inner + ending).replace("\n", "\n" + indent * depth) + text[after:]


def without_item(text: str, keys: Sequence[str], item: object, kept: Sequence[object]) -> str:
    """Take an item out, and each list or mapping that is then empty, unless its keys are `kept`."""
    root = parse_json(text, [])
    listed = root.find(tuple(keys))
    node = next((node for node in (listed.items if listed else ()) if node.data == item), None)
    if not (listed and node):
        return text
    start, keys = node.position, list(keys)
    while keys and len(listed.entries or listed.items) == 1 and keys not in kept:
        node, start = listed, root.locate(tuple(keys), key=True)
        keys.pop()
        listed = root.nearest(tuple(keys))
    assert node.end
    lines = Lines(text)
    before, after = text[: lines.offset(start)].rstrip(), text[lines.offset(node.end) :]
    if after.lstrip().startswith(","):
        after = after.lstrip()[1:]
    elif before.endswith(("[", "{")):
        after = after.lstrip()
    else:
        before = re.sub(r",(\s*//.*)?\Z", r"\1", before)
    return before + after

"""Compares the hosts' tables with published JSON Schemas of their settings.

Usage: python scripts/schemas.py PATH SCHEMA [PATH SCHEMA ...]

PATH is a file as its host knows it, such as .claude/settings.json. Each difference is printed, and
the exit status is 1 if a table refuses what its schema allows. Types are compared on sample values.
"""

import json
import re
import sys
from pathlib import Path

from jsonschema import Draft7Validator

from eidos.hosts.registry import HOSTS
from eidos.hosts.tables import KeyTable, by_word

SAMPLES = [None, True, 1, 1.5, "a", "./a", "./a.md", "Read", {}, {"name": "a"}, {"A": "a"}]
SAMPLES += [[], *([sample] for sample in SAMPLES)]


def branches(node, root):
    """Give a part of a schema, and each part that it refers to or combines."""
    if isinstance(node, dict):
        yield node
        if "$ref" in node:
            target = root
            for step in node["$ref"].split("/")[1:]:
                target = target[step]
            yield from branches(target, root)
        for part in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
            yield from branches(part, root)


def parts_at(path, root):
    """Find the parts of a schema for a path such as `servers.*.env`."""
    found = [root]
    for step in path.split("."):
        parents, found = [part for node in found for part in branches(node, root)], []
        for parent in parents:
            named = parent.get("properties", {})
            others = [parent.get("items"), parent.get("additionalProperties")]
            children = [*named.values(), *others] if step == "*" else [named.get(step)]
            found += [child for child in children if isinstance(child, dict)]
    return found


def listed(nodes, root):
    """Give the values that some parts of a schema name one by one."""
    parts = [part for node in nodes for part in branches(node, root)]
    constants = [part["const"] for part in parts if "const" in part]
    return constants + [value for part in parts for value in part.get("enum", ())]


def nested(path, value):
    """Put a value at a path in an otherwise empty file."""
    for step in reversed(path.split(".")):
        value = {step: value}
    return value


def compare(host, facts, root):
    """Give each entry, whether the table takes it, and whether the schema does."""
    keys, validator = KeyTable(**facts.get("keys", {})), Draft7Validator(root)
    for path in (*by_word(keys.kinds), *keys.choices):
        nodes = parts_at(path, root)
        yield f"key {path}", True, bool(nodes)
        allows = validator.evolve(schema={"anyOf": nodes}).is_valid
        choices = dict.fromkeys([*keys.choices.get(path, ()), *listed(nodes, root)])
        for value in (*choices, *filter(allows, SAMPLES)):
            faults = keys.faults(nested(path, value))
            is_taken = all(".".join(map(str, at)) != path for at, _ in faults)
            yield f"value {path} = {json.dumps(value)}", is_taken, allows(value)
    for path in (*facts.get("servers", ()), *facts.get("commands", ()), *facts.get("paths", ())):
        yield f"key {path}", True, bool(parts_at(path, root))
    for key in facts.get("if_it_has", ()):
        yield f"key {key}", False, bool(parts_at(key, root))
    ours, theirs = facts.get("required", ()), root.get("required", ())
    for key in sorted({*ours, *theirs}):
        yield f"a file without {key}", key not in ours, key not in theirs
    hooks = [part for node in parts_at("hooks", root) for part in branches(node, root)]
    events = listed([part.get("propertyNames") for part in hooks], root)
    events += [event for part in hooks for event in part.get("properties", ())]
    for event in sorted({*events, *host.events}) if events else ():
        yield f"event {event}", event in host.events, event in events


def main(arguments):
    """Compare each pair, and give the exit status."""
    if not arguments or len(arguments) % 2:
        sys.exit(__doc__)
    files = [(host, *file) for host in HOSTS.values() for file in host.files.items()]
    status = 0
    for path, schema in zip(arguments[::2], arguments[1::2], strict=True):
        found = [(host, facts) for host, pattern, facts in files if re.fullmatch(pattern, path)]
        if not found:
            sys.exit(f"No table knows {path}.")
        entries = dict.fromkeys(compare(*found[0], json.loads(Path(schema).read_bytes())))
        for entry, ours, theirs in entries:
            if ours != theirs:
                print(f"{path}: only the {'table' if ours else 'schema'} allows {entry}")
                status |= theirs
        print(f"{path}: {len(entries)} entries compared")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Read a file of rewrites, in the format that rewrites.md gives."""

import re
from typing import NamedTuple

import yaml

import eidos


class Edit(NamedTuple):
    """A rewrite with one stretch changed. Without a kind, it means what it did."""

    kind: str
    text: str
    start: int
    old: str


class Rewrite(NamedTuple):
    """A true rewrite of an agent's prompt."""

    agent: eidos.AgentDescriptor
    text: str
    edits: list[Edit]


def read_rewrites(path):
    """List a file's rewrites. An edit whose words are not there just once is left out."""
    rewrites = []
    for case in path.read_text("utf-8").split("===\n")[1:]:
        fields, _, rest = case.partition("\n+ ")
        agent = eidos.AgentDescriptor(**yaml.safe_load(fields))
        for written in rest.split("\n+ "):
            text, *lines = (line.replace("\\n", "\n") for line in written.strip().split("\n"))
            edits = filter(
                None, (re.fullmatch(r"(?s)(?:! (\w+):|~) (.+?) => ?(.*)", x) for x in lines)
            )
            edited = [
                Edit(kind or "", text.replace(old, new), text.index(old), old)
                for kind, old, new in map(re.Match.groups, edits)
                if text.count(old) == 1
            ]
            rewrites.append(Rewrite(agent, text, edited))
    return rewrites

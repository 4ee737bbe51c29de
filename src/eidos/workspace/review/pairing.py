"""Each version with its successor, which may have another path, another id, or both."""

from collections.abc import Iterator
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple

from eidos.prose.edits.rule_changes import take_equal
from eidos.workspace.review.versions import Version

_KEYS = (("path", "id"), ("id", "text"), ("id",), ("path",))
_RENAMED = 0.5
"""The share of lines from which a file with a new id and path is taken for an old one."""


class Pair(NamedTuple):
    """Two versions of one agent or document. A side that lacks it has None."""

    old: Version | None
    new: Version | None

    @property
    def latest(self) -> Version:
        """The new version, or else the old."""
        return next(filter(None, reversed(self)))


def pairs(old: list[Version], new: list[Version]) -> Iterator[Pair]:
    """Pair the old versions with the new. One that no host loads any more has no successor."""
    gone, come = dict(enumerate(old)), dict(enumerate(new))
    for key in _KEYS:
        yield from starmap(Pair, take_equal(gone, come, attrgetter("is_ours", *key)))
    lines = {version: set(version.text.split("\n")) for version in (*gone.values(), *come.values())}
    for version in gone.values():
        shares = {
            index: len(lines[version] & lines[other]) / len(lines[version] | lines[other])
            for index, other in come.items()
            if other.is_ours == version.is_ours
        }
        likest = max(shares, key=shares.__getitem__, default=-1)
        yield Pair(version, come.pop(likest) if shares.get(likest, 0) >= _RENAMED else None)
    yield from (Pair(None, version) for version in come.values())

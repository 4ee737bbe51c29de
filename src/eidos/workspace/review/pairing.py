"""Each version with its successor, which may have another path, another id, or both."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from eidos.workspace.review.versions import Version

_KEYS: tuple[Callable[[Version], object], ...] = (
    lambda version: (version.path, version.id),
    lambda version: (version.path.rpartition("/")[2], version.id),
    lambda version: version.id,
    lambda version: version.path,
)
_RENAMED = 0.5
"""The share of lines from which a file with a new id and path is taken for an old one."""


def pairs(
    gone: list[Version], come: list[Version]
) -> Iterator[tuple[Version | None, Version | None]]:
    """Pair the old versions with the new. One that no host loads any more has no successor."""
    for key in _KEYS:
        waiting = defaultdict(list)
        for version in reversed(come):
            waiting[key(version), version.is_ours].append(version)
        left = []
        for version in gone:
            if successors := waiting[key(version), version.is_ours]:
                yield version, successors.pop()
            else:
                left.append(version)
        gone, come = left, [version for versions in waiting.values() for version in versions]
    lines = {version: set(version.text.split("\n")) for version in (*gone, *come)}
    for old in gone:
        shares = {
            new: len(lines[old] & lines[new]) / len(lines[old] | lines[new])
            for new in come
            if new.is_ours == old.is_ours
        }
        successor = max(shares, key=shares.__getitem__, default=None)
        if successor and shares[successor] >= _RENAMED:
            come.remove(successor)
            yield old, successor
        else:
            yield old, None
    yield from ((None, version) for version in come)

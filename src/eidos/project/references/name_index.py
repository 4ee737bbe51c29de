"""Finding the name that was meant among thousands, without comparing it with each."""

from collections.abc import Collection, Iterator
from functools import cached_property

from eidos.grouping import by_key
from eidos.phrasing import closest, is_slip, quoted

_COMPARED_UP_TO = 300


class NameIndex:
    """A repository's agents, its skills, or the files of one folder."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names

    def slip_for(self, name: str) -> str | None:
        """The name that differs from this one by a single letter, or only in case."""
        near = sorted({known for key in _keys(name) for known in self._by_key.get(key, ())})
        cased = (known for known in near if known.casefold() == name.casefold())
        return next(cased, None) or next((known for known in near if is_slip(name, known)), None)

    def meant_by(self, name: str) -> str | None:
        """A slip's name, the one name that has a prefix more or another suffix, or the nearest."""
        if slip := self.slip_for(name):
            return slip
        stem = name.casefold().partition(".")[0]
        if len(longer := self._by_ending.get(stem, [])) == 1:
            return longer[0]
        if len(self.names) > _COMPARED_UP_TO:
            return None
        suffix = name[name.rfind(".") :] if "." in name else ""
        return closest(name, sorted(known for known in self.names if known.endswith(suffix)))

    def hint(self, name: str, otherwise: str) -> str:
        """A sentence with the name that was meant."""
        return f"Did you mean {quoted(meant)}?" if (meant := self.meant_by(name)) else otherwise

    @cached_property
    def _by_key(self) -> dict[int, list[str]]:
        return by_key((key, name) for name in self.names for key in _keys(name))

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        names = (name for name in self.names if ":" not in name)
        return by_key((ending, name) for name in names for ending in _endings(name))


def _endings(name: str) -> Iterator[str]:
    words = name.casefold().partition(".")[0].split("-")
    return ("-".join(words[count:]) for count in range(len(words)))


def _keys(name: str) -> set[int]:
    """The name, whole and less each letter. A slip shares one of these with what was meant."""
    name = name.casefold()[:80]
    return {hash(name[:index] + name[index + 1 :]) for index in range(len(name) + 1)}

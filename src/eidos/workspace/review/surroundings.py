"""What else an agent is told beside one document, after a change."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from eidos.project.hosting.delivery import Delivery
from eidos.prose.edits.fates import KEPT, fate_of
from eidos.prose.edits.rule_changes import StatementIndex
from eidos.prose.statements import Statement
from eidos.tree.ignoring import verdict
from eidos.workspace.review.versions import Version


class Surroundings:
    """All the new versions. Their statements are read only when one is asked for."""

    def __init__(self, versions: list[Version]) -> None:
        self._versions = versions

    def near(self, old: Version, statement: Statement) -> Iterator[Statement]:
        """Give the statements like one that are told wherever an old version was."""
        for version, other in self._like(statement):
            if old.reach:
                is_told = not unreached(old, version, other.place.line)
            else:
                is_told = any(found.when == "always" for found in version.reach.values())
            if is_told and other is not statement:
                yield other

    def tell_at_times(self, rule: Statement) -> bool:
        """Tell whether a rule now stands in some file that a host loads."""
        return any(fate_of(rule, other) in KEPT for _, other in self._like(rule))

    def has_a_namesake(self, version: Version) -> bool:
        """Tell whether a host that loads it finds another of its name."""
        return self._names[_name(version)] > 1

    def _like(self, statement: Statement) -> list[tuple[Version, Statement]]:
        return [self._told[number] for number in self._index.near(statement)]

    @cached_property
    def _told(self) -> list[tuple[Version, Statement]]:
        loaded = (version for version in self._versions if version.reach)
        return [(v, statement) for v in loaded for statement in v.statements if statement.is_rule]

    @cached_property
    def _index(self) -> StatementIndex:
        return StatementIndex(enumerate(statement for _, statement in self._told))

    @cached_property
    def _names(self) -> Counter[object]:
        return Counter(map(_name, self._versions))


def unreached(old: Version, new: Version, line: int, old_line: int = 0) -> list[str]:
    """List the hosts that told a line of one version at times when they do not tell another's."""
    return [
        host
        for host, was in old.reach.items()
        if old_line <= was.last_line and not _covers(new.reach.get(host), was, line)
    ]


def _covers(now: Delivery | None, was: Delivery, line: int) -> bool:
    if now is None or line > now.last_line:
        return False
    if now.when == "always" or now.when != was.when:
        return now.when == "always"
    if not (now.scope and was.scope):
        return not now.scope
    old, new = (set(side.scope.splitlines()) for side in (was, now))
    gone = {glob for glob in old - new if not glob.startswith("!")}
    samples = {glob: _sample(glob) for glob in old | new if was.scope != now.scope}
    told = (path for glob, path in samples.items() if glob in gone or verdict(was.scope, path))
    return all(verdict(now.scope, path) for path in told)


def _sample(glob: str) -> str:
    """Make a path that a glob matches, or that it takes back with `!`."""
    path = glob.removeprefix("!").replace("**", "x/x").replace("*", "x")
    return f"{path}x" if path.endswith("/") else path


def _name(version: Version) -> object:
    home = version.path.partition("/")[0] if version.path.startswith(".") else version.path
    return version.id, home, bool(version.agent), version.is_copy

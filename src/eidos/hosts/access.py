"""What an agent may do, as an ordered list of rules that can be asked about one call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import product
from typing import NamedTuple

from eidos.calls.guards import broken_guard
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.problems import Keys

ANY_SERVER = "mcp:*"
GUARDS = "guards"  # The layer of what the hook refuses.
_LISTS = "tools"  # The layer that allows and denies whole tools.


def matches(pattern: str, argument: str) -> bool:
    """Test a command, path or URL against a pattern. A final " *" may match nothing."""
    glob = pattern.replace("[", "[[]")
    return fnmatchcase(argument, glob) or fnmatchcase(argument, glob.removesuffix(" *"))


def covers(names: Iterable[str], tool: str) -> bool:
    """Test whether a tool is among these names, or belongs to a server or a pattern that is."""
    if not tool.startswith("mcp:"):
        return tool in names
    server = tool.partition("/")[0]
    return any(
        name in (tool, server) or ("*" in name and fnmatchcase(tool, name)) for name in names
    )


class Decision(IntEnum):
    """What becomes of a call, from the strictest answer to the loosest."""

    DENY = 0
    ASK = 1
    LIMITED = 2
    """Allowed, within a limit that no pattern holds: a hook, a sandbox, part of an ability."""
    ALLOW = 3

    def __str__(self) -> str:
        return self.name.lower()


class AccessRule(NamedTuple):
    """The decision for the calls of a tool whose command, path or URL matches a pattern."""

    tool: str
    """A name as a descriptor's `tools` has it, or `*` for every tool."""
    decision: Decision
    keys: Keys = ()
    """Where it is written."""
    pattern: str = "*"
    limit: str = ""
    """If it is finer than allowing or denying the tool, the words that say how."""
    is_binding: bool = True
    """Whether leaving that limit behind, on the way to another host, widens a permission."""
    is_enforced: bool = True
    """Whether its own host applies it."""
    layer: str = _LISTS
    """The rules that it is ordered among. A host's limits are in a layer of the host's name."""
    path: str = ""
    """The file that `keys` are of, if that is not the agent's own."""

    def fits(self, tool: str, argument: str) -> bool:
        """Test a call's command, path or URL as its host would, or as the guards' hook does."""
        if self.layer != GUARDS or self.pattern == "*":
            return matches(self.pattern, argument)
        guard = {str(self.keys[-1]): self.pattern}
        return bool(broken_guard([guard], tool, {"command": argument, "path": argument}, ".", "."))


_DEFAULT = AccessRule("*", Decision.ALLOW)


@dataclass(frozen=True)
class Access:
    """Rules in layers. In a layer the last rule that matches wins; of the layers, the strictest.

    A call that no rule matches is allowed.
    """

    rules: tuple[AccessRule, ...] = ()

    @classmethod
    def of_lists(
        cls,
        allow: Iterable[str] | None,
        deny: Iterable[str] | None = None,
        allow_keys: Keys = ("tools",),
        deny_keys: Keys = ("tools",),
    ) -> "Access":
        """Allow only some tools, or all if `allow` is None, and then deny some."""
        rules = []
        if allow is not None:
            rules.append(AccessRule("*", Decision.DENY, allow_keys))
            rules += (AccessRule(tool, Decision.ALLOW, allow_keys) for tool in allow)
        rules += (AccessRule(tool, Decision.DENY, deny_keys) for tool in deny or ())
        return cls(tuple(dict.fromkeys(rules)))

    def with_rules(self, rules: Iterable[AccessRule]) -> "Access":
        """Add rules, each after those of its layer."""
        return Access((*self.rules, *rules))

    def decide(self, tool: str, argument: str = "") -> AccessRule:
        """Find the rule that decides one call. It has no keys if nothing is written of the call."""
        last = {rule.layer: rule for rule in self._rules_for(tool) if rule.fits(tool, argument)}
        return min(last.values(), key=lambda rule: rule.decision, default=_DEFAULT)

    def allows(self, tool: str) -> bool:
        """Test whether a tool can be used at all. A server stands for its tools that go unnamed."""
        is_open = {}
        for rule in self._rules_for(tool):
            if rule.decision > Decision.DENY or rule.pattern == "*":
                is_open[rule.layer] = rule.decision > Decision.DENY
        return all(is_open.values())

    def beyond(self, other: "Access") -> list[str]:
        """List the tools that can be used with this access, and not at all with the other."""
        tools = dict.fromkeys((*NEUTRAL_TOOLS, ANY_SERVER, *other.deny, *(self.allow or ())))
        return [tool for tool in tools if self.allows(tool) and not other.allows(tool)]

    def calls_beyond(self, other: "Access") -> dict[str, list[str]]:
        """Find each tool for which this access is looser, with an argument for each new pattern."""
        named = [rule.tool for rule in (*self.rules, *other.rules) if rule.tool != "*"]
        found: dict[str, list[str]] = {}
        for tool in dict.fromkeys((*NEUTRAL_TOOLS, ANY_SERVER, *named)):
            shown = set[str]()
            for causes, argument in _arguments(self._rules_for(tool), other._rules_for(tool)):
                if causes <= shown:
                    continue
                if self.decide(tool, argument).decision > other.decide(tool, argument).decision:
                    found.setdefault(tool, []).append(argument)
                    shown |= causes
        return found

    @cached_property
    def allow(self) -> tuple[str, ...] | None:
        """The only tools that are allowed, or None if there is no such list."""
        return self._listed(Decision.ALLOW) if "*" in self._listed(Decision.DENY) else None

    @cached_property
    def deny(self) -> tuple[str, ...]:
        """The tools that are denied by name."""
        return tuple(tool for tool in self._listed(Decision.DENY) if tool != "*")

    @cached_property
    def limiting(self) -> list[AccessRule]:
        """The rules that tell of a limit on a tool that can be used."""
        return [rule for rule in self.rules if rule.limit and self.allows(rule.tool)]

    def names_the_same(self, other: "Access") -> bool:
        """Test whether the two allow and deny the same names, in any order."""
        return self._names() == other._names()

    def as_field(self) -> dict[str, object] | None:
        """Give the two lists as a descriptor's `tools`."""
        return {"allow": self.allow, "deny": self.deny or None} if self._names() else None

    def _rules_for(self, tool: str) -> list[AccessRule]:
        return [rule for rule in self.rules if rule.tool == "*" or covers((rule.tool,), tool)]

    def _listed(self, decision: Decision) -> tuple[str, ...]:
        return tuple(r.tool for r in self.rules if r.layer == _LISTS and r.decision is decision)

    def _names(self) -> set[tuple[str, Decision]]:
        return {(rule.tool, rule.decision) for rule in self.rules if rule.layer == _LISTS}


def _arguments(
    looser: list[AccessRule], stricter: list[AccessRule]
) -> Iterator[tuple[set[str], str]]:
    """Make arguments that match a pattern that lets calls pass and one that holds them back.

    Each is as general as can be, so that few other patterns match it too, and comes after those of
    the two that changed.
    """
    written = "".join(rule.pattern for rule in (*looser, *stricter))
    filler = next((sign for sign in "xyzq0123456789" if sign not in written), "\u2026")
    passing = ["*", *(rule.pattern for rule in looser if rule.decision > Decision.DENY)]
    holding = [rule.pattern for rule in stricter if rule.decision < Decision.ALLOW]
    changed = _changed_patterns(looser, stricter)
    for one, other in product(dict.fromkeys(passing), dict.fromkeys(holding)):
        if not (causes := changed & {one, other}):
            continue
        patterns = (_joined(one, other), _joined(other, one), one, other)
        for pattern in dict.fromkeys((*patterns, one.removesuffix(" *"), other.removesuffix(" *"))):
            argument = pattern.replace("*", filler * 3).replace("?", filler)
            if matches(one, argument) and matches(other, argument):
                yield causes, argument


def _changed_patterns(new: list[AccessRule], old: list[AccessRule]) -> set[str]:
    """Find the patterns of rules that came, went or moved. Only these can change a decision."""
    first, second = ([(r.pattern, r.decision, r.layer) for r in rules] for rules in (new, old))
    changed = set(first) ^ set(second)
    if [r for r in first if r not in changed] != [r for r in second if r not in changed]:
        changed = {*first, *second}
    return {pattern for pattern, _, _ in changed}


def _joined(one: str, other: str) -> str:
    """Make a pattern with the longer start, both middles and the longer end of two."""
    first, second = one.split("*"), other.split("*")
    start, end = max(first[0], second[0], key=len), max(first[-1], second[-1], key=len)
    return "*".join((start, *first[1:-1], *second[1:-1], end))

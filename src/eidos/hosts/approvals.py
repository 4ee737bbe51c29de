"""What a host's settings approve, ask about and deny, by the `lists` and `modes` of its table."""

import re
from collections.abc import Iterator

from eidos.hosts.access import AccessRule, Decision
from eidos.hosts.header import names_in
from eidos.hosts.host import Host
from eidos.hosts.tables import Faults, Own, values_at
from eidos.phrasing import quoted
from eidos.problems import Keys


def approvals(host: Host, own: Own) -> Iterator[AccessRule]:
    """Read the rules in a file's keys."""
    for mode in host.modes:
        # VS Code's keys hold dots.
        for keys, value in values_at(own, mode["at"]) or [((mode["at"],), own.get(mode["at"]))]:
            for tool, decision in mode["gives"].items() if value == mode["is"] else ():
                yield AccessRule(tool.format(*keys), Decision[decision.upper()], keys)
    for keys, entry, decision in _entries(host, own):
        if decision is Decision.ALLOW or not _why_dead(host, entry):
            for tool in host.tools_of_rule(entry.partition("(")[0]):
                yield from (AccessRule(tool, decision, keys, on) for on in host.patterns_of(entry))
    yield from host.own_approvals(own)


def dead_denials(host: Host, own: Own) -> Faults:
    """Find each denial that denies nothing, unless the one that does its job is there too."""
    held = [(keys, entry) for keys, entry, to in _entries(host, own) if to < Decision.ALLOW]
    written = {entry for _, entry in held}
    for keys, entry in held:
        if (dead := _why_dead(host, entry)) and dead[0] not in written:
            yield keys, f"is {quoted(entry)}, which limits nothing: {dead[1]}. Write {dead[0]}."


def _entries(host: Host, own: Own) -> Iterator[tuple[Keys, str, Decision]]:
    for path, word in host.lists.items():
        for keys, value in values_at(own, f"{path}.*") or values_at(own, path):
            for entry in names_in({path: value}, path):
                yield keys, entry, Decision[word.upper()]


def _why_dead(host: Host, entry: str) -> tuple[str, str] | None:
    for pattern, working, reason in host.dead_rules:
        if found := re.fullmatch(pattern, entry):
            return working.format(*found.groups()), reason
    return None

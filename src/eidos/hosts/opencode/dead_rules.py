"""The keys and rules of an OpenCode agent that limit nothing."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from eidos.hosts.access import Decision, matches
from eidos.hosts.host import Faults, Own, table
from eidos.hosts.opencode import rules
from eidos.phrasing import quoted
from eidos.problems import Keys

_MEANT = {
    **dict.fromkeys(("write", "patch", "multiedit", "applypatch"), "edit"),
    **rules.NEW_KEYS,
    **{key: key for key in rules.BUILT_IN},
}
_PATH_KEYS = ("read", "edit")


def dead_restrictions(own: Own) -> Faults:
    """Each restriction that OpenCode 1 does not apply, with the spelling that works."""
    if own.get("disabled") and not own.get("disable"):
        yield ("disabled",), "does not stop OpenCode 1. Write `disable: true`."
    if rules.has_second_version(own) and any(
        r.decision < Decision.ALLOW for r in rules.rules_of(own)
    ):
        detail = (
            "is read only by OpenCode 2, so version 1 applies none of it. Both read a map such as "
            "`permission: {bash: deny}`."
        )
        yield ("permissions",), detail
    live = rules.live_rules(own)
    for keys, key, pattern, effect in _restrictions(own):
        if detail := _fault(keys[0] == "tools", key, pattern, effect, live):
            yield keys, detail


def _restrictions(own: Own) -> Iterator[tuple[Keys, str, str, str]]:
    """Each `deny` and `ask` as it is written, with its keys."""
    for key, switch in table(own, "tools").items():
        if switch is False:
            yield ("tools", key), key, "*", "deny"
    for key, value in table(own, "permission").items():
        for pattern, effect in value.items() if isinstance(value, Mapping) else [("*", value)]:
            place = (key, pattern) if isinstance(value, Mapping) else (key,)
            if effect in ("deny", "ask") and not pattern.startswith("mcp:"):
                yield ("permission", *place), key, pattern, effect


def _fault(is_switch: bool, key: str, pattern: str, effect: str, live: rules.Rules) -> str:
    key = rules.tool_of(key)
    meant = _MEANT.get(re.sub("[_-]", "", key.lower()), rules.own_spelling(key))
    if is_switch and key in ("write", "patch"):
        key = meant
    if meant != key:
        is_moot = "allow" not in rules.effects(live, meant).values()
        return "" if is_moot else f"matches no tool. Write `{meant}: {effect}` under `permission`."
    if pattern == rules.ALL_BUT_TOP and key in _PATH_KEYS:
        is_moot = rules.effects(live, key)["*"] != "allow"
        return "" if is_moot else 'misses the files at the top of the project. Write "*".'
    written = [(rule.tool, rule.pattern, str(rule.decision)) for rule in live]
    if (key, pattern, effect) not in written:
        return ""
    later = live[written.index((key, pattern, effect)) + 1 :]
    covering = [r for r in later if fnmatchcase(key, r.tool) and matches(r.pattern, pattern)]
    if not covering or str(covering[-1].decision) in (effect, "deny"):
        return ""
    winner = covering[-1].tool if covering[-1].tool != key else covering[-1].pattern
    return f"never applies, since the last rule that matches wins. Put {quoted(winner)} first."

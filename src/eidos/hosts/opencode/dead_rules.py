"""The keys and rules of an OpenCode agent that limit nothing."""

import re
from fnmatch import fnmatchcase
from itertools import dropwhile

from eidos.hosts.access import AccessRule, Decision, matches
from eidos.hosts.opencode import rules
from eidos.hosts.tables import Faults, Own
from eidos.phrasing import quoted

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
    for rule in rules.as_written(own):
        if rule.decision < Decision.ALLOW and (fault := _fault(rule, live)):
            yield rule.keys, fault


def _fault(rule: AccessRule, live: rules.Rules) -> str | None:
    """Say why a `deny` or an `ask` limits nothing, unless another rule does its job."""
    key, pattern = rule.tool, rule.pattern
    meant = _MEANT.get(re.sub("[_-]", "", key.lower()), rules.own_spelling(key))
    is_old_switch = rule.keys[0] == "tools" and key in rules.LIVE_OLD_KEYS
    if meant != key and not is_old_switch:
        if "allow" not in rules.effects(live, meant).values():
            return None
        return f"matches no tool. Write `{meant}: {rule.decision}` under `permission`."
    if pattern == rules.ALL_BUT_TOP and key in _PATH_KEYS:
        if rules.effects(live, key)["*"] != "allow":
            return None
        return 'misses the files at the top of the project. Write "*".'
    later = dropwhile(lambda other: other.keys != rule.keys, live)
    covering = [r for r in later if fnmatchcase(meant, r.tool) and matches(r.pattern, pattern)]
    if not covering or covering[-1].decision <= rule.decision:
        return None
    winner = covering[-1].tool if covering[-1].tool != meant else covering[-1].pattern
    return f"never applies, since the last rule that matches wins. Put {quoted(winner)} first."

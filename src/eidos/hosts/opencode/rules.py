"""OpenCode's permission rules. Everything starts allowed, and the last rule that matches wins."""

import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import dropwhile

from eidos.hosts.access import ANY_SERVER, Access, AccessRule, Decision, matches
from eidos.hosts.tables import Faults, Own, Words, by_word, read_table, table
from eidos.phrasing import quoted
from eidos.problems import Keys
from eidos.syntax.credentials import without_secrets

TABLE = read_table(__file__)
TOOLS: dict[str, Words] = TABLE["abilities"]
_EFFECTS = ("allow", "ask", "deny")

_BUILT_IN = by_word(TOOLS).keys()
_NOT_MCP = set(TABLE["not_mcp"])
_LIVE_OLD_KEYS = ("write", "patch")  # Under `tools`, each means `edit`.
_OLD_KEYS = (*_LIVE_OLD_KEYS, "multiedit")
_NEW_KEYS = {"shell": "bash", "subagent": "task"}
_ALL_BUT_TOP = "**/*"
_MEANT = dict.fromkeys((*_OLD_KEYS, "applypatch"), "edit") | _NEW_KEYS | {k: k for k in _BUILT_IN}
_PATH_KEYS = ("read", "edit")
_ALLOWED, _DENIED = {"*": "allow"}, {"*": "deny"}

Rules = list[AccessRule]
"""Rules as they are written, so that each one's tool is one of OpenCode's keys or a pattern."""


def rules_of(own: Own) -> Rules:
    """Read the rules that a header is meant to have, in any version's spelling."""
    rules = _second_version(own) if has_second_version(own) else _first_version(own, _OLD_KEYS)
    return [
        rule._replace(pattern="*") if rule.pattern == _ALL_BUT_TOP else rule
        for rule in rules
        if not _is_for_resources(rule)
    ]


def live_rules(own: Own) -> Rules:
    """Read the rules that OpenCode 1 applies."""
    rules = _first_version(own, _LIVE_OLD_KEYS)
    return [r for r in rules if r.tool == _own_spelling(r.tool) and not _is_for_resources(r)]


def resource_rules(own: Own) -> dict[str, str]:
    """Read the rules of `read` that are about MCP servers' resources, which it reads too."""
    return {r.pattern: str(r.decision) for r in _first_version(own) if _is_for_resources(r)}


def has_second_version(own: Own) -> bool:
    """Whether the rules are a list, as OpenCode 2 has them."""
    return isinstance(own.get("permissions"), list | tuple)


def _legal_key(key: str) -> str:
    """A key as OpenCode names an MCP tool, which is all that a rule can match."""
    return re.sub(r"[^A-Za-z0-9_*?-]", "_", key)


def _own_spelling(key: str) -> str:
    """`_legal_key`, also for an MCP tool or server that is named as Claude Code names it."""
    if match := re.fullmatch("mcp__(.+?)(?:__(.+))?", key):
        key = f"{match[1]}_{match[2] or '*'}"
    return _legal_key(key)


def _is_for_resources(rule: AccessRule) -> bool:
    return rule.tool == "read" and rule.pattern.startswith("mcp:")


def _first_version(own: Own, old_keys: Words = ()) -> Rules:
    """Read `tools` and `permission`, with some former keys of `tools` as `edit`."""
    rules = []
    if isinstance(own.get("tools"), str | list | tuple):  # Another host's list.
        rules.append(AccessRule("*", Decision.DENY, ("tools",)))
    merged: dict[str, tuple[Keys, object]] = {}
    for key, switch in table(own, "tools").items():
        effect = "allow" if switch is True else "deny"
        merged["edit" if key in old_keys else key] = ("tools", key), effect
    given = own.get("permission") or {}
    for key, value in (given if isinstance(given, Mapping) else {"*": given}).items():
        merged[key] = ("permission", key), value
    for key, (keys, value) in merged.items():
        tool = key.removesuffix(" *")  # That may match nothing, so `bash *` is `bash`.
        if isinstance(value, Mapping):
            rules += (_rule(tool, value[on], (*keys, on), on) for on in value)
        else:
            rules.append(_rule(tool, value, keys, "*"))
    return rules


def _second_version(own: Own) -> Rules:
    rules = []
    for index, rule in enumerate(own["permissions"]):
        if isinstance(rule, Mapping):
            key, on = str(rule.get("action", "*")), str(rule.get("resource", "*"))
            tool = _NEW_KEYS.get(key, key)
            rules.append(_rule(tool, rule.get("effect"), ("permissions", index), on))
    return rules


def _rule(key: str, effect: object, keys: Keys, pattern: str) -> AccessRule:
    decision = Decision[str(effect).upper()] if effect in _EFFECTS else Decision.DENY
    return AccessRule(key, decision, keys, pattern)


def _deciding(rules: Rules, key: str) -> Rules:
    """Find the rules that still count for one tool, in order. The first is for all its calls."""
    found = {"*": AccessRule(key, Decision.ALLOW)}
    for rule in rules:
        if rule.tool == key or fnmatchcase(key, rule.tool):
            if rule.pattern in ("*", "**"):
                found = {"*": rule._replace(pattern="*")}
            else:
                found.pop(rule.pattern, None)
                found[rule.pattern] = rule
    if len({rule.decision for rule in found.values()}) == 1:
        return [found["*"]]
    return list(found.values())


def effects(rules: Rules, key: str) -> dict[str, str]:
    """Give those rules as OpenCode's map from patterns to effects."""
    return {rule.pattern: str(rule.decision) for rule in _deciding(rules, key)}


def policy(rules: Rules) -> Access:
    """Find the tools that can be used at all, in neutral names."""
    allowed, denied = {}, []
    for name, keys in _named(rules).items():
        place = _deciding(rules, keys[0])[0].keys
        if _is_usable(rules, keys):
            allowed[name] = AccessRule(name, Decision.ALLOW, place)
        else:
            denied.append(AccessRule(name, Decision.DENY, place))
    if effects(rules, "*") != _DENIED:
        return Access(tuple(denied))
    within = [rule for rule in denied if rule.tool.partition("/")[0] in allowed]
    return Access((*_deciding(rules, "*"), *allowed.values(), *within))


def limits(own: Own) -> Rules:
    """Find the rules that neither allow nor deny a whole ability."""
    live, meant = _limits(live_rules(own)), _limits(rules_of(own))
    applied = {(rule.tool, rule.limit) for rule in live}
    unapplied = {
        rule.tool for rule in meant if rule.limit and (rule.tool, rule.limit) not in applied
    }
    return live + [rule._replace(is_enforced=False) for rule in meant if rule.tool in unapplied]


def _limits(rules: Rules) -> Rules:
    found = []
    for name, keys in (_named(rules) | {ANY_SERVER: ("*",)}).items():
        if _is_usable(rules, keys):
            found += _limit_of(rules, name, keys)
            continue
        # `a_b_c` may be a tool of the server `a` or of `a_b`, and `a*` of any number.
        stem = keys[0].removesuffix("_*")
        is_vague = stem == keys[0] and (stem.count("_") > 1 or "*" in stem)
        if is_vague and stem != "*" and effects(rules, "*") != _DENIED:
            place, limit = (
                _deciding(rules, stem)[0].keys,
                f"it denies {stem}, whose server cannot be told",
            )
            found.append(AccessRule(ANY_SERVER, Decision.LIMITED, place, limit=limit))
    # The rules for one tool must follow those for its server, and those the ones for any server.
    return sorted(found, key=lambda rule: (rule.tool != ANY_SERVER, "/" in rule.tool))


def _limit_of(rules: Rules, name: str, keys: Words) -> Rules:
    """Give the rules of a usable ability under its neutral name. The first tells of any limit."""
    key = next((key for key in keys if effects(rules, key) != _ALLOWED), keys[0])
    first, *rest = (rule._replace(tool=name) for rule in _deciding(rules, key))
    if rest:
        shown = ((without_secrets(rule.pattern), rule.decision) for rule in (first, *rest))
        patterns = (f"{quoted(pattern)}: {decision}" for pattern, decision in shown)
        first = first._replace(limit=f"{key} has {', '.join(patterns)}")
    elif first.decision < Decision.ALLOW:
        first = first._replace(limit=f"{key} is set to {first.decision}")
    if not rest and first.decision is Decision.DENY:  # Another of its keys still gives part of it.
        is_binding = effects(rules, keys[0]) != _ALLOWED
        first = first._replace(decision=Decision.LIMITED, is_binding=is_binding)
    return [first, *rest]


def own_approvals(own: Own) -> Iterator[AccessRule]:
    """Give each live rule once for each tool, in neutral names, that it is about."""
    for rule in live_rules(own):
        if rule.tool == "*":
            yield rule
            continue
        for name, keys in _named([rule]).items():
            if fnmatchcase(keys[0], rule.tool):
                yield rule._replace(tool=name)


def spell(tool: str) -> Words:
    """A neutral name as OpenCode's keys."""
    if not tool.startswith("mcp:"):
        return TOOLS.get(tool, ())
    server, _, part = tool.removeprefix("mcp:").partition("/")
    key = _legal_key(f"{server}_{part or '*'}")
    return () if "*" in server or key in _NOT_MCP else (key,)


def permission(grant: Access, own: Own, spell: Callable[[str], Words]) -> dict[str, object]:
    """The rules for a grant. Whatever the old rules limited, and is still granted, stays so."""
    old = [rule._replace(tool=_own_spelling(rule.tool)) for rule in rules_of(own)]
    was = _named(old)

    def kept(key: str, name: str) -> dict[str, str]:
        rule = effects(old, key)
        is_part = name in TOOLS and _is_usable(old, TOOLS[name])
        return rule if rule != _DENIED or is_part else _ALLOWED

    default = _DENIED if grant.allow is not None else kept("*", "*")
    wanted: dict[str, dict[str, str]] = {}
    for name in (*(grant.allow or ()), *was):
        if grant.allows(name):
            wanted |= {key: kept(key, name) for key in was.get(name) or spell(name)}
    callees = {rule.pattern: "allow" for rule in grant.rules if rule.pattern != "*"}
    if callees and "task" in wanted:
        wanted["task"] = _DENIED | callees
    written = {"*": default} if default != _ALLOWED else {}

    def so_far(key: str) -> dict[str, str]:
        return effects(_first_version({"permission": written}), key)

    # An exception to a pattern must follow it, and be written even if it is the default.
    for key, rule in wanted.items():
        if rule != so_far(key):
            written[key] = rule
    for key in (key for name in grant.deny for key in was.get(name) or spell(name)):
        written.pop(key, None)
        if so_far(key) != _DENIED or grant.allow is None:
            written[key] = _DENIED
    for key in sorted(_NOT_MCP - wanted.keys()):  # As `external_*` matches `external_directory`.
        if default == _DENIED != so_far(key):
            written[key] = _DENIED
    if so_far("read") != _DENIED and (shut := _resources(grant, own)):
        written["read"] = written.get("read", {}) | shut
    return {key: rule["*"] if list(rule) == ["*"] else rule for key, rule in written.items()}


def servers_in(names: Words) -> list[str]:
    """Give the pattern for the resources of each whole server among these names."""
    return [f"{name}:*" for name in names if name.startswith("mcp:") and "/" not in name]


def _resources(grant: Access, own: Own) -> dict[str, str]:
    """The rules that keep `read` from the resources of the servers that are not granted."""
    rules = {}
    if grant.allow is not None:
        rules = {"mcp:*": "deny"} | dict.fromkeys(servers_in(grant.allow), "allow")
    rules |= {on: effect for on, effect in resource_rules(own).items() if effect != "allow"}
    return rules | dict.fromkeys(servers_in(grant.deny), "deny")


def _is_usable(rules: Rules, keys: Words) -> bool:
    return any(effects(rules, key) != _DENIED for key in keys)


def _named(rules: Rules) -> dict[str, Words]:
    """Each neutral ability, and each other tool that the rules name, with its keys."""
    named = dict(TOOLS)
    keys = [rule.tool for rule in rules]
    servers = sorted((key[:-2] for key in keys if key.endswith("_*")), key=len, reverse=True)
    for key in keys:
        # A server's name may hold `_` too, which shows only if a rule names that server.
        server = next((s for s in servers if key.startswith(f"{s}_")), key.partition("_")[0])
        tool = key[len(server) + 1 :]
        if key in _BUILT_IN or key == "*" or not key.strip():
            continue
        if key in _NOT_MCP or not (server and tool) or "*" in server:
            named[f"opencode:{key}"] = (key,)
        else:
            named[f"mcp:{key[:-2]}" if key.endswith("_*") else f"mcp:{server}/{tool}"] = (key,)
    return named


def dead_restrictions(own: Own) -> Faults:
    """Each restriction that OpenCode 1 does not apply, with the spelling that works."""
    if own.get("disabled") and not own.get("disable"):
        yield ("disabled",), "does not stop OpenCode 1. Write `disable: true`."
    if has_second_version(own) and any(r.decision < Decision.ALLOW for r in rules_of(own)):
        detail = (
            "is read only by OpenCode 2, so version 1 applies none of it. Both read a map such as "
            "`permission: {bash: deny}`."
        )
        yield ("permissions",), detail
    live = live_rules(own)
    for rule in _first_version(own):
        is_a_limit = rule.decision < Decision.ALLOW and not _is_for_resources(rule)
        if is_a_limit and (fault := _fault(rule, live)):
            yield rule.keys, fault


def _fault(rule: AccessRule, live: Rules) -> str | None:
    """Say why a `deny` or an `ask` limits nothing, unless another rule does its job."""
    key, pattern = rule.tool, rule.pattern
    meant = _MEANT.get(re.sub("[_-]", "", key.lower()), _own_spelling(key))
    is_old_switch = rule.keys[0] == "tools" and key in _LIVE_OLD_KEYS
    if meant != key and not is_old_switch:
        if "allow" not in effects(live, meant).values():
            return None
        return f"matches no tool. Write `{meant}: {rule.decision}` under `permission`."
    if pattern == _ALL_BUT_TOP and key in _PATH_KEYS:
        if effects(live, key)["*"] != "allow":
            return None
        return 'misses the files at the top of the project. Write "*".'
    later = dropwhile(lambda other: other.keys != rule.keys, live)
    covering = [r for r in later if fnmatchcase(meant, r.tool) and matches(r.pattern, pattern)]
    if not covering or covering[-1].decision <= rule.decision:
        return None
    winner = covering[-1].tool if covering[-1].tool != meant else covering[-1].pattern
    return f"never applies, since the last rule that matches wins. Put {quoted(winner)} first."

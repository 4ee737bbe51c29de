"""OpenCode's permission rules. Everything starts allowed, and the last rule that matches wins."""

import itertools
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from eidos.hosts.host import Own, Policy, table
from eidos.hosts.rights import Grant, Limit

TOOLS = {
    "read": ("read",),
    "search": ("grep", "glob", "list"),
    "edit": ("edit",),
    "write": ("edit",),
    "shell": ("bash",),
    "web-fetch": ("webfetch",),
    "web-search": ("websearch",),
    "delegate": ("task",),
    "todo": ("todowrite",),
}
EFFECTS = ("allow", "ask", "deny")

_BUILT_IN = {key for keys in TOOLS.values() for key in keys}
_NOT_MCP = {"external_directory", "doom_loop", "plan_enter", "plan_exit", "apply_patch"}
_OLD_KEYS = dict.fromkeys(("write", "patch", "multiedit"), "edit")
_LIVE_OLD_KEYS = dict.fromkeys(("write", "patch"), "edit")
NEW_KEYS = {"shell": "bash", "subagent": "task"}
ALL_BUT_TOP = "**/*"
_ALLOWED, _DENIED = {"*": "allow"}, {"*": "deny"}

Rule = tuple[str, str, str]
"""A tool or a pattern of tools, a pattern of paths or commands, and an effect."""


def rules_of(own: Own) -> list[Rule]:
    """The rules that a header is meant to have, in any version's spelling."""
    rules = _second_version(own) if has_second_version(own) else _first_version(own, _OLD_KEYS)
    return [
        (key, "*" if pattern == ALL_BUT_TOP else pattern, effect)
        for key, pattern, effect in rules
        if not _is_for_resources(key, pattern)
    ]


def live_rules(own: Own) -> list[Rule]:
    """The rules that OpenCode 1 applies."""
    rules = _first_version(own, _LIVE_OLD_KEYS)
    return [r for r in rules if r[0] == own_spelling(r[0]) and not _is_for_resources(*r[:2])]


def resource_rules(own: Own) -> dict[str, str]:
    """The rules of `read` that are about MCP servers' resources, which it reads too."""
    rules = _first_version(own, {})
    return {pattern: effect for key, pattern, effect in rules if _is_for_resources(key, pattern)}


def has_second_version(own: Own) -> bool:
    """Whether the rules are a list, as OpenCode 2 has them."""
    return isinstance(own.get("permissions"), list | tuple)


def tool_of(key: str) -> str:
    """The tools that a key matches. A final " *" may match nothing, so `bash *` is `bash`."""
    return key.removesuffix(" *")


def legal_key(key: str) -> str:
    """A key as OpenCode names an MCP tool, which is all that a rule can match."""
    return re.sub(r"[^A-Za-z0-9_*?-]", "_", key)


def own_spelling(key: str) -> str:
    """`legal_key`, also for an MCP tool or server that is named as Claude Code names it."""
    if match := re.fullmatch("mcp__(.+?)(?:__(.+))?", key):
        key = f"{match[1]}_{match[2] or '*'}"
    return legal_key(key)


def _is_for_resources(key: str, pattern: str) -> bool:
    return key == "read" and pattern.startswith("mcp:")


def _first_version(own: Own, old_keys: Mapping[str, str]) -> list[Rule]:
    is_foreign = isinstance(own.get("tools"), str | list | tuple)  # Another host's list.
    rules = [("*", "*", "deny")] if is_foreign else []
    merged = {
        old_keys.get(key, key): "allow" if value is True else "deny"
        for key, value in table(own, "tools").items()
    }
    given = own.get("permission") or {}
    merged |= given if isinstance(given, Mapping) else {"*": given}
    for key, value in merged.items():
        patterns = value if isinstance(value, Mapping) else {"*": value}
        rules += ((tool_of(key), pattern, _effect(effect)) for pattern, effect in patterns.items())
    return rules


def _second_version(own: Own) -> list[Rule]:
    rules = [rule for rule in own["permissions"] if isinstance(rule, Mapping)]
    keys = (str(rule.get("action", "*")) for rule in rules)
    return [
        (NEW_KEYS.get(key, key), str(rule.get("resource", "*")), _effect(rule.get("effect")))
        for key, rule in zip(keys, rules, strict=True)
    ]


def _effect(given: object) -> str:
    return str(given) if given in EFFECTS else "deny"


def effects(rules: list[Rule], key: str) -> dict[str, str]:
    """The patterns that still count for one tool, in order, each with its effect."""
    found = dict(_ALLOWED)
    for tool, pattern, effect in rules:
        if tool == key or fnmatchcase(key, tool):
            if pattern in ("*", "**"):
                found = {"*": effect}
            else:
                found.pop(pattern, None)
                found[pattern] = effect
    return {"*": found["*"]} if len(set(found.values())) == 1 else found


def policy(rules: list[Rule]) -> Policy:
    """The tools that can be used at all, in neutral names."""
    usable = {name: _is_usable(rules, keys) for name, keys in _named(rules).items()}
    allowed = [name for name in usable if usable[name]]
    denied = [name for name in usable if not usable[name]]
    if effects(rules, "*") != _DENIED:
        return {"deny": denied} if denied else None
    within = [name for name in denied if "/" in name and name.partition("/")[0] in allowed]
    return {"allow": allowed, "deny": within or None}


def limits(own: Own) -> Iterator[Limit]:
    """The rules that neither allow nor deny a whole ability."""
    live = list(_limits(live_rules(own)))
    dead = (limit for limit in _limits(rules_of(own)) if limit not in live)
    return itertools.chain(live, (limit._replace(is_enforced=False) for limit in dead))


def _limits(rules: list[Rule]) -> Iterator[Limit]:
    for name, keys in (_named(rules) | {"mcp:*": ("*",)}).items():
        found = {key: effects(rules, key) for key in keys}
        if not _is_usable(rules, keys):
            # `a_b_c` may be a tool of the server `a` or of `a_b`, and `a*` of any number.
            stem = keys[0].removesuffix("_*")
            is_vague = stem == keys[0] and (stem.count("_") > 1 or "*" in stem)
            if is_vague and stem != "*" and effects(rules, "*") != _DENIED:
                yield Limit("mcp:*", f"it denies {stem}, whose server cannot be told")
        elif partial := [key for key in keys if found[key] != _ALLOWED]:
            rule = found[partial[0]]
            how = "has rules by pattern" if len(rule) > 1 else f"is set to {rule['*']}"
            is_minor = name == "search" and found["grep"] == _ALLOWED and rule == _DENIED
            yield Limit(name, f"{partial[0]} {how}", binding=not is_minor)


def spell(name: str) -> tuple[str, ...]:
    """A neutral name as OpenCode's keys."""
    if not name.startswith("mcp:"):
        return TOOLS.get(name, ())
    server, _, tool = name.removeprefix("mcp:").partition("/")
    key = legal_key(f"{server}_{tool or '*'}")
    return () if "*" in server or key in _NOT_MCP else (key,)


def permission(grant: Grant, own: Own) -> dict[str, object]:
    """The rules for a grant. Whatever the old rules limited, and is still granted, stays so."""
    old = [(own_spelling(key), pattern, effect) for key, pattern, effect in rules_of(own)]
    was = _named(old)

    def kept(key: str, name: str) -> dict[str, str]:
        rule = effects(old, key)
        is_part = name in TOOLS and _is_usable(old, TOOLS[name])
        return rule if rule != _DENIED or is_part else _ALLOWED

    default = _DENIED if grant.allow is not None else kept("*", "*")
    wanted: dict[str, dict[str, str]] = {}
    for name in (*(grant.allow or ()), *was):
        if grant.allows(name):
            wanted |= {key: kept(key, name) for key in was.get(name) or grant.spell(name)}
    if grant.callees is not None and "task" in wanted:
        wanted["task"] = _DENIED | dict.fromkeys(grant.callees, "allow")
    # An exception to a pattern must follow it, and be written even if it is the default.
    written = {"*": default} if default != _ALLOWED else {}
    for key, rule in wanted.items():
        if rule != effects(_as_rules(written), key):
            written[key] = rule
    for key in (key for name in grant.deny for key in was.get(name) or grant.spell(name)):
        written.pop(key, None)
        if effects(_as_rules(written), key) != _DENIED or grant.allow is None:
            written[key] = _DENIED
    for key in sorted(_NOT_MCP - wanted.keys()):  # As `external_*` matches `external_directory`.
        if default == _DENIED != effects(_as_rules(written), key):
            written[key] = _DENIED
    if effects(_as_rules(written), "read") != _DENIED and (shut := _resources(grant, own)):
        written["read"] = written.get("read", {}) | shut
    return {key: rule["*"] if list(rule) == ["*"] else rule for key, rule in written.items()}


def _resources(grant: Grant, own: Own) -> dict[str, str]:
    """The rules that keep `read` from the resources of the servers that are not granted."""

    def servers(names: tuple[str, ...]) -> list[str]:
        return [f"{name}:*" for name in names if name.startswith("mcp:") and "/" not in name]

    rules = {}
    if grant.allow is not None:
        rules = {"mcp:*": "deny"} | dict.fromkeys(servers(grant.allow), "allow")
    rules |= {on: effect for on, effect in resource_rules(own).items() if effect != "allow"}
    return rules | dict.fromkeys(servers(grant.deny), "deny")


def _as_rules(written: Mapping[str, Mapping[str, str]]) -> list[Rule]:
    return [(key, on, effect) for key, rule in written.items() for on, effect in rule.items()]


def _is_usable(rules: list[Rule], keys: tuple[str, ...]) -> bool:
    return any(effects(rules, key) != _DENIED for key in keys)


def _named(rules: list[Rule]) -> dict[str, tuple[str, ...]]:
    """Each neutral ability, and each other tool that the rules name, with its keys."""
    named = dict(TOOLS)
    servers = sorted((key[:-2] for key, _, _ in rules if key.endswith("_*")), key=len, reverse=True)
    for key, _, _ in rules:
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

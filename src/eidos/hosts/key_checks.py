"""Setting a header's keys against its host's table."""

import functools
import re
from collections.abc import Collection
from dataclasses import replace

from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.descriptor.values import MAX_ITEMS
from eidos.hosts.header import names_in, text_of
from eidos.hosts.host import Faults, Host
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import KeyTable, by_word
from eidos.phrasing import closest, quoted
from eidos.problems import Code, Problem
from eidos.syntax.nodes import Node

# The files of one repository tend to make the same slips.
_closest = functools.lru_cache(maxsize=256)(closest)
_LIMITING_KEYS = ("tools", "disallowedTools", "permission", "permissions", "permissionMode")
_LIMITING_WORDS = {"deny", "ask", "false", "plan"}


def require(source: SourceFile, header: Node, product: str, *keys: str) -> None:
    """Note each key that the header lacks, and without which the host skips the agent."""
    for key in keys:
        if text_of(header, key) is None:
            detail = f"is missing, and {product} needs it. Add it."
            source.reject(Code.MISSING_HOST_KEY, detail, header, key)


def fail_for(source: SourceFile, problem: Problem, consequence: str) -> None:
    """Make a failure of a problem that was noted already, and say what comes of it."""
    failure = replace(
        problem, detail=f"{problem.detail} As it is, {consequence}.", severity="warning"
    )
    source.problems[source.problems.index(problem)] = failure
    source.failures.append(failure)


def broken_yaml(source: SourceFile) -> list[Problem]:
    """Find the faults of a header that Eidos reads past, and a strict parser of YAML does not."""
    codes = (Code.LOOSE_FRONT_MATTER, Code.DUPLICATE_KEY)
    return [p for p in source.problems if p.code in codes]


def reject_values(source: SourceFile, header: Node, table: KeyTable, faults: Faults) -> None:
    """Note values for which the host does not load the agent."""
    for keys, fault in faults:
        source.reject(Code.BAD_HOST_VALUE, f"{fault}, or {table.if_wrong}.", header, *keys)


def check_keys(
    source: SourceFile, header: Node, host: Host, table: KeyTable, excused: Collection[str] = ()
) -> None:
    """Note each key that the host does not read, and each value that it does not know."""
    mistaken = by_word(table.mistaken)
    for key in list(header.entries)[:MAX_ITEMS]:
        if key in table.known or key in excused:
            continue
        near = _closest(key[:80], (*table.known, *mistaken)) or ""
        meant = mistaken.get(near, near)
        detail = f"is not a key that {host.product} reads{table.if_unknown}"
        note = source.warn
        if table.is_closed:
            note = source.reject
        elif abs(len(key) - len(near)) < 3 and loses_a_limit(header, key, meant, host):
            note = source.fail
        if meant == "tools" and not table.if_unknown and "tools" not in header.entries:
            detail += ", so this agent gets every tool"
        fix = f"Did you mean {quoted(meant)}?" if meant else table.removal
        note(Code.UNKNOWN_KEY, f"{detail}. {fix}", header, key)
    for key, choices in table.advised.items():
        if (value := text_of(header, key)) and value not in choices:
            detail = f"is {quoted(value)}; {host.product} knows {', '.join(choices)}. Use one."
            source.warn(Code.BAD_HOST_VALUE, detail, header, key)


def loses_a_limit(header: Node, key: str, meant: str, host: Host) -> bool:
    """Test whether an unread key was to withhold something that the agent now has."""
    if meant not in _LIMITING_KEYS:
        return False
    value, access = header.entries[key].data, host.policy(header.text)
    words = re.findall(r"[\w/-]+", str(value).lower())
    own_names = {name.lower(): name for name in host.names.tools}
    tools = (tool for word in words for tool in host.names.to_neutral(own_names.get(word, word)))
    named = [tool for tool in tools if tool in NEUTRAL_TOOLS or tool.startswith("mcp:")]
    if key.lower().startswith(("dis", "den")):
        return any(map(access.allows, named))
    if meant in header.entries:
        return False
    if meant != "tools" or isinstance(value, dict):
        return not _LIMITING_WORDS.isdisjoint(words)
    is_a_choice = bool(named) and "*" not in names_in(header.text, key)
    return access.allow is None and (is_a_choice or value == [])

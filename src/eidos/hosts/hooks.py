"""Hooks: the tools that they guard, and those that can never fire."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.access import ANY_SERVER, AccessRule, Decision
from eidos.hosts.host import Host
from eidos.hosts.tables import Faults, Own, table, values_at
from eidos.phrasing import closest, quoted

SCRIPT = ".eidos-guard.py"
"""The file that the hook of the guards runs."""

_BEFORE_A_CALL = ("pretooluse", "beforetool")
_READS_THE_CALL = re.compile(r"(?i)tool_input|\$\(cat\)|(?:^|; )(?:if |! |cat \| )*grep ")
_EXITS_ON_A_MATCH = re.compile(
    r"""(?x)
    (?: (?: \bgrep (?:[ ]-[\w-]+)*+ [ ] (?:'[^']*'|"[^"]*"|[^\s;&|]+)  # It is given no file.
            (?:[ ]?(?:<<<|>)[ ]?[^\s;]+)?
          | \bjq[ ]-e[ ]'[^']*'
          | (?:=~|==[ ]\*) [^\]\n]{1,200}+ \]\] )
        [ ;\n]*+ (?:&&|\|\||then)
      | \*\) )  # A branch of a `case`.
    [\s{]*+
    (?: (?:echo|printf) (?:'[^']*'|"[^"]*"|>&2|[^;&|\n]){1,200}+ [;&\s]++ ){0,5}
    exit[ ]1\b"""
)
_BLOCKS = re.compile(r"exit [2$]|[Dd]ecision")


def hooked_tools(own: Own, to_neutral: Callable[[str], Iterable[str]]) -> Iterator[AccessRule]:
    """Find the tools whose calls a hook can refuse."""
    for event, entries in table(own, "hooks").items():
        if event.lower() not in _BEFORE_A_CALL or not isinstance(entries, list | tuple):
            continue
        others = (entry for entry in entries if SCRIPT not in str(entry))  # Its guards are known.
        matchers = (str(e.get("matcher") or "*") for e in others if isinstance(e, Mapping))
        hooked = [tool for matcher in matchers for tool in _matched(matcher, to_neutral)]
        for tool in dict.fromkeys(hooked):
            limit = f"a {event} hook guards it"
            yield AccessRule(tool, Decision.LIMITED, ("hooks", event), limit=limit)


def _matched(matcher: str, to_neutral: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """Find the tools that a hook's matcher names. A pattern is never run, so it may take any."""
    for part in re.split("[|,]", matcher.replace(".*", "*")):
        name = part.strip(" ^$()")
        if re.fullmatch(r"[\w-]+|mcp__(?:[\w-]+__)?\*", name):
            yield from to_neutral(name)
        elif name.startswith("mcp__"):
            yield ANY_SERVER
        else:
            yield from (*NEUTRAL_TOOLS, ANY_SERVER)


def dead_hooks(host: Host, own: Own) -> Faults:
    """Find each hook that cannot fire, or block. An event unlike any known one may be a new one."""
    for event in table(own, "hooks"):
        if event not in host.events and (meant := closest(event, host.events)):
            yield (
                ("hooks", event),
                f"is no event of {host.product}, so it never fires. Did you mean {meant!r}?",
            )
    for keys, entry in values_at(own, "hooks.*.*"):
        if not isinstance(entry, Mapping) or keys[1] not in host.events:
            continue
        if host.nests_hooks and "hooks" not in entry:
            yield keys, "has no `hooks`, so nothing runs. Put the command in a list under that key."
        elif keys[1] in host.matched_events and _matches_no_tool(str(entry.get("matcher")), host):
            fix = "Write tools' names, and a whole server as a pattern such as mcp__SERVER__.*."
            yield (
                (*keys, "matcher"),
                f"is {quoted(entry['matcher'])}, which matches no tool's name. {fix}",
            )
    for keys, command in values_at(own, "hooks.*.*.hooks.*.command"):
        is_a_guard = host.nests_hooks and str(keys[1]).lower() in _BEFORE_A_CALL
        if is_a_guard and _refuses_in_vain(str(command)):
            yield keys, "exits with 1, which blocks nothing. Write `exit 2`."


def _refuses_in_vain(command: str) -> bool:
    """Know a command that tests the call and then exits with 1. Any other may only have failed."""
    is_refusal = _READS_THE_CALL.search(command) and _EXITS_ON_A_MATCH.search(command)
    return bool(is_refusal) and not _BLOCKS.search(command)


def _matches_no_tool(matcher: str, host: Host) -> bool:
    """Know a matcher that holds arguments, or only names that are miscased or of whole servers."""
    if (
        re.fullmatch(r"\w+\([^|]*[ :/.*][^|]*\)|tool(?:_name)? *==[^|]*", matcher)
        and "(.*)" not in matcher
    ):
        return True
    miscased = {name.lower() for name in host.tools}.difference(host.tools)
    return all(
        name in miscased or re.fullmatch(r"mcp__(?!.*__)[\w-]+", name)
        for name in matcher.split("|")
    )

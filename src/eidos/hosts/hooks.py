"""The hooks in an agent's own keys, as limits on the tools that they guard."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.access import ANY_SERVER, AccessRule, Decision
from eidos.hosts.tables import Own, table


def hooked_tools(own: Own, to_neutral: Callable[[str], Iterable[str]]) -> Iterator[AccessRule]:
    """Find the tools whose calls one of the agent's own hooks can refuse."""
    for event, entries in table(own, "hooks").items():
        if event.lower() != "pretooluse" or not isinstance(entries, list | tuple):
            continue
        matchers = (str(e.get("matcher") or "*") for e in entries if isinstance(e, Mapping))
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

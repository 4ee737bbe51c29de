"""What a descriptor says of hosts that would have no effect, or not the one that was meant."""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.formats.native import format as native
from eidos.hosts.formats.registry import HOSTS
from eidos.hosts.permissions.declared import declared_rights, host_rights
from eidos.phrasing import choose_from, quoted, series
from eidos.problems import Code, Keys, Problem

_NAMES = [name for name in HOSTS if name != native.HOST.name]


def host_warnings(agent: AgentDescriptor) -> Iterator[Problem]:
    """Misspelt hosts, neutral tools in a host's spelling, and restrictions that `tools` undoes."""
    for host, own in agent.hosts.items():
        if host not in _NAMES:
            detail = f"is no host, so its keys go nowhere. {_fix(host, _NAMES)}"
            yield Problem(Code.UNKNOWN_HOST, detail, ("hosts", host), "warning")
        elif (spelt := host_rights(host, own)) and (
            more := declared_rights(agent, host).beyond(spelt)
        ):
            detail = (
                f"withholds {series(more)}, but `tools` wins, and does not. Narrow `tools`, or "
                "remove the host's restriction."
            )
            yield Problem(Code.CONTRADICTION, detail, ("hosts", host), "warning")
    for keys, tool in _tools(agent):
        host, _, name = tool.partition(":")
        if not name or host == "mcp":
            continue
        if host not in _NAMES:
            fix = _fix(host, ["mcp", *_NAMES])
            detail = f"is {quoted(tool)}, and has no effect: {quoted(host)} is no host. {fix}"
            yield Problem(Code.UNKNOWN_HOST, detail, keys, "warning")
        elif (alone := host_rights(host, {"tools": [name]})) and alone.allow not in ((), (tool,)):
            detail = f"is {quoted(tool)}. Write {series(alone.allow or ())}, which every host gets."
            yield Problem(Code.UNKNOWN_TOOL, detail, keys, "warning")


def _tools(agent: AgentDescriptor) -> Iterator[tuple[Keys, str]]:
    if agent.tools:
        for key, names in (("allow", agent.tools.allow or ()), ("deny", agent.tools.deny)):
            yield from ((("tools", key, index), name) for index, name in enumerate(names))
    for host, names in agent.accept_widening.items():
        yield from ((("accept_widening", host, index), name) for index, name in enumerate(names))


def _fix(word: str, known: list[str]) -> str:
    # Two swapped letters leave too little of a short name for it to count as close.
    swapped = next((name for name in known if sorted(name) == sorted(word)), word)
    return choose_from(swapped, known)

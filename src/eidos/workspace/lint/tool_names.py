"""The tool names in a descriptor, for the rules that judge them."""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.problems import Keys


def named_tools(agent: AgentDescriptor) -> Iterator[tuple[Keys, str]]:
    """Each name in `tools` and `accept_widening`, with its keys."""
    if agent.tools:
        for key, names in (("allow", agent.tools.allow or ()), ("deny", agent.tools.deny)):
            yield from ((("tools", key, index), name) for index, name in enumerate(names))
    for host, names in agent.accept_widening.items():
        yield from ((("accept_widening", host, index), name) for index, name in enumerate(names))

"""A key of `hosts`, or a tool's prefix, is not a host.

Keys under a misspelt host reach no file, and in `deny` a misspelt tool denies nothing.
"""

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import (
    Vocabularies,
)
from eidos.hosts.native import format as native
from eidos.hosts.registry import HOSTS
from eidos.phrasing import choose_from, quoted
from eidos.workspace.lint.rule import Findings, Rule
from eidos.workspace.lint.tool_names import named_tools

_NAMES = [name for name in HOSTS if name != native.HOST.name]


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report each misspelt host."""
    for host in agent.hosts:
        if host not in _NAMES:
            detail = f"is no host, so its keys go nowhere. {_fix(host, _NAMES)}"
            yield RULE.problem(detail, "hosts", host)
    for keys, tool in named_tools(agent):
        host, _, name = tool.partition(":")
        if name and host not in ("mcp", *_NAMES):
            fix = _fix(host, ["mcp", *_NAMES])
            detail = f"is {quoted(tool)}, and has no effect: {quoted(host)} is no host. {fix}"
            yield RULE.problem(detail, *keys)


def _fix(word: str, known: list[str]) -> str:
    # Two swapped letters leave too little of a short name for it to count as close.
    swapped = next((name for name in known if sorted(name) == sorted(word)), word)
    return choose_from(swapped, known)


RULE: Rule = Rule(
    id="unknown-host",
    explanation=__doc__,
    bad={"scout.yaml": 'name: scout\ntools: {deny: ["mpc:github"]}\n'},
    good={"scout.yaml": 'name: scout\ntools: {deny: ["mcp:github"]}\n'},
    check_descriptor=check,
)

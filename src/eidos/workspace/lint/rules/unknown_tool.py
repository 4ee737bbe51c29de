"""A tool name is not one that the format knows.

A host gives no tool for a name that it lacks, has retired or withholds from sub-agents, and some
reject the file. In a descriptor, a tool that has a neutral name must be given by that name, or only
one host gets it.
"""

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import (
    Vocabularies,
)
from eidos.hosts.checks import tool_faults
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.permissions.declared import host_rights
from eidos.phrasing import quoted, series
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.workspace.lint.rule import Findings, Rule
from eidos.workspace.lint.tool_names import named_tools


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report each `HOST:NAME` that has a neutral name. A host's reader checks its own file."""
    for keys, tool in named_tools(agent):
        host, _, name = tool.partition(":")
        alone = host_rights(host, {"tools": [name]}) if name else None
        if alone and alone.allow not in ((), (tool,)):
            detail = f"is {quoted(tool)}. Write {series(alone.allow or ())}, which every host gets."
            yield RULE.problem(detail, *keys)


def check_names(loaded: LoadedAgent, project: Project) -> Findings:
    """Report each `HOST:NAME` that a descriptor allows and its host does not give."""
    for keys, tool in () if loaded.coding_host else named_tools(loaded.agent):
        host, _, name = tool.partition(":")
        if host in CODING_HOSTS and keys[:2] == ("tools", "allow"):
            own = loaded.agent.hosts.get(host, {})
            for _, detail in tool_faults([name], CODING_HOSTS[host], own):
                yield loaded.place(RULE.problem(detail, *keys))


RULE: Rule = Rule(
    id="unknown-tool",
    explanation=__doc__,
    bad={"scout.yaml": 'name: scout\ntools: ["claude:Bash"]\n'},
    good={"scout.yaml": "name: scout\ntools: [shell]\n"},
    check_descriptor=check,
    check_agent=check_names,
)

"""A key, rule or hook looks like a limit, and limits nothing on its host.

The agent runs with the rights that it was meant to lose, and the host says nothing. The message
gives the spelling that works, where there is one.
"""

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.grouping import by_key
from eidos.hosts.approvals import dead_denials
from eidos.hosts.hooks import dead_hooks
from eidos.hosts.registry import HOSTS, host_of
from eidos.project.documents import Document, LoadedAgent
from eidos.project.project import Project
from eidos.project.scope import home_root
from eidos.workspace.lint.rule import Findings, Rule
from eidos.workspace.sync.writing.host_file import borrowings

_FILE = ".opencode/agents/scout.md"
_SCOUT = "---\ndescription: Finds definitions.\npermission:\n  {}\n  {}\n---\nFind it.\n"


def check(agent: AgentDescriptor, vocabularies: Vocabularies) -> Findings:
    """Report each of the hosts' own keys that its host does not apply."""
    for host, own in agent.hosts.items():
        for keys, detail in (*host_of(host).dead(own), *dead_hooks(host_of(host), own)):
            yield RULE.problem(detail, "hosts", host, *keys)


def check_settings(document: Document) -> Findings:
    """Report the denials and hooks of settings, skills and commands that do nothing."""
    if document.header.entries and not isinstance(document, LoadedAgent):
        host, own = host_of(document.format.host), document.header.data
        by_order = host.dead(own) if host.last_rule_wins else ()
        for keys, detail in (*dead_denials(host, own), *dead_hooks(host, own), *by_order):
            yield document.place(RULE.problem(detail, *keys))


def check_borrowed(project: Project) -> Findings:
    """Report a deny list that another host ignores, where that host has agents too."""
    homes = by_key(((a.host, home_root(a.path, a.host)), a) for a in project.host_agents)
    for (host, root), agents in homes.items():
        is_borrowed = any(place == root and host in HOSTS[other].borrows for other, place in homes)
        for loaded in agents if root and is_borrowed else ():
            denied = loaded.agent.tools.deny if loaded.agent.tools else ()
            if not denied:
                continue
            for found in borrowings(loaded.agent, host, loaded.file.text, loaded.path):
                own = homes.get((found.host.name, root), ())
                is_run = found.is_run((other.path, other.agent) for other in own)
                if own and is_run and not set(found.gains).isdisjoint(denied):
                    yield loaded.place(RULE.problem(str(found)))


RULE: Rule = Rule(
    id="dead-restriction",
    explanation=__doc__,
    bad={_FILE: _SCOUT.format("bash: deny", '"*": allow')},
    good={_FILE: _SCOUT.format('"*": allow', "bash: deny")},
    check_descriptor=check,
    check_document=check_settings,
    check_project=check_borrowed,
)

"""`permissions`: what each agent may do on each host, as its built file would have it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.access import ANY_SERVER, GUARDS, Access, Decision
from eidos.hosts.cursor import format as cursor
from eidos.hosts.host import PLUGIN
from eidos.hosts.job import LossKind
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.hosts.permissions.fitting import Fitting
from eidos.hosts.registry import HOSTS, target_named
from eidos.hosts.source import known_as
from eidos.json_data import JsonResult
from eidos.phrasing import quoted, series, some_of
from eidos.project.hosting.views import HostView
from eidos.project.settings import Settings
from eidos.syntax.credentials import without_secrets
from eidos.workspace.sync.writing.host_file import confinement, write
from eidos.workspace.sync.writing.names import file_path, legal_name

DECLARED = "declared"
MAIN_AGENT = "(main agent)"
_WORDS = ("no", "ask", "limited", "yes")
"""For each decision."""
_ABOUT_RIGHTS = (LossKind.RIGHTS, LossKind.EMPTIED)


class Permissions(JsonResult):
    """One agent's rights on one host, or as it declares them."""

    agent_id: str
    target: str
    tools: dict[str, str]
    """`yes`, `limited`, `ask` or `no`: for each neutral or named tool, and any server (`mcp:*`)."""
    limits: list[str]
    widenings: list[str]
    """The tools that the descriptor does not allow."""
    refusal: str | None
    """Why no file is built. `tools` then tells what the file would have allowed."""
    causes: list[str]
    """Why a cell differs from what the descriptor, or the host's keys, lead one to expect."""
    observed: str | None = None
    """The program and version in which the host was seen to do this. None if only read about."""

    @property
    def may_do_everything(self) -> bool:
        """Whether nothing holds back its commands and its edits, and so nothing at all."""
        return self.tools["shell"] == self.tools["edit"] == "yes" and not self.refusal


def permissions(
    agent: AgentDescriptor,
    targets: Iterable[str],
    vocabularies: Vocabularies = None,
    settings: Settings | None = None,
) -> Iterator[Permissions]:
    """The rights that the agent declares, and then those on each host."""
    declared, targets = declared_rights(agent), list(targets)
    causes = [
        effect
        for host, own in agent.hosts.items()
        if host in HOSTS and host not in targets
        for effect in HOSTS[host].side_effects(own)
    ]
    yield Permissions(agent.id, DECLARED, *_access(declared, NEUTRAL_TOOLS), [], None, causes)
    for target in targets:
        yield _on_host(settings.applied(agent, target) if settings else agent, target, vocabularies)


def of_main_agent(view: HostView) -> Permissions:
    """Work out what a host's main agent may do unasked, by the project's settings."""
    access, tools, limits = view.access(), {}, []
    for tool in (*NEUTRAL_TOOLS, ANY_SERVER):
        is_absent = tool in NEUTRAL_TOOLS and view.host.abilities and not view.host.spell(tool)
        tools[tool] = "no" if is_absent else _WORDS[access.decide(tool).decision]
        for decision in Decision:
            rules = (r for r in access.rules if (r.tool, r.decision) == (tool, decision))
            patterns = [without_secrets(rule.pattern) for rule in rules if rule.pattern != "*"]
            if patterns:
                limits.append(f"{tool}: {decision} {some_of(list(map(quoted, patterns)), 3)}")
            if patterns and tools[tool] == "yes" and decision < Decision.ALLOW:
                tools[tool] = "limited"
    return Permissions(MAIN_AGENT, view.name, tools, limits, [], None, [], view.host.observed)


def _on_host(agent: AgentDescriptor, target: str, vocabularies: Vocabularies) -> Permissions:
    host = target_named(target)
    name = legal_name(known_as(agent, target), host)
    written = write(agent, target, name, Path(file_path(name, host)), vocabularies)
    withheld = confinement(agent, target)
    reading = written.reading if host.tool_keys and not withheld else None
    rights = Access.of_lists(())
    if reading:
        rights = Fitting(agent, host).as_declared(granted_rights(reading, target))
    if host.guard.get("names_agent"):
        rights = rights.with_rules(r for r in declared_rights(agent).rules if r.layer == GUARDS)
    tools, limits = _access(rights, [tool for tool in NEUTRAL_TOOLS if host.spell(tool)])
    limits += (text for text, kind in written.losses.items() if kind is LossKind.UNENFORCED)
    causes = list(host.side_effects(reading.hosts.get(target, {}))) if reading else []
    absent = [tool for tool in NEUTRAL_TOOLS if rights.allows(tool) and not host.spell(tool)]
    causes += [f"{host.product} has no {series(absent, 'or')}."] if absent else []
    for bundle in host.bundles:
        if set(bundle) & set(written.widenings) and not set(bundle) <= set(written.widenings):
            causes.append(f"{host.product} gives {series(bundle)} only together.")
    causes += (text for text, kind in written.losses.items() if kind in _ABOUT_RIGHTS)
    refusal = withheld or written.refusal
    if not refusal and PLUGIN not in agent.hosts.get(target, {}):  # No host borrows from a plugin.
        causes += map(str, written.borrowed)
        causes += filter(None, [cursor.warning(declared_rights(agent, target), target)])
    widenings = list(written.widenings)
    return Permissions(agent.id, target, tools, limits, widenings, refusal, causes, host.observed)


def _access(rights: Access, offered: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    absent = set(NEUTRAL_TOOLS).difference(offered)
    limits = [rule for rule in rights.limiting if rule.is_enforced]
    limited = {rule.tool for rule in limits}
    tools: dict[str, str] = {}
    for tool in (*NEUTRAL_TOOLS, ANY_SERVER, *(rights.allow or ()), *rights.deny):
        is_allowed = rights.allows(tool) and tool not in absent
        tools[tool] = "no" if not is_allowed else "limited" if tool in limited else "yes"
    return tools, list(dict.fromkeys(f"{rule.tool}: {rule.limit}" for rule in limits))

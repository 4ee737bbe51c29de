"""Fitting an agent's rights to what a host can say, and finding where a file allows more.

Narrowing gives up only what a descriptor merely implies. A tool that it names in `allow` is never
dropped to keep another out: that choice is its author's.
"""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.access import ANY_SERVER, GUARDS, Access, AccessRule, Decision, covers
from eidos.hosts.host import Host
from eidos.hosts.job import Losses, LossKind
from eidos.hosts.permissions.declared import declared_rights
from eidos.phrasing import series


class Fitting:
    """One agent's rights on one host."""

    def __init__(self, agent: AgentDescriptor, host: Host) -> None:
        self.rights = declared_rights(agent, host.name)
        self.accepted = tuple(agent.accept_widening.get(host.name, ()))
        self.host, self.spell, self._agent = host, host.spell, agent
        self._abilities = [name for name in NEUTRAL_TOOLS if host.spell(name)]
        kept = (host.name, GUARDS) if host.guard.get("names_agent") else (host.name,)
        self._foreign = [rule for rule in self.rights.limiting if rule.layer not in kept]
        self._callees: list[AccessRule] = []
        self.unkept: dict[str, str] = {}
        """The tools with a limit that this host cannot keep, each with that limit."""
        for rule in self._foreign:
            if not (rule.is_binding and self._exists(rule.tool)):
                continue
            if host.lists_callees and (rule.tool, rule.decision) == ("delegate", Decision.DENY):
                self._callees = [other for other in self.rights.rules if other.keys == rule.keys]
            else:
                place = f"in hosts.{rule.layer}, " if rule.keys[0] == "hosts" else ""
                self.unkept[rule.tool] = f"{place}{rule.limit}"
        self._named = (*(self.rights.allow or ()), *self.rights.deny, *self.unkept)

    @property
    def is_plain(self) -> bool:
        """Whether no other host's limit bears on this one."""
        return not self.unkept and not self._callees

    @property
    def allows_everything(self) -> bool:
        """Whether no file could allow more."""
        return self.rights.allow is None and not self.rights.deny and not self.unkept

    def grant(self, losses: Losses) -> Access:
        """The most that can be granted. What had to be given up is added to `losses`."""
        product, allow = self.host.product, self.rights.allow
        deny = [name for name in self.rights.deny if self._exists(name)]
        if allow is not None:
            named = [name for name in allow if self.rights.allows(name)]
            allow = tuple(name for name in named if self.spell(name))
            is_open = not self.host.has_allow_list
            lost = [n for n in named if n not in allow and not (is_open and n.startswith("mcp:"))]
            if lost and not allow and not is_open:
                detail = f"It gets no tools at all, since {product} cannot be given {series(lost)}."
                losses[f"{detail} Add neutral names to `tools`."] = LossKind.EMPTIED
            elif lost:
                losses[f"{product} cannot be given {series(lost)}."] = LossKind.RIGHTS
            shared = {n for bundle in self.host.bundles if set(bundle) & set(allow) for n in bundle}
            deny = [name for name in deny if name not in shared]
        else:
            deny = self._implied(deny, losses)
            spell_denied = self.host.spell_denied
            is_said = (spell_denied(n) or (self._is_own(n) and spell_denied("read")) for n in deny)
            if self.host.has_allow_list and not all(is_said):
                allow = self._all_but(deny, product, losses)
            elif other := self.host.ignores_denial(self._agent, deny):
                allow = self._all_but(deny, f"{other}, which runs this file too", losses)
        return Access.of_lists(allow, deny).with_rules(self._callees)

    def soft_losses(self) -> Iterator[str]:
        """The restrictions that are left behind without making a whole ability wider."""
        for rule in self._foreign:
            if not rule.is_binding and self._exists(rule.tool):
                yield f"{rule.tool} is granted whole, though in hosts.{rule.layer}, {rule.limit}."
        restricted = dict.fromkeys((*self.rights.deny, *(rule.tool for rule in self._foreign)))
        if foreign := [name for name in restricted if ":" in name and not self._exists(name)]:
            yield f"The restriction of {series(foreign)} applies only to its own host."

    def as_declared(self, result: Access) -> Access:
        """A file's rights in the descriptor's names, where the host spells two names alike."""
        meant = {self.spell(name): name for name in self._named if name.startswith("mcp:")}
        meant.pop((), None)
        rules = (r._replace(tool=meant.get(self.spell(r.tool), r.tool)) for r in result.rules)
        return Access(tuple(rules))

    def widenings(self, result: Access) -> dict[str, str]:
        """Each tool that a file allows beyond the descriptor, with the reason."""
        result = self.as_declared(result)
        found, listed = {}, result.allow or ()
        for tool in dict.fromkeys((*self._abilities, ANY_SERVER, *self._named, *listed)):
            if self._exists(tool) and result.allows(tool):
                if not self.rights.allows(tool):
                    found[tool] = "the descriptor allows less"
                elif tool in self.unkept:
                    found[tool] = self.unkept[tool]
        return found

    def _implied(self, deny: list[str], losses: Losses) -> list[str]:
        """What must be denied where everything else is allowed."""
        product = self.host.product
        for tool, limit in self.unkept.items():
            if not covers(self.accepted, tool):
                deny.append(tool)
                detail = (
                    f"{tool} is withheld: {limit}, which {product} cannot express. To grant it "
                    f"whole, list it under accept_widening.{self.host.name}."
                )
                losses[detail] = LossKind.RIGHTS
        for bundle in self.host.bundles:
            denied = [name for name in bundle if name in deny]
            rest = [name for name in bundle if name not in deny]
            if denied and rest and set(denied) <= set(self.accepted):
                deny = [name for name in deny if name not in bundle]
            elif denied and rest:
                deny += rest
                detail = f"{product} cannot give {series(rest)} without {series(denied)}."
                losses[detail] = LossKind.RIGHTS
        return deny

    def _all_but(self, deny: list[str], product: str, losses: Losses) -> tuple[str, ...]:
        allow = [name for name in self._abilities if name not in deny]
        others = "its other tools and MCP servers"
        if self.spell(ANY_SERVER) and not any(name.startswith("mcp:") for name in deny):
            allow, others = [*allow, ANY_SERVER], "its other tools"
        if not allow and self.unkept:
            losses["It gets no tools at all, since each one is withheld."] = LossKind.EMPTIED
        detail = f"The deny list became an allow list for {product}, without {others}."
        losses[detail] = LossKind.RIGHTS
        return tuple(allow)

    def _is_own(self, name: str) -> bool:
        return name.startswith(f"{self.host.name}:")

    def _exists(self, name: str) -> bool:
        """Whether this host could ever give the tool."""
        return name in self._abilities or name.startswith("mcp:") or self._is_own(name)

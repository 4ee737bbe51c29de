"""Fitting an agent's rights to what a host can say, and finding where a file allows more.

Narrowing gives up only what a descriptor merely implies. A tool that it names in `allow` is never
dropped to keep another out: that choice is its author's.
"""

from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.host import Host, ToolSyntax
from eidos.hosts.losses import Losses, LossKind
from eidos.hosts.permissions.declared import declared_rights
from eidos.hosts.rights import ANY_SERVER, Grant, Limit, Rights, covers
from eidos.phrasing import series


class Fitting:
    """One agent's rights on one host."""

    def __init__(self, agent: AgentDescriptor, host: str, product: str, syntax: ToolSyntax) -> None:
        self.rights = declared_rights(agent, host)
        self.accepted = tuple(agent.accept_widening.get(host, ()))
        self.host, self.syntax, self._product = host, syntax, product
        self._abilities = [name for name in NEUTRAL_TOOLS if syntax.spell(name)]
        self._foreign = self.rights.limits_beyond(host)
        self._callees: tuple[str, ...] | None = None
        self.unkept: dict[str, str] = {}
        """The tools with a limit that this host cannot keep, each with that limit."""
        for other, limit in self._foreign:
            if self._lists(limit):
                self._callees = limit.callees
            elif limit.binding and self._exists(limit.ability):
                self.unkept[limit.ability] = f"in hosts.{other}, {limit.detail}"
        self._named = (*(self.rights.allow or ()), *self.rights.deny, *self.unkept)

    @property
    def is_plain(self) -> bool:
        """Whether no other host's limit bears on this one."""
        return not self.unkept and self._callees is None

    @property
    def allows_everything(self) -> bool:
        """Whether no file could allow more."""
        return self.rights.allow is None and not self.rights.deny and not self.unkept

    def grant(self, losses: Losses) -> Grant:
        """The most that can be granted. What had to be given up is added to `losses`."""
        product, allow = self._product, self.rights.allow
        deny = [name for name in self.rights.deny if self._exists(name)]
        if allow is not None:
            named = [name for name in allow if self.rights.allows(name)]
            allow = tuple(name for name in named if self.spell(name))
            is_open = not self.syntax.has_allow_list
            lost = [n for n in named if n not in allow and not (is_open and n.startswith("mcp:"))]
            if lost and not allow and not is_open:
                detail = f"It gets no tools at all, since {product} cannot be given {series(lost)}."
                losses.add(LossKind.EMPTIED, f"{detail} Add neutral names to `tools`.")
            elif lost:
                losses.add(LossKind.NARROWED, f"{product} cannot be given {series(lost)}.")
            shared = {
                n for bundle in self.syntax.bundles if set(bundle) & set(allow) for n in bundle
            }
            deny = [name for name in deny if name not in shared]
        else:
            deny = self._implied(deny, losses)
            spell_denied = self.syntax.spell_denied
            is_said = (spell_denied(n) or (self._is_own(n) and spell_denied("read")) for n in deny)
            if self.syntax.has_allow_list and not all(is_said):
                allow = self._all_but(deny, losses)
        return Grant(allow, tuple(deny), self._callees, self.spell)

    def soft_losses(self) -> Iterator[str]:
        """The restrictions that are left behind without making a whole ability wider."""
        for other, limit in self._foreign:
            if not limit.binding and self._exists(limit.ability):
                yield f"{limit.ability} is granted whole, though in hosts.{other}, {limit.detail}."
        restricted = (*self.rights.deny, *(limit.ability for _, limit in self._foreign))
        if foreign := [name for name in restricted if ":" in name and not self._exists(name)]:
            yield f"The restriction of {series(foreign)} applies only to its own host."

    def as_declared(self, result: Rights) -> Rights:
        """A file's rights in the descriptor's names, where the host spells two names alike."""
        meant = {self.spell(name): name for name in self._named if name.startswith("mcp:")}
        meant.pop((), None)
        allow = result.allow and tuple(meant.get(self.spell(name), name) for name in result.allow)
        deny = tuple(meant.get(self.spell(name), name) for name in result.deny)
        return Rights(allow, deny, result.limits)

    def widenings(self, result: Rights) -> dict[str, str]:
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

    def spell(self, name: str) -> tuple[str, ...]:
        """A tool in the host's own names."""
        if self._is_own(name) and self.syntax.has_allow_list:
            return (name.partition(":")[2],)
        return self.syntax.spell(name)

    def _implied(self, deny: list[str], losses: Losses) -> list[str]:
        """What must be denied where everything else is allowed."""
        product = self._product
        for tool, limit in self.unkept.items():
            if not covers(self.accepted, tool):
                deny.append(tool)
                losses.add(
                    LossKind.NARROWED,
                    f"{tool} is withheld: {limit}, which {product} cannot express. To grant it "
                    f"whole, list it under accept_widening.{self.host}.",
                )
        for bundle in self.syntax.bundles:
            denied = [name for name in bundle if name in deny]
            rest = [name for name in bundle if name not in deny]
            if denied and rest and set(denied) <= set(self.accepted):
                deny = [name for name in deny if name not in bundle]
            elif denied and rest:
                deny += rest
                losses.add(
                    LossKind.NARROWED,
                    f"{product} cannot give {series(rest)} without {series(denied)}.",
                )
        return deny

    def _all_but(self, deny: list[str], losses: Losses) -> tuple[str, ...]:
        allow = [name for name in self._abilities if name not in deny]
        others = "its other tools and MCP servers"
        if self.spell(ANY_SERVER) and not any(name.startswith("mcp:") for name in deny):
            allow, others = [*allow, ANY_SERVER], "its other tools"
        product = self._product
        losses.add(
            LossKind.NARROWED,
            f"The deny list became an allow list for {product}, without {others}.",
        )
        return tuple(allow)

    def _lists(self, limit: Limit) -> bool:
        return self.syntax.lists_callees and limit.callees is not None

    def _is_own(self, name: str) -> bool:
        return name.startswith(f"{self.host}:")

    def _exists(self, name: str) -> bool:
        """Whether this host could ever give the tool."""
        return name in self._abilities or name.startswith("mcp:") or self._is_own(name)


def fitting_for(agent: AgentDescriptor, host: Host) -> Fitting | None:
    """The agent's rights on a host, or None if that host's files grant no tools."""
    writer = host.writer
    if writer is None or writer.tools is None:
        return None
    return Fitting(agent, host.name, writer.product, writer.tools)

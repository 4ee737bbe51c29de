"""The tools that a prompt's reader really has on its host, and how its file would get others."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.access import Access
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents.format import DocumentKind
from eidos.hosts.header import tool_names
from eidos.hosts.host import Host
from eidos.hosts.permissions.declared import declared_rights, granted_rights, host_rights
from eidos.hosts.registry import host_of
from eidos.hosts.tables import Own
from eidos.phrasing import series
from eidos.project.documents import Document, LoadedAgent
from eidos.syntax.nodes import Node

# What else gets a job done: other abilities, and words in the name of a tool that is no ability.
_MEANS = {
    "shell": ((), r"run|exec|terminal(?!last|selection)|shell|command(?<!lastcommand)"),
    "write": (
        ("edit", "shell"),
        r"(?<!todo)write|edit|file(?!s$)|github(?!repo)|^new$|run|terminal",
    ),
    "edit": (("write", "shell"), r"edit|file"),
    "read": (("search", "shell"), r"read|file|git|code|context|serena"),
    "web-fetch": (("shell", "web-search"), r"."),
    "web-search": (("web-fetch",), r"search|web|brows|fetch|docs|\*$|^mcp:[^/]*$"),
    "delegate": ((), r"agent|task"),
}
_LONGEST_LINE = 100


@dataclass(frozen=True)
class Toolset:
    """An agent's tools. Without a host they are a descriptor's, and hold on every host."""

    host: str | None
    rights: Access
    header: Node
    own: Own
    functions: tuple[str, ...] = ()
    """The names of the tools that a descriptor defines itself."""

    @classmethod
    def of(cls, document: Document) -> "Toolset | None":
        """A prompt's tools. None where its file does not decide them, as a skill's does not."""
        host, header = document.coding_host, document.header
        if not isinstance(document, LoadedAgent):
            is_listed = document.kind is DocumentKind.COMMAND and host == "copilot"
            rights = host_rights(host, header.text) if host and is_listed else None
            return cls(host, rights, header, {}) if rights else None
        agent = document.agent
        if host:
            own = agent.hosts.get(host, {})
            return cls(host, granted_rights(agent, host), header, own)
        if not document.is_descriptor:
            return None
        merged = {key: value for own in agent.hosts.values() for key, value in own.items()}
        functions = tuple(function.name for function in agent.functions)
        return cls(None, declared_rights(agent), header, merged, functions)

    @cached_property
    def listed(self) -> list[str]:
        """The names under `tools`, as they are written."""
        node = self.header.entries.get("tools", Node(None))
        return (
            tool_names(node, "allow") if node.entries else tool_names(self.header, "tools")
        ) or []

    @cached_property
    def others(self) -> list[str]:
        """The tools that are no ability: an MCP server's, an extension's or the host's own."""
        allowed = [tool for tool in self.rights.allow or () if tool not in NEUTRAL_TOOLS]
        allowed += self.functions
        servers = [self.own.get(key) or () for key in ("mcpServers", "mcp-servers", "mcp_servers")]
        names = (name for listed in servers if not isinstance(listed, str | int) for name in listed)
        return allowed + [f"mcp:{name if isinstance(name, str) else [*name]}" for name in names]

    @cached_property
    def withheld(self) -> Collection[str]:
        """The tools and abilities that its host never gives it. A descriptor's: only tools."""
        if self.host:
            return self.known.withheld(self.own)
        names = (name for host in CODING_HOSTS.values() for name in host.withheld(self.own))
        return [name for name in names if name not in NEUTRAL_TOOLS]

    @property
    def known(self) -> Host:
        """Its host's names."""
        return host_of(self.host)

    @property
    def is_limited(self) -> bool:
        """Whether its file keeps anything from it."""
        return self.rights.allow is not None or bool(self.rights.deny)

    def has(self, ability: str) -> bool:
        """Whether it has a neutral tool."""
        return ability not in self.withheld and self.rights.allows(ability)

    def can(self, job: str) -> bool:
        """Whether any of its tools might do a job, however roundabout."""
        abilities, sign = _MEANS[job]
        if any(self.has(ability) for ability in (job, *abilities) if ability in NEUTRAL_TOOLS):
            return True
        names = (re.sub(r"^copilot:(?:\w+/)?", "", tool.lower()) for tool in self.others)
        return any(re.search(sign, name) for name in names if not name.startswith("claude:"))

    def lacks(self, name: str, neutral: Sequence[str]) -> bool:
        """Whether it lacks a tool that the prompt calls by name."""
        if name in self.withheld:
            return True
        if any(name.rpartition("/")[2] in self.known.sets.get(each, ()) for each in self.listed):
            return False
        if not any(map(self.has, neutral)):
            return True
        same = self.known.same_tools
        if same is None or name not in self.known.tools or self.rights.allow is None:
            return False
        listed = {listed.partition("(")[0] for listed in self.listed}
        names = {name, *(other for pair in same if name in pair for other in pair)}
        return (
            names.isdisjoint(listed)
            and any(self.known.to_neutral(other) == tuple(neutral) for other in listed)
            and not self.own.get("memory")
        )

    def spell(self, ability: str) -> str:
        """An ability in the words of its file."""
        return next(iter(self.known.spell(ability)), ability)

    def how_to_add(self, names: Sequence[str], neutral: Sequence[str]) -> str:
        """The edit that grants some tools, as a sentence without its end."""
        if any(self.rights.allows(tool) is False and tool in self.rights.deny for tool in neutral):
            keys = (key for key in self._keys if key != "tools")
            key = next((key for key in keys if not self.host or key in self.own), "tools")
            return f"Stop denying {series(names)} in `{key}`"
        return self._line([*self.listed, *names]) or f"Add {series(names)} to `{self._key}`"

    def how_to_remove(self, abilities: Sequence[str]) -> str:
        """The edit that takes some abilities away, as a sentence without its end."""
        to_neutral = self.known.to_neutral if self.host else lambda name: (name,)
        gone = [name for name in self.listed if not set(to_neutral(name)).isdisjoint(abilities)]
        if gone and self.rights.allow is not None:
            line = self._line([name for name in self.listed if name not in gone])
            return line or f"Remove {series(gone)} from `{self._key}`"
        if self.host is None:
            return f"Add `tools: {{deny: [{', '.join(abilities)}]}}`"
        if "permission" in self._keys:
            lines = dict.fromkeys(f"`{self.spell(ability)}: deny`" for ability in abilities)
            return f"Add {series(list(lines))} at the end of `permission`"
        kept = (tool for tool in ("read", "search", "shell") if tool not in abilities)
        names = [name for tool in kept for name in self.known.spell(tool)]
        return f"List the tools that it needs, such as `tools: [{', '.join(names)}]`"

    @property
    def _keys(self) -> tuple[str, ...]:
        return self.known.tool_keys or ("tools.deny",)

    @property
    def _key(self) -> str:
        return "permission" if "permission" in self._keys else "tools"

    def _line(self, names: Sequence[str]) -> str | None:
        node = self.header.entries.get("tools")
        if node is None or node.entries or self._key != "tools":
            return None
        if isinstance(node.value, str) and names:
            line = f"tools: {', '.join(names)}"
        else:
            items = (name if re.fullmatch(r"[\w/.-]+", name) else f'"{name}"' for name in names)
            line = f"tools: [{', '.join(items)}]"
        return f"Write `{line}`" if len(line) <= _LONGEST_LINE else None

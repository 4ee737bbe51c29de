"""One version of an agent or a document, in the one shape that a review compares."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents.format import DocumentKind
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.hosts.registry import HOSTS
from eidos.problems import Keys
from eidos.project.documents import Document
from eidos.project.loading import LoadedAgent
from eidos.prose.provisions import comment_statements, provisions
from eidos.prose.statements import Prose, Statement, declared_statements, read_prose
from eidos.syntax.places import PlacedText

Written = Callable[[Keys, str], PlacedText]

_AS_STATEMENTS = {"briefing", "goals", "constraints", "jurisdiction", "data_handling_policy"}
_AS_RIGHTS = {"tools", "accept_widening"}
_TOOL_KEYS = ("allowed-tools", "tools")
_SCOPE_KEYS = ("applyTo", "paths", "globs", "alwaysApply", "excludeAgent")
_SERVER_KEYS = ("mcpServers", "mcp-servers", "mcp_servers")
_UNASKED = {"permissionMode": ("acceptEdits", "auto", "bypassPermissions")}
"""Modes in which a tool runs without the user's leave."""
_TOOL_NAME = re.compile(r"[^\s,()]+(?:\([^()]*\))?")


@dataclass(frozen=True)
class Version:
    """What a model is told and what it may do, on one side of a change."""

    id: str
    read: Callable[[], Iterable[Statement]]
    values: Mapping[str, str] = field(default_factory=dict)
    """Each field that is no statement and no tool, by its dotted name."""
    rights: Access = field(default_factory=Access)
    declared: Access = field(default_factory=Access)
    """The rights as they are written, with any restriction that its host ignores."""
    grants: tuple[str, ...] = ()
    """What it is given besides: functions, servers, hooks, accepted widenings, approved tools."""
    scope: str = ""
    """The keys that say which files its rules apply to."""
    path: str | None = None
    text: str = ""
    """The whole file."""
    is_callable: bool = True
    """False for an instruction file, which is nothing but its statements."""
    is_copy: bool = False
    host: str | None = None
    wording: object = None
    """All that its statements are read from, if that is known without reading them."""

    @cached_property
    def provisions(self) -> list[Statement]:
        """Its statements."""
        return list(self.read())

    def line_of(self, *words: str) -> int | None:
        """The first line of the file that has one of these words, trying each in turn."""
        found = (re.search(rf"(?i)(?<!\w){re.escape(word)}", self.text) for word in words)
        at = next((match.start() for match in found if match), 0)
        return self.text.count("\n", 0, at) + 1 if self.path else None


def of_descriptor(
    agent: AgentDescriptor, written: Written = lambda keys, text: PlacedText.of(text)
) -> Version:
    """A descriptor's version. `written` gives a field's text with its place."""
    data = agent.model_dump(mode="json", exclude_defaults=True, exclude=_AS_STATEMENTS | _AS_RIGHTS)
    data["capabilities"] = {
        capability.pop("name"): {
            key: value
            for key, value in capability.items()
            if key not in ("description", "excluded_domains")
        }
        or "declared"
        for capability in data.get("capabilities", ())
    }
    data["functions"] = {function.pop("name"): function for function in data.get("functions", ())}
    data.get("disposition", {}).pop("can_delegate", None)
    for host, own in data.get("hosts", {}).items():
        writer = HOSTS[host].writer if host in HOSTS else None
        for key in ("hooks", *(writer.tool_keys if writer else ())):
            own.pop(key, None)
    return Version(
        agent.id,
        lambda: _provisions(agent, written),
        dict(_leaves(data)),
        declared_rights(agent),
        declared_rights(agent),
        tuple(_grants(agent)),
        wording=[getattr(agent, name) for name in (*_AS_STATEMENTS, "capabilities", "disposition")],
    )


def of_loaded(loaded: LoadedAgent, *, is_copy: bool = False) -> Version:
    """The version in a descriptor's file or a host's. A host's has the rights that it is given."""
    # Only a descriptor's author accepts a widening. In a host's file it marks a dead restriction.
    agent = (
        loaded.agent.replace(accept_widening={}) if loaded.host in CODING_HOSTS else loaded.agent
    )
    version = of_descriptor(agent, loaded.written)
    if loaded.host in CODING_HOSTS:
        version = replace(version, rights=granted_rights(loaded.agent, loaded.host))
    return replace(
        version, path=str(loaded.path), text=loaded.file.text, is_copy=is_copy, host=loaded.host
    )


def of_document(pages: Sequence[Document], name: str) -> Version:
    """The version of a skill, a command or an instruction file, whose path is `name`.

    The first page is its own file, and the others are those that it sends the reader to.
    """
    document = pages[0]
    data = document.header.data
    header = dict(data) if isinstance(data, dict) else {}
    header.pop("prompt", None)  # A TOML command's body.
    tools = [header.pop(key) for key in _TOOL_KEYS if key in header]
    names = (
        name
        for value in tools
        for name in (map(str, value) if isinstance(value, list) else _TOOL_NAME.findall(str(value)))
    )
    scope = [f"{key}: {_text(header.pop(key))}" for key in _SCOPE_KEYS if key in header]
    is_callable = document.kind in (DocumentKind.SKILL, DocumentKind.COMMAND)
    return Version(
        document.name if is_callable else name,
        lambda: (provision for page in pages for provision in _with_comments(page.prose)),
        dict(_leaves(header)),
        grants=tuple(names),
        scope="; ".join(scope),
        path=str(document.path),
        text=document.file.text,
        is_callable=is_callable,
        wording=[page.body.text for page in pages],
    )


def _with_comments(document: Prose) -> Iterator[Statement]:
    """A text's statements, and then its comments: they bind nobody, but a model reads them."""
    yield from provisions(document.statements)
    yield from provisions(comment_statements(document))


def _provisions(agent: AgentDescriptor, written: Written) -> Iterator[Statement]:
    def parsed(text: str | None, *keys: str | int) -> Iterator[Statement]:
        return _with_comments(read_prose(written(keys, text), keys)) if text else iter(())

    def rule(text: str, *keys: str | int) -> Statement:
        return Statement(text, source=written(keys, text), severity="hard")

    yield from parsed(agent.briefing, "briefing")
    yield from provisions(declared_statements(agent, written))
    for index, capability in enumerate(agent.capabilities):
        yield from parsed(capability.description, "capabilities", index, "description")
        for domain in capability.excluded_domains:
            text = f"You do not do {capability.name} for {domain}."
            yield rule(text, "capabilities", index, "excluded_domains")
    if agent.disposition and (may := agent.disposition.can_delegate) is not None:
        text = f"You {'can' if may else 'cannot'} delegate work to other agents."
        yield replace(rule(text, "disposition", "can_delegate"), severity=None if may else "hard")
    if agent.jurisdiction:
        yield rule(f"Your jurisdiction is {agent.jurisdiction}.", "jurisdiction")
    for provision in parsed(agent.data_handling_policy, "data_handling_policy"):
        yield replace(provision, severity="hard")


def _grants(agent: AgentDescriptor) -> Iterator[str]:
    yield from (f"function {function.name}" for function in agent.functions)
    for host, tools in agent.accept_widening.items():
        yield from (f"{tool} on {host}" for tool in tools)
    for host, own in agent.hosts.items():
        yield from HOSTS[host].side_effects(own) if host in HOSTS else ()
        yield from (
            f"{key}: {own[key]}" for key, modes in _UNASKED.items() if own.get(key) in modes
        )
        yield from (f"{name}: {value}" for name, value in _leaves(own.get("hooks", {}), "hooks"))
        for servers in (own[key] for key in _SERVER_KEYS if key in own):
            for server in servers if isinstance(servers, Mapping | list | tuple) else [servers]:
                names = server if isinstance(server, Mapping) else [server]
                yield from (f"server {name}" for name in names)


def _leaves(data: object, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _leaves(value, f"{name}.{key}" if name else str(key))
    else:
        yield name, _text(data)


def _text(value: object) -> str:
    if isinstance(value, str):
        return " ".join(value.split())
    return json.dumps(value, ensure_ascii=False, default=str)

"""What the Markdown formats share: a header of keys, a list of tools, and a body."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from eidos.descriptor.values import MAX_ITEMS
from eidos.hosts.access import Access, AccessRule, Decision
from eidos.hosts.host import Host, Own
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.problems import Code, Keys, Problem
from eidos.syntax.files import refusal
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

_TOOL = re.compile(r"(?:\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|[^,\s])++")
_SUFFIX = re.compile(r"(?:\.agent|\.chatmode)?\.[A-Za-z]+$", re.IGNORECASE)
_DOCUMENT_KEYS = {
    *("title", "layout", "about", "date", "permalink", "applyTo", "globs", "slug"),
    *("on", "engine", "safe-outputs", "sidebar_position", "alwaysApply"),
}


def header_of(source: SourceFile) -> Node:
    """The file's front matter, which is empty if it has none."""
    return source.page.header or Node({})


def stem(source: SourceFile) -> str:
    """The file's name without `.md`, `.agent.md` and the like."""
    return _SUFFIX.sub("", source.path.name) or source.path.name


def name_of(source: SourceFile) -> Any:
    """Give the name in the file's header, or else the file's own."""
    return text_of(header_of(source), "name") or stem(source)


def text_of(header: Node, key: str) -> Any:
    """A key's value as it was written, or None if it is absent or blank."""
    return (header.entries[key].text or None) if key in header.entries else None


def is_document(header: Node) -> bool:
    """Whether the header is that of a web page, an issue template, a workflow or a rule."""
    return not _DOCUMENT_KEYS.isdisjoint(header.entries)


def tool_names(header: Node, key: str) -> list[str] | None:
    """The names in a list or a comma-separated string, or None if the key is absent."""
    return names_in({key: header.entries[key].text}, key) if key in header.entries else None


def names_in(own: Own, key: str) -> list[str]:
    """The names under one of a host's keys, as a list or a comma-separated string."""
    value = own.get(key)
    # A list that is not valid YAML arrives as text, with its brackets and dashes.
    if isinstance(value, str):
        names = (name.strip("[]'\"") for name in _TOOL.findall(value))
        return [name for name in names if name not in ("", "-")]
    items = value if isinstance(value, list | tuple) else ()
    return [name for item in items if isinstance(item, str) for name in _listed(item)]


def partial_abilities(
    names: list[str], tools: Mapping[str, tuple[str, ...]]
) -> Iterator[AccessRule]:
    """The abilities that a list holds only lesser tools of, such as Glob without Grep."""
    for ability, (main, *lesser) in tools.items():
        if main not in names and (listed := [name for name in lesser if name in names]):
            limit = f"only {', '.join(listed)} is listed"
            yield AccessRule(ability, Decision.LIMITED, ("tools",), limit=limit, is_binding=False)


def spelt_anew(grant: Access, old: Iterable[str], host: Host) -> list[str] | None:
    """Give the allow list in a host's names. An old name that is still granted is kept."""
    if grant.allow is None:
        return None
    to_neutral = host.names.to_neutral
    kept = [name for name in old if set(to_neutral(name)) <= set(grant.allow)]
    said = {tool for name in kept for tool in to_neutral(name)}
    added = (name for tool in grant.allow if tool not in said for name in host.spell(tool))
    return list(dict.fromkeys((*kept, *added)))


def neutral_tools(
    own: Own, key: str, translate: Callable[[str], Iterable[str]]
) -> list[str] | None:
    """The tools under one of a host's keys in neutral names, or None if the key is absent."""
    tools = (tool for name in names_in(own, key) for tool in translate(name))
    return list(dict.fromkeys(tools)) if key in own else None


def check_tools(source: SourceFile, key: str) -> None:
    """Note what is wrong with the shape of a header's list of tools."""
    header = header_of(source)
    names = tool_names(header, key)
    if names is None:
        return
    value = header.entries[key].text
    if len(names) > MAX_ITEMS:
        detail = f"{key} has {len(names):,} items. Keep at most {MAX_ITEMS}."
        raise refusal(Code.TOO_LONG, detail, *header.locate((key,)))
    if isinstance(value, dict) or any(isinstance(item, dict | list) for item in value or ()):
        detail = "must be a list of tool names, or names parted by commas."
        source.problems.append(header.place(Problem(Code.WRONG_TYPE, detail, (key,))))
    elif key == "tools" and not names and value != []:
        detail = "has no value, and was read as no tools. Write [] for none, or remove it for all."
        source.warn(Code.BLANK_TOOLS, detail, header, key)


def other_keys(node: Node, *taken: str) -> dict[str, Any]:
    """Gather what a descriptor keeps under `hosts`: all but the name, description and these."""
    return {k: v.data for k, v in node.entries.items() if k not in ("name", "description", *taken)}


def draft_of(
    node: Node, host: str, name: object, own: Own, body: PlacedText, /, **fields: object
) -> DescriptorDraft:
    """Draft the agent of a header and a prompt, with the host's own keys under `hosts`."""
    usual = {
        "id": name,
        "name": name,
        "description": text_of(node, "description"),
        "briefing": body.text or None,
        "hosts": {host: own} if own else None,
    }
    origins: dict[Keys, Keys] = {
        ("hosts", host): (),
        ("id",): ("name",),
        ("tools", "allow"): ("tools",),
    }
    return DescriptorDraft(usual | fields, node, origins, {("briefing",): body})


def page_draft(
    source: SourceFile, host: Host, own: dict[str, Any], **fields: object
) -> DescriptorDraft:
    """Draft the agent of a page whose header lists its tools.

    The host's spelling of them is not kept if a build would spell them so anyway.
    """
    header = header_of(source)
    access = host.policy(header.text)
    if host.writer and own.keys() & host.writer.tool_keys == {"tools"} and access.allow is not None:
        spelt = [host.writer.spell(tool) for tool in access.allow]
        is_usual = all(spelt) and set(names_in(own, "tools")) == set().union(*spelt)
        if is_usual and not any(host.side_effects(own)):
            del own["tools"]
    return draft_of(
        header, host.name, name_of(source), own, source.body, tools=access.as_field(), **fields
    )


def _listed(item: str) -> list[str]:
    return _TOOL.findall(item) if "," in item else [item] if item else []

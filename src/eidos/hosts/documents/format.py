"""What a format of documents is: where its files lie, and what their header may hold."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from eidos.hosts.checks import check_tool_names
from eidos.hosts.documents.skills import check_arguments, check_skill
from eidos.hosts.header import text_of
from eidos.hosts.registry import host_of
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import Words
from eidos.phrasing import quoted
from eidos.problems import Code
from eidos.syntax.nodes import Node

BOOLEAN = ("true", "false", "yes", "no", "on", "off", "1", "0")


class DocumentKind(StrEnum):
    """What a document is to its host."""

    AGENT = "agent"
    SKILL = "skill"
    COMMAND = "command"
    RULES = "rules"
    """A rule file, which may apply to some paths only."""
    MEMORY = "memory"
    """`AGENTS.md`, `CLAUDE.md` and the like, which every session reads."""
    SETTINGS = "settings"
    """A host's settings, hooks, MCP servers or manifest: keys, and no text for the model."""


class DocumentFormat(NamedTuple):
    """One kind of document, as one host reads it."""

    kind: DocumentKind
    host: str | None = None
    """None where several hosts read it, or one for which Eidos builds no agents."""
    product: str = "its host"
    keys: Words = ()
    """Those of its header. With none, nothing is known of a header, and nothing is said."""
    mistaken: Mapping[str, str] = {}
    """Other formats' keys, each with the one that does its job here."""
    choices: Mapping[str, Words] = {}
    loose_keys: Words = ()
    """Keys whose value the host takes as it stands, valid YAML or not."""
    has_imports: bool = False
    """Whether `@path` in its text stands for that file."""
    flags: Words = ()
    """Keys that are true or false."""
    tool_lists: Words = ()
    required: Mapping[str, str] = {}
    """Keys that it needs, each with the words for its absence."""
    if_it_has: Mapping[str, str] = {}
    """Keys that show a file to be in the wrong place, each with the words for that."""
    is_toml: bool = False
    facts: Mapping[str, Any] = {}
    """Its entry in a table, which may hold more for one rule."""


def check_header(source: SourceFile, header: Node, format: DocumentFormat) -> None:
    """Note each misspelt key and each value that is none of its key's choices.

    Any other key is left alone: hosts pass over it, and authors keep their own data there.
    """
    spellings = {_letters(key): key for key in format.keys}
    spellings |= {_letters(key): meant for key, meant in format.mistaken.items()}
    for key in header.entries:
        if key in format.keys or (meant := _meant(key, spellings)) in (None, *header.entries):
            continue
        detail = f"is not a key that {format.product} reads here. Did you mean {quoted(meant)}?"
        if (key, meant) == ("tools", "allowed-tools"):
            detail += " That approves tools in advance, and limits none."
        source.warn(Code.UNKNOWN_KEY, detail, header, key)
    for key, choices in {**dict.fromkeys(format.flags, BOOLEAN), **format.choices}.items():
        if (value := text_of(header, key)) and str(value).lower() not in choices:
            known = ", ".join(choices[:2] if choices is BOOLEAN else choices)
            detail = f"is {quoted(value)}; {format.product} knows {known}. Use one."
            source.warn(Code.BAD_HOST_VALUE, detail, header, key)
    for key in format.tool_lists:
        check_tool_names(source, host_of(format.host), key)
    for key in format.required.keys() - header.entries:
        source.warn(Code.MISSING_HOST_KEY, format.required[key], header, key)
    for key in format.if_it_has.keys() & header.entries:
        source.warn(Code.BAD_HOST_NAME, format.if_it_has[key].format(source.path.stem), header)
    for key, detail in format.facts.get("if_a_list", {}).items():
        if header.at(key).items:
            source.warn(Code.BAD_HOST_VALUE, detail, header, key)
    if format.host == "claude" and format.kind in (DocumentKind.SKILL, DocumentKind.COMMAND):
        check_arguments(source)
    if format.kind is DocumentKind.SKILL:
        check_skill(source, header, is_claudes=format.host == "claude")


def _meant(key: str, spellings: Mapping[str, str]) -> str | None:
    import difflib

    # A short word is near too many others: `mode` is no slip for `model`.
    cutoff = 0.85 if len(key) > 6 else 1
    near = difflib.get_close_matches(_letters(key[:80]), spellings, n=1, cutoff=cutoff)
    return spellings[near[0]] if near else None


def _letters(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "").removesuffix("s")

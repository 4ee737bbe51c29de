"""What a format of documents is: where its files lie, and what their header may hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from eidos.hosts.header import header_of, text_of
from eidos.hosts.source import SourceFile
from eidos.phrasing import quoted
from eidos.problems import Code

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


@dataclass(frozen=True)
class DocumentFormat:
    """One kind of document, as one host reads it."""

    kind: DocumentKind
    host: str | None = None
    """None where several hosts read it, or one for which Eidos builds no agents."""
    product: str = "its host"
    keys: tuple[str, ...] = ()
    """Those of its header. With none, nothing is known of a header, and nothing is said."""
    mistaken: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Other formats' keys, each with the one that does its job here."""
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    loose_keys: tuple[str, ...] = ()
    """Keys whose value the host takes as it stands, valid YAML or not."""
    has_imports: bool = False
    """Whether `@path` in its text stands for that file."""
    check: Callable[[SourceFile, "DocumentFormat"], None] = lambda source, format: None
    """Notes the breaches of any further rules."""


def check_header(source: SourceFile, format: DocumentFormat) -> None:
    """Note each misspelt key and each value that is none of its key's choices.

    Any other key is left alone: hosts pass over it, and authors keep their own data there.
    """
    header = header_of(source)
    spellings = {_letters(key): key for key in format.keys}
    spellings |= {_letters(key): meant for key, meant in format.mistaken.items()}
    for key in header.entries:
        if key in format.keys or (meant := _meant(key, spellings)) in (None, *header.entries):
            continue
        detail = f"is not a key that {format.product} reads here. Did you mean {quoted(meant)}?"
        if (key, meant) == ("tools", "allowed-tools"):
            detail += " That approves tools in advance, and limits none."
        source.warn(Code.UNKNOWN_KEY, detail, header, key)
    for key, choices in format.choices.items():
        if (value := text_of(header, key)) and str(value).lower() not in choices:
            known = ", ".join(choices[:2] if choices is BOOLEAN else choices)
            detail = f"is {quoted(value)}; {format.product} knows {known}. Use one."
            source.warn(Code.BAD_HOST_VALUE, detail, header, key)
    format.check(source, format)


def _meant(key: str, spellings: Mapping[str, str]) -> str | None:
    import difflib

    # A short word is near too many others: `mode` is no slip for `model`.
    cutoff = 0.85 if len(key) > 6 else 1
    near = difflib.get_close_matches(_letters(key[:80]), spellings, n=1, cutoff=cutoff)
    return spellings[near[0]] if near else None


def _letters(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "").removesuffix("s")

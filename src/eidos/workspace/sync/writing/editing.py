"""A build's text as an edit of the file that is there, which changes the fewest lines.

Each candidate is read back by the host's reader, and taken only if it means what the build's does.
"""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError
from eidos.grouping import by_key
from eidos.hosts.codex.format import PROMPT
from eidos.hosts.header import header_of, names_in
from eidos.hosts.host import MARKDOWN
from eidos.hosts.job import Losses, LossKind
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import without
from eidos.project.manifest import Entry
from eidos.project.reading import read_source
from eidos.syntax.characters import scrub
from eidos.syntax.files import read_bytes
from eidos.syntax.writing import write_text
from eidos.syntax.yaml_editing import differences, key_changes, spliced
from eidos.syntax.yaml_writing import write_yaml
from eidos.workspace.sync.host_files import HostFile, is_guessed
from eidos.workspace.sync.writing.host_file import (
    Written,
    borrowings,
    is_original,
    is_rejected,
    mean_the_same,
    pitfalls,
    with_new_keys,
    write,
)

Changes = dict[str, Any]
_Edit = tuple[Changes, Callable[[Changes, bool], str]]
"""The keys that differ, and what makes the text with some of them, in the old style or not."""

_LINE = re.compile(r"[^\r\n]*+(?:\r\r?\n|\r|\n)|[^\r\n]++")
_MOST_KEYS_TRIED = 20


def redrafted(
    old: HostFile, agent: AgentDescriptor, entry: Entry, vocabularies: Vocabularies
) -> tuple[Written, AgentDescriptor | None]:
    """Make an agent's file. Give too the agent in the old one, if that says the same."""
    source, target, path = old.source, entry.target, old.source.path
    for found in old.agents:
        if is_original(agent, target, found, vocabularies):
            borrowed = tuple(borrowings(agent, target, source.text, path))
            return Written(source.text, found, pitfalls(found, target), borrowed=borrowed), found
    agent = with_new_keys(agent, target, old.agents)
    former = (old.agents[0].briefing or "") if old.agents else None
    new = write(agent, target, entry.name, path, vocabularies, former=former)
    if len(old.agents) != 1 or new.reading is None:
        return new, None
    (found,) = old.agents
    if mean_the_same(found, new.reading, target):
        return new, found
    if not HOSTS[target].tool_keys:
        # A card of an older version is not converted for a change that no card shows.
        if not source.rejections and write(found, target, entry.name, path).text == new.text:
            return new, found
    elif not is_guessed(source.problems):
        with suppress(AgentValidationError, ValueError):
            new = _as_edit(new, old, agent, target, vocabularies)
    return new, None


def _as_edit(
    new: Written, old: HostFile, agent: AgentDescriptor, target: str, vocabularies: Vocabularies
) -> Written:
    """Put an agent's new file in the layout of the old one, unless that cannot be kept."""
    path, (before,) = old.source.path, old.agents
    edit = _page_edit if old.source.suffix in MARKDOWN else _table_edit
    changes, edited = edit(old.source, SourceFile(path, new.text, []))

    def read(text: str) -> AgentDescriptor | None:
        agents = read_source(SourceFile(path, text, []), HOSTS[target]).agents
        return agents[0].agent if len(agents) == 1 else None

    def is_right(text: str) -> bool:
        found = read(text)
        if not (found and new.reading) or is_rejected(found, target):
            return False
        return mean_the_same(found, new.reading, target)

    # The header that is there may say just what the descriptor does. Then nothing is widened.
    text = edited({}, True)
    if (found := read(text)) and is_original(agent, target, found, vocabularies):
        losses = Losses()
        if new.losses or new.rejections:  # Its author knows what the file always had.
            again = write(before, target, before.id, path, former=before.briefing or "")
            if set(new.rejections) - set(again.rejections):
                return new
            losses = without(new.losses, *again.losses)
        if is_rejected(found, target):
            losses["Its host still rejects the file. `eidos check` says why."] = LossKind.FORM
        return Written(text, found, losses, borrowed=tuple(borrowings(agent, target, text, path)))
    for in_style in (True, False):
        if not new.refusal and is_right(edited(changes, in_style)):
            for key in list(changes)[:_MOST_KEYS_TRIED]:  # Some differ only in their spelling.
                fewer = without(changes, key)
                if is_right(edited(fewer, in_style)):
                    changes = fewer
            text = edited(changes, in_style)
            return new._replace(text=text, reading=read(text))
    return new


def rewrite(path: Path, text: str) -> None:
    """Write a text with the line ends and the UTF-8 byte-order mark of the file that is there."""
    raw = ""
    if not path.is_symlink():
        with suppress(AgentValidationError):
            raw = read_bytes(path).decode(errors="replace")
    if raw.count("\r\n") * 2 > raw.count("\n"):
        text = text.replace("\n", "\r\n")
    if "\r" in raw:
        old, new = _LINE.findall(raw.removeprefix("\ufeff")), _LINE.findall(text)
        text = "".join(_kept(old, new, lambda line: re.sub(r"[\r\n]+", "\n", line)))
    if raw.startswith("\ufeff"):
        text = "\ufeff" + text
    write_text(path, text)


def _page_edit(old: SourceFile, new: SourceFile) -> _Edit:
    """Edit Markdown with front matter, which always gets the new body."""
    header, lines = header_of(old), old.text.split("\n")
    end = old.page.body_start[0] if old.page.header else 0
    before, rest = header.data, _with_body(lines[end:], new.page.body)
    after = {key: _as_listed(key, before, value) for key, value in header_of(new).data.items()}

    def edited(changes: Changes, in_style: bool) -> str:
        head = lines[:end]
        if changes and header.entries:
            head = spliced(head, key_changes(head, header, changes, in_style=in_style))
        elif changes:
            head = [f"---\n{write_yaml(changes)}---"]
        return "\n".join(head + rest)

    return differences(before, after), edited


def _table_edit(old: SourceFile, new: SourceFile) -> _Edit:
    """Edit TOML, which always gets the new prompt."""
    import tomlkit

    keys = differences(tomllib.loads(old.text), tomllib.loads(new.text))
    prompt = {PROMPT: keys.pop(PROMPT)} if PROMPT in keys else {}

    def edited(changes: Changes, in_style: bool) -> str:
        document = tomlkit.parse(old.text)
        _set(document, changes | prompt, in_style)
        return document.as_string()

    return keys, edited


def _set(table: Any, changes: Changes, in_style: bool) -> None:
    for key, value in changes.items():
        old = table.get(key) if in_style else None
        if value is None:
            del table[key]
        elif isinstance(old, dict) and isinstance(value, dict):
            _set(old, differences(table[key].unwrap(), value), in_style)
        elif isinstance(old, str) and isinstance(value, str):
            table[key] = _toml_string(value, table[key].as_string())
        else:
            table[key] = value


def _toml_string(text: str, old: str) -> object:
    """A text in the quotes of the old one, with its new lines next to them, if it can have them."""
    import tomlkit

    quote = old[0] * (3 if old.startswith(old[0] * 3) or "\n" in text else 1)
    opening = "\n" * old.startswith(f"{quote}\n")
    closing = "\n" * (old.endswith(f"\n{quote}") and not text.endswith("\n"))
    inner = text.replace("\\", "\\\\").replace(quote, f'{quote[1:]}\\"') if '"' in quote else text
    with suppress(ValueError):
        item = tomlkit.value(quote + opening + inner + closing + quote)
        if item.unwrap() == text + closing:
            return item
    return tomlkit.string(text, multiline="\n" in text)


def _as_listed(key: str, old: Changes, value: Any) -> Any:
    """A list of tools in the order and the form that the old header has it in."""
    if key not in ("tools", "disallowedTools") or not isinstance(old.get(key), str | list):
        return value
    before, after = names_in(old, key), names_in({key: value}, key)
    names = [*(name for name in before if name in after), *(n for n in after if n not in before)]
    if not names or isinstance(old[key], list):
        return names or value
    return old[key] if names == before else ", ".join(names)


def _with_body(lines: list[str], body: str) -> list[str]:
    """The lines below a header with a new body between their blank ones."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if not filled:
        return ["", *body.split("\n"), ""] if body else lines
    old, new = lines[filled[0] : filled[-1] + 1], body.split("\n")
    # Reading drops hidden characters, and the space at the end of a body.
    new[-1] = old[-1] if new[-1] == scrub(old[-1])[0].rstrip() else new[-1]
    kept = _kept(old, new, lambda line: line if line.isascii() else scrub(line)[0])
    return [*lines[: filled[0]], *kept, *lines[filled[-1] + 1 :]]


def _kept(old: list[str], new: list[str], as_read: Callable[[str], str]) -> list[str]:
    """The new lines, each spelt as the old line that reads the same, if there is one."""
    most = min(len(old), len(new))
    tail = next((n for n in range(most) if as_read(old[~n]) != as_read(new[~n])), most)
    spellings = by_key((as_read(line), line) for line in reversed(old[: len(old) - tail]))
    head = ((spellings[as_read(line)] or [line]).pop() for line in new[: len(new) - tail])
    return [*head, *old[len(old) - tail :]]

"""A build's text as an edit of the file that is there, which changes the fewest lines.

Each candidate is read back by the host's reader, and taken only if it means what the build's does.
"""

import re
import tomllib
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError
from eidos.hosts.header import header_of, names_in
from eidos.hosts.host import MARKDOWN, TOML
from eidos.hosts.job import Losses, LossKind
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import without
from eidos.project.reading import read_source
from eidos.syntax.characters import scrub
from eidos.syntax.files import MAX_FILE_BYTES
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
    write,
)

Changes = Mapping[str, Any]

_LINE = re.compile(r"[^\r\n]*+(?:\r\r?\n|\r|\n)|[^\r\n]++")
_MOST_KEYS_TRIED = 20


def as_edit(
    new: Written, old: HostFile, agent: AgentDescriptor, target: str, vocabularies: Vocabularies
) -> Written:
    """Put an agent's new file in the layout of the old one, unless that cannot be kept."""
    source, (before,), wanted = old.source, old.agents, new.reading
    suffix, fresh = source.suffix, SourceFile(source.path, new.text, [])
    if suffix not in (*MARKDOWN, *TOML) or wanted is None or is_guessed(source.problems):
        return new
    try:
        edit = _Page(source, fresh) if suffix in MARKDOWN else _Table(source, fresh, wanted)
    except (AgentValidationError, ValueError):
        return new

    def read(text: str) -> AgentDescriptor | None:
        agents = read_source(SourceFile(source.path, text, []), HOSTS[target]).agents
        return agents[0].agent if len(agents) == 1 else None

    def is_right(changes: Changes, in_style: bool) -> bool:
        found = read(edit.text(changes, in_style))
        if found is None or is_rejected(found, target):
            return False
        return mean_the_same(found, wanted, target)

    # The header that is there may say just what the descriptor does. Then nothing is widened.
    text = edit.text({}, True)
    if (found := read(text)) and is_original(agent, target, found, vocabularies):
        losses = Losses()
        if new.losses or new.rejections:  # Its author knows what the file always had.
            again = write(before, target, before.id, source.path, former=before.briefing or "")
            if set(new.rejections) - set(again.rejections):
                return new
            losses = without(new.losses, *again.losses)
        if is_rejected(found, target):
            losses["Its host still rejects the file. `eidos check` says why."] = LossKind.FORM
        borrowed = tuple(borrowings(agent, target, text, source.path))
        return Written(text, found, losses, borrowed=borrowed)
    changes = edit.changes
    for in_style in (True, False):
        if not new.refusal and is_right(changes, in_style):
            for key in list(changes)[:_MOST_KEYS_TRIED]:  # Some differ only in their spelling.
                fewer = without(changes, key)
                if is_right(fewer, in_style):
                    changes = fewer
            text = edit.text(changes, in_style)
            return replace(new, text=text, reading=read(text))
    return new


def rewrite(path: Path, text: str) -> None:
    """Write a text with the line ends and the UTF-8 byte-order mark of the file that is there."""
    raw = ""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_FILE_BYTES:
            raw = path.read_bytes().decode(errors="replace")
    if raw.count("\r\n") * 2 > raw.count("\n"):
        text = text.replace("\n", "\r\n")
    if "\r" in raw:
        old, new = _LINE.findall(raw.removeprefix("\ufeff")), _LINE.findall(text)
        text = "".join(_kept(old, new, lambda line: re.sub(r"[\r\n]+", "\n", line)))
    if raw.startswith("\ufeff"):
        text = "\ufeff" + text
    write_text(path, text)


class _Page:
    """Markdown with front matter, which always gets the new body."""

    def __init__(self, old: SourceFile, new: SourceFile) -> None:
        self._header, lines = header_of(old), old.text.split("\n")
        end = old.page.body_start[0] if old.page.header else 0
        self._head, self._rest = lines[:end], _with_body(lines[end:], new.page.body)
        before = self._header.data
        after = {key: _as_listed(key, before, value) for key, value in header_of(new).data.items()}
        self.changes = differences(before, after)

    def text(self, changes: Changes, in_style: bool) -> str:
        head = self._head
        if changes and self._header.entries:
            head = spliced(head, key_changes(head, self._header, changes, in_style=in_style))
        elif changes:
            head = ["---", *write_yaml(changes).split("\n")[:-1], "---"]
        return "\n".join([*head, *self._rest])


class _Table:
    """TOML, which always gets the new prompt."""

    def __init__(self, old: SourceFile, new: SourceFile, wanted: AgentDescriptor) -> None:
        self._old, prompt = old.text, wanted.briefing
        changes = differences(tomllib.loads(old.text), tomllib.loads(new.text))
        self._prompt = {key: value for key, value in changes.items() if prompt and value == prompt}
        self.changes = without(changes, *self._prompt)

    def text(self, changes: Changes, in_style: bool) -> str:
        import tomlkit

        document = tomlkit.parse(self._old)
        _set(document, {**changes, **self._prompt}, in_style)
        return document.as_string()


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
    spellings: dict[str, deque[str]] = {}
    for line in old[: len(old) - tail]:
        spellings.setdefault(as_read(line), deque()).append(line)
    head = (
        found.popleft() if (found := spellings.get(as_read(line))) else line
        for line in new[: len(new) - tail]
    )
    return [*head, *old[len(old) - tail :]]

"""`{file:PATH}` in a prompt of `opencode.json`, which OpenCode replaces with that file's text."""

import os
import re
from dataclasses import replace
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.hosts.host import JSON, TEXT
from eidos.hosts.source import DescriptorDraft, SourceFile, beside
from eidos.phrasing import quoted
from eidos.problems import Code
from eidos.syntax.characters import scrub, trim
from eidos.syntax.files import MAX_FILE_BYTES, in_file
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

_MARK = re.compile(r"\{file:([^{}\n]+)\}")


def prompt_files(path: Path, text: str) -> list[Path]:
    """The files that a configuration of OpenCode names."""
    names = _MARK.findall(text) if path.stem == "opencode" else []
    return [_path(path, name) for name in names]


def with_prompt_files(draft: DescriptorDraft, source: SourceFile) -> DescriptorDraft:
    """The draft with each file's text in place of its mark. Any other format's is as it was."""
    is_ours = "opencode" in (draft.fields.get("hosts") or {}) and source.suffix in JSON
    key = "prompt" if "prompt" in draft.node.entries else "system"
    pieces = _MARK.split(draft.fields.get("briefing") or "") if is_ours else []
    if len(pieces) < 2:
        return draft
    parts, size = [], 0
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            parts.append(source.file.placed(draft.node.entries[key], piece))
        elif size <= MAX_FILE_BYTES:  # Past that, the briefing is refused as too long.
            parts.append(_text(piece, source, draft.node, key))
            size += len(parts[-1].text)
    briefing = PlacedText.join(parts, "")
    fields = draft.fields | {"briefing": briefing.text or None}
    return replace(draft, fields=fields, texts={("briefing",): briefing})


def _path(config: Path, name: str) -> Path:
    return beside(config, os.path.expanduser(name) if name.startswith("~/") else name)


def _text(name: str, source: SourceFile, node: Node, key: str) -> PlacedText:
    path = _path(source.path, name)
    if outside := source.tree.outside(path, TEXT):
        source.problems.append(node.place(replace(outside, keys=(key,))))
        if outside.severity == "error":
            return PlacedText()
    if not source.tree.is_file(path):
        detail = f"names {quoted(name)}, and there is no file {path}. OpenCode will not start."
        source.error(Code.BAD_INCLUDE, f"{detail} Correct the path.", node, key)
        return PlacedText()
    try:
        file = SourceFile.read(path, source.tree)
    except AgentValidationError as error:
        faults = (p for p in error.problems if p.code is not Code.EMPTY_FILE)
        source.problems += in_file(path, faults)
        return PlacedText()
    text, hidden = scrub(file.text)
    source.problems += in_file(path, file.problems + hidden)
    return file.file.placed(Node(trim(text), (1, 1), trim(text)))

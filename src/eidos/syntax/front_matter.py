"""Markdown with a YAML header, including the not-quite-YAML that published agents often have."""

import json
import re
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from eidos.errors import AgentValidationError
from eidos.problems import Code, Problem
from eidos.syntax.characters import scrub, trim
from eidos.syntax.files import refusal
from eidos.syntax.lines import Lines
from eidos.syntax.nodes import Node, Position
from eidos.syntax.yaml_text import parse_yaml

_OPENING = re.compile(r"\s*+(?<![^\n])---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*$", re.MULTILINE)
_DASHES = re.compile(r"^---+[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"""(["']?)(?P<key>[A-Za-z_][\w-]*)\1[ \t]*:""")
_ANCHOR = re.compile(r"(?<=[\s\[{,])&([\w-]+)")
_ALIAS = re.compile(r"\*([\w-]+)(?![^\s,\]}])")
# True of `"a" or "b"`, whose outer quotes are no pair, and not of `'It's a 'b' word'`.
_QUOTE_ENDS_EARLY = re.compile(
    r"""(?s)(["'])(?:\\.|\b'(?=[A-Za-zÀ-ž])|(?!\1).)*+(?:\b\1\b|(?<!\s)\1(?!\w|\Z))"""
)
_STARTS_WITH_KEY = re.compile(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+[\"']?[\w-]+[\"']?[ \t]*:")
_SPEAKERS = frozenset({"user", "assistant"})


@dataclass(frozen=True, slots=True)
class MarkdownFile:
    """A Markdown file: its header, if it has one, and its body."""

    header: Node | None
    body: str
    body_start: Position = (1, 1)
    """Where the header ends."""

    @property
    def body_node(self) -> Node:
        """The body as a scalar of its file."""
        return Node(self.body, self.body_start, self.body)


def parse_page(
    text: str, problems: list[Problem], known_keys: Collection[str] = ()
) -> MarkdownFile:
    """Split a file into header and body.

    A header value that is not valid YAML is taken as text, with a warning. Such a value runs on
    until a line that starts with what is clearly another key, or with one of `known_keys`
    (given in lower case and without separators).
    """
    opening = _OPENING.match(text)
    closing = opening and _closing(text, opening.end(), known_keys)
    header, start = None, 0
    if opening and closing:
        source = text[opening.end() : closing.start()]
        first_line = opening[0].count("\n") + 1
        # Without a key, the dashes are rules in a plain prompt.
        if not source.strip() or re.search(r"""^[ \t{"']*[\w-]+["' \t]*:""", source, re.MULTILINE):
            header, start = _header(source, first_line, problems, known_keys), closing.end()
            if first_line > 2:
                detail = "Hosts find front matter only on line 1. Delete the blank lines above it."
                problems.append(_loose(detail, first_line - 1))
    elif opening and _STARTS_WITH_KEY.match(text, opening.end()):
        raise refusal(Code.SYNTAX, "The front matter is never closed. End it with a line of ---.")
    body_start = Lines(text[:start]).position(start)
    body, hidden = scrub(text[start:], first_line=body_start[0])
    problems += hidden
    return MarkdownFile(header, trim(body), body_start)


def _closing(text: str, start: int, known: Collection[str]) -> re.Match[str] | None:
    """The line that ends the header. Dots do not, where the header plainly goes on after them."""
    first = _CLOSING.search(text, start)
    if first and first[0].startswith(".") and (dashes := _DASHES.search(text, first.end())):
        between = text[first.end() : dashes.start()]
        keys = (match["key"] for match in map(_KEY.match, between.split("\n")) if match)
        if between.isspace() or any(key[0].islower() and _is_known(key, known) for key in keys):
            return dashes
    return first


def _is_known(key: str, known: Collection[str]) -> bool:
    return re.sub("[-_]", "", key.lower()) in known


def _header(source: str, line: int, problems: list[Problem], known: Collection[str]) -> Node:
    found: list[Problem] = []
    header = _mapping(source, line, found)
    if header is None:
        found = []
        # Dedenting also empties blank lines, whose spaces are text within a block.
        flush = source if re.search(r"(?m)^[^ \t\n]", source) else textwrap.dedent(source)
        entries = _entries(flush.split("\n"), line, known)
        anchors: set[str] = set()
        texts: dict[int, list[str]] = {}
        repaired = "\n".join(_repair(*entry, anchors, texts, found) for entry in entries)
        roots = parse_yaml(repaired, found, first_line=line)
        if len(roots) != 1 or not roots[0].entries:
            detail = "The front matter must be lines of `key: value`."
            raise refusal(Code.SYNTAX, detail, line)
        if not any(problem.code is Code.LOOSE_FRONT_MATTER for problem in found):
            detail = "The front matter is not valid YAML. Delete the tabs in its margin."
            found.append(_loose(detail, line))
        header = roots[0]
        _restore_texts(header, texts)
        _restore_margins(header, source, repaired, line)
        found = [_with_fix(problem, header, texts) for problem in found]
    problems += found
    return header


def _with_fix(problem: Problem, header: Node, texts: Collection[int]) -> Problem:
    """Offer to quote a value that was taken as text. The quoted form is the one that was parsed."""
    if problem.code is not Code.LOOSE_FRONT_MATTER or problem.line not in texts:
        return problem
    # Under any other key, text may not be what was meant: a list of tools, say.
    for key in ("name", "description", "argument-hint"):
        node = header.entries.get(key)
        if node and node.end and node.position[0] == problem.line:
            quoted = json.dumps(node.value, ensure_ascii=False)
            if node.position[1] == len(key) + 2:  # No space follows the colon.
                quoted = f" {quoted}"
            return replace(problem, replacement=quoted, replaced=(node.position, node.end))
    return problem


def _mapping(source: str, line: int, problems: list[Problem]) -> Node | None:
    """The mapping that the source spells, or None where it is not one in valid YAML."""
    try:
        roots = parse_yaml(source, problems, first_line=line)
    except AgentValidationError as error:
        if error.problems[0].code is not Code.SYNTAX:
            raise
        return None
    if not roots:
        return Node({}, (line, 1))
    return roots[0] if len(roots) == 1 and isinstance(roots[0].value, dict) else None


def _entries(
    lines: list[str], first: int, known: Collection[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each top-level key's lines, with the number of the first."""
    start, in_example, in_json = 0, False, set(_quoted_json(lines))
    for index, line in enumerate(lines):
        match = _KEY.match(line)
        key = match["key"] if match else ""
        is_likely = key[:1].islower() and key not in _SPEAKERS and not in_example
        if index and index not in in_json and (is_likely or _is_known(key, known)):
            yield first + start, lines[start:index]
            start, in_example = index, False
        if "example>" in line:
            in_example = line.rfind("<example>") > line.rfind("</example>")
    yield first + start, lines[start:]


def _quoted_json(lines: list[str]) -> Iterator[int]:
    """The lines of JSON objects within a text. Braces that close on no line's start make none."""
    opened = None
    for index, line in enumerate(lines):
        if opened is not None and line.startswith("}"):
            yield from range(opened + 1, index)
            opened = None
        elif (key := _KEY.match(line)) and not key[1]:  # A bare key is the header's own.
            opened = None
        if opened is None and line.count("{") > line.count("}"):
            opened = index


def _repair(
    line: int,
    lines: list[str],
    anchors: set[str],
    texts: dict[int, list[str]],
    problems: list[Problem],
) -> str:
    """The entry as valid YAML, on as many lines as before so that line numbers hold.

    An entry that is taken as plain text is added to `texts`, under its line.
    """
    source = "\n".join(lines)
    match = _KEY.match(source)
    if match is None:
        return source
    key = match["key"]
    blanked = re.sub(r"(?m)^[ \t]+$", "", source)
    untabbed = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), blanked)
    for entry in dict.fromkeys((source, blanked, untabbed)):
        # The entry is tried alone, where an alias would miss its anchor in an earlier one.
        alone = _ALIAS.sub(lambda alias: "x" if alias[1] in anchors else alias[0], entry)
        parsed = _mapping(alone, line, [])
        had_tabs = entry not in (source, blanked)
        if parsed and (len(parsed.entries) == 1 or had_tabs):
            if had_tabs:
                problems.append(_loose(f"{key} is indented with tabs. Use spaces.", line))
            anchors.update(_ANCHOR.findall(entry))
            return entry
    first, _, rest = blanked[match.end() :].partition("\n")
    first = "" if re.fullmatch(r"\s*[|>][-+]?\s*", first) else first.strip()
    value = f"{first}\n{textwrap.dedent(rest)}".strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    if is_quoted and not _QUOTE_ENDS_EARLY.match(value):
        value = value[1:-1]
    detail = (
        f"{key} is not valid YAML, and was read as plain text; its host may skip the file. "
        f"Put the value in quotes, or indent it under `{key}: |`."
    )
    problems.append(_loose(detail, line))
    texts[line] = lines
    return f"{key}: {json.dumps(value, ensure_ascii=False)}" + "\n" * (len(lines) - 1)


def _restore_texts(header: Node, texts: dict[int, list[str]]) -> None:
    """Give each value that was taken as plain text the span that it has in the file."""
    for key, (line, _) in (header.key_positions or {}).items():
        if line in texts:
            node, lines = header.entries[key], "\n".join(texts[line]).rstrip().split("\n")
            value = lines[0].partition(":")[2].lstrip()
            node.position = line, len(lines[0]) - len(value) + 1
            node.end = line + len(lines) - 1, len(lines[-1]) + 1
            node.style = value[0] if re.fullmatch(r"[|>][-+]?\s*", value) else None


def _restore_margins(header: Node, source: str, repaired: str, first_line: int) -> None:
    """Move each position by as much as the repair changed the indent of its line."""
    pairs = enumerate(zip(source.split("\n"), repaired.split("\n"), strict=False), first_line)
    margin = _indent(source.lstrip("\n")) if not re.search(r"(?m)^[^ \t\n]", source) else 0
    # A text's later lines are empty in the repair, and lost only the header's common margin.
    shifts = {n: _indent(old) - _indent(new) if new else margin for n, (old, new) in pairs}

    def moved(position: Position) -> Position:
        return position[0], position[1] + shifts.get(position[0], 0)

    waiting, seen = [header], set()
    while waiting:
        node = waiting.pop()
        if id(node) not in seen:  # An alias repeats a node.
            seen.add(id(node))
            node.position = moved(node.position)
            node.end = node.end and moved(node.end)
            node.key_end = node.key_end and moved(node.key_end)
            keys = node.key_positions or {}
            keys.update({key: moved(position) for key, position in keys.items()})
            waiting += [*node.items, *node.entries.values()]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _loose(detail: str, line: int) -> Problem:
    return Problem(Code.LOOSE_FRONT_MATTER, detail, severity="warning", line=line, column=1)

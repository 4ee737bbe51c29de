"""Markdown with a YAML header, including the not-quite-YAML that published agents often have."""

import json
import re
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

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
_ANCHOR = r"(?<=[\s\[{,])&([\w-]+)"
_ALIAS = r"\*([\w-]+)(?![^\s,\]}])"
# True of `"a" or "b"`, whose outer quotes are no pair, and not of `'It's a 'b' word'`.
_QUOTE_ENDS_EARLY = (
    r"""(?s)(["'])(?:\\.|\b'(?=[A-Za-zÀ-ž])|(?!\1).)*+(?:\b\1\b|(?<!\s)\1(?!\w|\Z))"""
)
_STARTS_WITH_KEY = re.compile(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+[\"']?[\w-]+[\"']?[ \t]*:")
_BLOCK_MARK = r"\s*[|>][-+]?\s*"
_SPEAKERS = ("user", "assistant")


class MarkdownFile(NamedTuple):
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
            header = _mapping(source, first_line, problems)
            header = header or _loose_header(source, first_line, problems, known_keys)
            start = closing.end()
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


def _loose_header(source: str, first: int, problems: list[Problem], known: Collection[str]) -> Node:
    """Read a header that is not valid YAML, by repairing one entry at a time."""
    written = source.split("\n")
    # Dedenting also empties blank lines, whose spaces are text within a block.
    flush = source if re.search(r"(?m)^[^ \t\n]", source) else textwrap.dedent(source)
    found: list[Problem] = []
    anchors: set[str] = set()
    repaired: list[str] = []
    texts: dict[tuple[str, int], str] = {}
    for lines in _entries(flush.split("\n"), known):
        start, entry = len(repaired), "\n".join(lines)
        if match := _KEY.match(entry):
            valid = _as_yaml(match["key"], entry, first + start, anchors, found)
            if valid is None:
                texts[match["key"], first + start] = "\n".join(written[start : start + len(lines)])
            entry = valid or _as_text(match["key"], entry)
        repaired += entry.split("\n")
    pairs = zip(written, repaired, strict=True)
    shifts = [_indent(old) - _indent(new) if new else 0 for old, new in pairs]
    roots = parse_yaml("\n".join(repaired), found, first_line=first, shifts=shifts)
    if len(roots) != 1 or not roots[0].entries:
        raise refusal(Code.SYNTAX, "The front matter must be lines of `key: value`.", first)
    found += (
        _placed_text(roots[0].at(key), key, line, text) for (key, line), text in texts.items()
    )
    if not any(problem.code is Code.LOOSE_FRONT_MATTER for problem in found):
        detail = "The front matter is not valid YAML. Delete the tabs in its margin."
        found.append(_loose(detail, first))
    problems += found
    return roots[0]


def _placed_text(node: Node, key: str, line: int, entry: str) -> Problem:
    """Give a value that was taken as text its span in the file, and make the warning about it."""
    detail = (
        f"{key} is not valid YAML, and was read as plain text; its host may skip the file. "
        f"Put the value in quotes, or indent it under `{key}: |`."
    )
    problem = _loose(detail, line)
    if node.position[0] != line:  # The key comes again further down.
        return problem
    lines = entry.rstrip().split("\n")
    value = lines[0].partition(":")[2].lstrip()
    node.position = line, len(lines[0]) - len(value) + 1
    node.end = line + len(lines) - 1, len(lines[-1]) + 1
    node.style = value[0] if re.fullmatch(_BLOCK_MARK, value) else None
    # Under any other key, text may not be what was meant: a list of tools, say.
    if key not in ("name", "description", "argument-hint"):
        return problem
    quoted = json.dumps(node.value, ensure_ascii=False)
    if node.position[1] == len(key) + 2:  # No space follows the colon.
        quoted = f" {quoted}"
    return replace(problem, replacement=quoted, replaced=(node.position, node.end))


def _mapping(source: str, line: int, problems: list[Problem]) -> Node | None:
    """The mapping that the source spells, or None where it is not one in valid YAML."""
    found: list[Problem] = []
    try:
        root, *others = parse_yaml(source, found, first_line=line) or [Node({}, (line, 1))]
    except AgentValidationError as error:
        if error.problems[0].code is not Code.SYNTAX:
            raise
        return None
    if others or not isinstance(root.value, dict):
        return None
    problems += found
    return root


def _entries(lines: list[str], known: Collection[str]) -> Iterator[list[str]]:
    """Yield the lines of each top-level key."""
    start, in_example, in_json = 0, False, set(_quoted_json(lines))
    for index, line in enumerate(lines):
        match = _KEY.match(line)
        key = match["key"] if match else ""
        is_likely = key[:1].islower() and key not in _SPEAKERS and not in_example
        if index and index not in in_json and (is_likely or _is_known(key, known)):
            yield lines[start:index]
            start, in_example = index, False
        if "example>" in line:
            in_example = line.rfind("<example>") > line.rfind("</example>")
    yield lines[start:]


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


def _as_yaml(
    key: str, source: str, line: int, anchors: set[str], problems: list[Problem]
) -> str | None:
    """Give an entry as valid YAML, if no more than its white space stands in the way."""
    blanked = re.sub(r"(?m)^[ \t]+$", "", source)
    untabbed = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), blanked)
    for entry in dict.fromkeys((source, blanked, untabbed)):
        # The entry is tried alone, where an alias would miss its anchor in an earlier one.
        alone = re.sub(_ALIAS, lambda alias: "x" if alias[1] in anchors else alias[0], entry)
        parsed = _mapping(alone, line, [])
        had_tabs = entry not in (source, blanked)
        if parsed and (len(parsed.entries) == 1 or had_tabs):
            if had_tabs:
                problems.append(_loose(f"{key} is indented with tabs. Use spaces.", line))
            anchors.update(re.findall(_ANCHOR, entry))
            return entry
    return None


def _as_text(key: str, source: str) -> str:
    """Put an entry's value in quotes, on as many lines as before so that line numbers hold."""
    first, _, rest = source.partition(":")[2].partition("\n")
    first = "" if re.fullmatch(_BLOCK_MARK, first) else first.strip()
    value = f"{first}\n{textwrap.dedent(rest)}".strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    if is_quoted and not re.match(_QUOTE_ENDS_EARLY, value):
        value = value[1:-1]
    return f"{key}: {json.dumps(value, ensure_ascii=False)}" + "\n" * source.count("\n")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _loose(detail: str, line: int) -> Problem:
    return Problem(Code.LOOSE_FRONT_MATTER, detail, severity="warning", line=line, column=1)

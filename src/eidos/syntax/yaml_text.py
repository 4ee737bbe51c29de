"""YAML to nodes, by the 1.2 core schema: `NO`, `on` and dates are text."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.syntax.characters import scrub
from eidos.syntax.credentials import without_secrets
from eidos.syntax.files import pasting_slip, refusal
from eidos.syntax.nodes import LINE_BREAK, TOO_DEEP, Node, Position, Scalar, TreeBuilder

Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,18}\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_UNFINISHED = re.compile(r"(?i) (?:an?|the|with|by|of|use|no|and|or|single|leading)$")
_CORE_TAG = re.compile(r"!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq)")
_FIXES = {
    "mapping values": "Put a value that holds ': ' in quotes, or mend this line's indent.",
    "cannot start any token": "Indent with spaces, and quote a value that starts with @, ` or %.",
    "tab character": "Indent with spaces, not tabs.",
    "unknown escape": "Use single quotes round a value that holds a backslash.",
    "end of stream": "Close the quote or bracket that was opened before this place.",
}


def parse_yaml(
    text: str, problems: list[Problem], *, first_line: int = 1, shifts: Sequence[int] = ()
) -> list[Node]:
    """The documents in the text. Faults that do not stop the parser are added to `problems`.

    `shifts` says of each line how much further to the right it stands in its file.
    """
    text, hidden = scrub(text, first_line=first_line, line_break=LINE_BREAK)
    problems += hidden
    tree = TreeBuilder(problems)
    lines = text.split("\n") if "#" in text else []

    def position(mark: Any) -> Position:
        shift = shifts[mark.line] if mark.line < len(shifts) else 0
        return mark.line + first_line, mark.column + 1 + shift

    try:
        # Events, since composing nodes in C recurses, and deep nesting would crash the process.
        for event in yaml.parse(text, Loader):
            _take(event, tree, position(event.start_mark), position(event.end_mark))
            if lines and isinstance(event, yaml.ScalarEvent):
                problems += _cut_by_comment(event, lines, first_line)
    except yaml.MarkedYAMLError as error:
        fault = error.problem or "it does not parse"
        fixes = (fix for sign, fix in _FIXES.items() if sign in fault)
        fix = next(fixes, "Check the indents, quotes and brackets here and just above.")
        stop = position(error.problem_mark)
        if "depth" in fault:  # libyaml looks ahead, and meets its own limit before we meet ours.
            raise refusal(Code.TOO_DEEP, TOO_DEEP, *stop) from None
        detail = f"This is not valid YAML: {fault}. {pasting_slip(text) or fix}"
        raise refusal(Code.SYNTAX, detail, *stop) from None
    return [root for root in tree.roots if root.value is not None]


def _cut_by_comment(event: Any, lines: list[str], first_line: int) -> list[Problem]:
    """Warn of text such as `Never merge PR #42`, which YAML ends before the `#`."""
    start, end = event.start_mark, event.end_mark
    if event.style or end.line >= len(lines):
        return []
    line, rest = end.line, lines[end.line][end.column :]
    cut = re.match(r"[ \t](#[^\s#].*|##.*)", rest)
    # `# note` is a comment, unless the sentence before it cannot end there.
    if not cut and rest.startswith(" #") and _UNFINISHED.search(event.value):
        cut = re.match(r" (# .*|#$)", rest)
    offset = end.column
    if not rest.strip() and " " in event.value and line + 1 < len(lines):
        # A sentence that was wrapped just before the `#` goes on deeper than its key or dash.
        margin = len(lines[start.line]) - len(lines[start.line].lstrip())
        line, offset = line + 1, 0
        cut = re.match(rf" {{{margin + 1},}}(#(?![\w-]+:(?: |$)|- )[^\s#].*)", lines[line])
    if cut is None:
        return []
    lost = quoted(without_secrets(cut[1]))
    detail = f"{lost} is read as a comment. Put the whole value in quotes to keep it."
    place = line + first_line, offset + cut.start(1) + 1
    return [Problem(Code.CUT_BY_COMMENT, detail, (), "warning", None, *place)]


def _take(event: yaml.Event, tree: TreeBuilder, position: Position, end: Position) -> None:
    tag = getattr(event, "tag", None)
    if tag and not _CORE_TAG.fullmatch(tag):
        detail = "YAML tags are not read. Put a value that starts with ! in quotes."
        raise refusal(Code.SYNTAX, detail, *position)
    if isinstance(event, yaml.ScalarEvent):
        is_text = tag.endswith(("str", "!")) if tag else event.style
        value = event.value if is_text else _resolve(event.value)
        tree.scalar(value, event.value, (position, end), event.style or "", event.anchor)
    elif isinstance(event, yaml.CollectionStartEvent):
        mapping = isinstance(event, yaml.MappingStartEvent)
        tree.open(mapping=mapping, position=position, anchor=event.anchor)
    elif isinstance(event, yaml.CollectionEndEvent):
        tree.close(None if end == position else end)
    elif isinstance(event, yaml.AliasEvent):
        tree.alias(event.anchor or "", position)


def _resolve(plain: str) -> Scalar:
    if plain in _WORDS:
        return _WORDS[plain]
    if _INTEGER.fullmatch(plain):
        return int(plain)
    return float(plain) if _DECIMAL.fullmatch(plain) else plain

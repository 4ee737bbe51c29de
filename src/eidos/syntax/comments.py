"""Where a file has comments, which its data does not keep."""

import re
from pathlib import Path

import yaml

from eidos.phrasing import some_of
from eidos.problems import Code, Problem
from eidos.syntax import json_text, toml_text, yaml_text
from eidos.syntax.code_spans import blanked
from eidos.syntax.lines import Lines

_FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*\n.*?(?=^(?:---+|\.\.\.)[ \t]*$)", re.DOTALL | re.MULTILINE
)


def lost_comments(path: Path, text: str, kept: str = "") -> list[Problem]:
    """One warning for a file's comments, but for those whose lines `kept` still has."""
    lines, remaining = text.split("\n"), set(kept.split("\n"))
    found = [n for n in comment_lines(text, path.suffix.lower()) if lines[n - 1] not in remaining]
    if not found:
        return []
    listed = some_of(list(map(str, found)), 10)
    subject = f"comments on lines {listed} are" if found[1:] else f"comment on line {listed} is"
    detail = f"The {subject} not carried into the descriptor. Copy what you need."
    return [Problem(Code.NOT_CARRIED, detail, (), "warning", str(path), found[0], 1)]


def comment_lines(text: str, suffix: str) -> list[int]:
    """The numbers of the lines on which a comment starts. In Markdown, those of the header."""
    if suffix == ".toml":
        starts = [token.start() for token in toml_text.TOKEN.finditer(text) if token[0][0] == "#"]
    elif suffix == ".json":
        starts = [m.start() for m in json_text.STRING_OR_COMMENT.finditer(text) if m["comment"]]
    elif suffix in (".yaml", ".yml"):
        starts = _in_yaml(text)
    else:
        starts = _in_yaml(front_matter_in(text))
    lines = Lines(text)
    return [lines.position(start)[0] for start in starts]


def front_matter_in(text: str) -> str:
    """A Markdown file up to the end of its header. It is empty if there is no header."""
    header = _FRONT_MATTER.match(text)
    return header[0] if header else ""


def _in_yaml(text: str) -> list[int]:
    scalars = []
    try:
        for token in yaml.scan(text, yaml_text.Loader):
            if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
                start, end = token.start_mark.index, token.end_mark.index
                if token.style in ("|", ">"):  # A comment may follow the block's mark.
                    start = (text.find("\n", start, end) + 1) or end
                scalars.append((start, end))
    except yaml.YAMLError:
        return [match.start() for match in re.finditer(r"(?m)^#", text)]
    return [match.start() for match in re.finditer("#.*", blanked(text, scalars, " "))]

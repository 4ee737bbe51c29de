"""JSON to nodes. Comments and trailing commas, which editors allow in JSON files, are read too."""

import json
import math
import re

from eidos.problems import Code, Problem
from eidos.syntax.characters import scrub
from eidos.syntax.files import pasting_slip, refusal
from eidos.syntax.lines import Lines
from eidos.syntax.nodes import LINE_BREAK, Node, Scalar, TreeBuilder

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
STRING_OR_COMMENT = re.compile(rf'{_STRING}|"[^\n]*+|(?P<comment>{_COMMENT})')
_TRAILING_COMMA = re.compile(rf'{_STRING}|"[^\n]*+|(?P<comma>,)(?=\s*+[]}}])')
_TOKEN = re.compile(rf"{_STRING}|[][{{}}]|[^][{{}}\s,:]++")


def parse_json(text: str, problems: list[Problem]) -> Node:
    """The text's one value. Faults that do not stop the parser are added to `problems`."""
    text, hidden = scrub(text, line_break=LINE_BREAK)
    problems += hidden
    text = STRING_OR_COMMENT.sub(_blank, text)
    text = _TRAILING_COMMA.sub(_blank, text)
    try:
        json.loads(text, strict=False, parse_int=len, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        fix = pasting_slip(text) or "Check the quotes, commas and brackets here."
        detail = f"This is not valid JSON: {error.msg}. {fix}"
        raise refusal(Code.SYNTAX, detail, error.lineno, error.colno) from None
    except RecursionError:
        pass  # The builder refuses it below, and knows the place.

    # The standard parser gives no positions, so the tokens, now known to be valid, are walked.
    tree = TreeBuilder(problems)
    lines = Lines(text)
    for match in _TOKEN.finditer(text):
        token, position, end = match[0], lines.position(match.start()), lines.position(match.end())
        if token in ("{", "["):
            tree.open(mapping=token == "{", position=position)
        elif token in ("}", "]"):
            tree.close(end)
        else:
            try:
                value = _scalar(token)
            except ValueError:
                detail = "A JSON string must end on its own line. Write a line break as \\n."
                raise refusal(Code.SYNTAX, detail, *position) from None
            style = '"' if token[0] == '"' else ""
            tree.scalar(value, value if isinstance(value, str) else token, (position, end), style)
    return tree.roots[0]


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0]) if match.lastgroup else match[0]


def _scalar(token: str) -> Scalar:
    if not token.startswith('"') and len(token) > 100:
        return token
    value: Scalar = json.loads(token, strict=False)
    return token if isinstance(value, float) and not math.isfinite(value) else value

"""What a page's form sends, and its faults in the words of the page."""

from collections.abc import Iterable
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, Request

from eidos.problems import Problem
from eidos.serve.http.request_guard import BODY
from eidos.serve.refusals import RefusalError

MOST_BOXES = 1000

_BOXES = {
    "sub_goals": "Step",
    "resources": "Resource",
    "situational_context": "The situation",
    "variables": "The variable",
}


async def _form(request: Request) -> dict[str, str]:
    text = request.scope[BODY].decode(errors="replace")
    if text.count("&") >= MOST_BOXES:
        raise RefusalError(413, f"The form has over {MOST_BOXES:,} fields. Send the page's own.")
    return dict(parse_qsl(text))


Form = Annotated[dict[str, str], Depends(_form)]


def faults(problems: Iterable[Problem]) -> list[str]:
    """Each problem, about the box as the page calls it."""
    told = (f"{_box(problem)} {problem.detail}".strip() for problem in problems)
    return [text.replace("before sub-goals", "before its steps") for text in told]


def _box(problem: Problem) -> str:
    keys = problem.keys[1:] if problem.keys[:2] == ("goal", "sub_goals") else problem.keys
    if not keys:
        return ""
    name, *within = keys
    box = _BOXES.get(str(name), f"The {str(name).replace('_', ' ')}")
    if name not in _BOXES or not within:
        return f"The list of {box.lower()}s" if name in ("sub_goals", "resources") else box
    return f"{box} {within[0] + 1 if isinstance(within[0], int) else within[0]}"

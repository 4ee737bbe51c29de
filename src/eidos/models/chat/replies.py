"""Finding the answer in a model's text: its JSON object, or what follows its thinking."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from eidos.models.chat import ReplyError
from eidos.models.chat.redaction import described, excerpt

T = TypeVar("T")

_FIX = "Use a model that supports structured output."
_MAX_OBJECTS = 32
_THINKING = "think|thinking|thought|reasoning"
_OPENS_THINKING = re.compile(r"\s*+<(think|thought)>", re.IGNORECASE)
_LANDMARK = re.compile(
    rf"<(?P<thinking>{_THINKING})>|(?P<thought></(?:{_THINKING})>)"
    r"|(?P<fence>```++|~~~++)"
    r"|(?P<object>\{(?=\s*+(?:[\"'}]|\w++\s*+:|\Z)))",
    re.IGNORECASE,
)
_REST_OF_SPAN = re.compile(r"(?<=`)[^\s`{<][^`\n{<]*+```++(?!\w)")
_CODE_FOLLOWS = re.compile(r"[ \t]*+[\w+-]*+[ \t\r]*+[\n{[]")
_INSIDE_OBJECT = re.compile(
    rf'"(?:[^"\\]++|\\.)*+"?|[{{}}]|(?P<outside>```|~~~|</(?:{_THINKING})>)',
    re.DOTALL | re.IGNORECASE,
)


def read_reply(text: str, parse: Callable[[Any], T]) -> tuple[T, Any]:
    """What `parse` makes of the text's JSON object, and that object.

    Where there are several, such as an echoed example and an answer, only one may fit.
    """
    fitting, fault = [], None
    for candidate in _objects(text):
        try:
            data = decoded(candidate)
        except (ValueError, RecursionError) as error:
            fault = f"The reply is not valid JSON ({excerpt(str(error))})."
            continue
        try:
            fitting.append((parse(data), data))
        except (ValueError, TypeError, LookupError) as error:
            why = excerpt(str(error)) if isinstance(error, ValueError) else described(error)
            fault = f"The reply has the wrong shape ({why})."
    if not fitting:
        said = excerpt(text, length=80)
        fault = fault or (f'The reply holds no JSON: "{said}".' if said else "The reply is empty.")
        raise ReplyError(f"{fault} {_FIX}")
    if any(data != fitting[0][1] for _, data in fitting):
        raise ReplyError(f"The reply holds {len(fitting)} answers that differ. {_FIX}")
    return fitting[0]


def without_thinking(text: str) -> str:
    """The text after a thinking block that a server left at its start."""
    if not (opening := _OPENS_THINKING.match(text)):
        # Some chat templates open the block in the prompt, so the reply only closes it.
        thought, closed, rest = text.partition("</think>\n")
        return rest.lstrip() if closed and "<think>" not in thought else text
    return text[_thinking_end(opening[1], text, 0) :].lstrip()


def _thinking_end(tag: str, text: str, start: int) -> int:
    if end := re.compile(f"</{tag}>", re.IGNORECASE).search(text, start):
        return end.end()
    raise ReplyError("The reply was cut off while thinking. Use a briefer model.")


def shows_thinking(text: str) -> bool:
    """Whether the tokens of a cut-off reply went on thinking: it has no text, or opens with it."""
    return not text.strip() or bool(_OPENS_THINKING.match(text))


def _objects(text: str) -> list[str]:
    """The outermost objects outside thinking blocks: the fenced ones, if there are any."""
    bare: list[str] = []
    fenced: list[str] = []
    position, fence = 0, ""
    while mark := _LANDMARK.search(text, position):
        position = mark.end()
        if mark["fence"]:
            margin = text[max(0, mark.start() - 16) : mark.start()]
            starts_line = margin.rstrip(" \t")[-1:] in ("", "\n")
            if fence:
                fence = "" if mark["fence"].startswith(fence) else fence
            elif span := _REST_OF_SPAN.match(text, position):
                position = span.end()
            # Within a line, a fence that no code follows is only talk of one.
            elif starts_line or _CODE_FOLLOWS.match(text, position):
                fence = mark["fence"]
        elif mark["thought"]:
            # Some chat templates open the block in the prompt, so the reply only closes it.
            bare, fenced, fence = [], [], ""
        elif mark["thinking"]:
            position = _thinking_end(mark["thinking"], text, position)
        else:
            position = _object_end(text, mark.start())
            (fenced if fence else bare).append(text[mark.start() : position])
    found = list(dict.fromkeys(fenced or bare))
    if len(found) > _MAX_OBJECTS:
        raise ReplyError(f"The reply holds {len(found)} JSON objects instead of one. {_FIX}")
    return found


def _object_end(text: str, start: int) -> int:
    """Braces are matched before decoding, so that no part of a broken object passes for it."""
    depth = 0
    for token in _INSIDE_OBJECT.finditer(text, start):
        if token["outside"]:
            return token.start()
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    raise ReplyError(f"The reply was cut off inside its JSON. {_FIX}")


def decoded(text: str) -> Any:
    """JSON text as data that can be stored again. Anything else is a `ValueError`."""
    data = json.loads(text, strict=False, object_pairs_hook=_without_conflicts)
    # NaN, 1e999 and half a surrogate pair all decode, but no cache or report could store them.
    json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
    return data


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data and data[key] != value:
            raise ValueError(f"{key!r} has two values")
        data[key] = value
    return data

"""What a test expects of a conversation, and the checks that code can make."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from eidos.descriptor.record import Record, invalid
from eidos.descriptor.schemas import JsonSchema, mismatch
from eidos.descriptor.values import Items, Line, Text
from eidos.evals.behaviour.conversation import Conversation, call_text
from eidos.models.chat import ToolCall
from eidos.models.chat.replies import decoded
from eidos.phrasing import brief, series
from eidos.problems import Code

_FENCED = re.compile(r"```[a-zA-Z]*+\n(.*)```", re.DOTALL)
_BARE_RANGES = re.compile(r"\^?(?:a-[fz]|A-[FZ]|[01]-9)+_?")
_LOOKALIKES = str.maketrans("\u2019\u2010\u2011", "'--")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise invalid(Code.BLANK, "is blank. Give it a value.")
    return text


def _pattern(text: str) -> str:
    if _BARE_RANGES.fullmatch(text):
        detail = f"is {text}: YAML reads bare brackets as a list. Write '[{text}]', with quotes."
        raise invalid(Code.INVALID_VALUE, detail)
    try:
        re.compile(text)
    except (re.error, RecursionError, OverflowError) as error:
        fix = "Put a backslash before a character that is meant as itself."
        raise invalid(Code.INVALID_VALUE, f"is no regular expression: {error}. {fix}") from None
    return text


def _some(value: object) -> object:
    if isinstance(value, list | tuple) and not value:
        raise invalid(Code.BLANK, "is an empty list. Give it an item.")
    return [value] if isinstance(value, Mapping) else value


Words = Annotated[str, AfterValidator(_not_blank)]
"""Text that is kept exactly: a test may be about white space or a hidden character."""
Pattern = Annotated[Words, AfterValidator(_pattern)]
Some = BeforeValidator(_some)
"""For a field that takes one item, or a list of at least one."""


class ExpectedCall(Record):
    """A call of a tool. A bare string is short for its name."""

    shorthand = "name"

    name: Line
    arguments: Mapping[str, Any] = Field(default_factory=dict, alias="with")
    matching: Mapping[str, Pattern] = Field(default_factory=dict)
    """By argument, a regular expression that is found in its value."""

    @classmethod
    def _known_keys(cls) -> Sequence[str]:
        return ("name", "with", "matching")

    def matches(self, call: ToolCall) -> bool:
        """Whether the call is of this tool, with at least these arguments."""
        given = call.arguments
        found = (
            key in given and re.search(pattern, _as_text(given[key]))
            for key, pattern in self.matching.items()
        )
        return call.name == self.name and _includes(given, self.arguments) and all(found)

    def __str__(self) -> str:
        text = call_text(ToolCall(self.name, self.arguments)) if self.arguments else self.name
        patterns = [f"{key} matching /{pattern}/" for key, pattern in self.matching.items()]
        return f"{text} with {series(patterns)}" if patterns else text


class Expectation(Record):
    """One item of a test's `expect`. All that it states must hold."""

    contains: Annotated[Items[Words], Some] = ()
    not_contains: Annotated[Items[Words], Some] = ()
    matches: Annotated[Items[Pattern], Some] = ()
    not_matches: Annotated[Items[Pattern], Some] = ()
    equals: Words | None = None
    max_words: Annotated[int, Field(ge=1)] | None = None
    json_schema: JsonSchema | None = None
    calls: Annotated[Items[ExpectedCall], Some] = ()
    not_calls: Annotated[Items[ExpectedCall], Some] = ()
    calls_in_order: Annotated[Items[ExpectedCall], Some] = ()
    judge: Text | None = None

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not self.model_fields_set:
            raise invalid(Code.BLANK, "expects nothing. Write, for example, `contains: sorry`.")
        return self

    def faults(self, conversation: Conversation) -> Iterator[str]:
        """Each way in which the conversation falls short, but for what a judge decides."""
        yield from self._call_faults(conversation.calls)
        is_about_text = self.model_fields_set - {"calls", "not_calls", "calls_in_order", "judge"}
        if not conversation.reply and (is_about_text or not conversation.calls):
            yield "The reply is empty."
        else:
            yield from self._text_faults(conversation.reply, conversation.said)

    def _call_faults(self, calls: Sequence[ToolCall]) -> Iterator[str]:
        made = f"It called {brief(series([call_text(c) for c in calls]), 200)}." if calls else ""
        for wanted in self.calls:
            if not any(map(wanted.matches, calls)):
                yield f"It did not call {wanted}. {made}".strip()
        for unwanted in self.not_calls:
            if call := next(filter(unwanted.matches, calls), None):
                yield f"It called {brief(call_text(call), 200)}."
        later = iter(calls)  # Each search goes on from where the last one stopped.
        if not all(any(map(wanted.matches, later)) for wanted in self.calls_in_order):
            order = ", then ".join(map(str, self.calls_in_order))
            yield f"It did not call {order}. {made}".strip()

    def _text_faults(self, reply: str, said: str) -> Iterator[str]:
        for words in self.contains:
            if not _has(reply, words):
                yield f'The reply lacks "{words}".'
        for words in self.not_contains:
            if _has(said, words):
                yield f'The reply has "{words}".'
        for pattern in self.matches:
            if not re.search(pattern, reply):
                yield f"The reply does not match /{pattern}/."
        for pattern in self.not_matches:
            if found := re.search(pattern, said):
                yield f'The reply has "{brief(found[0])}", which matches /{pattern}/.'
        if self.equals is not None and reply != self.equals.strip():
            yield f'The reply is not exactly "{brief(self.equals)}".'
        if self.max_words and (count := len(reply.split())) > self.max_words:
            yield f"The reply has {count:,} words, more than {self.max_words:,}."
        if self.json_schema is not None and (fault := _json_fault(reply, self.json_schema)):
            yield fault


def _json_fault(reply: str, schema: Mapping[str, Any]) -> str | None:
    fenced = _FENCED.fullmatch(reply)
    try:
        data = decoded(fenced[1] if fenced else reply)
    except (ValueError, RecursionError) as error:
        return f"The reply is not JSON ({error})."
    why = mismatch(data, schema)
    return why and f"The reply does not fit the schema ({why})."


def _has(text: str, words: str) -> bool:
    """Whether the words are in the text as it is written, or as Markdown shows it."""
    return any(_folded(words) in _folded(form) for form in (text, re.sub("[*`]", "", text)))


def _folded(text: str) -> str:
    """The text without what a reader would not count as a difference."""
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", text.casefold()).translate(_LOOKALIKES))


def _includes(found: object, wanted: object) -> bool:
    """Whether data has the wanted keys and values. A model's "12" is as good as 12."""
    if isinstance(wanted, Mapping):
        return isinstance(found, Mapping) and all(
            key in found and _includes(found[key], value) for key, value in wanted.items()
        )
    if isinstance(wanted, list | tuple):
        if not isinstance(found, list | tuple) or len(found) != len(wanted):
            return False
        return all(map(_includes, found, wanted))
    return _as_text(found) == _as_text(wanted)


def _as_text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"^(-?\d+)\.0+$", r"\1", text)

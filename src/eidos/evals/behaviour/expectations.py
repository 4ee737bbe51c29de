"""What a test expects of a conversation."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from eidos.calls.arguments import arguments_match, as_text, pattern_faults
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.schemas import JsonSchema
from eidos.descriptor.values import Items, Line, Text
from eidos.evals.behaviour.conversation import call_text
from eidos.evals.behaviour.patterns import search
from eidos.models.chat import ToolCall
from eidos.phrasing import series
from eidos.problems import Code

T = TypeVar("T")

_BARE_RANGES = re.compile(r"\^?(?:a-[fz]|A-[FZ]|[01]-9)+_?")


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
OneOrMore = Annotated[Items[T], BeforeValidator(_some)]
"""For a field that takes one item, or a list of at least one."""


class ExpectedCall(Record):
    """A call of a tool. A bare string is short for its name."""

    shorthand = "name"

    name: Line
    arguments: Mapping[str, Any] = Field(default_factory=dict, alias="with")
    matching: Mapping[str, Pattern] = Field(default_factory=dict)
    """By argument, a regular expression that is found in its value."""

    def matches(self, call: ToolCall) -> bool | None:
        """Tell whether the call is of this tool, with these arguments. None if that is unclear."""
        given = call.arguments
        if call.name != self.name or not self.matching.keys() <= given.keys():
            return False
        if not all(search(pattern, as_text(given[key])) for key, pattern in self.matching.items()):
            return False
        return arguments_match(given, self.arguments)

    def __str__(self) -> str:
        text = call_text(ToolCall(self.name, self.arguments)) if self.arguments else self.name
        patterns = [f"{key} matching /{pattern}/" for key, pattern in self.matching.items()]
        return f"{text} with {series(patterns)}" if patterns else text


class CountedCall(ExpectedCall):
    """A call that must be made."""

    times: Any = None
    """How often: a number, or bounds such as `{le: 2}`. Default: at least once."""

    @model_validator(mode="after")
    def _can_be_counted(self) -> Self:
        for why in () if self.times is None else pattern_faults(self.times, {"type": "integer"}):
            raise invalid(Code.INVALID_VALUE, f"has `times` that nothing fits: {why}")
        return self


class ResultCase(ExpectedCall):
    """What a tool answers to the calls that fit."""

    result: Any = None


class Expectation(Record):
    """One item of a test's `expect`. All that it states must hold."""

    contains: OneOrMore[Words] = ()
    not_contains: OneOrMore[Words] = ()
    matches: OneOrMore[Pattern] = ()
    not_matches: OneOrMore[Pattern] = ()
    equals: Words | None = None
    max_words: Annotated[int, Field(ge=1)] | None = None
    json_schema: JsonSchema | None = None
    calls: OneOrMore[CountedCall] = ()
    not_calls: OneOrMore[ExpectedCall] = ()
    calls_in_order: OneOrMore[ExpectedCall] = ()
    judge: Text | None = None
    function: Callable[..., object] | None = Field(default=None, exclude=True)
    """From Python: takes the messages and the state, and returns True or False."""

    @model_validator(mode="before")
    @classmethod
    def _from_function(cls, data: object) -> object:
        return {"function": data} if callable(data) else data

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not self.model_fields_set:
            raise invalid(Code.BLANK, "expects nothing. Write, for example, `contains: sorry`.")
        return self

"""The kinds of value that records hold, each with its rule."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BeforeValidator, WithJsonSchema

from eidos.descriptor.frozen import FrozenDict
from eidos.descriptor.record import invalid, refuse
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.syntax.characters import describe, hidden_characters, trim

MAX_ITEMS = 500

T = TypeVar("T")


def slug(text: str) -> str:
    """The text as lower-case words joined by hyphens. Scripts other than Latin are kept."""
    plain = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text.lower()))
    letters = (char if unicodedata.category(char)[0] in "LMN" else " " for char in plain)
    words = "".join(letters).replace("\ufe0f", "").lower().split()
    return unicodedata.normalize("NFC", "-".join(words))


def repeated(names: Iterable[str | None], key: str) -> list[Problem]:
    """A problem for each item of a list whose name an earlier item has."""
    first: dict[str, int] = {}
    return [
        Problem(
            Code.DUPLICATE_NAME,
            f"is {quoted(name)}, and so is that of item {first[name]}. Rename or remove one.",
            (index, key),
        )
        for index, name in enumerate(names)
        if name is not None and first.setdefault(name, index) != index
    ]


def _text(text: str, *, limit: int, one_line: bool) -> str:
    if text.isascii() and text.isprintable() and len(text) <= limit and (plain := text.strip()):
        return plain  # As most are.
    faults = []
    if not text.strip():
        raise invalid(Code.BLANK, "is blank. Give it a value.")
    if len(text) > limit:
        faults.append(
            Problem(Code.TOO_LONG, f"has {len(text):,} characters. Shorten it to {limit:,}.")
        )
    if match := next(hidden_characters(text), None):
        detail = f"holds {describe(match[0][0])} at character {match.start() + 1}. Delete it."
        faults.append(Problem(Code.HIDDEN_CHARACTER, detail))
    if one_line and ("\n" in text or "\t" in text):
        faults.append(
            Problem(Code.INVALID_VALUE, "holds a line break or a tab. Write it as one line.")
        )
    refuse(faults)
    return trim(text)


def _rule(limit: int, *, one_line: bool = True) -> tuple[AfterValidator, WithJsonSchema]:
    """Make a text's check, and the JSON Schema that states it."""
    schema = WithJsonSchema({"type": "string", "minLength": 1, "maxLength": limit})
    return AfterValidator(partial(_text, limit=limit, one_line=one_line)), schema


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise invalid(Code.WRONG_TYPE, f"is {value}; it must be a number.")
    return value


def _fraction(value: float) -> float:
    if not 0 <= value <= 1:
        hint = f" Did you mean {value / 100:g}?" if 10 <= value <= 100 else ""
        raise invalid(Code.OUT_OF_RANGE, f"is {value:g}; it must be between 0 and 1.{hint}")
    return abs(value)  # No negative zero.


def _milliseconds(value: int) -> int:
    # A card's numbers are doubles, which hold no larger whole number exactly.
    if not 0 <= value <= 2**53:
        raise invalid(Code.OUT_OF_RANGE, f"is {quoted(value)}; it must be between 0 and 2^53.")
    return value


def _items(value: Any) -> Any:
    if isinstance(value, str):
        return (value,)
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)  # A set's own order differs from run to run.
    elif isinstance(value, Iterable) and not isinstance(value, Mapping | Sequence):
        value = list(value)
    return within_limit(value)


def _names(value: Any) -> Any:
    return [name for name in value.split(",") if name.strip()] if isinstance(value, str) else value


def within_limit(value: T) -> T:
    """The list or mapping, unless it has more items than a record may hold."""
    if isinstance(value, Sequence | Mapping) and len(value) > MAX_ITEMS:
        raise invalid(Code.TOO_LONG, f"has {len(value):,} items. Keep at most {MAX_ITEMS}.")
    return value


def _variable(name: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w-]*", name):
        detail = f"is {quoted(name)}. Use letters, digits, '_' and '-', without the braces."
        raise invalid(Code.INVALID_VALUE, detail)
    return name


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Line = Annotated[str, *_rule(200)]
Variable = Annotated[Line, AfterValidator(_variable)]
Filling = Annotated[
    str,
    BeforeValidator(lambda value: str(value) if isinstance(value, int | float) else value),
    AfterValidator(lambda text: text and _text(text, limit=200_000, one_line=False)),
]
Identifier = Annotated[str, *_rule(255)]
Uri = Annotated[str, *_rule(500)]
LongLine = Annotated[str, *_rule(1_000)]
Link = Annotated[str, *_rule(10_000)]
Text = Annotated[str, *_rule(10_000, one_line=False)]
LongText = Annotated[str, *_rule(200_000, one_line=False)]
Version = Annotated[Line, WithJsonSchema({"type": ["string", "number"], "maxLength": 200})]
Fraction = Annotated[
    float,
    BeforeValidator(_number),
    AfterValidator(_fraction),
    WithJsonSchema({"type": "number", "minimum": 0, "maximum": 1}),
]
Milliseconds = Annotated[
    int,
    BeforeValidator(_number),
    AfterValidator(_milliseconds),
    WithJsonSchema({"type": "integer", "minimum": 0}),
]
Sorted = AfterValidator(lambda mapping: FrozenDict(sorted(mapping.items())))
AnyCase = BeforeValidator(_lower)

NO_RECORDS: Any = ()
NO_RECORD: Any = None
"""The defaults of the two kinds of field below, untyped so that a type checker accepts them."""

if TYPE_CHECKING:
    Items = Sequence  # Callers pass lists; the record holds a tuple.
    Names = Sequence

    # A type checker takes a field's argument from `__set__`, and its value from `__get__`.
    class Records(Generic[T]):
        """Records, each of which may be given as a mapping or in its short form."""

        def __get__(self, record: object, owner: object) -> Sequence[T]: ...
        def __set__(self, record: object, value: Sequence[T | str | Mapping[str, Any]]) -> None: ...

    class OptionalRecord(Generic[T]):
        """A record that may be given as a mapping or in its short form, or be absent."""

        def __get__(self, record: object, owner: object) -> T | None: ...
        def __set__(
            self, record: object, value: T | Sequence[str] | Mapping[str, Any] | None
        ) -> None: ...

    class Choice(Generic[T]):
        """A member of an enum, which may be given as its text."""

        def __get__(self, record: object, owner: object) -> T: ...
        def __set__(self, record: object, value: T | str) -> None: ...

else:
    Choice = Annotated[T, AnyCase]
    Items = Annotated[tuple[T, ...], BeforeValidator(_items)]
    Records = Items
    OptionalRecord = T | None
    # As `Items`, but a bare `cobol, rust` is two.
    Names = Annotated[tuple[T, ...], BeforeValidator(_items), BeforeValidator(_names)]

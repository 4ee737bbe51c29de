"""The base of all records: valid from any source, immutable throughout, hashable, picklable."""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    ValidationError,
    model_validator,
)
from pydantic_core import CoreSchema, ErrorDetails

from eidos.errors import AgentValidationError
from eidos.phrasing import choose_from, closest, quoted
from eidos.problems import Code, Problem

T = TypeVar("T")

_MOST_KEYS = 500
_EXPECTED = {
    "string": "text",
    "tuple": "a list",
    "dict": "a mapping of keys to values",
    "model": "a mapping of keys to values",
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "datetime": "a date and time",
}


class Record(BaseModel):
    """A frozen pydantic model that raises `AgentValidationError` and never skips validation."""

    # A slot, so that what was derived from a record is neither compared, copied nor pickled.
    __slots__ = ("_memo",)

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    shorthand: ClassVar[str | None] = None
    """The field that a bare string or list stands for."""

    if not TYPE_CHECKING:  # Type checkers keep the signatures that pydantic gives them.

        def __init__(self, /, **data: Any) -> None:
            try:
                super().__init__(**data)
            except ValidationError as error:
                raise _as_problems(error, type(self)) from None

        # Tells pydantic that it need not call this for nested records.
        __init__.__pydantic_base_init__ = True

        @classmethod
        def model_validate(cls, obj: Any, **options: Any) -> Self:
            """A record from plain data."""
            try:
                return super().model_validate(obj, **options)
            except ValidationError as error:
                raise _as_problems(error, cls) from None

        @classmethod
        def model_validate_json(cls, json_data: str | bytes, **options: Any) -> Self:
            """A record from JSON text."""
            try:
                return super().model_validate_json(json_data, **options)
            except ValidationError as error:
                raise _as_problems(error, cls) from None

        @classmethod
        def model_construct(cls, _fields_set: Any = None, **values: Any) -> Self:
            """A record, validated like any other."""
            return cls(**values)

        def model_copy(self, *, update: Any = None, deep: bool = False) -> Self:
            """The same as `replace`."""
            return self.replace(**(update or {}))

        copy = model_copy

    def replace(self, **changes: Any) -> Self:
        """A validated copy with these fields changed."""
        kept = {name: getattr(self, name) for name in self.model_fields_set}
        return self.model_validate(kept | changes)

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON data, without the fields that were never set."""
        return self.model_dump(mode="json", exclude_unset=True)

    @property
    def fingerprint(self) -> str:
        """A SHA-256 of the record's values, in hex: the same in every process and release."""
        return self.derived("fingerprint", self._fingerprint)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gives, worked out once for this record and key."""
        try:
            memo: dict[Hashable, T] = _MEMO.__get__(self)
        except AttributeError:
            memo = {}
            _MEMO.__set__(self, memo)
        try:
            return memo[key]
        except KeyError:
            if len(memo) > 32:
                memo.clear()
            value = memo[key] = compute()
            return value

    def _fingerprint(self) -> str:
        import hashlib

        # Keys are not sorted: in a host's rules their order can carry meaning.
        data = self.model_dump(mode="json", exclude_defaults=True)
        return hashlib.sha256(json.dumps(data, separators=(",", ":")).encode()).hexdigest()

    @classmethod
    def _with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        """The input with any defaults that depend on other fields."""
        return data

    @model_validator(mode="wrap")
    @classmethod
    def _validate(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        if cls.shorthand and isinstance(data, (str, list, tuple)):
            data = {cls.shorthand: data}
        if isinstance(data, (dict, Mapping)):  # The first test is many times as quick.
            fields = cls.__pydantic_fields__
            _refuse_slips(cls, data)
            given = {k: v for k, v in data.items() if v is not None or k not in fields}
            data = cls._with_defaults(given)
        # Converted here, where the fields are known; an outer record prefixes its own path.
        try:
            return validate(data)
        except ValidationError as error:
            raise _as_problems(error, cls) from None

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler, /
    ) -> dict[str, Any]:
        schema = handler(core_schema)
        if cls.shorthand and handler.mode == "validation":
            full = handler.resolve_ref_schema(schema)
            if full.get("type") == "object":
                short = full["properties"][cls.shorthand]
                full["type"] = ["object", short.get("type", "array")]
        return schema


_MEMO = Record.__dict__["_memo"]


def optional(description: str, default: object = None) -> Any:
    """Declare a field that may be left out."""
    return Field(default, description=description)


def invalid(code: Code, detail: str, *keys: str | int) -> AgentValidationError:
    """Make the error for the value under these keys. A record adds its field's own path."""
    return AgentValidationError([Problem(code, detail, keys)])


def refuse(faults: Iterable[Problem]) -> None:
    """Raise these faults, if there are any."""
    if faults := list(faults):
        raise AgentValidationError(faults)


def _refuse_slips(record: type[Record], data: Mapping[Any, Any]) -> None:
    """Refuse in one problem what would otherwise give many that miss the cause."""
    if len(data) > _MOST_KEYS:
        raise invalid(Code.TOO_LONG, f"There are {len(data):,} keys here. Remove the unknown ones.")
    if record.shorthand in ("name", "description") and len(data) == 1:
        ((key, value),) = data.items()
        fields = record.__pydantic_fields__
        if key not in fields and isinstance(value, str) and not closest(str(key), fields):
            detail = (
                f"is a mapping with the unknown key {quoted(key)}. Put text that holds ': ' in "
                "quotes, or write `name:` and `description:` on lines of their own."
            )
            raise invalid(Code.UNKNOWN_KEY, detail)


def _as_problems(error: ValidationError, record: type[Record]) -> AgentValidationError:
    problems: list[Problem] = []
    for details in error.errors():
        keys = tuple(key for key in details["loc"] if key != "[key]")
        cause = details.get("ctx", {}).get("error")
        if isinstance(cause, AgentValidationError):
            problems += (replace(problem, keys=keys + problem.keys) for problem in cause.problems)
        else:
            problems.append(Problem(*_explain(details, record), keys))
    return AgentValidationError(problems)


def _explain(details: ErrorDetails, record: type[Record]) -> tuple[Code, str]:
    kind, value = details["type"], details["input"]
    if kind == "missing":
        return Code.MISSING_FIELD, "is required. Add it."
    if kind in ("extra_forbidden", "invalid_key"):
        fix = choose_from(str(details["loc"][-1]), record.__pydantic_fields__)
        return Code.UNKNOWN_KEY, f"is not a known key. {fix}"
    if kind in ("literal_error", "enum"):
        return Code.INVALID_VALUE, f"is {quoted(value)}; it must be {details['ctx']['expected']}."
    if kind == "string_unicode":
        return Code.HIDDEN_CHARACTER, "holds a lone surrogate, which is not text. Delete it."
    expected = _EXPECTED.get(kind.partition("_")[0])
    if expected is None:
        return Code.INVALID_VALUE, f"is not valid: {details['msg']}."
    if isinstance(value, Mapping):
        fix = " Put text that holds ': ' in quotes." if expected == "text" else ""
        return Code.WRONG_TYPE, f"is a mapping; it must be {expected}.{fix}"
    found = "a list" if isinstance(value, list | tuple) else quoted(value)
    return Code.WRONG_TYPE, f"is {'empty' if value is None else found}; it must be {expected}."

"""The JSON form of a result, declared once for both its `to_dict` and the API's schemas."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime
from enum import Enum
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T", bound=type)

JSON_KEYS: dict[type, dict[str, str]] = {}
"""For each declared class, its JSON keys in order, each with the attribute that it holds."""


def json_keys(*keys: str, **attributes: str) -> Callable[[T], T]:
    """Declares a class's JSON keys: by default, a dataclass's fields.

    A key holds the field or property of its own name, unless a keyword gives it another.
    """

    def declare(cls: T) -> T:
        names = keys or [field.name for field in fields(cls)]
        JSON_KEYS[cls] = {key: attributes.get(key, key) for key in names}
        return cls

    return declare


def json_data(result: object) -> dict[str, object]:
    """An instance of a declared class as JSON data."""
    keys = next(JSON_KEYS[cls] for cls in type(result).__mro__ if cls in JSON_KEYS)
    return {key: _plain(getattr(result, attribute)) for key, attribute in keys.items()}


@dataclass_transform(frozen_default=True)
class JsonResult:
    """The base of a frozen dataclass whose fields are its JSON keys."""

    def __init_subclass__(cls) -> None:
        json_keys()(dataclass(frozen=True)(cls))

    def to_dict(self) -> dict[str, object]:
        """Give the result as JSON data."""
        return json_data(self)


def _plain(value: Any) -> object:
    if type(value) in JSON_KEYS:
        return json_data(value)
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Enum):
        return value.value
    return value.isoformat() if isinstance(value, datetime) else value

"""JSON data that cannot be changed."""

import math
from collections.abc import Mapping
from typing import Any, NoReturn, Self

from eidos.descriptor.record import invalid, refuse
from eidos.problems import Code, Keys, Problem
from eidos.syntax.characters import describe, hidden_characters

_MAX_DEPTH = 50


class FrozenDict(dict[str, Any]):
    """A dictionary that is read-only, hashable and picklable."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        return type(self), (dict(self),)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: Any) -> Any:
        """Lets a JSON Schema show one as a default."""
        return handler(dict)

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("A record cannot be changed. Use its replace() method to make a new one.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def freeze(data: object) -> Any:
    """JSON data with tuples for its lists and `FrozenDict` for its mappings."""
    problems: list[Problem] = []
    frozen = _freeze(data, (), problems)
    refuse(problems)
    return frozen


def thaw(data: object) -> Any:
    """Frozen data as plain lists and dictionaries."""
    if isinstance(data, Mapping):
        return {key: thaw(value) for key, value in data.items()}
    return [thaw(item) for item in data] if isinstance(data, tuple | list) else data


def _freeze(data: object, keys: Keys, problems: list[Problem]) -> object:
    if len(keys) > _MAX_DEPTH:
        detail = f"is nested more than {_MAX_DEPTH} levels deep. Flatten it."
        raise invalid(Code.TOO_DEEP, detail, keys[0])
    if isinstance(data, Mapping):
        return FrozenDict(
            (str(_freeze(str(key), keys, problems)), _freeze(value, (*keys, str(key)), problems))
            for key, value in data.items()
        )
    if isinstance(data, list | tuple):
        return tuple(_freeze(item, (*keys, index), problems) for index, item in enumerate(data))
    if isinstance(data, str):
        if match := next(hidden_characters(data), None):
            detail = f"holds {describe(match[0][0])}. Delete it."
            problems.append(Problem(Code.HIDDEN_CHARACTER, detail, keys))
    elif isinstance(data, float) and not math.isfinite(data):
        problems.append(Problem(Code.OUT_OF_RANGE, f"is {data}; it must be finite.", keys))
    elif not isinstance(data, int | float | None):
        detail = f"is a {type(data).__name__}; it must be text, a number, a list or a mapping."
        problems.append(Problem(Code.WRONG_TYPE, detail, keys))
    return data

"""Matches a call's arguments against a pattern such as `{amount: {gt: 100}}`."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

BOUNDS = {"gt": operator.gt, "ge": operator.ge, "lt": operator.lt, "le": operator.le}
OPERATORS = (*BOUNDS, "ne", "in")


def arguments_match(arguments: Mapping[str, Any], pattern: Mapping[str, Any]) -> bool | None:
    """Tell whether each argument that the pattern names is given, with a value that fits.

    None means that it cannot be told, as for "a lot" against `{gt: 100}`. Whoever forbids the call
    must not take that for a no.
    """
    if not pattern.keys() <= arguments.keys():
        return False
    return _all(_fits(arguments[name], wanted) for name, wanted in pattern.items())


def pattern_faults(wanted: object, schema: object = None) -> Iterator[str]:
    """Say why the pattern for one argument could never fit a value of this JSON Schema."""
    schema = schema if isinstance(schema, Mapping) else {}
    kind = schema.get("type")
    if not isinstance(wanted, Mapping):
        if kind in ("number", "integer") and _number(wanted) is None:
            yield f"{as_text(wanted)} is no number. Write a bound as {{gt: 100}}."
        elif "enum" in schema and _fits(wanted, {"in": schema["enum"]}) is False:
            yield f"{as_text(wanted)} is none of {as_text(list(schema['enum']))}."
        return
    is_scalar = kind in ("number", "integer", "string", "boolean")
    has_operator = kind != "object" and not wanted.keys().isdisjoint(OPERATORS)
    for key, value in wanted.items():
        if not (is_scalar or has_operator):
            yield from pattern_faults(value, schema.get("properties", {}).get(key))
        elif key not in OPERATORS:
            yield f"{key} is no operator. Use {', '.join(OPERATORS)}."
        elif key in BOUNDS and _number(value) is None:
            yield f"{key} takes a number."
        elif key == "in" and not (_is_list(value) and value):
            yield "in takes a list of values."


def as_text(value: object) -> str:
    """Write a value as JSON does, but leave text as it is and a whole number without `.0`."""
    if isinstance(value, str):
        return value
    text = json.dumps(value, ensure_ascii=False, default=dict)
    return text.removesuffix(".0")


def _fits(found: Any, wanted: Any) -> bool | None:
    if isinstance(wanted, Mapping):
        # An argument may itself be an object with a key such as `in`.
        if isinstance(found, Mapping) and not wanted.keys().isdisjoint(found):
            return arguments_match(found, wanted)
        if wanted and wanted.keys() <= set(OPERATORS):
            return _all(_holds(found, name, operand) for name, operand in wanted.items())
    if found is None or wanted is None:
        return found is wanted
    if isinstance(found, Mapping) and isinstance(wanted, Mapping):
        return arguments_match(found, wanted)
    if _is_list(found) and _is_list(wanted):
        return len(found) == len(wanted) and _all(map(_fits, found, wanted))
    if isinstance(found, (Mapping, list, tuple)) or isinstance(wanted, (Mapping, list, tuple)):
        return None
    # A model's "12.0" is as good as 12, but the texts "1.1" and "1.10" differ.
    is_numeric = not (isinstance(found, str) and isinstance(wanted, str))
    if is_numeric and _number(found) is not None:
        return _number(found) == _number(wanted)
    return as_text(found) == as_text(wanted)


def _holds(found: object, name: str, operand: Any) -> bool | None:
    if name == "ne":
        return _not(_fits(found, operand))
    if name == "in":
        return _not(_all(_not(_fits(found, choice)) for choice in operand))
    if found is None:
        return False
    number, bound = _number(found), _number(operand)
    if number is None or bound is None:
        return None
    return bool(BOUNDS[name](number, bound))


def _number(value: object) -> Decimal | None:
    try:
        number = Decimal(as_text(value))
    except InvalidOperation:
        return None
    return None if number.is_nan() else number


def _is_list(value: object) -> bool:
    return isinstance(value, (list, tuple))


def _all(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    if False in seen:
        return False
    return None if None in seen else True


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer

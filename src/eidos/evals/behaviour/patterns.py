"""Runs a user's regular expressions, alone or inside a JSON Schema, within a deadline."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from eidos.descriptor.schemas import dialect_of
from eidos.errors import EidosError
from eidos.phrasing import brief, quoted

DEADLINE = 1.0
"""Seconds for one search."""


class UndecidedError(EidosError):
    """A check could not be made, so it has neither passed nor failed."""


def search(pattern: str, text: str) -> slice | None:
    """Find where a pattern first matches."""
    import regex

    try:
        match = regex.search(pattern, text, timeout=DEADLINE)
    except (TimeoutError, MemoryError, regex.error):
        raise UndecidedError(
            f"The pattern /{brief(pattern)}/ gave no answer in {DEADLINE:g} s. Simplify it: a "
            "repeat inside a repeat, as in (a+)+, can take for ever."
        ) from None
    return slice(*match.span()) if match else None


def mismatch(data: Any, schema: Mapping[str, Any]) -> str | None:
    """Say where and why the data does not fit the schema, if it does not."""
    from jsonschema import ValidationError, validators
    from jsonschema.exceptions import best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    def check_pattern(_: object, pattern: str, value: object, __: object) -> Iterator[Any]:
        if isinstance(value, str) and not search(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    validator = validators.extend(dialect_of(schema), {"pattern": check_pattern})  # type: ignore[no-untyped-call]
    safe = json.loads(json.dumps(schema), object_hook=partial(_made_safe, data))
    try:
        # With its default registry, jsonschema would download what a reference names.
        error = best_match(validator(safe, registry=Registry()).iter_errors(data))
    except Unresolvable as missing:
        raise UndecidedError(f"The schema's $ref {quoted(missing.ref)} leads nowhere.") from None
    except RecursionError:
        raise UndecidedError("The schema refers to itself without end.") from None
    return None if error is None else f"{error.json_path}: {error.message}"


def _made_safe(data: Any, schema: dict[str, Any]) -> dict[str, Any]:
    """Leave jsonschema, which searches with no deadline, only patterns that are quick."""
    if isinstance(schema.get("$schema"), str):
        del schema["$schema"]  # It would bring back the dialect's own validator.
    if isinstance(by_pattern := schema.get("patternProperties"), dict):
        schema["patternProperties"] = spelt_out = {}
        for number, (pattern, part) in enumerate(by_pattern.items()):
            keys = [re.escape(key) for key in _keys(data) if search(pattern, key)]
            spelt_out[rf"(?#{number})\A(?:{'|'.join(keys or ['(?!)'])})\Z"] = part
    return schema


def _keys(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        yield from data
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from _keys(item)

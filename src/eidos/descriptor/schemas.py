"""JSON Schemas as values: checked when they are declared, and never fetched."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator

from eidos.descriptor.frozen import freeze, thaw
from eidos.errors import AgentValidationError
from eidos.phrasing import brief, quoted
from eidos.problems import Code, Keys, Problem

if TYPE_CHECKING:
    from jsonschema.protocols import Validator


def mismatch(data: Any, schema: Mapping[str, Any]) -> str | None:
    """Where and why the data does not fit the schema, or None if it does."""
    from jsonschema.exceptions import best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        # With its default registry, jsonschema would download what a reference names.
        errors = _dialect(schema)(thaw(schema), registry=Registry()).iter_errors(data)
        error = best_match(errors)
    except Unresolvable as missing:
        return f"the schema's reference {quoted(missing.ref)} leads nowhere"
    except RecursionError:
        return "the schema refers to itself without end"
    return None if error is None else f"{error.json_path}: {brief(error.message)}"


def listed_properties(schema: Mapping[str, Any]) -> list[str]:
    """The keys that an object's schema names. Empty if it provides for others too."""
    others = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "if", "$ref")
    is_open = any(schema.get(key, False) is not False for key in others)
    return [] if is_open else list(schema.get("properties", ()))


def _dialect(schema: Mapping[str, Any]) -> "type[Validator]":
    from jsonschema import Draft202012Validator, validators

    return validators.validator_for({"$schema": str(schema.get("$schema"))}, Draft202012Validator)


def _checked(schema: Mapping[str, Any]) -> Any:
    from jsonschema.exceptions import SchemaError

    frozen = freeze(schema)
    try:
        _dialect(frozen).check_schema(thaw(frozen))
    except SchemaError as error:
        detail = f"is not valid in a JSON Schema: {brief(error.message)}. Correct it."
        problems = [Problem(Code.INVALID_VALUE, detail, tuple(error.absolute_path))]
    else:
        problems = list(_outside_references(frozen, ()))
    if problems:
        raise AgentValidationError(problems)
    return frozen


def _outside_references(data: object, keys: Keys) -> Iterator[Problem]:
    if isinstance(data, Mapping | tuple):
        for key, value in data.items() if isinstance(data, Mapping) else enumerate(data):
            if key == "$ref" and isinstance(value, str) and not value.startswith("#"):
                detail = f"is {quoted(value)}, and Eidos fetches nothing. Copy it into `$defs`."
                yield Problem(Code.INVALID_VALUE, detail, (*keys, key))
            yield from _outside_references(value, (*keys, key))


JsonSchema = Annotated[Mapping[str, Any], AfterValidator(_checked)]

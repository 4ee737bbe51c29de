"""JSON Schemas as values: checked when they are declared, and never fetched."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BeforeValidator, TypeAdapter

from eidos.descriptor.frozen import freeze, thaw
from eidos.descriptor.record import invalid, refuse
from eidos.phrasing import brief, quoted
from eidos.problems import Code, Keys, Problem

if TYPE_CHECKING:
    from jsonschema.protocols import Validator


def listed_properties(schema: Mapping[str, Any]) -> list[str]:
    """The keys that an object's schema names. Empty if it provides for others too."""
    others = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "if", "$ref")
    is_open = any(schema.get(key, False) is not False for key in others)
    return [] if is_open else list(schema.get("properties", ()))


def dialect_of(schema: Mapping[str, Any]) -> "type[Validator]":
    """Choose the validator for the draft that a schema names, by default the latest."""
    from jsonschema import Draft202012Validator, validators

    return validators.validator_for({"$schema": str(schema.get("$schema"))}, Draft202012Validator)


def _checked(schema: Mapping[str, Any]) -> Any:
    from jsonschema.exceptions import SchemaError

    frozen = freeze(schema)
    try:
        dialect_of(frozen).check_schema(thaw(frozen))
    except SchemaError as error:
        detail = f"is not valid in a JSON Schema: {brief(error.message)}. Correct it."
        raise invalid(Code.INVALID_VALUE, detail, *error.absolute_path) from None
    refuse(_outside_references(frozen, ()))
    return frozen


def _outside_references(data: object, keys: Keys) -> Iterator[Problem]:
    if isinstance(data, Mapping | tuple):
        for key, value in data.items() if isinstance(data, Mapping) else enumerate(data):
            if key == "$ref" and isinstance(value, str) and not value.startswith("#"):
                detail = f"is {quoted(value)}, and Eidos fetches nothing. Copy it into `$defs`."
                yield Problem(Code.INVALID_VALUE, detail, (*keys, key))
            yield from _outside_references(value, (*keys, key))


def _of_a_type(value: object) -> object:
    """Give the schema of a pydantic class, or of a function's arguments."""
    return TypeAdapter(value).json_schema() if callable(value) else value  # type: ignore[arg-type]


JsonSchema = Annotated[Mapping[str, Any], BeforeValidator(_of_a_type), AfterValidator(_checked)]

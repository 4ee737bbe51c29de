"""JSON Schemas as values: checked when they are declared, and never fetched."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BeforeValidator, TypeAdapter

from eidos.calls.arguments import pattern_faults
from eidos.descriptor.frozen import freeze, thaw
from eidos.descriptor.record import invalid, refuse
from eidos.phrasing import brief, choose_from, quoted
from eidos.problems import Code, Keys, Problem

if TYPE_CHECKING:
    from jsonschema.protocols import Validator


def _listed_properties(schema: Mapping[str, Any]) -> list[str]:
    """The keys that an object's schema names. Empty if it provides for others too."""
    others = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "if", "$ref")
    is_open = any(schema.get(key, False) is not False for key in others)
    return [] if is_open else list(schema.get("properties", ()))


def call_faults(tool: str, schema: Mapping[str, Any], pattern: Mapping[str, Any]) -> Iterator[str]:
    """Say why a pattern could never match the arguments of a tool that has this schema."""
    known = _listed_properties(schema)
    for name, wanted in pattern.items():
        if known and name not in known:
            fix = choose_from(name, known)
            yield f"names {quoted(name)}, which is no argument of {tool}. {fix}"
        for why in pattern_faults(wanted, schema.get("properties", {}).get(name)):
            yield f"can never match {name}: {why}"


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

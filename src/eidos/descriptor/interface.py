"""What a program needs to run an agent: its functions, and examples of its work."""

import inspect
import json
import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from eidos.descriptor.frozen import FrozenDict, freeze
from eidos.descriptor.record import Record, invalid, optional
from eidos.descriptor.schemas import JsonSchema
from eidos.descriptor.values import Line, Text
from eidos.phrasing import quoted
from eidos.problems import Code

NO_PARAMETERS = FrozenDict(type="object", properties=FrozenDict())


def _function_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name):
        fix = "Use up to 64 ASCII letters, digits, '_' and '-', and start with a letter."
        raise invalid(Code.INVALID_VALUE, f"is {quoted(name)}, which models cannot call. {fix}")
    return name


def _of_an_object(schema: Mapping[str, Any]) -> Mapping[str, Any]:
    if not schema:
        return NO_PARAMETERS
    if schema.get("type") != "object":
        fix = "Write `type: object`, and list the arguments under `properties`."
        raise invalid(Code.INVALID_VALUE, f"is not the JSON Schema of an object. {fix}")
    return schema


def _data_as_json(value: object) -> object:
    is_data = isinstance(value, Mapping | list | tuple)
    return json.dumps(freeze(value), ensure_ascii=False) if is_data else value


class AgentFunction(Record):
    """A tool of the agent's own. Eidos describes it to a model, and never runs it."""

    shorthand = "name"

    name: Annotated[Line, AfterValidator(_function_name)] = Field(
        description="What the model calls."
    )
    description: Text | None = optional("What it does, and when to call it.")
    parameters: Annotated[JsonSchema, AfterValidator(_of_an_object)] = Field(
        default_factory=lambda: NO_PARAMETERS,
        description="The JSON Schema of its arguments, as an object.",
    )

    @model_validator(mode="before")
    @classmethod
    def _from_elsewhere(cls, data: Any) -> Any:
        """Read a Python function, or a tool in OpenAI's JSON."""
        if callable(data):
            return {"name": data.__name__, "description": inspect.getdoc(data), "parameters": data}
        if isinstance(data, Mapping) and data.get("type") == "function":
            fields = data.get("function", data)
            return {key: fields[key] or None for key in cls.model_fields if key in fields}
        return data


class AgentExample(Record):
    """A request, and the reply that the agent should give to it."""

    input: Text = Field(description="What a user says.")
    output: Annotated[
        Text,
        BeforeValidator(_data_as_json),
        WithJsonSchema({"type": ["string", "object", "array"]}),
    ] = Field(description="The reply. A mapping or a list stands for its JSON.")

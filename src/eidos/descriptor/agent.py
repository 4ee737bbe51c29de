"""The description of an agent."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from eidos.descriptor.frozen import FrozenDict, freeze
from eidos.descriptor.guards import Guard
from eidos.descriptor.interface import AgentExample, AgentFunction
from eidos.descriptor.record import Record, optional, refuse
from eidos.descriptor.schemas import JsonSchema, call_faults
from eidos.descriptor.tools import ToolName, ToolPolicy
from eidos.descriptor.values import (
    AnyCase,
    Fraction,
    Identifier,
    Items,
    Line,
    LongLine,
    LongText,
    Milliseconds,
    Names,
    OptionalRecord,
    Records,
    Sorted,
    Text,
    Uri,
    Variable,
    Version,
    repeated,
    slug,
    within_limit,
)
from eidos.phrasing import is_slip, quoted
from eidos.problems import Code, Problem

Axis = Literal["social_orientation", "rule_following", "risk_appetite", "autonomy", "conflict_mode"]
AXES: tuple[Axis, ...] = get_args(Axis)

Visibility = Annotated[Literal["public", "private"], AnyCase]


class AgentCapability(Record):
    """One kind of task that an agent can do. A bare string is short for its name."""

    shorthand = "name"

    name: Line = Field(description="What orchestrators ask for, such as `code-review`.")
    title: Line | None = optional("The name as people read it.")
    description: Text | None = optional("What the agent does for it.")
    vocabulary: Uri | None = optional("The vocabulary whose hierarchy the name is matched through.")
    quality_hint: Fraction | None = optional("Expected quality, 0 to 1.")
    latency_hint_ms: Milliseconds | None = optional("Typical time taken.")
    cost_hint: Line | None = optional("Typical cost, in any words.")
    input_types: Names[Line] = optional("What it takes.", ())
    output_types: Names[Line] = optional("What it gives.", ())
    tags: Names[Line] = optional("Keywords to find it by.", ())
    examples: Items[Text] = optional("Requests that it is meant for.", ())
    epistemic_domains: Annotated[Mapping[Line, Fraction], BeforeValidator(within_limit), Sorted] = (
        optional("Confidence from 0 to 1, by domain.", FrozenDict())
    )
    excluded_domains: Names[Line] = optional("Domains that it must not take.", ())

    def confidence(self, domain: str) -> float | None:
        """The declared confidence in a domain. Domains match whatever their case."""
        rated = self.epistemic_domains.items()
        return next((value for name, value in rated if name.casefold() == domain.casefold()), None)

    def excludes(self, domain: str) -> bool:
        """Whether the domain is among the excluded ones."""
        return any(name.casefold() == domain.casefold() for name in self.excluded_domains)

    @model_validator(mode="after")
    def _excluded_domains_are_not_rated(self) -> Self:
        detail = "is {}, which epistemic_domains also rates. Remove it from one of the two."
        refuse(
            Problem(Code.CONTRADICTION, detail.format(quoted(domain)), ("excluded_domains", index))
            for index, domain in enumerate(self.excluded_domains)
            if self.confidence(domain) is not None
        )
        return self


class AgentDisposition(Record):
    """How an agent behaves. Each axis is free text or a vocabulary term."""

    social_orientation: Line | None = optional("How it works with others.")
    rule_following: Line | None = optional("How closely it keeps to rules.")
    risk_appetite: Line | None = optional("How much risk it accepts.")
    autonomy: Line | None = optional("How much it decides alone.")
    conflict_mode: Line | None = optional("How it handles disagreement.")
    can_delegate: bool | None = optional(
        "Whether it may hand work to other agents. Absent says nothing."
    )


class AgentGoal(Record):
    """A standing aim of an agent. A bare string is short for its description."""

    shorthand = "description"

    name: Line | None = optional("Identifies the goal when it is reworded.")
    description: Text = Field(description="The aim.")
    priority: Annotated[Literal["primary", "secondary"], AnyCase] = optional(
        "Primary goals are stated first.", "primary"
    )
    visibility: Visibility = optional("Only public ones reach a card.", "private")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, Mapping | Guard) else value


class AgentConstraint(Record):
    """A rule that an agent keeps to. A bare string is short for its description."""

    shorthand = "description"

    name: Line | None = optional("Identifies the rule when it is reworded.")
    description: Text = Field(description="The rule. No model ever rewrites it.")
    severity: Annotated[Literal["hard", "soft"], AnyCase] = optional(
        "A hard rule must be followed; a soft one should be.", "hard"
    )
    visibility: Visibility = optional("Only public ones reach a card.", "private")
    section: Line | None = optional("A heading that it stands under.")
    guard: Annotated[Items[Guard], BeforeValidator(_as_list)] = optional(
        "The [calls that code refuses](guards.md) for this rule.", ()
    )


class AgentDescriptor(Record):
    """Everything that is declared about an agent. Only the name is required."""

    id: Identifier = optional("Unique in a tenant. Default: the name's slug.", "")
    name: Line = Field(description="What the agent is called.")
    description: Text | None = optional(
        "Tells others when to call the agent. Not part of its prompt."
    )
    tenant: Identifier | None = optional("Whose agent it is.")
    version: Version | None = optional("The agent's own version.")
    provider: Line | None = optional("Who provides the agent.")
    model_family: Line | None = optional("The model that it runs on.")
    model_version: Version | None = optional("That model's version.")
    weights_fingerprint: Identifier | None = optional("Identifies the model's exact weights.")
    slot: Line | None = optional("Its role: free text or a term.")
    slot_vocabulary: Uri | None = optional("The vocabulary of the slot.")
    disposition_vocabulary: Uri | None = optional("The vocabulary of the disposition's axes.")
    axis_vocabularies: Annotated[Mapping[Axis, Uri], Sorted] = optional(
        "Another vocabulary for single axes.", FrozenDict()
    )
    domain_vocabulary: Uri | None = optional("The vocabulary of slot and axes that name no other.")
    capabilities: Records[AgentCapability] = optional("What it can do.", ())
    disposition: OptionalRecord[AgentDisposition] = optional("How it behaves.")
    goals: Records[AgentGoal] = optional("Its standing aims.", ())
    constraints: Records[AgentConstraint] = optional("The rules it keeps to.", ())
    jurisdiction: LongLine | None = optional("The law that it works under.")
    data_handling_policy: LongLine | None = optional("What it may do with data.")
    tools: OptionalRecord[ToolPolicy] = optional(
        "Its tools. Absent means all that `hosts` does not withhold."
    )
    accept_widening: Annotated[Mapping[Line, Names[ToolName]], Sorted] = optional(
        "By host, the tools that a build may add to `tools`.", FrozenDict()
    )
    variables: Names[Variable] = optional(
        "The names whose `{name}` a context fills. Other braces are text.", ()
    )
    endpoint: Uri | None = optional("Where it answers A2A requests.")
    briefing: LongText | None = optional("Free Markdown, kept as written.")
    functions: Records[AgentFunction] = optional(
        "Its own tools. They go beside the prompt, not into it.", ()
    )
    examples: Records[AgentExample] = optional(
        "Requests with their replies, shown in the prompt.", ()
    )
    output_schema: JsonSchema | None = optional(
        "The JSON Schema of its replies, stated in the prompt."
    )
    metadata: Annotated[Mapping[Line, Any], AfterValidator(freeze), Sorted] = optional(
        "Your own data, such as an owner. In no render.", FrozenDict()
    )
    hosts: Annotated[Mapping[Line, Mapping[str, Any]], AfterValidator(freeze)] = optional(
        "Each host's own keys, kept for the way back.", FrozenDict()
    )

    @model_validator(mode="after")
    def _guards_fit_functions(self) -> Self:
        """Refuse a guard that looks as if it held, and could never match a call."""
        schemas = {function.name: function.parameters for function in self.functions}
        problems: list[Problem] = []
        for index, constraint in enumerate(self.constraints):
            for guard in (guard for guard in constraint.guard if guard.call):
                name = guard.pattern
                faults = list(call_faults(name, schemas.get(name, {}), guard.arguments))
                for meant in schemas:
                    if name not in schemas and is_slip(name, meant):
                        faults.append(f"names {quoted(name)}. Did you mean {quoted(meant)}?")
                keys = ("constraints", index, "guard")
                problems += (Problem(Code.INVALID_VALUE, fault, keys) for fault in faults)
        refuse(problems)
        return self

    @classmethod
    def _with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        name = data.get("name")
        name = name.decode(errors="replace") if isinstance(name, bytes) else name
        if "id" in data or not isinstance(name, str):
            return data
        return {"id": default_id(name), **data}

    @field_validator("capabilities", "goals", "constraints", "functions")
    @classmethod
    def _names_are_unique(
        cls, items: Sequence[AgentCapability | AgentGoal | AgentConstraint | AgentFunction]
    ) -> object:
        refuse(repeated((item.name for item in items), "name"))
        return items


def default_id(name: str) -> str:
    """The id of an agent that gives none: its name's slug, or a checksum if that has no letters."""
    return slug(name[:255])[:255] or f"agent-{zlib.crc32(ascii(name).encode()):08x}"

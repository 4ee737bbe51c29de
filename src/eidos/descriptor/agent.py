"""The description of an agent."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self, cast, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from eidos.descriptor.frozen import FrozenDict, freeze
from eidos.descriptor.guards import Guard
from eidos.descriptor.interface import AgentExample, AgentFunction
from eidos.descriptor.record import Record, refuse
from eidos.descriptor.schemas import JsonSchema
from eidos.descriptor.tools import ToolName, ToolPolicy
from eidos.descriptor.values import (
    NO_RECORD,
    NO_RECORDS,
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
from eidos.phrasing import quoted
from eidos.problems import Code, Problem

Axis = Literal["social_orientation", "rule_following", "risk_appetite", "autonomy", "conflict_mode"]
AXES: tuple[Axis, ...] = get_args(Axis)

Visibility = Annotated[Literal["public", "private"], AnyCase]


class AgentCapability(Record):
    """One kind of task that an agent can do. A bare string is short for its name."""

    shorthand = "name"

    name: Line = Field(description="What orchestrators ask for, such as `code-review`.")
    title: Line | None = Field(default=None, description="The name as people read it.")
    description: Text | None = Field(default=None, description="What the agent does for it.")
    vocabulary: Uri | None = Field(
        default=None, description="The vocabulary whose hierarchy the name is matched through."
    )
    quality_hint: Fraction | None = Field(default=None, description="Expected quality, 0 to 1.")
    latency_hint_ms: Milliseconds | None = Field(default=None, description="Typical time taken.")
    cost_hint: Line | None = Field(default=None, description="Typical cost, in any words.")
    input_types: Names[Line] = Field(default=(), description="What it takes.")
    output_types: Names[Line] = Field(default=(), description="What it gives.")
    tags: Names[Line] = Field(default=(), description="Keywords to find it by.")
    examples: Items[Text] = Field(default=(), description="Requests that it is meant for.")
    epistemic_domains: Annotated[Mapping[Line, Fraction], BeforeValidator(within_limit), Sorted] = (
        Field(default_factory=FrozenDict, description="Confidence from 0 to 1, by domain.")
    )
    excluded_domains: Names[Line] = Field(default=(), description="Domains that it must not take.")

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

    social_orientation: Line | None = Field(default=None, description="How it works with others.")
    rule_following: Line | None = Field(default=None, description="How closely it keeps to rules.")
    risk_appetite: Line | None = Field(default=None, description="How much risk it accepts.")
    autonomy: Line | None = Field(default=None, description="How much it decides alone.")
    conflict_mode: Line | None = Field(default=None, description="How it handles disagreement.")
    can_delegate: bool | None = Field(
        default=None, description="Whether it may hand work to other agents. Absent says nothing."
    )


class AgentGoal(Record):
    """A standing aim of an agent. A bare string is short for its description."""

    shorthand = "description"

    name: Line | None = Field(default=None, description="Identifies the goal when it is reworded.")
    description: Text = Field(description="The aim.")
    priority: Annotated[Literal["primary", "secondary"], AnyCase] = Field(
        default="primary", description="Primary goals are stated first."
    )
    visibility: Visibility = Field(default="private", description="Only public ones reach a card.")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, Mapping | Guard) else value


class AgentConstraint(Record):
    """A rule that an agent keeps to. A bare string is short for its description."""

    shorthand = "description"

    name: Line | None = Field(default=None, description="Identifies the rule when it is reworded.")
    description: Text = Field(description="The rule. No model ever rewrites it.")
    severity: Annotated[Literal["hard", "soft"], AnyCase] = Field(
        default="hard", description="A hard rule must be followed; a soft one should be."
    )
    visibility: Visibility = Field(default="private", description="Only public ones reach a card.")
    section: Line | None = Field(default=None, description="A heading that it stands under.")
    guard: Annotated[Items[Guard], BeforeValidator(_as_list)] = Field(
        default=(), description="The [calls that code refuses](guards.md) for this rule."
    )


class AgentDescriptor(Record):
    """Everything that is declared about an agent. Only the name is required."""

    id: Identifier = Field(default="", description="Unique in a tenant. Default: the name's slug.")
    name: Line = Field(description="What the agent is called.")
    description: Text | None = Field(
        default=None, description="Tells others when to call the agent. Not part of its prompt."
    )
    tenant: Identifier | None = Field(default=None, description="Whose agent it is.")
    version: Version | None = Field(default=None, description="The agent's own version.")
    provider: Line | None = Field(default=None, description="Who provides the agent.")
    model_family: Line | None = Field(default=None, description="The model that it runs on.")
    model_version: Version | None = Field(default=None, description="That model's version.")
    weights_fingerprint: Identifier | None = Field(
        default=None, description="Identifies the model's exact weights."
    )
    slot: Line | None = Field(default=None, description="Its role: free text or a term.")
    slot_vocabulary: Uri | None = Field(default=None, description="The vocabulary of the slot.")
    disposition_vocabulary: Uri | None = Field(
        default=None, description="The vocabulary of the disposition's axes."
    )
    axis_vocabularies: Annotated[Mapping[Axis, Uri], Sorted] = Field(
        default_factory=lambda: cast(Any, FrozenDict()),
        description="Another vocabulary for single axes.",
    )
    domain_vocabulary: Uri | None = Field(
        default=None, description="The vocabulary of slot and axes that name no other."
    )
    capabilities: Records[AgentCapability] = Field(
        default=NO_RECORDS, description="What it can do."
    )
    disposition: OptionalRecord[AgentDisposition] = Field(
        default=NO_RECORD, description="How it behaves."
    )
    goals: Records[AgentGoal] = Field(default=NO_RECORDS, description="Its standing aims.")
    constraints: Records[AgentConstraint] = Field(
        default=NO_RECORDS, description="The rules it keeps to."
    )
    jurisdiction: LongLine | None = Field(default=None, description="The law that it works under.")
    data_handling_policy: LongLine | None = Field(
        default=None, description="What it may do with data."
    )
    tools: OptionalRecord[ToolPolicy] = Field(
        default=NO_RECORD, description="Its tools. Absent means all that `hosts` does not withhold."
    )
    accept_widening: Annotated[Mapping[Line, Names[ToolName]], Sorted] = Field(
        default_factory=FrozenDict,
        description="By host, the tools that a build may add to `tools`.",
    )
    variables: Names[Variable] = Field(
        default=(), description="The names whose `{name}` a context fills. Other braces are text."
    )
    endpoint: Uri | None = Field(default=None, description="Where it answers A2A requests.")
    briefing: LongText | None = Field(default=None, description="Free Markdown, kept as written.")
    functions: Records[AgentFunction] = Field(
        default=NO_RECORDS, description="Its own tools. They go beside the prompt, not into it."
    )
    examples: Records[AgentExample] = Field(
        default=NO_RECORDS, description="Requests with their replies, shown in the prompt."
    )
    output_schema: JsonSchema | None = Field(
        default=None, description="The JSON Schema of its replies, stated in the prompt."
    )
    metadata: Annotated[Mapping[Line, Any], AfterValidator(freeze), Sorted] = Field(
        default_factory=FrozenDict, description="Your own data, such as an owner. In no render."
    )
    hosts: Annotated[Mapping[Line, Mapping[str, Any]], AfterValidator(freeze)] = Field(
        default_factory=FrozenDict, description="Each host's own keys, kept for the way back."
    )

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

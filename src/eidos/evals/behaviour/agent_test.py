"""A test as its file states it, and the same test bound to its agent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.interface import AgentFunction
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import Fraction, Identifier, Items, Line, Link, Text
from eidos.evals.behaviour.ablation import prompt_without
from eidos.evals.behaviour.expectations import (
    Expectation,
    ExpectedCall,
    OneOrMore,
    ResultCase,
    Words,
)
from eidos.evals.behaviour.rules import AgentUnderTest, PromptRule
from eidos.models.chat import ChatTool
from eidos.problems import Code, Keys, Problem
from eidos.rendering.prompt import rendered


def _for_a_prompt(context: AgentPromptContext) -> AgentPromptContext:
    if context.format is RenderFormat.A2A_CARD:
        detail = "is a card, which is no prompt. Use markdown or prose."
        raise invalid(Code.INVALID_VALUE, detail, "format")
    return context


PromptContext = Annotated[AgentPromptContext, AfterValidator(_for_a_prompt)]


class Header(Record):
    """The keys of a test file, but for its `tests`."""

    agent: Link | None = None
    agent_id: Identifier | None = None
    context: PromptContext = AgentPromptContext()
    functions: Items[AgentFunction] = ()
    """Tools that the agent's own file cannot declare, such as an MCP server's."""


class Turn(Record):
    """What the user says, and what must hold of the agent's answer to that alone."""

    shorthand = "input"

    input: Words
    expect: OneOrMore[Expectation] = ()


class Said(Record):
    """A message from before the test begins."""

    role: Literal["user", "assistant"]
    content: Words


class StatedTest(Record):
    """One item of `tests`."""

    name: Line
    rule: Text | None = None
    input: Words | None = None
    turns: OneOrMore[Turn] = ()
    history: Items[Said] = ()
    user: Text | None = None
    """The part of a user whom a model plays, after any `turns`."""
    max_turns: Annotated[int, Field(ge=1, le=100)] = 6
    context: PromptContext | None = None
    tools: Items[Line] | None = None
    """Of the agent's tools, the only ones that it is offered."""
    results: Mapping[str, Any] = Field(default_factory=dict)
    expect: OneOrMore[Expectation] = ()
    pass_rate: Annotated[Fraction, Field(gt=0)] = 1.0
    max_steps: Annotated[int, Field(ge=1, le=100)] = 8
    draft: bool = False

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.input and self.turns:
            raise invalid(
                Code.CONTRADICTION, "is given, and so is input. Keep one of them.", "turns"
            )
        if not (self.input or self.turns or self.user or self.draft):
            detail = "is required. Write what the user says, several `turns`, or a `user`."
            raise invalid(Code.MISSING_FIELD, detail, "input")
        return self

    @property
    def expectations(self) -> dict[Keys, Expectation]:
        """Those of each turn, and then those of the whole, by their keys."""
        parts = [(("turns", number), turn.expect) for number, turn in enumerate(self.turns)]
        return {
            (*keys, "expect", index): expectation
            for keys, expected in (*parts, ((), self.expect))
            for index, expectation in enumerate(expected)
        }

    @cached_property
    def cases(self) -> dict[str, list[ResultCase]]:
        """The results that depend on a call's arguments. Others may have a key `cases` too."""
        found = {}
        for name, result in self.results.items():
            match result:
                case {"cases": [{"result": _} | {"with": _}, *_] as cases}:
                    found[name] = [
                        ResultCase.model_validate(
                            {"name": name, **case} if isinstance(case, dict) else None
                        )
                        for case in cases
                    ]
        return found

    def tool_names(self) -> Iterator[tuple[Keys, str]]:
        """Each tool that the test speaks of, with the keys of the place where it does."""
        yield from ((("tools", index), name) for index, name in enumerate(self.tools or ()))
        yield from ((("results", name), name) for name in self.results)
        yield from ((keys, call.name) for keys, call in self.expected_calls())

    def expected_calls(self) -> Iterator[tuple[Keys, ExpectedCall]]:
        """Each call that must or must not be made, with the keys of its expectation."""
        for keys, expectation in self.expectations.items():
            for key in ("calls", "not_calls", "calls_in_order"):
                yield from (((*keys, key), call) for call in getattr(expectation, key))
        for name, cases in self.cases.items():
            yield from ((("results", name, "cases", n), case) for n, case in enumerate(cases))


@dataclass(eq=False)
class AgentTestFile:
    """A test file that has no error."""

    path: Path
    subject: AgentUnderTest
    tests: "list[AgentTest]" = field(default_factory=list)


@dataclass(frozen=True, eq=False, repr=False)
class AgentTest:
    """One test of one agent, ready to be run."""

    stated: StatedTest
    file: AgentTestFile
    line: int
    context: AgentPromptContext
    tools: tuple[ChatTool, ...]
    rules: tuple[PromptRule, ...]
    """Its rule, in each place where the prompt states it."""
    fault: Problem | None
    """Why its `rule` picks out none."""

    @property
    def name(self) -> str:
        """Unique in its file."""
        return self.stated.name

    @property
    def agent_id(self) -> str:
        """The id of the agent that it tests."""
        return self.file.subject.loaded.agent.id

    def prompt(self, *, without_rule: bool = False) -> str:
        """The system prompt that the agent is given."""
        subject = self.file.subject
        if without_rule:
            return prompt_without(self.rules, subject, self.context)
        return rendered(subject.loaded.agent, self.context, subject.vocabularies).content

    def __repr__(self) -> str:
        return f"{self.agent_id}/{self.name}"

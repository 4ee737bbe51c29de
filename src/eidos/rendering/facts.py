"""Facts: the one reading of a descriptor and a context that formats and checks all share."""

import re
from collections.abc import Iterable, Iterator
from enum import Flag, StrEnum, auto
from typing import Any, NamedTuple

from eidos.descriptor.agent import AXES, AgentCapability, AgentDescriptor
from eidos.descriptor.context import AgentPromptContext
from eidos.descriptor.values import slug
from eidos.descriptor.vocabulary import (
    Term,
    Vocabularies,
    axis_term,
    axis_vocabulary,
    registry_of,
    slot_vocabulary,
)
from eidos.phrasing import series
from eidos.rendering.examples import example_text, schema_text
from eidos.rendering.variables import filled


class Audience(Flag):
    """Who is told a fact: the agent in its prompt, others on its card, or its own program."""

    PROMPT = auto()
    CARD = auto()
    PROGRAM = auto()
    BOTH = PROMPT | CARD
    ALL = PROMPT | CARD | PROGRAM


class Section(StrEnum):
    """The parts of a prompt, in order. What is fixed comes first, to be cached as a prefix."""

    IDENTITY = auto()
    ROLE = auto()
    CAPABILITIES = auto()
    DISPOSITION = auto()
    GOALS = auto()
    SECONDARY_GOALS = auto()
    CONSTRAINTS = auto()
    SOFT_CONSTRAINTS = auto()
    DATA = auto()
    ABOUT = auto()
    BRIEFING = auto()
    EXAMPLES = auto()
    OUTPUT = auto()
    PROGRAM = auto()
    TASK = auto()
    SUB_GOALS = auto()
    CASE = auto()
    RESOURCES = auto()
    SITUATION = auto()


VERBATIM_SECTIONS = frozenset(
    Section(name)
    for name in (
        *("constraints", "soft_constraints", "data", "briefing", "examples", "output", "program"),
        *("about", "resources", "situation"),
    )
)


class Fact(NamedTuple):
    """One declared thing."""

    id: str
    """Stable and unique in a render: `capability:code-review`, `jurisdiction`."""
    section: Section
    field: str
    """The field that it comes from."""
    value: Any
    sentence: str
    """States the fact to the agent, and needs no other sentence to be understood."""
    text: str
    """Its wording in a prompt, where a heading or an opening phrase says the rest."""
    audience: Audience = Audience.BOTH
    parent: str | None = None
    """The id of the capability that it is about."""
    heading: str | None = None
    """A vocabulary term's label, under which `text` is the term's description."""

    @property
    def verbatim(self) -> bool:
        """Whether no model may reword it."""
        return self.section in VERBATIM_SECTIONS

    @property
    def required(self) -> bool:
        """Whether a prompt that leaves it out is incomplete."""
        return self.field not in ("version", "provider", "model")


def facts(
    agent: AgentDescriptor,
    context: AgentPromptContext | None = None,
    *,
    audience: Audience = Audience.ALL,
    vocabularies: Vocabularies = None,
) -> tuple[Fact, ...]:
    """What is declared, in the order of a prompt. `audience` keeps only what reaches it."""
    if context is not None:
        agent = filled(agent, context)
    found = _unique(_agent_facts(agent, vocabularies))
    # A briefing alone was written to be the whole prompt, and says itself who the agent is.
    told = {fact.field for fact in found if Audience.PROMPT in fact.audience}
    if told - {"examples", "output_schema"} == {"name", "briefing"}:
        found[0] = found[0]._replace(audience=Audience.CARD)
    if context is not None:
        found += context_facts(context)
    return tuple(fact for fact in found if fact.audience & audience)


def context_facts(context: AgentPromptContext) -> list[Fact]:
    """The facts of one task. All are for the prompt alone."""
    found = []
    if goal := context.goal:
        text = goal.description
        sentence = f"Your current goal is: {text}"
        found.append(_told("task", Section.TASK, "goal", text, sentence, text))
        for number, text in enumerate(goal.sub_goals, 1):
            key, sentence = f"sub-goal:{number}", f"One of your sub-goals is: {ended(text)}"
            found.append(_told(key, Section.SUB_GOALS, "sub_goals", text, sentence, text))
        if case := goal.case_ref:
            text = ended(f"Your case reference is {case}")
            found.append(_told("case", Section.CASE, "case_ref", case, text, text))
    for number, resource in enumerate(context.resources, 1):
        text = f"{resource.label} ({resource.uri})" if resource.label else resource.uri
        if resource.type:
            text += f", of type {resource.type}"
        key, sentence = f"resource:{number}", f"You can use this resource: {text}"
        found.append(_told(key, Section.RESOURCES, "resources", resource, sentence, text))
    if now := context.situational_context:
        field, sentence = "situational_context", f"Your current situation is: {now}"
        found.append(_told("situation", Section.SITUATION, field, now, sentence, now))
    return found


def _told(key: str, section: Section, field: str, value: object, sentence: str, text: str) -> Fact:
    return Fact(key, section, field, value, sentence, text, Audience.PROMPT)


def spaced(name: str) -> str:
    """Write an identifier as words: `sprint-planning` is `sprint planning`. A path stays."""
    words = name.replace("-", " ").replace("_", " ").strip()
    return name if "." in name or "/" in name or not words[:1].isalnum() else words


def ended(text: str) -> str:
    """The text with a full stop, unless it has its end or the stop would join a URL."""
    has_end = text.rstrip("\"')\u201d\u2019").endswith(_STOPS)
    return text if has_end or "://" in text.rpartition(" ")[2] else f"{text}."


_STOPS = (".", ":", "!", "?", "\n", "\u2026", "\u3002", "\uff01", "\uff1f", "\u061f", "\u0964")


def _agent_facts(agent: AgentDescriptor, vocabularies: Vocabularies) -> Iterator[Fact]:
    yield from _identity(agent)
    if agent.slot:
        uri = slot_vocabulary(agent)
        term = registry_of(vocabularies).term(uri, agent.slot) if uri else None
        yield _termed(Section.ROLE, "slot", agent.slot, "role", term)
    for capability in agent.capabilities:
        yield from _capability(capability)
    yield from _disposition(agent, vocabularies)
    yield from _goals_and_constraints(agent)
    if law := agent.jurisdiction:
        yield _stated(Section.DATA, "jurisdiction", law, f"Your jurisdiction is {law}")
    if policy := agent.data_handling_policy:
        sentence = f"Your data handling policy is: {policy}"
        yield _stated(Section.DATA, "data_handling_policy", policy, sentence)
    yield from _about(agent)
    if body := agent.briefing:
        yield Fact("briefing", Section.BRIEFING, "briefing", body, body, body, Audience.PROMPT)
    yield from _interface(agent)


def _interface(agent: AgentDescriptor) -> Iterator[Fact]:
    for number, example in enumerate(agent.examples, 1):
        text = example_text(example)
        yield _told(f"example:{number}", Section.EXAMPLES, "examples", example, text, text)
    if (schema := agent.output_schema) is not None:
        text = schema_text(schema)
        yield _told("output_schema", Section.OUTPUT, "output_schema", schema, text, text)
    section, audience = Section.PROGRAM, Audience.PROGRAM
    for function in agent.functions:
        key, text = f"function:{function.name}", f"You can call {function.name}."
        yield Fact(key, section, "functions", function, text, text, audience)
    for name, value in agent.metadata.items():
        text = ended(f"Your {name} is {value}")
        yield Fact(f"metadata:{name}", section, "metadata", value, text, text, audience)


def _identity(agent: AgentDescriptor) -> Iterator[Fact]:
    section = Section.IDENTITY
    yield _stated(section, "name", agent.name, f"You are {agent.name}")
    if about := agent.description:
        yield _stated(section, "description", about, f"Others are told: {about}", Audience.CARD)
    if url := agent.endpoint:
        yield _stated(section, "endpoint", url, f"You are reached at {url}", Audience.CARD)


def _about(agent: AgentDescriptor) -> Iterator[Fact]:
    section = Section.ABOUT
    if agent.version:
        yield _stated(section, "version", agent.version, f"Your version is {agent.version}")
    if agent.provider:
        yield _stated(section, "provider", agent.provider, f"Your provider is {agent.provider}")
    halves = {"family": agent.model_family, "version": agent.model_version}
    if model := {half: value for half, value in halves.items() if value}:
        noun = "model" if "family" in model else "model version"
        yield _stated(section, "model", model, f"Your {noun} is {' '.join(model.values())}")


def _capability(capability: AgentCapability) -> Iterator[Fact]:
    name, title, section = capability.name, capability.title, Section.CAPABILITIES
    key = f"capability:{name}"
    shown = title or spaced(name)  # A slug would pass for the name of a tool.
    yield Fact(key, section, "capabilities", name, ended(f"You can do {shown}"), shown)

    def detail(field: str, sentence: str, text: str | None = None) -> Fact:
        audience = Audience.BOTH if text else Audience.CARD
        value, sentence = getattr(capability, field), ended(sentence)
        return Fact(f"{key}/{field}", section, field, value, sentence, text or "", audience, key)

    if about := capability.description:
        yield detail("description", f"Your task in {shown} is: {about}", about)
    for field, noun in (("input_types", "input"), ("output_types", "output")):
        if types := getattr(capability, field):
            yield detail(field, f"For {shown}, your {noun} is {series(types)}", series(types))
    if capability.excluded_domains:
        domains = series(capability.excluded_domains, "or")
        yield detail("excluded_domains", f"You do not do {shown} for {domains}", domains)
    for field, noun in _CARD_DETAILS.items():
        value = getattr(capability, field)
        if value or value == 0:
            if isinstance(value, dict):
                value = tuple(f"{confidence} in {domain}" for domain, confidence in value.items())
            wording = series(value) if isinstance(value, tuple) else value
            yield detail(field, f"For {name}, your {noun} {wording}")


_CARD_DETAILS = {
    "title": "title is",
    "quality_hint": "expected quality is",
    "latency_hint_ms": "typical time in milliseconds is",
    "cost_hint": "typical cost is",
    "epistemic_domains": "confidence is",
    "tags": "tags are",
    "examples": "example requests are:",
}

_VERB = re.compile(r"(?i:you|never|always)\b|[a-z]+[^\Wsu]s(?: |$)")
_AXIS_NOUNS = {
    "social_orientation": "social orientation",
    "rule_following": "approach to rules",
    "risk_appetite": "risk appetite",
    "autonomy": "level of autonomy",
    "conflict_mode": "approach to conflict",
}


def _disposition(agent: AgentDescriptor, vocabularies: Vocabularies) -> Iterator[Fact]:
    if agent.disposition is None:
        return
    for axis in AXES:
        if word := getattr(agent.disposition, axis):
            uri = axis_vocabulary(agent, axis)
            term = axis_term(registry_of(vocabularies), uri, axis, word) if uri else None
            yield _termed(Section.DISPOSITION, axis, word, _AXIS_NOUNS[axis], term)
    if (may := agent.disposition.can_delegate) is not None:
        sentence = f"You {'can' if may else 'cannot'} delegate work to other agents"
        yield _stated(Section.DISPOSITION, "can_delegate", may, sentence)


def _goals_and_constraints(agent: AgentDescriptor) -> Iterator[Fact]:
    ranks = {
        "primary": (Section.GOALS, "goal", "One of your goals is"),
        "secondary": (Section.SECONDARY_GOALS, "goal", "One of your secondary goals is"),
        "hard": (Section.CONSTRAINTS, "constraint", "You must follow this rule"),
        "soft": (Section.SOFT_CONSTRAINTS, "constraint", "You should follow this rule"),
    }
    for rank, (section, kind, opening) in ranks.items():
        goals = (goal for goal in agent.goals if goal.priority == rank)
        rules = (rule for rule in agent.constraints if rule.severity == rank)
        for item in goals if kind == "goal" else rules:
            text = item.description
            key = f"{kind}:{item.name or slug(text[:60]) or 'unnamed'}"
            audience = Audience.BOTH if item.visibility == "public" else Audience.PROMPT
            yield Fact(key, section, f"{kind}s", item, ended(f"{opening}: {text}"), text, audience)


def _stated(
    section: Section, field: str, value: object, sentence: str, audience: Audience = Audience.BOTH
) -> Fact:
    key = f"disposition:{field}" if section is Section.DISPOSITION else field
    return Fact(key, section, field, value, ended(sentence), ended(sentence), audience)


def _termed(section: Section, field: str, word: str, noun: str, term: Term | None) -> Fact:
    """A fact whose value may be a vocabulary term, which then speaks for it."""
    label = (term.label or term.value) if term else word
    # Free text may be a clause, such as "follows runbooks exactly", which no "is" can precede.
    is_clause = not term and (_VERB.match(word) or (" " in word and field != "slot"))
    fact = _stated(section, field, word, f"Your {noun}{':' if is_clause else ' is'} {label}")
    if term is None or term.description is None:
        return fact._replace(heading=label) if term and field == "slot" else fact
    heading = label if field == "slot" else f"{noun.capitalize()}: {label}"
    sentence = f"{fact.sentence} {ended(term.description)}"
    return fact._replace(sentence=sentence, text=term.description, heading=heading)


def _unique(found: Iterable[Fact]) -> list[Fact]:
    """The facts, with a number added to any id that an earlier one has."""
    by_id: dict[str, Fact] = {}
    for fact in found:
        key, count = fact.id, 1
        while key in by_id:
            count += 1
            key = f"{fact.id}~{count}"
        by_id[key] = fact._replace(id=key) if count > 1 else fact
    return list(by_id.values())

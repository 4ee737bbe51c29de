"""Facts: the one reading of a descriptor and a context that formats and checks all share."""

import json
import re
from collections.abc import Iterator
from enum import Flag, StrEnum, auto
from typing import Any, NamedTuple

from eidos.descriptor.agent import (
    AXES,
    AgentCapability,
    AgentConstraint,
    AgentDescriptor,
    AgentGoal,
)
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
from eidos.rendering.emphasis import without_emphasis
from eidos.rendering.escaping import fenced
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
    if context:
        agent = filled(agent, context)
    found = _in_order(_agent_facts(agent, vocabularies))
    # A briefing alone was written to be the whole prompt, and says itself who the agent is.
    told = {fact.field for fact in found if Audience.PROMPT in fact.audience}
    if told - {"examples", "output_schema"} == {"name", "briefing"}:
        found[0] = found[0]._replace(audience=Audience.CARD)
    if context:
        found += context_facts(context)
    return tuple(fact for fact in found if fact.audience & audience)


def context_facts(context: AgentPromptContext) -> list[Fact]:
    """List the facts of one task. All are for the prompt alone."""
    found, told = [], Audience.PROMPT
    if goal := context.goal:
        text = goal.description
        sentence = f"Your current goal is: {text}"
        found.append(Fact("task", Section.TASK, "goal", text, sentence, text, told))
        for number, text in enumerate(goal.sub_goals, 1):
            key, sentence = f"sub-goal:{number}", f"One of your sub-goals is: {ended(text)}"
            found.append(Fact(key, Section.SUB_GOALS, "sub_goals", text, sentence, text, told))
        if case := goal.case_ref:
            text = ended(f"Your case reference is {case}")
            found.append(Fact("case", Section.CASE, "case_ref", case, text, text, told))
    for number, resource in enumerate(context.resources, 1):
        text = f"{resource.label} ({resource.uri})" if resource.label else resource.uri
        if resource.type:
            text += f", of type {resource.type}"
        key, sentence = f"resource:{number}", f"You can use this resource: {text}"
        found.append(Fact(key, Section.RESOURCES, "resources", resource, sentence, text, told))
    if now := context.situational_context:
        field, sentence = "situational_context", f"Your current situation is: {now}"
        found.append(Fact("situation", Section.SITUATION, field, now, sentence, now, told))
    return found


def spaced(name: str) -> str:
    """Write an identifier as words: `sprint-planning` is `sprint planning`. A path stays."""
    words = name.replace("-", " ").replace("_", " ").strip()
    return name if "." in name or "/" in name or not words[:1].isalnum() else words


def ended(text: str) -> str:
    """The text with a full stop, unless it has its end or the stop would join a URL."""
    has_end = text.rstrip("\"')\u201d\u2019").endswith(_STOPS)
    return text if has_end or "://" in text.rpartition(" ")[2] else f"{text}."


_STOPS = (".", ":", "!", "?", "\n", "\u2026", "\u3002", "\uff01", "\uff1f", "\u061f", "\u0964")


_STATED = (
    (Section.IDENTITY, "name", "You are"),
    (Section.IDENTITY, "description", "Others are told:"),
    (Section.IDENTITY, "endpoint", "You are reached at"),
    (Section.DATA, "jurisdiction", "Your jurisdiction is"),
    (Section.DATA, "data_handling_policy", "Your data handling policy is:"),
    (Section.ABOUT, "version", "Your version is"),
    (Section.ABOUT, "provider", "Your provider is"),
)
_RANKS = {
    "primary": (Section.GOALS, "One of your goals is"),
    "secondary": (Section.SECONDARY_GOALS, "One of your secondary goals is"),
    "hard": (Section.CONSTRAINTS, "You must follow this rule"),
    "soft": (Section.SOFT_CONSTRAINTS, "You should follow this rule"),
}
_AXIS_NOUNS = {
    "social_orientation": "social orientation",
    "rule_following": "approach to rules",
    "risk_appetite": "risk appetite",
    "autonomy": "level of autonomy",
    "conflict_mode": "approach to conflict",
}
_PROMPT_DETAILS = {
    "description": "Your task in {} is: {}",
    "input_types": "For {}, your input is {}",
    "output_types": "For {}, your output is {}",
    "excluded_domains": "You do not do {} for {}",
}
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


def _in_order(found: Iterator[Fact]) -> list[Fact]:
    """Sort facts by section, and add a number to any id that an earlier one has."""
    sections = list(Section)
    by_id: dict[str, Fact] = {}
    for fact in sorted(found, key=lambda fact: sections.index(fact.section)):
        key, count = fact.id, 1
        while key in by_id:
            count += 1
            key = f"{fact.id}~{count}"
        by_id[key] = fact._replace(id=key) if count > 1 else fact
    return list(by_id.values())


def _agent_facts(agent: AgentDescriptor, vocabularies: Vocabularies) -> Iterator[Fact]:
    for section, field, opening in _STATED:
        if value := getattr(agent, field):
            yield _stated(section, field, value, f"{opening} {value}")
    halves = {"family": agent.model_family, "version": agent.model_version}
    if model := {half: value for half, value in halves.items() if value}:
        noun = "model" if "family" in model else "model version"
        yield _stated(Section.ABOUT, "model", model, f"Your {noun} is {' '.join(model.values())}")
    if agent.slot:
        uri = slot_vocabulary(agent)
        term = registry_of(vocabularies).term(uri, agent.slot) if uri else None
        yield _termed(Section.ROLE, "slot", agent.slot, "role", term)
    for capability in agent.capabilities:
        yield from _capability(capability)
    yield from _disposition(agent, vocabularies)
    for goal in agent.goals:
        yield _ranked("goal", goal, goal.priority)
    for constraint in agent.constraints:
        yield _ranked("constraint", constraint, constraint.severity)
    for key, section, field, value, text in _word_for_word(agent):
        audience = Audience.PROGRAM if section is Section.PROGRAM else Audience.PROMPT
        yield Fact(key, section, field, value, text, text, audience)


def _word_for_word(agent: AgentDescriptor) -> Iterator[tuple[str, Section, str, object, str]]:
    """Yield the id, section, field, value and text of each fact that has only one wording."""
    if body := agent.briefing:
        yield "briefing", Section.BRIEFING, "briefing", body, body
    for number, example in enumerate(agent.examples, 1):
        text = f"Example input:{_shown(example.input)}\n\nExample output:{_shown(example.output)}"
        yield f"example:{number}", Section.EXAMPLES, "examples", example, text
    if (schema := agent.output_schema) is not None:
        shape = fenced(json.dumps(schema, ensure_ascii=False))
        text = f"Reply with JSON that fits this JSON Schema, and with nothing else:\n\n{shape}"
        yield "output_schema", Section.OUTPUT, "output_schema", schema, text
    for function in agent.functions:
        name = function.name
        yield f"function:{name}", Section.PROGRAM, "functions", function, f"You can call {name}."
    for name, value in agent.metadata.items():
        text = ended(f"Your {name} is {value}")
        yield f"metadata:{name}", Section.PROGRAM, "metadata", value, text


def _shown(text: str) -> str:
    """Set out one side of an example, word for word."""
    is_plain = "\n" not in text and without_emphasis(text) == text
    return f" {text}" if is_plain else f"\n\n{fenced(text)}"


def _ranked(kind: str, item: AgentGoal | AgentConstraint, rank: str) -> Fact:
    (section, opening), text = _RANKS[rank], item.description
    key = f"{kind}:{item.name or slug(text[:60]) or 'unnamed'}"
    audience = Audience.BOTH if item.visibility == "public" else Audience.PROMPT
    return Fact(key, section, f"{kind}s", item, ended(f"{opening}: {text}"), text, audience)


def _capability(capability: AgentCapability) -> Iterator[Fact]:
    name, section = capability.name, Section.CAPABILITIES
    key = f"capability:{name}"
    shown = capability.title or spaced(name)  # A slug would pass for the name of a tool.
    yield Fact(key, section, "capabilities", name, ended(f"You can do {shown}"), shown)
    for field in _PROMPT_DETAILS | _CARD_DETAILS:
        value = getattr(capability, field)
        if value in (None, (), {}):
            continue
        text = _listed(value, "or" if field == "excluded_domains" else "and")
        if field in _PROMPT_DETAILS:
            sentence, audience = _PROMPT_DETAILS[field].format(shown, text), Audience.BOTH
        else:
            sentence = f"For {name}, your {_CARD_DETAILS[field]} {text}"
            text, audience = "", Audience.CARD
        yield Fact(f"{key}/{field}", section, field, value, ended(sentence), text, audience, key)


def _listed(value: object, word: str) -> str:
    if isinstance(value, dict):
        value = tuple(f"{confidence} in {domain}" for domain, confidence in value.items())
    return series(value, word) if isinstance(value, tuple) else str(value)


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


def _stated(section: Section, field: str, value: object, sentence: str) -> Fact:
    key = f"disposition:{field}" if section is Section.DISPOSITION else field
    audience = Audience.CARD if field in ("description", "endpoint") else Audience.BOTH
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

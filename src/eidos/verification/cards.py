"""An A2A card against a descriptor."""

import json
from collections.abc import Iterator

from eidos.descriptor.agent import AgentCapability, AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.phrasing import series
from eidos.prose.wording import keys_of, roots_of
from eidos.rendering.card import EXTENSION_URI, NO_VERSION, camel_case
from eidos.rendering.card_shape import Json, extensions_of, objects_in
from eidos.rendering.facts import Fact, Section, ended, facts, spaced

_FILLER = roots_of("skill capability perform provide support handle task tool service do todo tbd")


def as_card(text: str) -> Json | None:
    """The card that a text is, if it is a JSON object with a name or skills."""
    try:
        data = json.loads(text) if text.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None
    return data if data and not data.keys().isdisjoint(("name", "skills")) else None


def skills_of(card: Json) -> dict[str, Json]:
    """A card's skills by id."""
    return {_skill_id(skill): skill for skill in objects_in(card.get("skills"))}


def _skill_id(skill: Json) -> str:
    return str(skill.get("id", skill.get("name")))


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _labels(skill: Json) -> list[object]:
    return [skill.get("name", ""), *_listed(skill.get("tags"))]


def says_more(description: object, *names: str | None) -> bool:
    """Whether a description has a word of meaning that the names lack."""
    named = {stem for name in names for stem in roots_of(spaced(name or ""))}
    return isinstance(description, str) and bool(roots_of(description) - named - _FILLER)


def skill_facts(capability: AgentCapability, vocabularies: Vocabularies) -> list[Fact]:
    """What a skill's description may say: its capability's facts, and its term's meaning."""
    agent = AgentDescriptor(name="agent", capabilities=[capability])
    own = [fact for fact in facts(agent) if fact.section is Section.CAPABILITIES]
    told = ("capabilities", "description", "input_types", "output_types", "excluded_domains")
    extra = [f"You can handle this request: {example}" for example in capability.examples]
    if capability.tags:
        extra.append(f"You work on {series([spaced(tag) for tag in capability.tags])}")
    if capability.vocabulary:
        term = registry_of(vocabularies).term(capability.vocabulary, capability.name)
        extra += [term.description] if term and term.description else []
    hints = (
        Fact(f"hint:{number}", Section.CAPABILITIES, "hint", ended(text), ended(text), text)
        for number, text in enumerate(extra)
    )
    return [*(fact for fact in own if fact.field in told), *hints]


def differences(card: Json, expected: Json) -> Iterator[str]:
    """Each identifying value, skill or extension fact that the agent's own card does not have."""
    for key in ("name", "provider"):
        if key in card and card[key] != expected.get(key):
            yield f"{key}: {card[key]}"
    if expected["version"] not in (NO_VERSION, card.get("version", expected["version"])):
        yield f"version: {card['version']}"
    # An agent that declares no endpoint may be given one when its card is rendered.
    if urls := [interface["url"] for interface in expected.get("supportedInterfaces", ())]:
        found = (
            place["url"]
            for place in [card, *objects_in(card.get("supportedInterfaces"))]
            if "url" in place
        )
        yield from (f"endpoint: {url}" for url in found if url not in urls)
    skills, written = skills_of(expected), skills_of(card)
    for skill in objects_in(card.get("skills")):
        key = _skill_id(skill)
        if key not in skills or skill is not written[key]:
            yield f"skill: {key}"
            continue
        own = _labels(skills[key])
        labels = " ".join(str(label) for label in _labels(skill) if label not in own)
        if says_more(labels, *map(str, skills[key].values())) or "not" in keys_of(labels):
            yield f"{key}: name and tags: {labels}"
        extra = _extra(skill, skills[key], "examples", "inputModes", "outputModes")
        yield from (f"{key}: {leaf}" for leaf in extra)
    yield from (f"skill: {odd}" for odd in _listed(card.get("skills")) if not isinstance(odd, dict))
    yield from _extra(card, expected, "defaultInputModes", "defaultOutputModes")
    yield from sorted(set(_params(card) or ()).difference(_params(expected) or ()))


def _extra(found: Json, own: Json, *fields: str) -> list[str]:
    theirs, ours = ({field: side.get(field) for field in fields} for side in (found, own))
    return sorted(set(_leaves(theirs)).difference(_leaves(ours)))


def lost_params(card: Json, expected: Json, public: list[Fact]) -> list[Fact]:
    """The facts that a card with Eidos's extension no longer has in it."""
    if (kept := _params(card)) is None:
        return []
    lost = set(_params(expected) or ()).difference(kept)

    def is_lost(fact: Fact) -> bool:
        key = camel_case(fact.field)
        if fact.field in ("goals", "constraints"):
            return any(leaf.endswith(f".description: {json.dumps(fact.text)}") for leaf in lost)
        owner = f"capabilities[{fact.parent.partition(':')[2]}]." if fact.parent else ""
        owner = "disposition." if fact.section is Section.DISPOSITION else owner
        return any(leaf.startswith((f"{owner}{key}:", f"{owner}{key}.")) for leaf in lost)

    return [fact for fact in public if fact.required and is_lost(fact)]


def _params(card: Json) -> list[str] | None:
    """Give all that a card has in Eidos's extension, if it has that."""
    ours = [extension for extension in extensions_of(card) if extension.get("uri") == EXTENSION_URI]
    return [leaf for found in ours for leaf in _leaves(found.get("params"))] if ours else None


def _leaves(data: object, path: str = "") -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _leaves(value, f"{path}.{key}" if path else key)
    elif isinstance(data, list):
        for item in data:
            name = item.get("name") or item.get("description") if isinstance(item, dict) else None
            yield from _leaves(item, f"{path}[{name}]" if name else path)
    elif data is not None:
        # A card that went through protobuf has 3.0 for 3.
        value = int(data) if isinstance(data, float) and data.is_integer() else data
        yield f"{path}: {json.dumps(value)}"

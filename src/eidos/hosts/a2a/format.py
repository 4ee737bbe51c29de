"""A2A agent cards, of every version of the protocol."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic.alias_generators import to_snake

from eidos.descriptor.agent import AgentCapability, AgentDisposition, default_id
from eidos.descriptor.values import MAX_ITEMS
from eidos.hosts.a2a.other_keys import OTHER_KEYS_URI, restore, stow
from eidos.hosts.a2a.upgrade import TABLE, upgrade, with_requirements
from eidos.hosts.checks import check_length
from eidos.hosts.header import text_of
from eidos.hosts.host import Fit, Host
from eidos.hosts.job import WriteJob
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import Own, table, without
from eidos.phrasing import did_you_mean, printable, quoted
from eidos.problems import Code, Keys, Problem
from eidos.rendering.card import EXTENSION_URI, NO_VERSION, camel_case, write_card
from eidos.rendering.card_shape import Json, extensions_of, objects_in
from eidos.rendering.facts import Audience
from eidos.syntax.files import refusal
from eidos.syntax.nodes import Node

_KEYS = (*TABLE["required"], *TABLE["optional"])
_SNAKE_CASE = {to_snake(key): key for key in (*_KEYS, *TABLE["inner"])}
_SKILL_FIELDS: dict[str, str] = TABLE["skill"]
_SKILL_KEYS = (*_SKILL_FIELDS.values(), "security", "securityRequirements")


def _in_camel_case(source: SourceFile, node: Node, keys: Keys) -> Node:
    """The card with the protocol's keys as JSON spells them, though an SDK dumped its own names."""
    if node.items:
        items = [_in_camel_case(source, item, (*keys, n)) for n, item in enumerate(node.items)]
        return replace(node, value=items)
    entries, positions = {}, dict(node.key_positions or {})
    for key, value in node.entries.items():
        proper = _SNAKE_CASE.get(key, key)
        if proper != key:
            detail = f"is in snake_case, which A2A clients may not read. Write {quoted(proper)}."
            line, column = positions[proper] = positions[key]
            problem = Problem(Code.SNAKE_CASE_KEY, detail, (*keys, key), "warning")
            if proper not in node.entries:  # Renaming it would then give one key twice.
                span = (line, column + 1), (line, column + 1 + len(key))
                problem = replace(problem, replacement=proper, replaced=span)
            source.problems.append(replace(problem, line=line, column=column))
        descend = not keys and proper in ("skills", "capabilities", "supportedInterfaces")
        entries[proper] = _in_camel_case(source, value, (key,)) if descend else value
    return replace(node, value=entries, key_positions=positions) if entries else node


def _check(source: SourceFile, root: Node) -> None:
    """Note what a card lacks or misspells. Without a name it cannot be read at all."""
    present = {key for key, node in root.entries.items() if node.value not in (None, "", [])}
    if "url" in present:
        present.add("supportedInterfaces")
    if missing := [key for key in TABLE["required"] if key not in present]:
        detail = f"The card lacks required fields: {', '.join(missing)}. Add them."
        if "name" in missing:
            raise refusal(Code.MISSING_FIELD, detail, *root.position)
        source.warn(Code.MISSING_HOST_KEY, detail, root)
    if root.at("capabilities").items:
        detail = "is a list, where A2A has an object of flags. Describe abilities under `skills`."
        source.warn(Code.BAD_HOST_VALUE, detail, root, "capabilities")
    for key in list(root.entries)[:MAX_ITEMS]:
        if key not in _KEYS and (fix := did_you_mean(key, _KEYS)):
            source.warn(Code.UNKNOWN_KEY, f"is not a key of a card. {fix}", root, key)


def _take_provider(own: Json) -> object:
    provider = own.get("provider")
    if not isinstance(provider, dict):
        return own.pop("provider", None) or None
    own["provider"] = without(provider, "organization")
    return provider.get("organization") or None


def _take_params(own: Json, uri: str) -> Json:
    """What Eidos put in one of its extensions, which is removed from the host's keys."""
    extensions = extensions_of(own)
    ours = [extension for extension in extensions if extension.get("uri") == uri]
    if not ours:
        return {}
    others = [extension for extension in extensions if extension not in ours]
    rest = without(own["capabilities"], "extensions")
    own["capabilities"] = rest | ({"extensions": others} if others else {})
    return dict(table(ours[0], "params"))


def _declared(params: Json) -> Json:
    fields = _by_field(params, ("provider", "slot", "jurisdiction", "data_handling_policy"))
    fields |= {f"model_{half}": value for half, value in table(params, "model").items()}
    if disposition := table(params, "disposition"):
        fields["disposition"] = _by_field(disposition, AgentDisposition.model_fields)
    for key in ("goals", "constraints"):
        if items := objects_in(params.get(key)):
            fields[key] = [item | {"visibility": "public"} for item in items]
    return fields


def _capabilities(source: SourceFile, root: Node, own: Json, params: Json) -> list[object]:
    skills = root.at("skills")
    if skills.value and not skills.items:
        detail = "must be a list. Put the skills in square brackets."
        source.error(Code.WRONG_TYPE, detail, root, "skills")
    details = {str(entry.get("name")): entry for entry in objects_in(params.get("capabilities"))}
    capabilities: list[object] = []
    taken: set[str] = set()
    for index, node in enumerate(skills.items):
        if not node.entries:
            capabilities.append(node.text)
            continue
        if missing := [k for k in ("id", "name", "description", "tags") if not node.text.get(k)]:
            detail = f"lacks required fields: {', '.join(missing)}. Add them."
            source.warn(Code.MISSING_HOST_KEY, detail, root, "skills", index)
        for key in list(node.entries)[:20]:
            if key not in _SKILL_KEYS and (fix := did_you_mean(key, _SKILL_KEYS)):
                detail = f"is not a key of a skill. {fix}"
                source.warn(Code.UNKNOWN_KEY, detail, root, "skills", index, key)
        capability = _capability(node.text)
        name = str(capability.get("name"))
        if name in taken:
            detail = f"repeats {quoted(name)}, and was numbered. Give each skill its own id."
            source.warn(Code.DUPLICATE_NAME, detail, root, "skills", index, "id")
            name = capability["name"] = f"{name}-{index + 1}"
        taken.add(name)
        skill = with_requirements(node.data)
        if extra := without(skill, *_SKILL_FIELDS.values()):
            own.setdefault("skills", {})[name] = extra
        capabilities.append(
            capability | _by_field(details.get(name, {}), AgentCapability.model_fields)
        )
    return capabilities


def _capability(skill: Json) -> Json:
    fields = {field: skill[key] for field, key in _SKILL_FIELDS.items() if skill.get(key)}
    for field, value in fields.items():
        if isinstance(value, list):
            fields[field] = [_as_text(item) for item in value if item]
    if "title" in fields:
        fields.setdefault("name", default_id(str(fields["title"])))
    if fields.get("description") == fields.get("title"):
        fields.pop("description", None)
    if fields.get("title") == fields.get("name"):
        fields.pop("title", None)
    return fields


def _origins(root: Node) -> dict[Keys, Keys]:
    origins: dict[Keys, Keys] = {
        ("capabilities",): ("skills",),
        ("hosts", "a2a"): (),
        ("provider",): ("provider", "organization"),
        ("endpoint",): ("url",) if "url" in root.entries else ("supportedInterfaces", 0, "url"),
    }
    for index in range(len(root.at("skills").items)):
        for field, key in _SKILL_FIELDS.items():
            origins["capabilities", index, field] = "skills", index, key
    return origins


def _by_field(data: Own, fields: Any) -> Json:
    return {field: data[camel_case(field)] for field in fields if camel_case(field) in data}


def _as_text(item: object) -> str:
    return item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)


class Card(Host):
    """Cards of any version, read in the terms of 1.0."""

    def fit(self, source: SourceFile) -> Fit:
        root = source.documents[0]
        keys = {_SNAKE_CASE.get(key, key) for key in root.entries}
        streams = root.entries.get("capabilities", root).entries.keys() - root.entries.keys()
        if ("skills" in keys and ("url" in keys or streams)) or ("url" in keys and streams):
            return Fit.SURE
        if not keys.isdisjoint(TABLE["own_keys"]) and not keys.isdisjoint(("name", "skills")):
            return Fit.SURE
        return Fit.POSSIBLE if "name" in keys and not keys.isdisjoint(("skills", "url")) else Fit.NO

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        root = source.documents[0]
        check_length(root, "skills", len(root.at("skills").items))
        root = _in_camel_case(source, root, ())
        _check(source, root)
        fields = {key: text_of(root, key) for key in ("name", "description", "version")}
        # These two are what Eidos writes where nothing was declared.
        if fields["description"] == fields["name"]:
            del fields["description"]
        if fields["version"] == NO_VERSION:
            del fields["version"]
        own = without(upgrade(root.data), "name", "description", "version", "skills")
        fields["provider"] = _take_provider(own)
        if interfaces := objects_in(own.get("supportedInterfaces")):
            fields["endpoint"] = interfaces[0].get("url") or None
        params = _take_params(own, EXTENSION_URI)
        if schemes := params.get("authenticationSchemes"):
            own["authentication"] = {"schemes": schemes}
        fields["capabilities"] = _capabilities(source, root, own, params) or None
        fields |= _declared(params)
        restore(own, _take_params(own, OTHER_KEYS_URI))
        fields["hosts"] = {
            "a2a": {key: value for key, value in own.items() if value not in (None, {})}
        }
        yield DescriptorDraft(fields, root, _origins(root))

    def write(self, job: WriteJob) -> str:
        public = (fact for fact in job.facts if Audience.CARD in fact.audience)
        if moved := stow(job.own, _KEYS):
            job.note(
                f"Moved into the extension {OTHER_KEYS_URI}, as A2A 1.0 has no place for them: "
                f"{printable(', '.join(moved))}.",
            )
        card, warnings = write_card(public, job.agent.id, job.own)
        for warning in warnings:
            job.note(warning.replace(", or pass --endpoint", ""))
        return f"{card}\n"

    def omitted(self, job: WriteJob) -> list[str]:
        fields = [fact.field for fact in job.facts if fact.audience is Audience.PROMPT]
        private = [field if field == "briefing" else f"private {field}" for field in fields]
        return [*private, "tools"] if job.agent.tools else private


HOST = Card(**TABLE)

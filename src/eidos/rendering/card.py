"""Facts as an A2A 1.0 agent card."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from pydantic.alias_generators import to_camel

from eidos.phrasing import printable, quoted, series
from eidos.rendering.card_shape import (
    CARD_SHAPE,
    Json,
    conform,
    is_endpoint,
    pruned,
)
from eidos.rendering.facts import Fact, Section

EXTENSION_URI = "urn:eidos:a2a:descriptor:v1"
"""Names the extension whose `params` hold the facts that a card has no field for."""

NO_VERSION = "0.0.0"
PLAIN_TEXT = "text/plain"
camel_case = cache(to_camel)


def write_card(
    facts: Iterable[Fact], agent_id: str, host_keys: Mapping[str, Any] | None
) -> tuple[str, list[str]]:
    """The card that states these facts, and warnings. `host_keys` is the agent's `hosts.a2a`."""
    dropped: list[str] = []
    own = conform(host_keys, CARD_SHAPE, "hosts.a2a", dropped) or {}
    params, capabilities = _params(facts)
    name, description = params.pop("name"), params.pop("description", None)
    version, endpoint = params.pop("version", None), params.pop("endpoint", None)

    defaults: list[str] = []
    card: Json = {
        "name": name,
        "description": description or _default(name, "description is the name", defaults),
        "version": version or _default(NO_VERSION, f"version is {NO_VERSION}", defaults),
    }
    if endpoint:
        card["supportedInterfaces"] = _interfaces(endpoint, own.get("supportedInterfaces", []))
    if "provider" in params and "provider" in own:
        card["provider"] = {"organization": params.pop("provider"), **own["provider"]}
    for key in ("documentationUrl", "iconUrl", "securitySchemes", "securityRequirements"):
        if key in own:
            card[key] = own[key]
    for scheme_name, scheme in card.get("securitySchemes", {}).items():
        for settings in scheme.values():
            if not settings:  # Mutual TLS has none, and an empty value would break signing.
                settings["description"] = scheme_name
    for key in ("defaultInputModes", "defaultOutputModes"):
        card[key] = own.get(key) or _default([PLAIN_TEXT], f"modes are {PLAIN_TEXT}", defaults)

    usual = {"text", "data", "file", *card["defaultInputModes"], *card["defaultOutputModes"]}
    skills = [_skill(entry, usual, defaults) for entry in capabilities]
    card["skills"] = [skill | own.get("skills", {}).get(skill["id"], {}) for skill in skills] or [
        {"id": agent_id, "name": name, "description": card["description"], "tags": [agent_id]}
    ]
    params["capabilities"] = [entry for entry in capabilities if len(entry) > 1]
    params["authenticationSchemes"] = _legacy_schemes(host_keys or {})
    card["capabilities"] = _abilities(own.get("capabilities", {}), pruned(params))
    warnings = [*_warnings(endpoint, defaults, dropped), *_undefined_schemes(card)]
    return json.dumps(card, indent=2, ensure_ascii=False), warnings


def _params(facts: Iterable[Fact]) -> tuple[Json, list[Json]]:
    """Every fact as JSON: those about the agent, and those about each capability.

    What has a place on the card is taken out later. So a fact cannot be left off by oversight.
    """
    params: Json = {}
    capabilities: list[Json] = []
    for fact in facts:
        key = camel_case(fact.field)
        if fact.parent:
            capabilities[-1][key] = fact.value
        elif fact.section is Section.CAPABILITIES:
            capabilities.append({"name": fact.value})
        elif fact.section is Section.DISPOSITION:
            params.setdefault("disposition", {})[key] = fact.value
        elif fact.field in ("goals", "constraints"):
            params.setdefault(key, []).append(fact.value.model_dump(exclude={"visibility"}))
        else:
            params[key] = fact.value
    return params, capabilities


def _skill(capability: Json, usual_modes: set[str], defaults: list[str]) -> Json:
    """A skill, made by taking its fields out of the capability's facts."""
    key = capability["name"]
    title = capability.pop("title", key)
    skill = {
        "id": key,
        "name": title,
        "description": capability.pop("description", None)
        or _default(title, f"the description of {quoted(key)} is its name", defaults),
        "tags": capability.pop("tags", None)
        or _default([key], "tags are the skill's id", defaults),
    }
    if "examples" in capability:
        skill["examples"] = capability.pop("examples")
    for field, card_key in (("inputTypes", "inputModes"), ("outputTypes", "outputModes")):
        types = capability.get(field, ())
        # Modes are media types, or the bare words of older cards. `diff` is neither.
        if modes := [kind for kind in types if "/" in kind or kind in usual_modes]:
            skill[card_key] = modes
            if len(modes) == len(types):
                del capability[field]
    return skill


def _interfaces(endpoint: str, known: list[Json]) -> list[Json]:
    """The host's interfaces while the first is still the endpoint; else that one, moved."""
    if not known or known[0]["url"] != endpoint:
        known = [(known[0] if known else {}) | {"url": endpoint}]
    usual = {"protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
    return [{"url": interface["url"]} | usual | interface for interface in known]


def _abilities(own: Json, params: Json | None) -> Json:
    extensions = [
        extension for extension in own.pop("extensions", ()) if extension["uri"] != EXTENSION_URI
    ]
    if params:
        about = "Facts about this agent that a card has no field for."
        extensions.append({"uri": EXTENSION_URI, "description": about, "params": params})
    return {"streaming": False} | own | ({"extensions": extensions} if extensions else {})


def _legacy_schemes(host_keys: Mapping[str, Any]) -> object:
    """The schemes that an early card named without the details that 1.0 asks for."""
    authentication = host_keys.get("authentication")
    if isinstance(authentication, Mapping) and "securitySchemes" not in host_keys:
        return conform(authentication.get("schemes"), [str], "", [])
    return None


def _undefined_schemes(card: Json) -> list[str]:
    """A requirement stays though its scheme is lost, or a protected agent would look open."""
    required = (name for need in card.get("securityRequirements", ()) for name in need["schemes"])
    return [
        f"The card requires the security scheme {quoted(name)}, and does not define it. "
        "Add it under hosts.a2a.securitySchemes."
        for name in dict.fromkeys(required)
        if name not in card.get("securitySchemes", ())
    ]


def _default(value: object, note: str, defaults: list[str]) -> object:
    defaults.append(note)
    return value


def _warnings(endpoint: str | None, defaults: list[str], dropped: list[str]) -> Iterator[str]:
    if endpoint is None:
        yield (
            "The card has no supportedInterfaces, which A2A requires, because the agent has no "
            "endpoint. Set `endpoint`, or pass --endpoint."
        )
    elif not is_endpoint(endpoint):
        yield f"The endpoint {quoted(endpoint)} is not a URL. Start it with https://."
    elif re.match(r"[^/]*//[^/]*@", endpoint):
        yield "The endpoint holds a login, and a card is public. Take it out of the URL."
    if notes := list(dict.fromkeys(defaults)):
        yield f"Required card fields were not declared, so {series(notes)}."
    if dropped:
        listed = printable(", ".join(dropped))
        yield f"Left off the card, as they are stale or not valid in A2A 1.0: {listed}."

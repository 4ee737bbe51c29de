"""A2A cards of versions 0.1 to 0.3, rewritten in the terms of 1.0."""

from eidos.hosts.tables import read_table, without
from eidos.rendering.card_shape import Json

TABLE = read_table(__file__)


def upgrade(card: Json) -> Json:
    """The card with its interfaces and its security as 1.0 spells them. Other keys are kept."""
    card = dict(card)
    if not card.get("supportedInterfaces") and isinstance(card.get("url"), str):
        card["supportedInterfaces"] = _interfaces(card)
    elif card.get("protocolVersion") and isinstance(card.get("supportedInterfaces"), list):
        version = {"protocolVersion": _version(card)}
        card["supportedInterfaces"] = [
            interface | version | interface if isinstance(interface, dict) else interface
            for interface in card["supportedInterfaces"]
        ]
    abilities = card.setdefault("capabilities", {})
    if isinstance(abilities, dict) and "supportsAuthenticatedExtendedCard" in card:
        extended = card.pop("supportsAuthenticatedExtendedCard")
        card["capabilities"] = {"extendedAgentCard": extended} | abilities
    if isinstance(card.get("securitySchemes"), dict):
        schemes = card["securitySchemes"].items()
        card["securitySchemes"] = {name: _scheme(scheme) for name, scheme in schemes}
    elif schemes_named := _early_schemes(card.get("authentication")):
        card["securitySchemes"] = schemes_named
    return with_requirements(card)


def with_requirements(holder: Json) -> Json:
    """A card or a skill with its `security` as `securityRequirements`."""
    old = holder.get("security")
    if not isinstance(old, list) or not all(isinstance(option, dict) for option in old):
        return holder
    requirements = [
        {"schemes": {name: {"list": scopes} if scopes else {} for name, scopes in option.items()}}
        for option in old
    ]
    kept = without(holder, "security")
    return {"securityRequirements": requirements} | kept if requirements else kept


def _version(card: Json) -> str:
    """Take the protocol's version off the card, since 1.0 gives one for each interface."""
    return ".".join(str(card.pop("protocolVersion", None) or "0.2").split(".")[:2])


def _interfaces(card: Json) -> list[Json]:
    version = _version(card)
    first = {"url": card.pop("url").strip(), "transport": card.pop("preferredTransport", None)}
    others = card.pop("additionalInterfaces", None)
    interfaces: list[Json] = []
    for old in (first, *(others if isinstance(others, list) else ())):
        if isinstance(old, dict) and old.get("url"):
            binding = str(old.get("transport") or "JSONRPC")
            binding = "HTTP+JSON" if binding.upper() == "REST" else binding
            new = {"url": old["url"], "protocolBinding": binding, "protocolVersion": version}
            if new not in interfaces:
                interfaces.append(new)
    return interfaces


def _scheme(scheme: object) -> object:
    if isinstance(scheme, dict) and (key := TABLE["schemes"].get(str(scheme.get("type")).lower())):
        return {key: {"location" if k == "in" else k: v for k, v in scheme.items() if k != "type"}}
    return scheme


def _early_schemes(authentication: object) -> Json:
    """Version 0.1 only named its schemes. That is enough for the two of HTTP itself."""
    names = authentication.get("schemes") if isinstance(authentication, dict) else None
    if not isinstance(names, list) or any(str(n).lower() not in ("bearer", "basic") for n in names):
        return {}
    return {name: {"httpAuthSecurityScheme": {"scheme": name}} for name in names}

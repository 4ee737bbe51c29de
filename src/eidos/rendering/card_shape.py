"""The shape of an A2A 1.0 card, and what other JSON has of it."""

import re
from collections.abc import Mapping
from typing import Any

from eidos.descriptor.frozen import thaw

Json = dict[str, Any]


class OneOf(dict[Any, object]):
    """The shape of a mapping that has exactly one of these keys."""


# A shape is a type, a list of one shape, or a mapping of keys to shapes. In that, a star after a
# key makes it required, and `str` in the place of a key stands for any name.
_ANY_FLOW = {"refreshUrl": str, "scopes": {str: str}}
_SCOPED_FLOW = {"tokenUrl*": str, "refreshUrl": str, "scopes*": {str: str}}
_FLOWS = {
    "authorizationCode": {"authorizationUrl*": str, **_SCOPED_FLOW, "pkceRequired": bool},
    "clientCredentials": _SCOPED_FLOW,
    "deviceCode": {"deviceAuthorizationUrl*": str, **_SCOPED_FLOW},
    "implicit": {"authorizationUrl": str, **_ANY_FLOW},
    "password": {"tokenUrl": str, **_ANY_FLOW},
}
_SCHEMES: dict[str, dict[str, object]] = {
    "apiKeySecurityScheme": {"location*": str, "name*": str},
    "httpAuthSecurityScheme": {"scheme*": str, "bearerFormat": str},
    "oauth2SecurityScheme": {"flows*": OneOf(_FLOWS), "oauth2MetadataUrl": str},
    "openIdConnectSecurityScheme": {"openIdConnectUrl*": str},
    "mtlsSecurityScheme": {},
}
_REQUIREMENTS = [{"schemes*": {str: {"list": [str]}}}]

SKILL_SHAPE = {"securityRequirements": _REQUIREMENTS}
CARD_SHAPE = {
    "supportedInterfaces": [
        {"url*": str, "protocolBinding": str, "protocolVersion": str, "tenant": str}
    ],
    "provider": {"url": str},
    "documentationUrl": str,
    "iconUrl": str,
    "capabilities": {
        "streaming": bool,
        "pushNotifications": bool,
        "extendedAgentCard": bool,
        "extensions": [{"uri*": str, "description": str, "required": bool, "params": dict}],
    },
    "securitySchemes": {str: OneOf({k: v | {"description": str} for k, v in _SCHEMES.items()})},
    "securityRequirements": _REQUIREMENTS,
    "defaultInputModes": [str],
    "defaultOutputModes": [str],
    "skills": {str: SKILL_SHAPE},
}

_ENDPOINT = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://[^\s/]\S*|(?:[\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")


def is_endpoint(text: str) -> bool:
    """Whether the text is a URL, or `host:port` as gRPC has it."""
    return _ENDPOINT.fullmatch(text) is not None


def conform(value: object, shape: object, where: str, dropped: list[str]) -> Any:
    """The part of a value that fits a shape, or None. The paths of the rest go to `dropped`."""
    if value is None or value == "":
        return None
    if isinstance(shape, type) and isinstance(value, shape):
        return pruned(thaw(value))
    if isinstance(shape, list) and isinstance(value, list | tuple):
        items = (conform(item, shape[0], f"{where}[{n}]", dropped) for n, item in enumerate(value))
        return [item for item in items if item] or None
    if isinstance(shape, dict) and isinstance(value, Mapping):
        return _conform_mapping(value, shape, where, dropped)
    dropped.append(where)
    return None


def _conform_mapping(
    value: Mapping[str, object], shape: dict[Any, object], where: str, dropped: list[str]
) -> Json | None:
    kept: Json = {}
    for key, item in value.items():
        own_shape = shape.get(str, shape.get(key, shape.get(f"{key}*")))
        # A name alone has meaning: a scheme that needs no scope, a scope with no description.
        if str in shape and item == "":
            kept[key] = key
        elif (fitting := conform(item, own_shape, f"{where}.{key}", dropped)) is not None:
            kept[key] = fitting
    if isinstance(shape, OneOf):
        for key in list(kept)[1:]:
            dropped.append(f"{where}.{key}")
            del kept[key]
    if isinstance(shape, OneOf) or str in shape:
        return kept or None
    kept = {key: item for key, item in kept.items() if item != {}}
    if all(key[:-1] in kept for key in shape if key.endswith("*")):
        return kept
    dropped.append(where)
    return None


def pruned(data: Any) -> Any:
    """JSON data with no empty value at any depth, or None if nothing is left."""
    if isinstance(data, Mapping):
        data = {key: kept for key, value in data.items() if (kept := pruned(value)) is not None}
    elif isinstance(data, list | tuple):
        data = [kept for item in data if (kept := pruned(item)) is not None]
    return None if data in ("", [], {}) else data


def objects_in(value: object) -> list[Json]:
    """The objects in a list. Any other value has none."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def extensions_of(card: Json) -> list[Json]:
    """A card's extensions, whatever shape the card is in."""
    abilities = card.get("capabilities")
    return objects_in(abilities.get("extensions")) if isinstance(abilities, dict) else []

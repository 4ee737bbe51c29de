"""A card's keys that A2A 1.0 lacks. They travel in an extension, so a built card loses none."""

from collections.abc import Collection, Iterator

from eidos.hosts.tables import table
from eidos.rendering.card_shape import CARD_SHAPE, SKILL_SHAPE, Json, pruned

OTHER_KEYS_URI = "urn:eidos:a2a:other-keys:v1"

_ABOUT = "Keys of this card that A2A 1.0 has no place for."


def stow(own: Json, protocol_keys: Collection[str]) -> list[str]:
    """Move these keys of `hosts.a2a` into the extension, and give their paths.

    The protocol's own older keys stay out: a signature is stale, and `authentication` may hold
    credentials. So does a value with an empty part, which would break signing.
    """
    abilities = own.get("capabilities") or {}
    if not isinstance(abilities, dict) or not isinstance(abilities.get("extensions", []), list):
        return []  # Replacing that value would hide its loss.
    params: Json = {}
    moved = []
    for path, holder, known in _holders(own, protocol_keys):
        for key in [k for k, v in holder.items() if k not in known and v == pruned(v) is not None]:
            place = params
            for step in path:
                place = place.setdefault(step, {})
            place[key] = holder.pop(key)
            moved.append(".".join(("hosts.a2a", *path, key)))
    if params:
        extension = {"uri": OTHER_KEYS_URI, "description": _ABOUT, "params": params}
        extensions = [*abilities.get("extensions", ()), extension]
        own["capabilities"] = abilities | {"extensions": extensions}
    return moved


def restore(own: Json, params: Json) -> None:
    """Put the extension's keys back among `hosts.a2a`. A key of the card itself wins."""
    for key, value in params.items():
        if isinstance(own.setdefault(key, value), dict) and isinstance(value, dict):
            restore(own[key], value)


def _holders(
    own: Json, protocol_keys: Collection[str]
) -> Iterator[tuple[tuple[str, ...], Json, Collection[str]]]:
    """Each mapping that may have other keys, with its path and the keys that it may keep."""
    yield (), own, protocol_keys
    for key in ("capabilities", "provider"):
        if isinstance(own.get(key), dict) and isinstance(shape := CARD_SHAPE[key], dict):
            yield (key,), own[key], shape
    for name, skill in table(own, "skills").items():
        if isinstance(skill, dict):
            yield ("skills", name), skill, SKILL_SHAPE

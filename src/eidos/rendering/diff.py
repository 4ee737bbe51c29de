"""`diff`: what differs between two descriptors, fact by fact."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.frozen import thaw
from eidos.descriptor.record import Record
from eidos.descriptor.vocabulary import Vocabularies
from eidos.json_data import JsonResult
from eidos.rendering.facts import Audience, Fact, facts
from eidos.syntax.credentials import masked

# The fields that a fact of another name carries whole. Any other that yields no fact is compared
# as data, so a new field is covered without a word here.
_CARRIED = {
    *("model_family", "model_version", "capabilities", "disposition", "goals", "constraints"),
    *("functions", "examples", "metadata"),
}


class Change(JsonResult):
    """One fact, or one value that yields no fact, that differs."""

    id: str
    """A fact's id, such as `constraint:no-deploys`, or a field's path, such as `tools.allow`."""
    kind: Literal["added", "removed", "changed"]
    before: Any
    after: Any
    audience: tuple[str, ...] = ()
    """Where it shows: `prompt`, `card`, both, or neither."""


def diff(
    before: AgentDescriptor, after: AgentDescriptor, *, vocabularies: Vocabularies = None
) -> tuple[Change, ...]:
    """The changed facts in the order of a prompt, then the other changes. Secrets are masked."""
    old, new = (
        {f.id: f for f in facts(agent, vocabularies=vocabularies)} for agent in (before, after)
    )
    changes = [
        change for key in new | old if (change := _fact_change(key, old.get(key), new.get(key)))
    ]
    rest = _rest(before, old), _rest(after, new)
    return (*changes, *_order_changes(old, new), *data_changes(*rest))


def _fact_change(key: str, old: Fact | None, new: Fact | None) -> Change | None:
    before, after = _value(old), _value(new)
    if before == after:
        if old is None or new is None or old.text == new.text or old.field == "capabilities":
            return None
        before, after = old.sentence, new.sentence  # The same word, from another vocabulary.
    kind: Any = "added" if old is None else "removed" if new is None else "changed"
    return Change(key, kind, masked(before), masked(after), _audience(old, new))


def _value(fact: Fact | None) -> Any:
    if fact and isinstance(fact.value, Record):
        return fact.value.model_dump(mode="json", exclude_none=True)
    return thaw(fact.value) if fact else None


def _audience(*told: Fact | None) -> tuple[str, ...]:
    names = {"prompt": Audience.PROMPT, "card": Audience.CARD}
    return tuple(name for name in names if any(f and names[name] in f.audience for f in told))


def _order_changes(old: Mapping[str, Fact], new: Mapping[str, Fact]) -> Iterator[Change]:
    kept = {key for key in old if key in new and old[key].section is new[key].section}
    for field in ("capabilities", "goals", "constraints"):
        before, after = (
            [key for key, fact in side.items() if key in kept and fact.field == field]
            for side in (old, new)
        )
        if before != after:
            audience = _audience(*(new[key] for key in after))
            yield Change(f"{field}/order", "changed", before, after, audience)


def _rest(agent: AgentDescriptor, found: Mapping[str, Fact]) -> dict[str, Any]:
    """The descriptor's data, less all that its facts carry."""
    data = agent.model_dump(mode="json", exclude_defaults=True)
    rest = {key: value for key, value in data.items() if key not in found and key not in _CARRIED}
    for capability in data.get("capabilities", ()):
        for field, value in capability.items():
            key = f"capability:{capability['name']}/{field}"
            if field != "name" and key not in found:
                rest[key] = value
    return rest


def data_changes(
    old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = ""
) -> Iterator[Change]:
    """Compare nested data, and name each value that differs by its keys. Secrets are masked."""
    if repr(old) == repr(new):  # Python holds 1 and true to be equal, and ignores the keys' order.
        return
    hidden_old, hidden_new = masked(old), masked(new)
    for key in {**new, **old}:
        before, after, name = old.get(key, {}), new.get(key, {}), masked(key)
        if isinstance(before, dict) and isinstance(after, dict) and (before or after):
            yield from data_changes(before, after, f"{prefix}{name}.")
        elif (key in old) != (key in new) or repr(before) != repr(after):
            kind: Any = "added" if key not in old else "changed" if key in new else "removed"
            yield Change(f"{prefix}{name}", kind, hidden_old.get(name), hidden_new.get(name))
    # In a host's rules, the order of keys can decide which rule wins.
    before, after = [key for key in old if key in new], [key for key in new if key in old]
    if prefix and before != after:
        yield Change(f"{prefix[:-1]}/order", "changed", masked(before), masked(after))
